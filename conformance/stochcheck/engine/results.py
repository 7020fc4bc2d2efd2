"""Sum up a check's trials as its entry in the record."""

import math
from collections.abc import Sequence

from stochcheck.engine.splits import Split
from stochcheck.engine.stored import stale
from stochcheck.engine.trials import declining
from stochcheck.engine.trials.trial import Trial
from stochcheck.plan import Plan, Waiver
from stochcheck.report.record import JUDGED, CaseTable, CheckResult, Finding, Outcome, SharedDraws, Status
from stochcheck.report.wording import counted
from stochcheck.spec import Check
from stochcheck.spec.space import significant

MOST_REASONS = 12

UNJUDGED = {
    "declined": "declined",
    "refused": "refused",
    "abstained": "the oracle abstained on",
    "loose": "only a gross error could show in",
    "unreached": "a failure ended the check before",
    "skipped": "there was no time for",
}


def unsupported(check: Check, plan: Plan, reason: str) -> CheckResult:
    result = _blank(check, [reason])
    result.stale = [stale(waiver, reason) for waiver in plan.waivers if waiver.check == check.id]
    return result


def summarise(check: Check, splits: Sequence[Split]) -> CheckResult:
    trials = [trial for split in splits for trial in split.batch.trials]
    result = _blank(check, _reasons(check, trials))
    judged = [trial.case for trial in trials if trial.outcome in JUDGED]
    result.ranges = check.space.spanned_by(judged)
    named = {name for case in judged for name in ([case["operation"]] if "operation" in case else check.operations)}
    result.covers = [name for name in check.operations if name in named and check.oracle]
    result.judged = sum(split.batch.judged for split in splits)
    result.draws = sum(split.batch.draws for split in splits)
    if shared := sum(split.batch.shared_draws for split in splits):
        result.shared = SharedDraws(sample=check.sample_name, draws=shared)
    for split in splits:
        declined = partly_declined(check, split.batch.trials, trials)
        found = split.findings + ([] if split.stored else declined)
        marks = {"waiver": split.waiver} if split.switched_off else {"exceeds_waiver": split.waiver is not None}
        result.findings += [one.model_copy(update=marks | {"seed": split.seed}) for one in found]
        if split.stored and split.waiver:
            unjudged = not (split.batch.judged or declined)
            if problem := stale(split.waiver, "its stored case is no longer judged") if unjudged else split.problem:
                result.stale.append(problem)
    result.findings += _excused(splits)
    result.waivers = _in_force(splits, result)
    result.status = _status(result)
    # What a result rules out, it rules out for the cases that could have failed it.
    binding = [split.batch for split in splits if split.waiver not in result.waivers]
    if binding and not result.failures:
        result.estimates = max(binding, key=lambda one: len(one.trials)).estimates
    result.open_suspects = [suspect for batch in binding for suspect in batch.open_suspects]
    if errors := [t.relative_error for one in binding for t in one.trials if t.relative_error is not None]:
        result.digits = round(abs(math.log10(min(max(*errors, 1e-16), 1.0))), 1)
    result.cases = _case_table(check, trials)
    result.cases.outcomes = [outcome for split in splits for outcome in _outcomes(check, split)]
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


def _outcomes(check: Check, split: Split) -> list[Outcome]:
    renamed: dict[Outcome, Outcome] = {"failed": "waived"} if split.switched_off else {}
    if check.kind == "statistical" and split.batch.findings:
        renamed["passed"] = "unsettled"  # The judge stops at the first cases that convict.
    return [renamed.get(trial.outcome, trial.outcome) for trial in split.batch.trials]


def partly_declined(check: Check, trials: Sequence[Trial], everywhere: Sequence[Trial]) -> list[Finding]:
    wrongly = declining.in_part(check, everywhere)
    for trial in (trial for trial in trials if any(trial is other for other in wrongly)):
        answered = [one.case for one in everywhere if one.outcome in declining.ANSWERED]
        hint = declining.hint(check, [one.case for one in wrongly], answered)
        return [declining.finding(trial).model_copy(update={"hints": [hint]})]
    return []


def _blank(check: Check, reasons: list[str]) -> CheckResult:
    return CheckResult(
        id=check.id,
        status="unsupported",
        level=check.level,
        kind=check.kind,
        statement=check.statement,
        formula=check.formula,
        source=check.source,
        operations=list(check.operations),
        ranges={},
        asked=check.space.ranges(),
        oracle=check.oracle,
        not_judged=reasons,
    )


def _status(result: CheckResult) -> Status:
    if result.failures:
        return "fail" if any(finding.kind == "wrong" for finding in result.failures) else "error"
    return "waived" if result.waivers else "pass" if result.judged else "unsupported"


def _in_force(splits: Sequence[Split], result: CheckResult) -> list[Waiver]:
    """The waivers that excuse a finding, or that would have: they cover a judged case and are not stale."""
    gone = [problem.waiver for problem in result.stale if problem.kind == "stale"]
    waivers = [finding.waiver for finding in result.findings]
    waivers += [one.waiver for one in splits if (one.stored or one.batch.judged) and one.waiver not in gone]
    return [waiver for index, waiver in enumerate(waivers) if waiver is not None and waiver not in waivers[:index]]


def _reasons(check: Check, trials: Sequence[Trial]) -> list[str]:
    """A line for each cause. A subject's words may differ with every case, so only the suite's tell causes apart."""
    groups: dict[tuple[str, str], list[Trial]] = {}
    for trial in (trial for trial in trials if trial.outcome in UNJUDGED):
        cause = {"declined": check.space.form_of(trial.case), "refused": ""}.get(trial.outcome, trial.note)
        groups.setdefault((trial.outcome, cause), []).append(trial)
    reasons = []
    for (outcome, cause), alike in sorted(groups.items(), key=lambda group: -len(group[1])):
        beyond = all(check.space.is_beyond(trial.case) for trial in alike)
        where = ", ".join(filter(None, [cause * (outcome == "declined"), "beyond its ranges" * beyond]))
        head = f"{UNJUDGED[outcome]} {counted(len(alike), 'case')}" + (f" ({where})" if where else "")
        reasons.append(": ".join(filter(None, [head, alike[0].note[:200]])))
    more = len(reasons) - MOST_REASONS
    return reasons[:MOST_REASONS] + ([f"and {counted(more, 'more form')}"] if more > 0 else [])


def _case_table(check: Check, trials: Sequence[Trial]) -> CaseTable:
    def brief(value: object) -> object:
        return significant(value, 5) if isinstance(value, float) else value

    return CaseTable(
        parameters={name: [brief(t.case.get(name)) for t in trials] for name in check.space.shown_parameters},
        outcomes=[trial.outcome for trial in trials],
        residuals=[None if t.residual is None else round(t.residual, 2) for t in trials if check.kind == "statistical"],
    )
