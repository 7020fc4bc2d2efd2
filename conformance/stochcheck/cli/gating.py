"""The commands of a CI gate: `waive`, `keep`, `compare` and `merge`."""

import os
from datetime import UTC, datetime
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
def waive(
    report: ReportArgument = LATEST,
    only: Only = None,
    reason: Annotated[str | None, Option(help="Why these failures are let through for now.")] = None,
    expires: Annotated[
        datetime | None, Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The last day.")
    ] = None,
    prune: Annotated[bool, Option("--prune", help="Also remove the waivers that the report found stale.")] = False,
    config: Config = None,
) -> None:
    """Write waivers for a report's failures into the settings.

    It starts the subject that the report names, to find how far each fault reaches.
    """
    from stochcheck.engine.replay import reopened
    from stochcheck.gate import editing, settings
    from stochcheck.gate.waiving import Survey
    from stochcheck.plan import Waiver

    today, last_day = datetime.now(UTC).date(), expires and expires.date()
    if last_day is not None and last_day < today:
        raise UsageError(f"--expires {last_day} has passed")
    if reason is not None and not reason.strip():
        raise UsageError("--reason is empty")
    if reason is not None and reason.encode(errors="replace").decode() != reason:
        raise UsageError("--reason is not text in this terminal's encoding")
    found = settings.Settings(config) if config and not config.exists() else settings.find(config)
    if not os.access(found.path.resolve().parent, os.W_OK):
        raise UsageError(f"cannot write {found.path}")
    record = _finished(report, only)
    stale = [problem.waiver for problem in record.waiver_problems if prune and problem.kind == "stale"]
    standing = [waiver for entry in found.values.get("waivers", ()) if (waiver := Waiver(**entry)) not in stale]

    def announce(waiver: Waiver) -> None:
        also = f", and with it {', '.join(waiver.also)}" if waiver.also else ""
        _say(f"waived {waiver.check} for {waiver.scope}{also}")
        if waiver.also and not waiver.region:
            _say("  It also lets through any new fault in these draws. If you know where this one lies, add a region.")
        if waiver.also and not (waiver.effect or waiver.draws):
            _say("  No single case shows this fault clearly, so no run can tell you when the waiver has gone stale.")

    # What a pruned waiver excused beside its stored case needs a waiver of its own.
    for finding in (finding for check in record.checks for finding in check.findings if finding.waiver in stale):
        finding.waiver = None
    added = []
    if any(check.failures for check in record.checks):
        current = record.model_copy(update={"plan": record.plan.model_copy(update={"waivers": tuple(standing)})})
        with reopened(current, report) as runner:
            added = Survey(runner, reason or f"Known on {today}, and not yet fixed.", last_day, announce).of(
                record, only or ()
            )
    if added or stale:
        editing.rewrite(found, added, stale)
    _say(f"{found.path}: {len(added)} added" + (f", {len(stale)} removed" if prune else ""))
    for problem in record.waiver_problems:
        if problem.waiver not in stale:
            _say(f"Still to settle: {problem.message}")
    for name, why in record.uncovered.items():
        _say(f"Still to settle: {name} is required, but {why}.")


@commands.command()
def keep(report: ReportArgument = LATEST, only: Only = None, config: Config = None) -> None:
    """Keep a report's failing cases beside the settings, so that every later run tries them first."""
    from stochcheck.gate import kept, settings

    path = settings.find(config).cases_file
    added = kept.keep(_finished(report, only), only or (), path)
    for case in added:
        _say(f"kept a case of {case.check}")
    _say(f"{path}: {len(added)} added")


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
        _say(f"{'changed':<14} {difference}")
    for change in changes:
        _say(f"{change.kind:<14} {change.name}: {change.detail}")
    for path, report in ((old, before), (new, after)):
        if report.unfinished or exit_status(report) == ExitStatus.INCOMPLETE:
            _say(f"{path} is incomplete: {report.stopped or 'some checks have no verdict'}")
    counts = {kind: sum(change.kind == kind for change in changes) for kind in comparing.KINDS}
    same = "No check got better or worse." if differences else "No change."
    if before.subject.source_sha256 != after.subject.source_sha256:
        same = f"The source changed. {same}"
    _say("; ".join(f"{kind}: {count}" for kind, count in counts.items() if count) or same)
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


def _finished(path: Path, only: list[str] | None) -> "Report":
    from stochcheck.report import files

    report = files.read(path)
    if report.stopped is not None:
        raise UsageError(f"{path} is of a run that did not finish: {report.stopped}")
    for name in only or ():
        if not any(check.is_among([name]) for check in report.checks):
            raise UsageError(f"{path} has no law or check called {name!r}")
    return report


def _say(line: str) -> None:
    from stochcheck.report import terminal

    terminal.say(terminal.Screen(), line)
