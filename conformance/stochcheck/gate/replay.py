"""Run recorded failures again, from the report alone."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from stochcheck.engine.doctor import learn_precision
from stochcheck.engine.timing.fitting import Allotment
from stochcheck.errors import UsageError
from stochcheck.gate.runner import Gate
from stochcheck.gate.vetting import vet, vet_findings
from stochcheck.laws import catalogue
from stochcheck.plan import Plan
from stochcheck.report import files
from stochcheck.report.record import CheckResult, Report
from stochcheck.subjects.connection import Connection
from stochcheck.subjects.source import Source
from stochcheck.subjects.target import Target
from stochcheck.subjects.time_limits import TimeLimits


def replay_report(path: Path, only: Sequence[str] = (), other: Target | None = None) -> Iterator[CheckResult]:
    """Each failed check again, with the findings that remain. Waived findings are replayed if there are no others."""
    report = files.read(path)
    chosen = [check for check in report.checks if check.is_among(only)]
    failed = [check for check in chosen if check.failures] or [check for check in chosen if check.findings]
    if not failed:
        raise UsageError(f"{path} records no failure{' of ' + ', '.join(only) if only else ''} to replay")
    with reopened(report, path, other) as runner:
        for recorded in failed:
            if recorded.id not in runner.catalogue.checks:
                raise UsageError(f"this stochcheck has no check called {recorded.id}")
            result = runner.replay(runner.catalogue.checks[recorded.id], recorded.failures or recorded.findings)
            yield result.model_copy(update={"findings": result.failures}) if recorded.failures else result


@contextlib.contextmanager
def reopened(report: Report, path: Path, other: Target | None = None) -> Iterator[Gate]:
    """A runner for the report's plan, on its subject or another."""
    plan, started_in = report.plan, files.locate(path).resolve().parent / report.directory
    if other is not None:
        target = (other if other.subject or other.command else plan.target).model_copy(
            update={"python": other.python, "precision": plan.target.precision}
        )
        theirs = [started_in / name for name in plan.extensions]
        extensions = [str(file) if file.is_file() else name for file, name in zip(theirs, plan.extensions, strict=True)]
        plan = plan.model_copy(update={"target": target, "extensions": tuple(extensions)})
    # The recorded paths are relative to where the run started. A report that has since been moved, as from CI to
    # a checkout, is replayed here. So is a subject that is named here.
    folders = [Path.cwd()] if other and (other.subject or other.command) else [started_in, Path.cwd()]
    refusals = []
    for folder in dict.fromkeys(folder.resolve() for folder in folders if folder.is_dir()):
        with contextlib.chdir(folder), contextlib.ExitStack() as stack:
            try:
                runner = stack.enter_context(opened(plan))
            except UsageError as error:
                refusals.append(error)
                continue
            vet_findings(report, runner.catalogue)
            runner.allotments = _allotments(report, runner.catalogue)
            yield runner
            return
    raise refusals[0]


def _allotments(report: Report, known: catalogue.Catalogue) -> dict[str, Allotment]:
    """Those that the report records. A check that was not run, which `waive` may try, has those of its like."""
    recorded = {check.id: check.budget for check in report.checks}
    alike = {(check.kind, *check.operations): check.budget for check in report.checks if check.budget}
    budgets = {name: alike.get((check.kind, *check.operations)) for name, check in known.checks.items()} | recorded
    return {name: Allotment.recorded(budget) for name, budget in budgets.items() if budget}


@contextlib.contextmanager
def opened(plan: Plan, source: Source | None = None) -> Iterator[Gate]:
    """A runner whose subject has loaded: in a child process, unless a source is given."""
    with source or Connection(plan.target, TimeLimits(plan.timeout), plan.memory) as loading:
        runner = Gate(plan, catalogue.load(plan.extensions), loading)
        vet(plan, runner.catalogue)
        learn_precision(loading, runner.catalogue.operations.values())
        yield runner
