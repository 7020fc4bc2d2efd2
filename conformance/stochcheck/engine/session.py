"""A whole run: greet the subject, hand the checks to pytest, and keep the record."""

import contextlib
import difflib
import importlib.metadata
import io
import os
import tempfile
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from unittest import mock

import psutil
import pytest

from stochcheck.engine import items
from stochcheck.errors import UsageError
from stochcheck.picture import Picture
from stochcheck.plan import Plan
from stochcheck.report import files
from stochcheck.report.record import CheckResult, Report, SubjectInfo
from stochcheck.report.terminal import OnProgress
from stochcheck.report.verdict import decided
from stochcheck.subjects.connection import Connection
from stochcheck.subjects.patience import Patience
from stochcheck.subjects.process import ONE_THREAD

MOST_WORKERS = 256

# Whatever the folder or the environment says about pytest is about the user's tests, not ours.
PYTEST_ENVIRONMENT = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
PYTEST_OPTIONS = ["--noconftest", "--capture=no", "--assert=plain", "--tb=native", "-p", "xdist.plugin"]
PYTEST_OPTIONS += [f"-pno:{name}" for name in ("cacheprovider", "faulthandler", "logging", "stepwise", "warnings")]


def run(plan: Plan, out: Path, workers: int | None = None, on_progress: OnProgress = lambda *_: None) -> Report:
    """Judge the plan's subject and write the report to `out`. Raises UsageError if nothing can be judged."""
    if workers is not None and not 0 <= workers <= MOST_WORKERS:
        raise UsageError(f"the number of workers must be from 1 to {MOST_WORKERS} (got {workers})")
    started = time.perf_counter()
    report = Report(
        seed=plan.seed,
        suite_version=importlib.metadata.version("stochcheck"),
        started=datetime.now(UTC).replace(microsecond=0),
        plan=plan,
        directory=os.path.relpath(Path.cwd(), out.resolve()),
        subject=SubjectInfo(name=plan.target.name),
    )
    try:
        # From here on, no earlier report can be mistaken for this run's.
        files.write(report, out)
    except OSError as error:
        raise UsageError(f"cannot write the report to {out}: {error.strerror}") from None
    try:
        _judge(report, workers, on_progress)
    except UsageError as error:
        report.stopped = str(error)
        raise
    except KeyboardInterrupt:
        report.stopped = "the run was interrupted"
    finally:
        report.seconds = round(time.perf_counter() - started, 2)
        report = decided(report)
        files.write(report, out)
    return report


def _judge(report: Report, workers: int | None, on_progress: OnProgress) -> None:
    plan = report.plan
    with (
        tempfile.TemporaryDirectory(prefix="stochcheck-") as scratch,
        Connection(plan.target, Patience(plan.timeout, Path(scratch)), plan.memory) as connection,
    ):
        # Imported late, so that the subject loads while these imports do.
        from stochcheck.laws import catalogue

        known = catalogue.load(plan.extensions)
        selected = [check.id for check in known.select(plan.only, plan.level)]
        report.laws = {law.name: law.title or law.name for law in reversed(known.laws)}
        report.laws = {law.name: report.laws[law.name] for law in known.laws}
        report.unfinished = dict.fromkeys(selected, "it was not reached")
        report.subject = introduce(connection, [name for check in known.checks.values() for name in check.operations])
        workers = min(_cores() if workers is None else workers, len(selected))
        plugins: list[object] = [Recorder(report, scratch, on_progress)]
        if workers > 1:
            connection.close()
            spread = ["-p", items.__name__, "-n", str(workers), "--dist=load", "--maxschedchunk=1"]
        else:
            plugins.append(items.Workbench(plan, connection))
            spread = []
        ending = _pytest([*spread, "--rootdir", scratch, "-c", os.devnull, scratch], plugins)
        report.checks.sort(key=lambda result: selected.index(result.id))
        report.pictures.sort(key=lambda picture: list(report.laws).index(picture.law))
        report.stopped = ending


def introduce(connection: Connection, known: Sequence[str]) -> SubjectInfo:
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
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _pytest(arguments: list[str], plugins: list[object]) -> str | None:
    """Run pytest out of sight. Returns why it stopped short, if it did."""
    with (
        mock.patch.dict(os.environ, PYTEST_ENVIRONMENT | ONE_THREAD),
        contextlib.redirect_stdout(io.StringIO()) as output,
    ):
        status = pytest.main([*PYTEST_OPTIONS, *arguments], plugins)
    if status == pytest.ExitCode.INTERRUPTED:
        return "the run was interrupted"
    if status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        return None
    return f"the suite failed: {output.getvalue()[-2000:]}"


class Recorder:
    """The controller's plugin: it briefs the workers, and files each result as it arrives."""

    def __init__(self, report: Report, scratch: str, on_progress: OnProgress) -> None:
        self._report, self._scratch, self._on_progress = report, scratch, on_progress
        self._selected = len(report.unfinished)
        self._bystanders = set(psutil.Process().children())

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["stochcheck"] = {"plan": self._report.plan.model_dump_json(), "scratch": self._scratch}

    @pytest.hookimpl
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            drawn = (value for name, value in report.user_properties if name == items.PICTURE)
            self._report.pictures += [Picture.model_validate_json(str(value)) for value in drawn]
        carried = dict(report.user_properties).get(items.RESULT)
        if report.when == "call" and isinstance(carried, str):
            result = CheckResult.model_validate_json(carried)
            del self._report.unfinished[result.id]
            self._report.checks.append(result)
            self._on_progress(result, len(self._report.checks), self._selected)
        elif report.failed and report.nodeid in self._report.unfinished:
            self._report.unfinished[report.nodeid] = f"a fault of the suite's own: {report.longreprtext[-1500:]}"

    @pytest.hookimpl
    def pytest_keyboard_interrupt(self) -> None:
        # Left alone, xdist would wait for each worker to finish its check.
        for worker in set(psutil.Process().children()) - self._bystanders:
            with contextlib.suppress(psutil.Error):
                if "-u" in worker.cmdline():
                    worker.kill()
