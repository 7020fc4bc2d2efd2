"""Run one check from its cases to its result. The command, the Python API and users' own tests all come here."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import ThreadpoolController

from stochcheck.engine import cases, results, stored
from stochcheck.engine.allowed import Allowed
from stochcheck.engine.examination import Examiner
from stochcheck.engine.examine import examine
from stochcheck.engine.explain import Explainer
from stochcheck.engine.splits import Split, divide
from stochcheck.engine.tailoring import Tailored
from stochcheck.laws.catalogue import Catalogue
from stochcheck.plan import PROFILES, Plan, Rerun
from stochcheck.report.record import LACKS, CheckResult, Finding, Seconds, Throughput
from stochcheck.spec import Case, Check, Subject
from stochcheck.subjects.connection import Connection
from stochcheck.subjects.patience import Patience

EXPLAINING_SCREENS = 2
"""Explaining a statistical failure may cost about this many times the check's own screen."""

WAIVED_SHARE = 1 / 8
"""A failure under a switch is met in every run and is known already, so it gets this share of that."""


@dataclass
class Runner:
    plan: Plan
    catalogue: Catalogue
    connection: Connection

    def __post_init__(self) -> None:
        self._threads = ThreadpoolController()
        self._patience_with_waived = Patience(self.connection.patience.timeout)

    def run(self, check: Check) -> CheckResult:
        tailored = Tailored(check, self.plan, self.catalogue)
        if not self.supports(check):
            missing = [operation for operation in check.operations if not self._offers(operation)]
            return results.unsupported(tailored.check, self.plan, LACKS + ", ".join(missing))
        self.connection.patience.catch_up()
        self.connection.usage.clear()
        started, waited = time.perf_counter(), self.connection.waited
        with self.steady():
            splits = self._splits(tailored)
            for split in splits:
                self._examine(tailored.check, split, splits)
        if not splits:
            return results.unsupported(tailored.check, self.plan, tailored.why_empty())
        result = results.summarise(tailored.check, splits)
        subject, judge = self.connection.waited - waited, sum(split.examination.judge_seconds for split in splits)
        oracle = time.perf_counter() - started - subject - judge
        result.seconds = Seconds(subject=round(subject, 3), oracle=round(oracle, 3), judge=round(judge, 3))
        result.throughput = {
            operation: Throughput(requests=usage.calls, values=usage.values, seconds=round(usage.seconds, 6))
            for operation, usage in self.connection.usage.items()
        }
        return result

    def replay(self, check: Check, findings: Sequence[Finding]) -> CheckResult:
        """Repeat recorded findings with their very draws."""
        if not self.supports(check) or any(finding.rerun is None for finding in findings):
            return self.run(check)
        again = []
        with self.steady():
            tailored = Tailored(check, self.plan, self.catalogue)
            check = tailored.check
            shares = max(1, len(self._splits(tailored)))
            for finding in findings:
                assert finding.rerun is not None
                split = Split([finding.case], finding.rerun, lambda _: False, seed=finding.seed)
                examiner = self.examiner(check, finding.rerun, shares, finding.seed)
                # A waived finding is replayed to see whether it is still there.
                examiner = replace(examiner, allowed=Allowed()) if finding.waiver else examiner
                split.examination = examine(examiner, split.cases)
                split.findings = split.examination.findings
                again.append(split)
        return results.summarise(tailored.check, again)

    def supports(self, check: Check) -> bool:
        return (any if check.visits_operations else all)(map(self._offers, check.operations))

    def cases(self, check: Check) -> list[Case]:
        """The user's points, then the profile's cases."""
        tailored = Tailored(check, self.plan, self.catalogue)
        return cases.distinct([*tailored.points(), *tailored.cases])

    def answerable(self, planned: Sequence[Case]) -> list[Case]:
        """The cases but those that name an operation which the subject lacks."""
        return [case for case in planned if "operation" not in case or self._offers(case["operation"])]

    def examiner(self, check: Check, conditions: Rerun, shares: int = 1, seed: int | None = None) -> Examiner:
        """`shares` is the number of examinations between which the check's level is divided."""
        alpha = self.catalogue.share_of(self.plan.alpha) / shares
        seed = self.plan.seed if seed is None else seed
        allowed = Allowed(check.id, self.plan.waivers)
        return Examiner(check, Subject(self.connection), self.catalogue, seed, alpha, conditions, allowed)

    def screen_work(self, check: Check) -> float:
        return check.effort * PROFILES[self.plan.profile].work

    def case_work(self, tailored: Tailored) -> float:
        """The user's points and the cases beyond the ranges add work, so that they do not thin out the others'."""
        ordinary = sum(not tailored.check.space.is_beyond(case) for case in tailored.cases)
        return self.screen_work(tailored.check) / max(1, ordinary or len(tailored.points()) + len(tailored.cases))

    @contextmanager
    def steady(self) -> Iterator[None]:
        """With one thread the oracle rounds alike however many workers there are."""
        with self._threads.limit(limits=1), np.errstate(all="ignore"):
            yield

    def _offers(self, operation: str) -> bool:
        return operation in self.connection.greeting.operations

    def _splits(self, tailored: Tailored) -> list[Split]:
        planned = self.answerable(cases.distinct([*tailored.points(), *tailored.cases]))
        splits = divide(tailored, planned, self.screen_work(tailored.check), self.case_work(tailored))
        return [split for split in splits if self.answerable(split.cases)]

    def _examine(self, check: Check, split: Split, splits: Sequence[Split]) -> None:
        examiner = self.examiner(check, split.conditions, len(splits), split.seed)
        known = [finding for other in splits if other.waiver is split.waiver for finding in other.findings]
        usual_patience = self.connection.patience
        if split.waiver is not None:
            # A waived hang must not shorten the time that other cases are given.
            self.connection.patience = self._patience_with_waived
        try:
            if split.waiver is not None and split.stored:
                split.examination, split.problem = stored.retry(examiner, split.waiver, split.cases[0])
                # The region's own findings say more. This one may be on the recorded draws, so only the whole
                # check replays it.
                found = [] if known else split.examination.findings
                split.findings = [finding.model_copy(update={"rerun": None}) for finding in found]
            else:
                split.examination = examine(examiner, split.cases)
                budget = EXPLAINING_SCREENS * self.screen_work(check) * (WAIVED_SHARE if split.switched_off else 1)
                explainer = Explainer(examiner, self.connection, budget, split.admits)
                split.findings = explainer.findings(split.examination.trials, known)
        finally:
            self.connection.patience = usual_patience
