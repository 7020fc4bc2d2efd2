"""Write waivers for a report's failures, wide enough that a run with another seed stays green.

A report shows only the part of a fault that its cases met. So the subject is started again, and surveyed:

- A numerical fault's region grows until several sweeps in a row find no failure outside it.
- A fault in draws gets no region, and its waiver names the sampler's other checks too. Such a fault may fade with
  the parameters, and shows weakly in every check of those draws; wherever it is barely detectable, a run would
  fail now and then.
- The failing cases are then tried in the law's other checks, which may share the faulty code.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from stochcheck.engine import cases, seeds, stored
from stochcheck.engine.examination import Trial
from stochcheck.engine.examine import examine
from stochcheck.engine.runner import Runner
from stochcheck.engine.tailoring import Tailored, allows, restored
from stochcheck.errors import UsageError
from stochcheck.gate import regions
from stochcheck.gate.kept import draws_of
from stochcheck.plan import MOST_WORK, Region, Rerun, Waiver, within
from stochcheck.report.record import Finding, Report
from stochcheck.spec import Case, Check, Integer, Real

CLEAN_SWEEPS = 6
"""Each has as many cases as a run, besides those aimed at the region's sides."""

MOST_SWEEPS = 40
TRANSPLANTS = {"numerical": 48, "statistical": 6}
RECORDING_SCREENS = 16
"""An effect that a whole screen barely shows takes about this many to pin down in one case."""


@dataclass
class Fault:
    """What is known of one check's failure."""

    check: Check
    finding: Finding
    failing: list[Case]


@dataclass
class Survey:
    runner: Runner
    reason: str
    expires: date | None
    on_waiver: Callable[[Waiver], None] = lambda waiver: None
    waivers: list[Waiver] = field(default_factory=list)

    def of(self, report: Report, only: Sequence[str]) -> list[Waiver]:
        queue = list(self._reported(report, only))
        # Not only those of the report, which may be of one check.
        unwaived = [self._tailored(check).check for check in self.runner.catalogue.select((), report.plan.level)]
        unwaived = [check for check in unwaived if self.runner.supports(check)]
        reported = {result.id for result in report.checks if result.failures}
        with self.runner.steady():
            while queue:
                fault, waiver = self._next_waiver(queue, unwaived, report.seed)
                self.waivers.append(waiver)
                self.on_waiver(waiver)
                queue = [other for other in queue if not waiver.applies_to(other.check.id)]
                unwaived = [check for check in unwaived if not waiver.applies_to(check.id)]
                for check in unwaived:
                    related = check.law == fault.check.law and check.id not in reported
                    if related and (spread := self._transplant(fault, check)) is not None:
                        queue.append(spread)
                        reported.add(check.id)
        return self.waivers

    def _reported(self, report: Report, only: Sequence[str]) -> Iterator[Fault]:
        for result in report.checks:
            if result.id not in self.runner.catalogue.checks:
                raise UsageError(f"this stochcheck has no check called {result.id}")
            check = self._tailored(self.runner.catalogue.checks[result.id]).check
            failures = [finding for finding in result.failures if not self._covered(check, finding.case)]
            if failures and result.is_among(only):
                yield Fault(check, failures[0], [finding.case for finding in failures])

    def _next_waiver(self, queue: Sequence[Fault], unwaived: Sequence[Check], seed: int) -> tuple[Fault, Waiver]:
        """Faults in draws go first, the plainest first, since their waivers take in other checks."""
        fault = min(queue, key=lambda fault: (fault.check.kind == "numerical", _work_to_show(fault.finding)))
        check, finding = fault.check, fault.finding
        if finding.kind == "hung":
            for operation in check.operations:
                self.runner.connection.patience.hung(operation)
        details: dict[str, object] = {"draws": draws_of(finding, seed)}
        if check.kind == "numerical":
            details["region"] = self._region(fault)
        else:
            # A rare NaN or crash, unlike a wrong law, can also strike a numerical check of the sampler.
            kinds = ("statistical",) if finding.evidence else ("statistical", "numerical")
            alike = [other for other in unwaived if other.kind in kinds and not other.visits_operations]
            alike = [other for other in alike if set(other.operations) >= set(check.operations)]
            details["also"] = tuple(other.id for other in alike if other.id != check.id)
            screen = self.runner.screen_work(check)
            least = finding.rerun.work if finding.rerun else screen / 4
            examiner = self.runner.examiner(check, Rerun(stream="recording", work=least))
            if finding.evidence is not None:
                most = RECORDING_SCREENS * screen
                details |= {"draws": None, "effect": stored.record_effect(examiner, finding.case, most)}
            elif finding.rerun is None:
                details["draws"] = stored.record_draws(examiner, finding.case)
        waiver = Waiver(check=check.id, reason=self.reason, expires=self.expires, case=finding.case)
        return fault, waiver.model_copy(update=details)

    def _region(self, fault: Fault) -> Region:
        check, clean = fault.check, 0
        rng = np.random.default_rng(seeds.derive(self.runner.plan.seed, check.id, "survey"))
        for sweep in range(MOST_SWEEPS):
            region = regions.enclosing(check.space, fault.failing)
            if clean == CLEAN_SWEEPS or not region:
                return region
            tailored = self._tailored(check)
            candidates = [*regions.neighbours(check.space, fault.failing, region, rng)]
            candidates += [*tailored.points(), *tailored.generated("survey", sweep)]
            candidates += [restored(check.space, one.case) for one in self.runner.plan.kept if one.check == check.id]
            outside = [case for case in candidates if not within(region, case)]
            found = self._failing(check, outside, f"survey {sweep}", fault.finding)
            fault.failing += [trial.case for trial in found]
            clean = 0 if found else clean + 1
        return {}

    def _transplant(self, fault: Fault, check: Check) -> Fault | None:
        """Try another check at the values where this fault shows."""
        axes, count = check.space.axes, TRANSPLANTS[check.kind]
        hosts = self.runner.answerable(self._tailored(check).generated("transplant", fault.check.id))
        rng = np.random.default_rng(seeds.derive(self.runner.plan.seed, check.id, fault.check.id))
        grafted = []
        for _ in range(count if hosts and axes.keys() & fault.check.space.axes.keys() else 0):
            host, source = hosts[rng.integers(len(hosts))], fault.failing[rng.integers(len(fault.failing))]
            shared = {name: source[name] for name in axes if name != "operation" and _fits(check, name, source)}
            grafted.append(check.space.complete({name: host[name] for name in axes} | shared))
        # Twice the draws that a run gives a case, so that what a run might just see is seen here.
        work = 2 * self.runner.screen_work(check) / max(1, len(hosts))
        found = self._failing(check, grafted, f"transplant from {fault.check.id}", work=work)
        finding = next((trial.finding for trial in found if trial.finding is not None), None)
        return None if finding is None else Fault(check, finding, [trial.case for trial in found])

    def _failing(
        self, check: Check, candidates: Sequence[Case], stream: str, like: Finding | None = None, work: float = 0.0
    ) -> list[Trial]:
        """The failing trials among the candidates that a run could meet and no earlier waiver covers."""
        ranges, answerable = self._tailored(check).ranges, self.runner.answerable(cases.distinct(candidates))
        chosen = [case for case in answerable if within(ranges, case) and not self._covered(check, case)]
        trials = examine(self.runner.examiner(check, Rerun(stream=stream, work=work)), chosen).trials
        form = check.space.form_of
        declined = form(like.case) if like is not None and like.kind == "declined" else None
        return [t for t in trials if t.outcome == "failed" or (t.outcome == "declined" and form(t.case) == declined)]

    def _covered(self, check: Check, case: Case) -> bool:
        return any(waiver.applies_to(check.id) and within(waiver.region, case) for waiver in self.runner.plan.waivers)

    def _tailored(self, check: Check) -> Tailored:
        return Tailored(self.runner.catalogue.checks[check.id], self.runner.plan, self.runner.catalogue)


def _work_to_show(finding: Finding) -> float:
    if finding.evidence is None:
        return 0.0 if finding.rerun else MOST_WORK
    # A direction that was learned from the draws has no name by which to measure it again.
    return finding.rerun.work if finding.rerun and finding.evidence.effect else MOST_WORK + finding.evidence.draws


def _fits(check: Check, name: str, source: Case) -> bool:
    axis = check.space.axes[name]
    span = (axis.low, axis.high) if isinstance(axis, Real | Integer) else (0, 0)
    return name in source and allows(axis, source[name], *span)
