"""`stochcheck init` and `stochcheck doctor`"""

import contextlib
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from stochcheck.cli.listing import known_laws
from stochcheck.cli.options import Command, Config, Extensions, Python, SubjectArgument, Timeout
from stochcheck.errors import UsageError

commands = Typer()

Laws = Annotated[list[str] | None, Option("--only", "--law", metavar="LAW", help="Only this law. May be repeated.")]

STYLES = {"answered": "green", "declined": "dim", "error": "red"}
MOST_OTHERS = 12


@commands.command()
def init(
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="[default: adapter.py, .R or .mjs]")] = None,
    only: Laws = None,
    language: Annotated[
        str | None, Option(metavar="python|r|javascript", help="[default: by the file's ending]")
    ] = None,
    extensions: Extensions = None,
    config: Config = None,
) -> None:
    """Write a commented adapter, for you to fill in. It never overwrites a file."""
    from stochcheck.cli import templates
    from stochcheck.report.text import printable

    by_suffix = {one.suffix.lower(): name for name, one in templates.LANGUAGES.items()}
    by_suffix[".js"] = "javascript"  # So that the message below gives the ending of an ES module.
    implied = by_suffix.get(file.suffix.lower()) if file else None
    if (chosen := templates.LANGUAGES.get((language or implied or "python").lower())) is None:
        raise UsageError(f"--language is {' or '.join(templates.LANGUAGES)} (got {language!r})")
    file = file or Path(f"adapter{chosen.suffix}")
    if file.suffix not in (chosen.suffix, chosen.suffix.lower()):
        raise UsageError(f"the adapter's name must end in {chosen.suffix} (got {file}); --only chooses the laws")
    known = known_laws(extensions, config)
    wanted = {check.law for check in known.select(only or (), "strict")} - known.untouched((), only or ())
    text = templates.adapter(str(file), chosen, [law for law in known.laws if law.name in wanted and law.operations])
    try:
        with file.open("x", encoding="utf-8") as new:
            new.write(text)
    except FileExistsError:
        raise UsageError(f"{file} is already there, and is left as it is: give another name") from None
    except OSError as error:
        with contextlib.suppress(OSError):
            file.unlink()  # A part of it would stand in the way of another try.
        raise UsageError(f"cannot write {file}: {error.strerror}") from None
    print(printable(f"Wrote {file}. Fill it in, then try it with: stochcheck doctor {shlex.quote(str(file))}"))


@commands.command()
def doctor(
    subject: SubjectArgument = None,
    only: Laws = None,
    python: Python = None,
    command: Command = None,
    timeout: Timeout = None,
    extensions: Extensions = None,
    config: Config = None,
) -> None:
    """Show what loads, which operations are found, and one call of each. No answer is judged.

    Exit status: 0 the calls were answered; 1 one raised, crashed or hung; 2 none could be made.
    """
    from stochcheck.gate import overlooked, settings
    from stochcheck.subjects.connection import Connection
    from stochcheck.subjects.time_limits import TimeLimits

    chosen = {"subject": subject, "python": python, "command": command, "timeout": timeout}
    written = settings.find(config)
    overlooked.refuse(written, config, has_subject=(subject, command) != (None, None))
    setup = settings.set_up(written, **chosen, extensions=extensions or None)
    plan = setup.plan
    with (
        contextlib.chdir(setup.directory),
        Connection(plan.target, TimeLimits(plan.timeout), plan.memory) as connection,
    ):
        # Imported late, so that the subject loads while these imports do.
        from stochcheck.engine.doctor import samples
        from stochcheck.executors.outline import introduce
        from stochcheck.laws import catalogue
        from stochcheck.report.terminal import Screen, say
        from stochcheck.report.text import listed
        from stochcheck.report.verdict import ExitStatus

        known, console, outcomes = catalogue.load(plan.extensions), Screen(), set()
        wanted = {check.law for check in known.select(only or (), "strict")}
        found = introduce(connection, known, list(known.operations))
        versions = "".join(f", {name} {version}" for name, version in found.versions.items())
        say(console, (f"{plan.target.title} loads", "bold"), f" ({found.precision}{versions})")
        for law in [law for law in known.laws if law.name in wanted and law.operations]:
            offered = [operation for operation in law.operations if operation.name in found.operations]
            say(console, (f"\n{law.name}", "bold"), f": {len(offered)} of {len(law.operations)} operations")
            for sample in samples(connection, offered):
                outcomes.add(sample.outcome)
                say(console, (f"  {sample.outcome:<9}", STYLES[sample.outcome]), sample.call)
                say(console, "\n".join(f"{'|':>10} {line}" for line in sample.text.split("\n")))
            if missing := [operation.name for operation in law.operations if operation.name not in found.operations]:
                say(console, (f"  {'missing':<9}{', '.join(missing)}", "dim"))
        others = [name for name in connection.greeting.operations if name not in known.operations]
    if others:
        say(console, (f"\nnot operations, so not checked: {listed(others, MOST_OTHERS)}", "dim"))
    for note in found.notes:
        say(console, (f"note: {note}", "yellow"))
    if "error" in outcomes:
        raise Exit(ExitStatus.DOES_NOT_CONFORM)
    if "answered" not in outcomes:
        raise UsageError(f"{found.name} answered no call, so a run would judge nothing")
