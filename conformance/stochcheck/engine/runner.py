"""Run one check from its cases to its result. The command, the Python API and users' own tests all come here."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from threadpoolctl import ThreadpoolController

from stochcheck.engine import results, stored
from stochcheck.engine.cases.generation import distinct
from stochcheck.engine.cases.planning import PlannedCheck
from stochcheck.engine.explain.findings import Explainer
from stochcheck.engine.splits import Split, divide
from stochcheck.engine.timing.fitting import Allotment, fitted
from stochcheck.engine.timing.schedule import Schedule
from stochcheck.engine.trials.allowed import Allowed
from stochcheck.engine.trials.loop import try_cases
from stochcheck.engine.trials.statistical import screened
from stochcheck.engine.trials.trial import Batch, Context, trials_of
from stochcheck.laws.catalogue import Catalogue
from stochcheck.plan import PROFILES, Plan, Rerun
from stochcheck.report.record import LACKS, CheckResult, Finding, Seconds, Throughput
from stochcheck.spec import Case, Check, Subject
from stochcheck.subjects.source import Source
from stochcheck.subjects.time_limits import TimeLimits

EXPLAINING_SCREENS = 2
"""Explaining a statistical failure may cost about this many times the check's own screen."""

WAIVED_SHARE = 1 / 8
"""A failure under a switch is met in every run and is known already, so it gets this share of that."""


@dataclass
class Runner:
    plan: Plan
    catalogue: Catalogue
    source: Source
    allotments: dict[str, Allotment] = field(default_factory=dict)
    """What each check may spend, where that is not all that the profile asks for."""
    schedule: Schedule | None = None
    """Without one, the clock plays no part."""

    def __post_init__(self) -> None:
        self.source.pace.learn({name: operation.example for name, operation in self.catalogue.operations.items()})
        self._first_allotments: dict[str, Allotment] = {}
        self._threads = ThreadpoolController()
        self._limits_with_waived = TimeLimits(self.source.limits.timeout)

    def start_clock(self, checks: Sequence[Check], workers: int = 1) -> float:
        """Time the subject, and from now on fit these checks into the plan's minutes. They are in the order in which
        they will be dealt out. Returns the seconds that they would take in full."""
        self.schedule = Schedule(self.plan, self.catalogue, self.source, list(filter(self.supports, checks)), workers)
        return self.schedule.expected_in_full()

    def run(self, check: Check) -> CheckResult:
        started = self.source.now()
        try:
            return self._run(check)
        finally:
            if self.schedule is not None:
                self.schedule.finish(check, self.source.now() - started)

    def _run(self, check: Check) -> CheckResult:
        planned = PlannedCheck(check, self.plan, self.catalogue)
        if not self.supports(check):
            missing = [operation for operation in check.operations if not self._offers(operation)]
            return results.unsupported(planned.check, self.plan, LACKS + ", ".join(missing))
        self.source.limits.catch_up()
        self.source.usage.clear()
        started, waited = time.perf_counter(), self.source.waited
        with self.steady():
            if self.schedule is not None and self._splits(planned):  # A rehearsal must not time the choice of cases.
                rehearse, first = partial(self._rehearse, planned), self._first_allotments.get(check.sample_name)
                self.allotments[check.id] = fitted(check, self.source, self.schedule, rehearse, first)
                self._first_allotments.setdefault(check.sample_name, self.allotments[check.id])
            splits = self._splits(planned)
            for split in splits:
                self._try(planned.check, split, splits)
        if not splits:
            return results.unsupported(planned.check, self.plan, planned.why_empty())
        result = results.summarise(planned.check, splits)
        result.budget = self._allotment(check).for_the_record("skipped" in result.cases.outcomes)
        subject, judge = self.source.waited - waited, sum(split.batch.judge_seconds for split in splits)
        oracle = time.perf_counter() - started - subject - judge
        result.seconds = Seconds(subject=round(subject, 3), oracle=round(oracle, 3), judge=round(judge, 3))
        result.throughput = {
            operation: Throughput(requests=usage.calls, values=usage.values, seconds=round(usage.seconds, 6))
            for operation, usage in self.source.usage.items()
        }
        return result

    def replay(self, check: Check, findings: Sequence[Finding]) -> CheckResult:
        """Repeat recorded findings with their very draws."""
        if not self.supports(check) or any(finding.rerun is None for finding in findings):
            return self.run(check)
        again = []
        with self.steady():
            planned = PlannedCheck(check, self.plan, self.catalogue)
            check = planned.check
            shares = max(1, len(self._splits(planned)))
            for finding in findings:
                assert finding.rerun is not None
                split = Split([finding.case], finding.rerun, lambda _: False, seed=finding.seed)
                context = self.context(check, finding.rerun, shares, finding.seed)
                # A waived finding is replayed to see whether it is still there.
                context = replace(context, allowed=Allowed()) if finding.waiver else context
                split.batch = try_cases(context, split.cases)
                split.findings = split.batch.findings
                again.append(split)
        return results.summarise(planned.check, again)

    def supports(self, check: Check) -> bool:
        return (any if check.visits_operations else all)(map(self._offers, check.operations))

    def cases(self, check: Check) -> list[Case]:
        """The user's points, then the profile's cases."""
        planned = PlannedCheck(check, self.plan, self.catalogue)
        return distinct([*planned.points(), *planned.cases])

    def answerable(self, chosen: Sequence[Case]) -> list[Case]:
        """The cases but those that name an operation which the subject lacks."""
        return [case for case in chosen if "operation" not in case or self._offers(case["operation"])]

    def context(self, check: Check, conditions: Rerun, shares: int = 1, seed: int | None = None) -> Context:
        """`shares` is the number of batches between which the check's level is divided."""
        alpha = self.catalogue.share_of(self.plan.alpha) / shares
        allowed, allotment = Allowed(check.id, self.plan.waivers), self._allotment(check)
        if seed is None:  # Otherwise these are recorded draws, which keep the size of their calls.
            seed, most_values = self.plan.seed, conditions.most_values or allotment.most_values
            conditions = conditions.model_copy(update={"most_values": most_values})
        subject = Subject(self.source, allotment.largest_calls)
        return Context(check, subject, self.catalogue, seed, alpha, conditions, allowed)

    def screen_work(self, check: Check) -> float:
        return check.effort * PROFILES[self.plan.profile].work * self._allotment(check).share

    def case_work(self, planned: PlannedCheck) -> float:
        return self.screen_work(planned.check) / planned.ordinary_cases

    @contextmanager
    def steady(self) -> Iterator[None]:
        """With one thread the oracle rounds alike however many workers there are."""
        with self._threads.limit(limits=1), np.errstate(all="ignore"):
            yield

    def _offers(self, operation: str) -> bool:
        return operation in self.source.greeting.operations

    def _allotment(self, check: Check) -> Allotment:
        return self.allotments.get(check.id) or Allotment()

    def _rehearse(self, planned: PlannedCheck, allotment: Allotment) -> Batch:
        """Screen the cases only to time that. They are shuffled, so that the first few stand for the rest."""
        self.allotments[planned.check.id] = allotment
        cases = [case for split in self._splits(planned) if split.waiver is None for case in split.cases]
        batch = Batch(trials_of([cases[index] for index in np.random.default_rng(0).permutation(len(cases))]))
        context = self.context(planned.check, Rerun(stream="rehearsal", work=self.case_work(planned), sweep=True))
        screened(replace(context, case_timer=allotment.cases), batch.trials)
        return batch

    def _splits(self, planned: PlannedCheck) -> list[Split]:
        chosen = self.answerable(distinct([*planned.points(), *planned.cases]))
        splits = divide(planned, chosen, self.screen_work(planned.check), self.case_work(planned))
        return [split for split in splits if self.answerable(split.cases)]

    def _try(self, check: Check, split: Split, splits: Sequence[Split]) -> None:
        context = self.context(check, split.conditions, len(splits), split.seed)
        if split.stored or split.kept:  # These are always tried: a waiver would go stale, and a kept fault return.
            context = replace(context, subject=Subject(self.source))
        else:
            allotment = self._allotment(check)
            context = replace(context, case_timer=allotment.cases, step_timer=allotment.steps)
        known = [finding for other in splits if other.waiver is split.waiver for finding in other.findings]
        usual_limits = self.source.limits
        if split.waiver is not None:
            # A waived hang must not shorten the time that other cases are given.
            self.source.limits = self._limits_with_waived
        try:
            if split.waiver is not None and split.stored:
                split.batch, split.problem = stored.retry(context, split.waiver, split.cases[0])
                # The region's own findings say more. This one may be on the recorded draws, so only the whole
                # check replays it.
                found = [] if known else split.batch.findings
                split.findings = [finding.model_copy(update={"rerun": None}) for finding in found]
            else:
                split.batch = try_cases(context, split.cases)
                budget = EXPLAINING_SCREENS * self.screen_work(check) * (WAIVED_SHARE if split.switched_off else 1)
                explainer = Explainer(context, budget, split.admits)
                split.findings = explainer.findings(split.batch.trials, known)
        finally:
            self.source.limits = usual_limits
