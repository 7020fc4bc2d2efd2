"""Try a numerical check: every claim that it yields is held against its tolerance."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from stochcheck.engine.trials.allowed import FATAL
from stochcheck.engine.trials.trial import Batch, Context, Trial, trials_of
from stochcheck.evidence.tolerance import Comparison, Discrepancy, assess
from stochcheck.report.record import Finding
from stochcheck.spec import Abstain, Case


def try_cases(context: Context, cases: Sequence[Case]) -> Batch:
    trials = trials_of(cases)
    # One operation that hangs must not hide the wrong answers of the others that the check visits.
    given_up = set()
    for trial in trials:
        if trial.case.get("operation") in given_up or not context.has_time_for(trial):
            continue
        context.start_stream(trial.case)
        context.attempt(trial, partial(_try, context, trial))
        if trial.finding is not None and trial.finding.kind in FATAL:
            given_up.add(trial.case.get("operation"))
    return Batch(trials)


def _try(context: Context, trial: Trial) -> None:
    held, tight_shares = False, []
    for claim in context.check(context.subject, trial.case):
        if not isinstance(claim, Comparison):
            held = True
            continue
        assessment = assess(claim, context.check.accuracy, context.subject.precision)
        trial.nearness = max(trial.nearness, assessment.nearness)
        if claim.expected.size:
            tight_shares.append(assessment.tight / assessment.known if assessment.known else math.nan)
        if assessment.tight or assessment.discrepancies:
            trial.relative_error = max(assessment.relative_error, trial.relative_error or 0.0)
        for worst in assessment.discrepancies:
            _note(context, trial, claim, worst)
            if trial.finding is not None:
                return
    if trial.excused is not None:
        return
    answered = [share for share in tight_shares if not math.isnan(share)]
    if not (answered or (held and not tight_shares)):
        raise Abstain("it has no answer here")
    # A few easy values, such as a kernel's diagonal, must not vouch for a case.
    if 2 * sum(answered) < len(answered):
        trial.outcome, trial.note = "loose", context.why_loose
    else:
        trial.outcome = "passed"


def _note(context: Context, trial: Trial, claim: Comparison, worst: Discrepancy) -> None:
    finding = _finding(context, trial.case, claim, worst)
    if math.isinf(worst.size):
        context.fail(trial, finding)
        return
    trial.errors[claim.quantity] = max(worst.size, trial.errors.get(claim.quantity, 0.0))
    if worst.size <= (allowed := context.allowed.error(trial.case, claim.quantity)):
        trial.excuse(finding)
        return
    if allowed:
        finding.gap += f"; the largest error is {worst.size:.3g} of its scale, where a waiver allows {allowed:.3g}"
    trial.outcome, trial.finding = "failed", finding


def _finding(context: Context, case: Case, claim: Comparison, worst: Discrepancy) -> Finding:
    index, shape = worst.index, claim.expected.shape
    inputs = [f"{name} = {np.broadcast_to(values, shape)[index].item()!r}" for name, values in claim.at.items()]
    place = f" at {', '.join(inputs)}" if inputs else f" at {list(index)}" if claim.expected.size > 1 else ""
    finite = np.isfinite(worst.error)
    return Finding(
        kind="wrong",
        # NaN and infinities usually have a cause of their own, so they are shrunk and shown separately.
        quantity=claim.quantity if finite else f"{claim.quantity} (not finite)",
        case=case,
        call=context.last_call(),
        expected=f"{float(claim.expected[index]):.15g}{place}",
        observed=f"{float(claim.observed[index]):.15g}",
        gap=f"{worst.error:.3g}, where {worst.tolerance:.3g} is allowed" if finite else "",
        rerun=context.conditions,
    )
