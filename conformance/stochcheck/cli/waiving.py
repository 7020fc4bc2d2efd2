"""`stochcheck waive`"""

import contextlib
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from stochcheck.cli.gating import finished, say
from stochcheck.cli.options import LATEST, Config, Only, ReportArgument
from stochcheck.errors import UsageError

if TYPE_CHECKING:
    from stochcheck.gate.runner import Gate
    from stochcheck.gate.settings import Settings
    from stochcheck.plan import Waiver

MOST_SHOWN = 6


def waive(
    report: ReportArgument = LATEST,
    only: Only = None,
    reason: Annotated[str | None, Option(help="Why these failures are let through for now.")] = None,
    expires: Annotated[
        datetime | None, Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The last day.")
    ] = None,
    prune: Annotated[bool, Option("--prune", help="Also remove the waivers that the report found stale.")] = False,
    upgrade: Annotated[bool, Option("--upgrade", help="Only give a size to each waiver that has none.")] = False,
    config: Config = None,
) -> None:
    """Write waivers for a report's failures into the settings.

    It starts the subject that the report names, to measure how large each fault is and how far it reaches.
    """
    from stochcheck.gate import editing, settings, waiving
    from stochcheck.gate.replay import reopened
    from stochcheck.plan import Waiver

    today, last_day = datetime.now(UTC).date(), expires and expires.date()
    if last_day is not None and last_day < today:
        raise UsageError(f"--expires {last_day} has passed")
    if reason is not None and not reason.strip():
        raise UsageError("--reason is empty")
    if reason is not None and reason.encode(errors="replace").decode() != reason:
        raise UsageError("--reason is not text in this terminal's encoding")
    if upgrade and (reason or expires or prune):
        raise UsageError("--upgrade keeps each waiver's terms, so it takes no --reason, --expires or --prune")
    found = settings.Settings(config) if config and not config.exists() else settings.find(config)
    if not os.access(found.path.resolve().parent, os.W_OK):
        raise UsageError(f"cannot write {found.path}")
    written = [Waiver(**entry) for entry in found.values.get("waivers", ())]
    if upgrade:
        _upgrade(found, written, report, only or [])
        return
    record = finished(report, only)
    stale = [problem.waiver for problem in record.waiver_problems if prune and problem.kind == "stale"]
    grown = [problem.waiver for problem in record.waiver_problems if problem.kind == "outgrown"]
    grown = [waiver for waiver in grown if waiver in written and _is_among(waiver, only or [])]
    # What a pruned waiver excused beside its stored case needs a waiver of its own.
    for finding in (finding for check in record.checks for finding in check.findings if finding.waiver in stale):
        finding.waiver = None
    added: list[Waiver] = []
    if grown or any(check.failures for check in record.checks):
        with reopened(record, report) as runner:
            _stand(runner, [waiver for waiver in written if waiver not in stale + grown])
            added += (_announced(waiving.measured_again(runner, waiver)) for waiver in grown)
            _stand(runner, [*runner.plan.waivers, *added])
            terms = reason or f"Known on {today}, and not yet fixed.", last_day
            added += map(_announced, waiving.for_failures(runner, record, only or (), *terms))
    if added or stale:
        editing.rewrite(found, added, stale + grown)
    counts = [f"{len(added) - len(grown)} added", *[f"{len(grown)} widened"] * bool(grown)]
    say(f"{found.path}: {', '.join(counts + [f'{len(stale)} removed'] * prune)}")
    for problem in record.waiver_problems:
        if problem.waiver not in stale + grown:
            say(f"Still to settle: {problem.message}")
    for name, why in record.uncovered.items():
        say(f"Still to settle: {name} is required, but {why}.")


def _upgrade(found: "Settings", written: list["Waiver"], report: Path, only: list[str]) -> None:
    from stochcheck.gate import editing, waiving

    if switches := [waiver for waiver in written if waiver.is_switch and _is_among(waiver, only)]:
        with _subject(found, report) as runner:
            # Each is measured as if it stood alone, so that removing one leaves the others whole.
            _stand(runner, [])
            measured = [_announced(waiving.measured_again(runner, waiver)) for waiver in switches]
        editing.rewrite(found, measured, switches)
    say(f"{found.path}: {len(switches)} upgraded")


@contextlib.contextmanager
def _subject(found: "Settings", report: Path) -> Iterator["Gate"]:
    """The subject of the settings, so that no run is needed first. If they name none, that of the report."""
    from stochcheck.gate import settings
    from stochcheck.gate.replay import opened, reopened

    if report == LATEST and found.values.keys() & {"subject", "command"}:
        setup = settings.set_up(found)
        with contextlib.chdir(setup.directory), opened(setup.plan) as runner:
            yield runner
    else:
        with reopened(finished(report, None), report) as runner:
            yield runner


def _stand(runner: "Gate", waivers: list["Waiver"]) -> None:
    runner.plan = runner.plan.model_copy(update={"waivers": tuple(waivers)})


def _is_among(waiver: "Waiver", only: list[str]) -> bool:
    return not only or any(name in only or name.partition(".")[0] in only for name in (waiver.check, *waiver.also))


def _announced(waiver: "Waiver") -> "Waiver":
    from stochcheck.plan import scope_of

    also = f", and with it {', '.join(waiver.also)}" if waiver.also else ""
    say(f"waived {waiver.check} for {waiver.scope}{also}")
    # Those of its own check say most about the fault.
    allowances = sorted(waiver.allow or (), key=lambda one: one.check not in (None, waiver.check))
    for one in allowances[:MOST_SHOWN]:
        what = one.failure or ", ".join(f"{name} up to {size:g}" for name, size in one.up_to.items())
        places = [
            one.view and f"in {one.view}",
            one.check and f"of {one.check}",
            one.region and f"for {scope_of(one.region)}",
        ]
        say("  allows " + " ".join(map(str, filter(None, [what, *places]))))
    if len(allowances) > MOST_SHOWN:
        say(f"  and {len(allowances) - MOST_SHOWN} more, in the settings")
    if waiver.also and not (waiver.effect or waiver.draws):
        say("  No single case shows this fault clearly, so no run can tell you when the waiver has gone stale.")
    return waiver
