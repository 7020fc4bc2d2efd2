"""Run a check under the user's waivers and kept cases."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date

from stochcheck.engine.cases.planning import PlannedCheck
from stochcheck.engine.runner import Runner
from stochcheck.engine.trials.allowed import Allowed
from stochcheck.engine.trials.loop import try_cases
from stochcheck.engine.trials.trial import Batch, Context
from stochcheck.gate import stored
from stochcheck.gate.splits import Split, divide, summarise
from stochcheck.plan import Allowance, Rerun, Waiver, suggestion, within
from stochcheck.report.record import CheckResult, Finding, WaiverProblem
from stochcheck.spec import Case, Check, Subject
from stochcheck.subjects.time_limits import TimeLimits

WAIVED_SHARE = 1 / 8
"""A failure under a switch is met in every run and is known already, so it gets this share of the explaining."""


def allowed_by(waivers: Sequence[Waiver], check: str) -> Allowed:
    applying = [waiver for waiver in waivers if waiver.applies_to(check) and not waiver.is_switch]

    def covering(case: Case) -> Iterator[Waiver]:
        return (waiver for waiver in applying if within(waiver.region, case))

    def allowances(case: Case) -> list[Allowance]:
        every = (one for waiver in covering(case) for one in waiver.allow or ())
        return [one for one in every if one.check in (None, check) and one.covers(case)]

    def is_cautious(case: Case) -> bool:
        return any(not waiver.allow or any(one.view for one in waiver.allow) for waiver in covering(case))

    return Allowed(allowances, is_cautious)


class Gate(Runner):
    def __post_init__(self) -> None:
        super().__post_init__()
        self._limits_with_waived = TimeLimits(self.source.limits.timeout)

    def judge(self, planned: PlannedCheck) -> CheckResult:
        splits = self._splits(planned)
        if all(split.waiver is None and not split.kept for split in splits):
            return super().judge(planned)
        for split in splits:
            self._try(planned.check, split, splits)
        return summarise(planned.check, splits)

    def replay(self, check: Check, findings: Sequence[Finding]) -> CheckResult:
        """Repeat recorded findings with their very draws."""
        if not self.supports(check) or any(finding.rerun is None for finding in findings):
            return self.run(check)
        planned, again = self.planned(check), []
        with self.steady():
            shares = max(1, len(self._splits(planned)))
            for finding in findings:
                assert finding.rerun is not None
                split = Split([finding.case], finding.rerun, lambda _: False, seed=finding.seed)
                context = self.context(planned.check, finding.rerun, shares, finding.seed)
                # A waived finding is replayed to see whether it is still there.
                split.batch = try_cases(replace(context, allowed=Allowed()) if finding.waiver else context, split.cases)
                split.findings = split.batch.findings
                again.append(split)
        return summarise(planned.check, again)

    def lapsed_waivers(self, today: date) -> list[WaiverProblem]:
        """The waivers that fail a run whatever it selects."""
        problems, known = [], self.catalogue.checks
        for waiver in self.plan.waivers:
            for name in (name for name in (waiver.check, *waiver.also) if name not in known):
                message = (
                    f"The waiver of {name} matches nothing: there is no such check{suggestion(name, known) or '.'}"
                )
                problems.append(WaiverProblem(waiver=waiver, kind="unmatched", message=message))
            if waiver.expires is not None and waiver.expires < today:
                message = (
                    f"The waiver of {waiver.check} expired on {waiver.expires}. Fix the fault, or renew the waiver."
                )
                problems.append(WaiverProblem(waiver=waiver, kind="expired", message=message))
        return problems

    def context(self, check: Check, conditions: Rerun, shares: int = 1, seed: int | None = None) -> Context:
        return replace(
            super().context(check, conditions, shares, seed), allowed=allowed_by(self.plan.waivers, check.id)
        )

    def climb(self, context: Context, batch: Batch, admits: Callable[[Case], bool]) -> None:
        """Beside a waived fault, a climb would only find the fault's own edge, on some seeds and not on others."""
        waived = [self.catalogue.checks.get(waiver.check) for waiver in self.plan.waivers]
        if not any(other and set(other.operations) & set(context.check.operations) for other in waived):
            super().climb(context, batch, admits)

    def unsupported(self, check: Check, reason: str) -> CheckResult:
        result = super().unsupported(check, reason)
        result.stale = [stored.stale(waiver, reason) for waiver in self.plan.waivers if waiver.check == check.id]
        return result

    def timed_cases(self, planned: PlannedCheck) -> list[Case]:
        return [case for split in self._splits(planned) if split.waiver is None for case in split.cases]

    def _splits(self, planned: PlannedCheck) -> list[Split]:
        splits = divide(planned, self.cases(planned), self.screen_work(planned.check), self.case_work(planned))
        return [split for split in splits if self.answerable(split.cases)]

    def _try(self, check: Check, split: Split, splits: Sequence[Split]) -> None:
        context = self.context(check, split.conditions, len(splits), split.seed)
        # Stored and kept cases are tried whatever the time: a waiver would go stale, and a kept fault return.
        context = replace(context, subject=Subject(self.source)) if split.stored or split.kept else self.timed(context)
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
                if split.waiver is None and not split.kept:
                    self.climb(context, split.batch, split.admits)
                share = WAIVED_SHARE if split.switched_off else 1
                split.findings = self.explain(context, split.batch, split.admits, known, share)
        finally:
            self.source.limits = usual_limits
