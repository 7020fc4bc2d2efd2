"""Sum up a check's trials as its entry in the record."""

import math
from collections import Counter
from collections.abc import Sequence

from stochcheck.engine.examination import Examination, Trial
from stochcheck.report.record import CaseTable, CheckResult, Finding, Status
from stochcheck.report.wording import counted
from stochcheck.spec import Check
from stochcheck.spec.space import significant

MOST_REASONS = 12


def unjudged(check: Check, *reasons: str) -> CheckResult:
    return CheckResult(
        id=check.id,
        status="unsupported",
        level=check.level,
        kind=check.kind,
        statement=check.statement,
        formula=check.formula,
        source=check.source,
        operations=list(check.operations),
        ranges=check.space.ranges(),
        not_judged=list(reasons),
    )


def summarise(check: Check, examination: Examination, findings: Sequence[Finding]) -> CheckResult:
    result = unjudged(check, *_reasons(check, examination.trials))
    result.status = status(findings, examination.judged)
    result.judged, result.findings = examination.judged, list(findings)
    result.draws, result.estimates = examination.draws, examination.estimates
    result.open_suspects = examination.open_suspects
    result.cases = _case_table(check, examination.trials)
    if errors := [trial.relative_error for trial in examination.trials if trial.relative_error is not None]:
        result.digits = round(abs(math.log10(min(max(*errors, 1e-16), 1.0))), 1)
    return result


def status(findings: Sequence[Finding], judged: int) -> Status:
    if findings:
        return "fail" if any(finding.kind == "wrong" for finding in findings) else "error"
    return "pass" if judged else "unsupported"


def partly_declined(check: Check, trials: Sequence[Trial]) -> list[Finding]:
    """A subject may decline a whole form of input, but not some of its core values."""
    form = check.space.form_of
    answered = {form(trial.case) for trial in trials if trial.outcome in ("passed", "failed")}
    for trial in trials if check.level == "core" and not check.may_refuse else ():
        if trial.outcome == "declined" and form(trial.case) in answered:
            observed = f"declined this core case but answered others like it: {trial.note}"
            return [Finding(kind="declined", quantity="the core range", case=trial.case, observed=observed)]
    return []


def _reasons(check: Check, trials: Sequence[Trial]) -> list[str]:
    groups: Counter[tuple[str, str]] = Counter()
    notes: dict[tuple[str, str], str] = {}
    for trial in trials:
        if trial.outcome in ("declined", "refused", "abstained"):
            key = (trial.outcome, check.space.form_of(trial.case) if trial.outcome == "declined" else "")
            groups[key] += 1
            notes.setdefault(key, trial.note[:200])
    reasons = [
        f"{'the oracle abstained on' if outcome == 'abstained' else outcome} {counted(count, 'case')}"
        + (f" ({form})" if form else "")
        + f": {notes[outcome, form]}"
        for (outcome, form), count in groups.most_common()
    ]
    more = len(reasons) - MOST_REASONS
    return reasons[:MOST_REASONS] + ([f"and {counted(more, 'more form')}"] if more > 0 else [])


def _case_table(check: Check, trials: Sequence[Trial]) -> CaseTable:
    def brief(value: object) -> object:
        return significant(value, 5) if isinstance(value, float) else value

    return CaseTable(
        parameters={name: [brief(trial.case[name]) for trial in trials] for name in check.space.ranges()},
        outcomes=[trial.outcome for trial in trials],
        residuals=[None if t.residual is None else round(t.residual, 2) for t in trials if check.kind == "statistical"],
    )
