"""A whole run: claim the output folder, set the workers going, and keep the record."""

import importlib.metadata
import os
import tempfile
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from stochcheck.errors import UsageError
from stochcheck.executors.recorder import Recorder
from stochcheck.executors.worker import Assignment, Worker
from stochcheck.plan import Plan
from stochcheck.report import files
from stochcheck.report.progress import Progress
from stochcheck.report.record import Report, SubjectInfo
from stochcheck.report.verdict import decided
from stochcheck.subjects.source import Source

INTERRUPTED = "the run was interrupted"

MOST_USEFUL_WORKERS = 16
"""The longest check takes about this share of a run, so more workers would only take memory."""


def run(
    plan: Plan,
    out: Path | None,
    workers: int | None = None,
    progress: Progress | None = None,
    hosts: Sequence[str] = (),
    source: Source | None = None,
) -> Report:
    """Judge the plan's subject, and write the report to `out` if given. Raises UsageError if nothing can be judged.

    `workers` run on this machine: by default one for each core, or none where `hosts` names xdist gateways.
    A `source` that is given is called in this process alone. The caller holds `out`, with `files.held`.
    """
    started = time.perf_counter()
    report = blank_report(plan, out)
    if out is not None:
        files.claim(report, out)
    try:
        report.stopped = _judge(report, Recorder(report, progress or Progress()), workers, hosts, source)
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
    report: Report, recorder: Recorder, workers: int | None, hosts: Sequence[str], source: Source | None
) -> str | None:
    plan, stopped = report.plan, None
    if workers is None:
        workers = 0 if hosts else _cores()
    if plan.only and all("." in name for name in plan.only):
        workers = min(workers, len(set(plan.only)))
    with tempfile.TemporaryDirectory(prefix="stochcheck-") as scratch:
        assignment = Assignment(plan=plan, today=report.started.date(), scratch=Path(scratch))
        if source is None and (hosts or workers > 1):
            from stochcheck.executors.xdist_controller import gateways, work  # pytest is slow to import

            stopped = work(assignment, gateways(workers, hosts), recorder)
        else:
            Worker(assignment, recorder.receive, source).run_in_turn()
    if recorder.refusal is not None:
        raise recorder.refusal
    return stopped


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_USEFUL_WORKERS)
