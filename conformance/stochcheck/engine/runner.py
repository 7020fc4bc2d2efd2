"""Run one check from its cases to its result. The command, the Python API and users' own tests all come here."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from threadpoolctl import ThreadpoolController

from stochcheck.engine import results
from stochcheck.engine.cases.generation import distinct
from stochcheck.engine.cases.planning import PlannedCheck
from stochcheck.engine.explain.findings import Explainer
from stochcheck.engine.timing.fitting import Allotment, fitted
from stochcheck.engine.timing.schedule import Schedule
from stochcheck.engine.trials.climbing import climb
from stochcheck.engine.trials.loop import try_cases
from stochcheck.engine.trials.statistical import screened
from stochcheck.engine.trials.trial import Batch, Context, trials_of
from stochcheck.laws.catalogue import Catalogue
from stochcheck.plan import PROFILES, Plan, Rerun
from stochcheck.report.record import LACKS, CheckResult, Finding, Seconds, Throughput
from stochcheck.spec import Case, Check, Subject
from stochcheck.subjects.recordings import Recordings
from stochcheck.subjects.source import Source

EXPLAINING_SCREENS = 2.0
"""Explaining a statistical failure may cost about this many times the check's own screen."""


@dataclass
class Runner:
    """It knows nothing of waivers and kept cases. `gate.runner.Gate` adds those."""

    plan: Plan
    catalogue: Catalogue
    source: Source
    allotments: dict[str, Allotment] = field(default_factory=dict)
    """What each check may spend, where that is not all that the profile asks for."""
    schedule: Schedule | None = None
    """Without one, the clock plays no part."""

    def __post_init__(self) -> None:
        self.plan = self.plan.within_limits(self.source.greeting.limits)
        operations = self.catalogue.operations.values()
        self.source.pace.learn({operation.name: operation.example for operation in operations})
        self.source.row_positions = {operation.name: operation.row_positions for operation in operations}
        self.source.recordings = Recordings()  # Another runner's may be of a subject that has since changed.
        self._first_allotments: dict[str, Allotment] = {}
        self._threads = ThreadpoolController()

    def start_clock(self, checks: Sequence[Check], workers: int = 1) -> float:
        """Time the subject, and from now on fit these checks into the plan's minutes. They are in the order in which
        they will be dealt out. Returns the seconds that they would take in full."""
        self.schedule = Schedule(self.plan, self.catalogue, self.source, list(filter(self.supports, checks)), workers)
        return self.schedule.expected_in_full()

    def run(self, check: Check) -> CheckResult:
        planned = self.planned(check)
        if not self.supports(check):
            missing = [operation for operation in check.operations if not self._offers(operation)]
            return self.unsupported(planned.check, LACKS + ", ".join(missing))
        self.source.limits.catch_up()
        self.source.usage.clear()
        started, began, waited = time.perf_counter(), self.source.now(), self.source.waited
        try:
            with self.steady():
                self._fit(planned)
                result = self.judge(planned)
        finally:
            if self.schedule is not None:
                self.schedule.finish(check, self.source.now() - began)
        result.budget = self.allotment(check).for_the_record("skipped" in result.cases.outcomes)
        subject, judge = self.source.waited - waited, result.seconds.judge
        oracle = time.perf_counter() - started - subject - judge
        result.seconds = Seconds(subject=round(subject, 3), oracle=round(oracle, 3), judge=round(judge, 3))
        result.throughput = {
            operation: Throughput(requests=usage.calls, values=usage.values, seconds=round(usage.seconds, 6))
            for operation, usage in self.source.usage.items()
        }
        return result

    def judge(self, planned: PlannedCheck) -> CheckResult:
        if not (cases := self.cases(planned)):
            return self.unsupported(planned.check, planned.why_empty())
        context = self.timed(
            self.context(planned.check, Rerun(stream="main", work=self.case_work(planned), sweep=True))
        )
        batch = try_cases(context, cases)
        self.climb(context, batch, planned.admits)
        findings = self.explain(context, batch, planned.admits)
        findings += results.partly_declined(planned.check, batch.trials, batch.trials)
        return results.summarise(planned.check, [batch], findings)

    def climb(self, context: Context, batch: Batch, admits: Callable[[Case], bool]) -> None:
        if context.check.kind == "numerical" and not batch.findings:
            batch.trials += climb(context, batch.trials, admits, PROFILES[self.plan.profile].climbing_steps)

    def explain(
        self,
        context: Context,
        batch: Batch,
        admits: Callable[[Case], bool],
        known: Sequence[Finding] = (),
        share: float = 1,
    ) -> list[Finding]:
        """The kinds of failure that are not known yet. `share` is of the usual work."""
        explainer = Explainer(context, share * EXPLAINING_SCREENS * self.screen_work(context.check), admits)
        return explainer.findings(batch.trials, known)

    def unsupported(self, check: Check, reason: str) -> CheckResult:
        return results.blank(check, [reason])

    def supports(self, check: Check) -> bool:
        return (any if check.visits_operations else all)(map(self._offers, check.operations))

    def planned(self, check: Check) -> PlannedCheck:
        return PlannedCheck(self.catalogue.checks[check.id], self.plan, self.catalogue, self.source.greeting.few_shapes)

    def cases(self, planned: PlannedCheck) -> list[Case]:
        """The user's points, then the profile's cases."""
        return self.answerable(distinct([*planned.points(), *planned.cases]))

    def timed_cases(self, planned: PlannedCheck) -> list[Case]:
        """Those that may be tried only to time them."""
        return self.cases(planned)

    def answerable(self, chosen: Sequence[Case]) -> list[Case]:
        """The cases but those that name an operation which the subject lacks."""
        return [case for case in chosen if "operation" not in case or self._offers(case["operation"])]

    def context(self, check: Check, conditions: Rerun, shares: int = 1, seed: int | None = None) -> Context:
        """`shares` is the number of batches between which the check's level is divided."""
        alpha, allotment = self.catalogue.share_of(self.plan.alpha) / shares, self.allotment(check)
        if seed is None:  # Otherwise these are recorded draws, which keep the size of their calls.
            seed, most_values = self.plan.seed, conditions.most_values or allotment.most_values
            conditions = conditions.model_copy(update={"most_values": most_values})
        return Context(check, Subject(self.source, allotment.largest_calls), self.catalogue, seed, alpha, conditions)

    def timed(self, context: Context) -> Context:
        allotment = self.allotment(context.check)
        return replace(context, case_timer=allotment.cases, step_timer=allotment.steps)

    def allotment(self, check: Check) -> Allotment:
        return self.allotments.get(check.id) or Allotment()

    def screen_work(self, check: Check) -> float:
        return check.effort * PROFILES[self.plan.profile].work * self.allotment(check).share

    def case_work(self, planned: PlannedCheck) -> float:
        return self.screen_work(planned.check) / planned.ordinary_cases

    @contextmanager
    def steady(self) -> Iterator[None]:
        """With one thread the oracle rounds alike however many workers there are."""
        with self._threads.limit(limits=1), np.errstate(all="ignore"):
            yield

    def _offers(self, operation: str) -> bool:
        return operation in self.source.greeting.operations

    def _fit(self, planned: PlannedCheck) -> None:
        check = planned.standard
        if self.schedule is not None:
            rehearse = partial(self._rehearse, planned, self.timed_cases(planned))
            first = self._first_allotments.get(check.sample_name)
            self.allotments[check.id] = fitted(check, self.source, self.schedule, rehearse, first)
            self._first_allotments.setdefault(check.sample_name, self.allotments[check.id])

    def _rehearse(self, planned: PlannedCheck, cases: Sequence[Case], allotment: Allotment) -> Batch:
        """Screen the cases only to time that. They are shuffled, so that the first few stand for the rest."""
        self.allotments[planned.check.id] = allotment
        batch = Batch(trials_of([cases[index] for index in np.random.default_rng(0).permutation(len(cases))]))
        context = self.context(planned.check, Rerun(stream="rehearsal", work=self.case_work(planned), sweep=True))
        screened(replace(context, case_timer=allotment.cases), batch.trials)
        return batch
