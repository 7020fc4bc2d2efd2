"""A whole run: claim the output folder, set the workers going, and keep the record."""

import difflib
import importlib.metadata
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from stochcheck.errors import UsageError
from stochcheck.plan import Plan
from stochcheck.report import files
from stochcheck.report.record import CheckResult, Report, SubjectInfo
from stochcheck.report.verdict import decided

if TYPE_CHECKING:
    from stochcheck.subjects.connection import Connection

INTERRUPTED = "the run was interrupted"

MOST_USEFUL_WORKERS = 16
"""The longest check takes about this share of a run, so more workers would only take memory."""


def run(
    plan: Plan,
    out: Path | None,
    workers: int | None = None,
    on_progress: Callable[[CheckResult, int, int], None] = lambda *_: None,
    hosts: Sequence[str] = (),
) -> Report:
    """Judge the plan's subject, and write the report to `out` if given. Raises UsageError if nothing can be judged.

    `workers` run on this machine: by default one for each core, or none where `hosts` names xdist gateways.
    The caller holds `out`, with `files.held`.
    """
    started = time.perf_counter()
    report = blank_report(plan, out)
    if out is not None:
        files.claim(report, out)
    try:
        report.stopped = _judge(report, workers, hosts, on_progress)
    except UsageError as error:
        report.stopped = str(error)
        raise
    except KeyboardInterrupt:
        report.stopped = INTERRUPTED
    finally:
        report.seconds = round(time.perf_counter() - started, 2)
        report = decided(report)
        if out is not None:
            files.write(report, out, claimed=True)
    return report


def blank_report(plan: Plan, out: Path | None) -> Report:
    return Report(
        seed=plan.seed,
        suite_version=importlib.metadata.version("stochcheck"),
        started=datetime.now(UTC).replace(microsecond=0),
        plan=plan,
        directory=os.path.relpath(Path.cwd(), out.resolve()) if out else ".",
        subject=SubjectInfo(name=plan.target.name),
    )


def _judge(
    report: Report, workers: int | None, hosts: Sequence[str], on_progress: Callable[[CheckResult, int, int], None]
) -> str | None:
    # Imported late, so that the folder is claimed before anything slow.
    from stochcheck.engine.items import Briefing
    from stochcheck.engine.recorder import Recorder
    from stochcheck.engine.workers import gateways, work

    plan = report.plan
    if workers is None:
        workers = 0 if hosts else _cores()
    if plan.only and all("." in name for name in plan.only):
        workers = min(workers, len(set(plan.only)))
    specs = gateways(workers, hosts) if hosts or workers > 1 else []
    with tempfile.TemporaryDirectory(prefix="stochcheck-") as scratch:
        briefing = Briefing(plan=plan, today=report.started.date(), scratch=Path(scratch))
        return work(briefing, specs, Recorder(report, on_progress))


def introduce(connection: "Connection", known: Sequence[str]) -> SubjectInfo:
    """What the subject offers of the known operations. A name that nearly matches one is pointed out."""
    greeting = connection.greeting
    offered = [name for name in dict.fromkeys(known) if name in greeting.operations]
    missing = [name for name in dict.fromkeys(known) if name not in offered]
    notes = [
        f"{name} is not an operation, so it is not checked; did you mean {near[0]}?"
        for name in greeting.operations
        if name not in known and (near := difflib.get_close_matches(name.lower(), missing, n=1, cutoff=0.8))
    ]
    if not offered:
        advice = notes or ["`stochcheck list --operations` shows the functions that it can define."]
        raise UsageError("\n".join([f"{connection.target.name} offers no operation.", *advice]))
    return SubjectInfo(
        name=connection.target.name,
        precision=greeting.precision,
        operations=offered,
        versions=greeting.versions,
        source_sha256=greeting.source_hash(),
        notes=notes,
    )


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_USEFUL_WORKERS)
