"""Sum up a check's trials as its entry in the record."""

import math
from collections.abc import Sequence

from stochcheck.engine.trials import declining
from stochcheck.engine.trials.trial import Batch, Trial
from stochcheck.plan import Waiver
from stochcheck.report.record import JUDGED, CaseTable, CheckResult, Finding, Outcome, Seconds, SharedDraws, Status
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


def summarise(
    check: Check,
    batches: Sequence[Batch],
    findings: list[Finding],
    waivers: Sequence[Waiver] = (),
    binding: Sequence[Batch] | None = None,
) -> CheckResult:
    """What a result rules out, it rules out for the `binding` batches: those that could have failed it."""
    trials, binding = [trial for batch in batches for trial in batch.trials], batches if binding is None else binding
    result = blank(check, _reasons(check, trials))
    judged = [trial.case for trial in trials if trial.outcome in JUDGED]
    result.ranges = check.space.spanned_by(judged)
    named = {name for case in judged for name in ([case["operation"]] if "operation" in case else check.operations)}
    result.covers = [name for name in check.operations if name in named and check.oracle]
    result.judged, result.draws = len(judged), sum(batch.draws for batch in batches)
    if shared := sum(batch.shared_draws for batch in batches):
        result.shared = SharedDraws(sample=check.sample_name, draws=shared)
    result.findings, result.waivers = findings, list(waivers)
    result.status = _status(result)
    if binding and not result.failures:
        result.estimates = max(binding, key=lambda one: len(one.trials)).estimates
    result.open_suspects = [suspect for batch in binding for suspect in batch.open_suspects]
    if errors := [t.relative_error for one in binding for t in one.trials if t.relative_error is not None]:
        result.digits = round(abs(math.log10(min(max(*errors, 1e-16), 1.0))), 1)
    result.cases = _case_table(check, trials)
    result.cases.outcomes = [outcome for batch in batches for outcome in _outcomes(check, batch)]
    result.seconds = Seconds(judge=sum(batch.judge_seconds for batch in batches))
    return result


def _outcomes(check: Check, batch: Batch) -> list[Outcome]:
    unsettled = check.kind == "statistical" and batch.findings  # The judge stops at the first cases that convict.
    return ["unsettled" if unsettled and trial.outcome == "passed" else trial.outcome for trial in batch.trials]


def partly_declined(check: Check, trials: Sequence[Trial], everywhere: Sequence[Trial]) -> list[Finding]:
    wrongly = declining.in_part(check, everywhere)
    for trial in (trial for trial in trials if any(trial is other for other in wrongly)):
        answered = [one.case for one in everywhere if one.outcome in declining.ANSWERED]
        hint = declining.hint(check, [one.case for one in wrongly], answered)
        return [declining.finding(trial).model_copy(update={"hints": [hint]})]
    return []


def blank(check: Check, reasons: list[str]) -> CheckResult:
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
