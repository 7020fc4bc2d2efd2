"""The commands of a CI gate: `keep`, `compare` and `merge`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from stochcheck.cli.options import LATEST, Config, Only, ReportArgument
from stochcheck.cli.running import conclude
from stochcheck.errors import UsageError

if TYPE_CHECKING:
    from stochcheck.report.record import Report

commands = Typer()


@commands.command()
def keep(report: ReportArgument = LATEST, only: Only = None, config: Config = None) -> None:
    """Keep a report's failing cases beside the settings, so that every later run tries them first."""
    from stochcheck.gate import kept, settings

    path = settings.find(config).cases_file
    added = kept.keep(finished(report, only), only or (), path)
    for case in added:
        say(f"kept a case of {case.check}")
    say(f"{path}: {len(added)} added")


@commands.command()
def compare(
    old: Annotated[Path, Argument(metavar="OLD", help="A report.json, or its folder.")],
    new: Annotated[Path, Argument(metavar="NEW")],
    digits: Annotated[
        float | None, Option(help="The drop that counts as lost accuracy. [default: 1 with one seed, else 3]")
    ] = None,
) -> None:
    """Show regressions, fixes, lost coverage and lost accuracy.

    Exit status: 0 nothing got worse; 1 something did; 2 nothing can be compared; 3 a run is incomplete.
    """
    from stochcheck.gate import comparing
    from stochcheck.report import files
    from stochcheck.report.verdict import ExitStatus, exit_status

    if digits is not None and not 0 < digits <= 16:
        raise UsageError(f"--digits must be above 0 and at most 16 (got {digits})")
    before, after = files.read(old), files.read(new)
    if before.plan.shard != after.plan.shard:
        raise UsageError("a shard holds only a part of a run: merge the shards first")
    changes = comparing.compare(before, after, digits)
    differences = list(comparing.differences(before, after))
    for difference in differences:
        say(f"{'changed':<14} {difference}")
    for change in changes:
        say(f"{change.kind:<14} {change.name}: {change.detail}")
    for path, report in ((old, before), (new, after)):
        if report.unfinished or exit_status(report) == ExitStatus.INCOMPLETE:
            say(f"{path} is incomplete: {report.stopped or 'some checks have no verdict'}")
    counts = {kind: sum(change.kind == kind for change in changes) for kind in comparing.KINDS}
    same = "No check got better or worse." if differences else "No change."
    if before.subject.source_sha256 != after.subject.source_sha256:
        same = f"The source changed. {same}"
    say("; ".join(f"{kind}: {count}" for kind, count in counts.items() if count) or same)
    raise Exit(comparing.status(before, after, changes))


@commands.command()
def merge(
    shards: Annotated[list[Path], Argument(metavar="SHARD...", help="Each shard's report.json, or its folder.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the merged reports go.")] = LATEST,
) -> None:
    """Join the shards of a run. The verdict and the exit status are those of one whole run."""
    from stochcheck.gate import merging
    from stochcheck.report import files

    paths = [files.locate(path).resolve() for path in shards]
    if any(out.resolve() / name in paths for name in (files.RECORD, files.PREVIOUS, files.OTHER_PREVIOUS)):
        raise UsageError(f"the merged report would replace the shard in {out}: choose another --out")
    with files.held(out):
        files.set_aside(out)
        if repeated := [shard for index, shard in enumerate(shards) if paths[index] in paths[:index]]:
            raise UsageError(f"{repeated[0]} is given twice")
        reports = {path: files.read(path) for path in shards}
        merged = merging.merge(reports)
        merged.directory = os.path.relpath(paths[0].parent / reports[shards[0]].directory, out.resolve())
        files.claim(merged, out)
        conclude(merged, out)


def finished(path: Path, only: list[str] | None) -> "Report":
    from stochcheck.report import files

    report = files.read(path)
    if report.stopped is not None:
        raise UsageError(f"{path} is of a run that did not finish: {report.stopped}")
    for name in only or ():
        if not any(check.is_among([name]) for check in report.checks):
            raise UsageError(f"{path} has no law or check called {name!r}")
    return report


def say(line: str) -> None:
    from stochcheck.report import terminal

    terminal.say(terminal.Screen(), line)
