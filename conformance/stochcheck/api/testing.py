"""`stochcheck.as_tests`: the checks as items of the user's own pytest run. It needs no plugin."""

import contextlib
import dataclasses
import inspect
import os
import shlex
import warnings
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import pytest

from stochcheck.api.arguments import Config, is_object, set_up, surroundings, with_attributes
from stochcheck.api.patches import Watch
from stochcheck.errors import UsageError
from stochcheck.executors import session
from stochcheck.executors.outline import Outline, outline
from stochcheck.gate.replay import opened
from stochcheck.gate.runner import Gate
from stochcheck.gate.settings import SEED_VARIABLE, Setup
from stochcheck.laws import catalogue
from stochcheck.report import files, wording
from stochcheck.report.record import CheckResult
from stochcheck.report.verdict import decided, judged_anything, starved, uncovered
from stochcheck.subjects.in_process import InProcess

COVERAGE = "coverage"


def as_tests(
    subject: object = None, *, fixture: str | None = None, config: Config = True, **options: Any
) -> Callable[..., None]:
    """A test function with an item for each check. Give it a name that pytest collects:

        test_conformance = stochcheck.as_tests("mylib.tweedie", only="tweedie")

    The arguments are those of `stochcheck.run`. The settings, and a subject's file, are looked for beside the test
    file first. One more item, "coverage", fails if nothing can be judged, if something required is not covered,
    if there is too little time to judge an operation, or if a waiver has expired or matches nothing. In place of a
    subject, `fixture` names a fixture that gives one.
    """
    if fixture is not None:
        if subject is not None:
            raise UsageError("give a subject or a fixture, not both")
        options["in_process"] = f"the fixture {fixture}"
    beside = Path(inspect.stack(0)[1].filename).resolve().parent
    if isinstance(subject, str | os.PathLike) and (beside / subject).is_file():
        subject = beside / subject
    setup = set_up(subject, config, options, start=beside)
    if (run_id := os.environ.get("PYTEST_XDIST_TESTRUNUID")) and not setup.seeded:
        # Every worker of one pytest run must come to the same fresh seed.
        seed = int.from_bytes(run_id.encode()) % (2**53 - 111)
        setup = dataclasses.replace(setup, plan=setup.plan.model_copy(update={"seed": seed}))
    with surroundings(setup):
        known = catalogue.load(setup.plan.extensions)
    # What the subject offers is not known yet, and most have none of the families. So each of those is one item.
    whole = known.untouched((), setup.plan.only)
    checks = known.select(setup.plan.only, setup.plan.level)
    items = dict.fromkeys(check.law if check.law in whole else check.id for check in checks)
    watch = Watch()
    benches: dict[str, _Bench] = {}

    # The first parameter takes `self` in a test class. Anywhere else it is a fixture, which costs nothing.
    @pytest.mark.parametrize("check", [*items, COVERAGE])
    def test(
        pytestconfig: object, check: str, request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
    ) -> None:
        given = subject if fixture is None else request.getfixturevalue(fixture)
        # Each parameter of a fixture makes another subject, and each class that inherits the test may have its own.
        indices = {name: index for name, index in request.node.callspec.indices.items() if name != "check"}
        variant = "" if fixture is None else f"{request.node.parent.nodeid} {request.node.originalname} {indices}"
        bench = benches.setdefault(variant, _Bench(setup, watch))
        if fixture is not None and not is_object(given) and not isinstance(given, ModuleType):
            _fail(f"the fixture {fixture} must give an object whose attributes are operations (got {given!r:.60})")
        with surroundings(setup):
            bench.open(request.config, with_attributes(given))
            if check == COVERAGE:
                bench.assert_covered()
            elif check in whole:
                bench.assert_law_conforms(check, request.node.nodeid, tmp_path_factory)
            else:
                bench.assert_conforms(check, request.node.nodeid, tmp_path_factory)

    return test if fixture is None else pytest.mark.usefixtures(fixture)(test)


class _Bench:
    """One subject, started when its first item runs and kept until pytest ends."""

    runner: Gate
    outlined: Outline

    def __init__(self, setup: Setup, watch: Watch) -> None:
        self._plan = setup.plan
        self._refusal: str | None = None
        self._opened = False
        self._watch = watch
        self._results: dict[str, CheckResult] = {}

    def open(self, config: pytest.Config, subject: object) -> None:
        if not self._opened and self._refusal is None:
            stack = contextlib.ExitStack()
            config.add_cleanup(stack.close)
            try:
                source = InProcess(subject, self._plan.target) if self._plan.target.in_process else None
                self.runner = stack.enter_context(opened(self._plan, source))
                self.outlined = outline(self.runner, datetime.now(UTC).date())
                self._watch.learn(self.runner.source)
                self.runner.start_clock([self.runner.catalogue.checks[name] for name in self.outlined.selected])
                self._opened = True
            except UsageError as error:
                self._refusal = str(error)
        if self._refusal is not None:
            _fail(self._refusal)
        if isinstance(self.runner.source, InProcess):
            self.runner.source.host.subject = subject  # A fixture may make a new one for each item.
        elif patched := self._watch.patched():
            _fail(patched)

    def assert_conforms(self, name: str, item: str, folders: pytest.TempPathFactory) -> None:
        result = self._result(name)
        if result.failures:
            seed, can_start = self._plan.seed, not self._plan.target.in_process
            replay = wording.replay_command(self._record(result, folders), result, self._plan) if can_start else None
            again = f"  seed     {seed} ({SEED_VARIABLE}={seed} pytest {shlex.quote(item)})"
            _fail(f"{name}: {wording.headline(result.failures[0])}", wording.bug_report(result, replay), again)
        if result.stale:
            _fail(*(problem.message for problem in result.stale))
        if result.status == "waived":
            pytest.xfail(wording.printable(f"waived: {'; '.join(map(wording.terms, result.waivers))}"))
        if result.status == "unsupported":
            reason = "; ".join(result.not_judged)
            if name in self._plan.require:
                _fail(f"{name} is required, but is not covered: {reason}")
            pytest.skip(wording.printable(f"{name} is unsupported: {reason}"))
        if result.open_suspects and self._plan.profile == "certify":
            _fail(f"{name} has no verdict: a suspected fault was neither confirmed nor cleared")
        if result.starved:
            pytest.skip(wording.shrinking(result))
        if result.shrunk:
            warnings.warn(wording.shrinking(result), stacklevel=1)

    def assert_law_conforms(self, law: str, item: str, folders: pytest.TempPathFactory) -> None:
        """It fails with the first check that does. Otherwise it is waived if any is, and skipped if all are."""
        names, skipped, waived = [name for name in self.outlined.selected if name.startswith(f"{law}.")], 0, ""
        for name in names:
            try:
                self.assert_conforms(name, item, folders)
            except pytest.xfail.Exception as outcome:
                waived = str(outcome)
            except pytest.skip.Exception:
                skipped += 1
        if waived:
            pytest.xfail(waived)
        if skipped == len(names):
            pytest.skip(f"nothing of {law} was judged")

    def assert_covered(self) -> None:
        """Other items may run elsewhere or not at all, so this runs the cheapest checks that settle the matter."""
        required, checks = self.outlined.required, self.runner.catalogue.checks
        # Required or not, an operation that had too little time leaves the run incomplete.
        wanted = set(self.outlined.subject.operations).union(*required.values())
        results: list[CheckResult] = []
        judged = False
        for name in sorted(self.outlined.selected, key=lambda name: (name not in self._results, checks[name].effort)):
            if not judged or wanted & set(checks[name].operations):
                results.append(self._result(name))
                covered = [] if results[-1].starved else results[-1].covers
                judged, wanted = judged or bool(covered), wanted - set(covered)
        gaps = uncovered(required, self.outlined.subject.operations, results)
        problems = [f"{name} is required, but is not covered: {reason}" for name, reason in gaps.items()]
        problems += [problem.message for problem in self.outlined.waiver_problems]
        problems += [f"There was too little time to judge {name}: raise `minutes`." for name in starved(results)]
        if not judged_anything(results):
            problems.append(f"Nothing could be judged: {self._plan.target.name} supports none of the selected checks.")
        if problems:
            _fail(*problems)

    def _result(self, name: str) -> CheckResult:
        if name not in self._results:
            self._results[name] = self.runner.run(self.runner.catalogue.checks[name])
        return self._results[name]

    def _record(self, result: CheckResult, folders: pytest.TempPathFactory) -> Path:
        """Write a report of this one check, from which to replay, keep or waive its failure."""
        path = folders.mktemp("stochcheck") / files.RECORD
        report = session.blank_report(self._plan.model_copy(update={"only": (result.id,)}), path.parent)
        known = {"subject": self.outlined.subject, "laws": self.outlined.laws, "selected": [result.id]}
        report = decided(report.model_copy(update=known | {"checks": [result], "stopped": None}))
        files.write_atomically(path, files.encode(report))
        return path


def _fail(*lines: str) -> NoReturn:
    pytest.fail(wording.printable("\n".join(lines)), pytrace=False)
