"""`stochcheck run`"""

import contextlib
import signal
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

from typer import Exit, Option
from typer.core import TyperCommand

from stochcheck.cli.options import LATEST, Command, Config, Extensions, Only, Python, SubjectArgument, Timeout
from stochcheck.errors import UsageError

if TYPE_CHECKING:
    from stochcheck.report.record import Report


def run(
    subject: SubjectArgument = None,
    only: Only = None,
    level: Annotated[str | None, Option(metavar="core|strict", help="[default: core]")] = None,
    profile: Annotated[str | None, Option(metavar="quick|default|certify", help="How many cases and draws.")] = None,
    seed: Annotated[int | None, Option(help="Repeat a run. [default: $STOCHCHECK_SEED, or fresh]")] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help=f"Where the reports go. [default: {LATEST}]")] = None,
    workers: Annotated[int | None, Option("-n", "--workers", help="[default: all cores]")] = None,
    python: Python = None,
    command: Command = None,
    timeout: Timeout = None,
    memory: Annotated[float | None, Option(metavar="GIB", help="The subject's memory limit. [default: 4]")] = None,
    alpha: Annotated[float | None, Option(help="The run's false-alarm bound. [default: 1e-9]")] = None,
    extensions: Extensions = None,
    config: Config = None,
    no_config: Annotated[bool, Option("--no-config", help="Ignore the settings and the kept cases.")] = False,
    shard: Annotated[str | None, Option(metavar="I/N", help="Run one part, for `merge`. Needs a seed.")] = None,
    tx: Annotated[list[str] | None, Option(metavar="GATEWAY", help="Work on a host, such as ssh=HOST.")] = None,
) -> None:
    """Judge a subject and write its reports.

    Exit status: 0 it conforms; 1 it does not; 2 nothing could be judged; 3 the run is incomplete.
    """
    # An interruption waits until the last run's report has been replaced, so that it cannot pass for this one's.
    with _uninterrupted(), _leaving_no_older_report(out, config, no_config):
        from stochcheck.engine import session
        from stochcheck.gate import settings

        if config and no_config:
            raise UsageError("give --config or --no-config, not both")
        setup = settings.set_up(
            None if no_config else settings.find(config),
            subject=subject,
            python=python,
            command=command,
            only=only or None,
            level=level,
            profile=profile,
            seed=seed,
            alpha=alpha,
            timeout=timeout,
            memory=memory,
            extensions=extensions or None,
            out=None if out is None else str(out),
            workers=workers,
            tx=tx or None,
            shard=shard,
        )
        out = setup.out or LATEST
        session.claim(session.blank_report(setup.plan, out), out)

    from stochcheck.report import terminal

    folder = out.absolute()
    with terminal.progress(terminal.Screen(file=sys.stderr)) as on_progress, contextlib.chdir(setup.directory):
        report = session.run(setup.plan, folder, setup.workers, on_progress, setup.hosts)
    conclude(report, out)


class RunCommand(TyperCommand):
    """`run`, also when its command line cannot be parsed and so the function is never called."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = list(args)
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            if getattr(error, "exit_code", 0):  # Asking for --help ends in this way too, with 0.
                _set_aside(_value_of("--out", words), _value_of("--config", words), "--no-config" in words)
            raise


def conclude(report: "Report", out: Path) -> NoReturn:
    from stochcheck.report import files, terminal
    from stochcheck.report.verdict import exit_status

    terminal.show(report, out / files.RECORD, terminal.Screen())
    raise Exit(exit_status(report))


@contextlib.contextmanager
def _leaving_no_older_report(out: Path | None, config: Path | None, no_config: bool) -> Iterator[None]:
    try:
        yield
    except UsageError:
        _set_aside(out, config, no_config)
        raise


def _set_aside(out: Path | None, config: Path | None, no_config: bool) -> None:
    """A later CI step would take the report in a refused run's folder for that run's."""
    from stochcheck.gate import settings
    from stochcheck.report import files

    with contextlib.suppress(OSError):  # The refusal is the thing to report.
        files.set_aside(out or (None if no_config else settings.out_folder(config)) or LATEST)


def _value_of(option: str, words: list[str]) -> Path | None:
    pairs = pairwise(part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word]))
    return {name: Path(value) for name, value in pairs}.get(option)


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
