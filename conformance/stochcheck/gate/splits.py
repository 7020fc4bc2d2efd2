"""Divide a check's cases before anything is pooled, so that a waived fault can neither hide nor cause another.

Each split is tried on its own stream of draws, and they share the check's level equally.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from stochcheck.engine import results
from stochcheck.engine.cases.planning import PlannedCheck, restored
from stochcheck.engine.trials.trial import Batch
from stochcheck.gate.stored import stale
from stochcheck.plan import Draws, Rerun, Waiver, within
from stochcheck.report.record import CheckResult, Finding, WaiverProblem
from stochcheck.spec import Case, Check

KEPT_SHARE = 1 / 4
"""The share of the check's screen that a kept case gets when only a pool of cases showed its fault."""


@dataclass
class Split:
    cases: Sequence[Case]
    conditions: Rerun
    admits: Callable[[Case], bool]
    waiver: Waiver | None = None
    stored: bool = False
    """Whether this is the waiver's stored case."""
    seed: int | None = None
    """In place of the run's, to repeat recorded draws."""
    kept: bool = False

    batch: Batch = field(default_factory=lambda: Batch([]))
    findings: list[Finding] = field(default_factory=list)
    problem: WaiverProblem | None = None
    """What the stored case showed to be wrong with its waiver."""

    @property
    def switched_off(self) -> bool:
        return self.waiver is not None and self.waiver.is_switch


def divide(planned: PlannedCheck, cases: Sequence[Case], screen: float, work: float) -> list[Split]:
    """The splits in the order to run them: kept cases, all that no waiver covers, then each waiver's.

    `screen` is the work of the whole check, and `work` that of one case.
    """
    check, plan = planned.check, planned.plan
    waivers = [waiver for waiver in plan.waivers if waiver.applies_to(check.id)]
    waivers.sort(key=lambda waiver: not waiver.is_switch)  # Where both cover a case, a switch lets more through.

    def covering(case: Case) -> Waiver | None:
        return next((waiver for waiver in waivers if within(waiver.region, case)), None)

    def belongs(waiver: Waiver | None) -> Callable[[Case], bool]:
        return lambda case: covering(case) is waiver and planned.admits(case)

    splits = []
    for number, kept in enumerate((kept for kept in plan.kept if kept.check == check.id), start=1):
        case = restored(check.space, kept.case)
        conditions, seed = _kept_conditions(kept.draws, f"kept case {number}", KEPT_SHARE * screen)
        splits.append(Split([case], conditions, belongs(covering(case)), covering(case), seed=seed, kept=True))
    for number, waiver in enumerate([None, *waivers]):
        stream = f"waiver {number}" if number else "main"
        covered = [case for case in cases if covering(case) is waiver]
        splits.append(Split(covered, Rerun(stream=stream, work=work, sweep=True), belongs(waiver), waiver))
        if waiver is not None and waiver.check == check.id:
            case, conditions = restored(check.space, waiver.case), Rerun(stream=f"{stream}, stored", work=work)
            splits.append(Split([case], conditions, belongs(waiver), waiver, stored=True))
    return sorted((split for split in splits if split.cases), key=lambda split: split.waiver is not None)


def summarise(check: Check, splits: Sequence[Split]) -> CheckResult:
    trials, findings, problems = [trial for split in splits for trial in split.batch.trials], [], []
    for split in splits:
        declined = results.partly_declined(check, split.batch.trials, trials)
        found = split.findings + ([] if split.stored else declined)
        marks = {"waiver": split.waiver} if split.switched_off else {"exceeds_waiver": split.waiver is not None}
        findings += [one.model_copy(update=marks | {"seed": split.seed}) for one in found]
        if split.stored and split.waiver:
            unjudged = not (split.batch.judged or declined)
            if problem := stale(split.waiver, "its stored case is no longer judged") if unjudged else split.problem:
                problems.append(problem)
    for trial in (trial for split in splits if split.switched_off for trial in split.batch.trials):
        trial.outcome = "waived" if trial.outcome == "failed" else trial.outcome
    findings += _excused(splits)
    waivers = _in_force(splits, findings, problems)
    binding = [split.batch for split in splits if split.waiver not in waivers]
    result = results.summarise(check, [split.batch for split in splits], findings, waivers, binding)
    result.stale = problems
    return result


def _excused(splits: Sequence[Split]) -> list[Finding]:
    """One thing that each waiver let through: at its stored case if it can be, since that is the plainest."""
    shown: dict[int, Finding] = {}
    for split in sorted(splits, key=lambda split: not split.stored):
        for excused in (trial.excused for trial in split.batch.trials if trial.excused and split.waiver):
            # The stored case may be on recorded draws, so only the whole check replays it.
            marks = {"waiver": split.waiver, "seed": split.seed} | ({"rerun": None} if split.stored else {})
            shown.setdefault(id(split.waiver), excused.model_copy(update=marks))
    return list(shown.values())


def _in_force(splits: Sequence[Split], findings: Sequence[Finding], problems: Sequence[WaiverProblem]) -> list[Waiver]:
    """The waivers that excuse a finding, or that would have: they cover a judged case and are not stale."""
    gone = [problem.waiver for problem in problems if problem.kind == "stale"]
    waivers = [finding.waiver for finding in findings]
    waivers += [one.waiver for one in splits if (one.stored or one.batch.judged) and one.waiver not in gone]
    return [waiver for index, waiver in enumerate(waivers) if waiver is not None and waiver not in waivers[:index]]


def _kept_conditions(draws: Draws | None, stream: str, work: float) -> tuple[Rerun, int | None]:
    if draws is None:
        return Rerun(stream=stream, work=work), None
    if draws.direction is None:
        return draws.conditions, draws.seed
    # Evidence needs draws that nothing has seen, and the recorded ones were chosen for looking wrong.
    return draws.conditions.model_copy(update={"stream": stream}), None
