"""Run recorded failures again, from the report alone."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from stochcheck.engine.runner import Runner
from stochcheck.errors import UsageError
from stochcheck.laws import catalogue
from stochcheck.plan import Plan
from stochcheck.report import files
from stochcheck.report.record import CheckResult
from stochcheck.subjects.connection import Connection
from stochcheck.subjects.patience import Patience
from stochcheck.subjects.target import Target


def replay_report(path: Path, only: Sequence[str] = (), other: Target | None = None) -> Iterator[CheckResult]:
    report = files.read(path)
    failed = [c for c in report.checks if c.findings and (not only or c.id in only or c.law in only)]
    if not failed:
        raise UsageError(f"{path} records no failure{' of ' + ', '.join(only) if only else ''} to replay")
    plan = report.plan
    if other is not None:
        named = other if other.subject or other.command else plan.target.model_copy(update={"python": other.python})
        plan = plan.model_copy(update={"target": named})
    with contextlib.ExitStack() as stack:
        try:
            runner = _runner(plan, stack)
        except UsageError:
            # The subject's path is relative to where the run was started, which need not be here.
            started_in = files.locate(path).resolve().parent / report.directory
            if not started_in.is_dir():
                raise
            stack.enter_context(contextlib.chdir(started_in))
            runner = _runner(plan, stack)
        for recorded in failed:
            if recorded.id not in runner.catalogue.checks:
                raise UsageError(f"this stochcheck has no check called {recorded.id}")
            yield runner.replay(runner.catalogue.checks[recorded.id], recorded.findings)


def _runner(plan: Plan, stack: contextlib.ExitStack) -> Runner:
    connection = stack.enter_context(Connection(plan.target, Patience(plan.timeout), plan.memory))
    runner = Runner(plan, catalogue.load(plan.extensions), connection)
    _ = connection.greeting
    return runner
