"""Try a statistical check: screen every case, then let the judge follow its suspects."""

import time
from collections.abc import Sequence
from functools import partial

import numpy as np

from stochcheck.arrays import Ints
from stochcheck.engine.cases.generation import divisions, orders
from stochcheck.engine.trials import bounds, convictions
from stochcheck.engine.trials.sampling import Sampling
from stochcheck.engine.trials.trial import Batch, Context, Trial, trials_of
from stochcheck.evidence.judge import judge
from stochcheck.evidence.screen import residual
from stochcheck.spec import Abstain, Case

CAUTION = 6.5
"""Under a waiver of a fault in draws, a suspect must stand this many standard errors beyond what is allowed. A trace of
the fault that was too faint to record, with four times the draws, stands about 3."""

THRIFT = 4
"""A check that follows a lead has this many times fewer false suspects, at the price of half a standard error."""


class _Derailed(Exception):
    """A confirmation met a fault that needs no statistics."""


def try_cases(context: Context, cases: Sequence[Case]) -> Batch:
    batch = Batch(trials_of(cases))
    samplings = screened(context, batch.trials)
    if samplings and not batch.findings:
        _judge(context, samplings, batch)
    batch.draws = sum(sampling.draws for sampling in samplings)
    batch.shared_draws = sum(sampling.shared_draws for sampling in samplings)
    return batch


def screened(context: Context, trials: Sequence[Trial]) -> list[Sampling]:
    """The first draws of each case, up to any that fails without statistics."""
    samplings: list[Sampling] = []
    for trial in trials:
        if context.has_time_for(trial):
            context.attempt(trial, partial(_screen, context, trial, samplings))
        if trial.finding is not None:
            break
    return samplings


def _screen(context: Context, trial: Trial, samplings: list[Sampling]) -> None:
    sampling = Sampling(context, trial)
    counted = [tally for tally in sampling.tallies.values() if tally.counts.any() and len(tally.counts) > 1]
    if not counted:
        raise Abstain("the law leaves nothing to count here")
    if not (telling := [tally for tally in counted if tally.table.can_fail]):
        raise Abstain("the slack is so wide here that no draws could fail")
    trial.outcome, trial.note = ("loose", context.why_loose) if sampling.loose else ("passed", "")
    if any(tally.allowed for tally in sampling.tallies.values()):
        trial.outcome = "waived"
    trial.residual = residual(telling[0]) if telling[0].table.directions else None
    samplings.append(sampling)


def _judge(context: Context, samplings: Sequence[Sampling], batch: Batch) -> None:
    drawing = 0.0

    def fresh(view: str, rank: int, case: int, rounds: int, step: int) -> Ints | None:
        nonlocal drawing
        sampling, began = samplings[case], time.perf_counter()
        counts = np.zeros_like(sampling.tallies[view].counts)
        context.attempt(sampling.trial, lambda: np.copyto(counts, sampling.fresh(view, rounds, rank, step)))
        drawing += time.perf_counter() - began
        if sampling.trial.finding is not None:
            # These draws belong to this suspect, so only the whole check can repeat them.
            sampling.trial.finding.rerun = None
            raise _Derailed
        return None if sampling.trial.outcome == "skipped" else counts

    started = time.perf_counter()
    space, cases = context.check.space, [sampling.trial.case for sampling in samplings]
    regions = [labels for _, labels in divisions(space, cases)]
    if len(set(tiers := list(map(context.allowed.tier, cases)))) > 1:
        # Pooled with those at which much is allowed, the other cases could hide a small fault.
        regions.append(np.unique(tiers, return_inverse=True)[1])
    tallies = [sampling.tallies for sampling in samplings]
    weakest = CAUTION if context.allowed.is_cautious(cases[0]) else 0.0
    try:
        judgement = judge(
            tallies,
            fresh,
            context.alpha,
            regions,
            context.conditions.direction,
            weakest,
            context.step_timer.allows_another,
            orders(space, cases),
            THRIFT if context.sample and context.check.follows_lead else 1,
        )
    except _Derailed:
        return
    if judgement.confirmed is None:  # Beside a fault, an interval would measure something else than it says.
        batch.estimates = bounds.stated(space, cases, tallies, judgement.open)
    batch.open_suspects = [convictions.evidence(suspect, samplings) for suspect in judgement.open]
    if judgement.confirmed is not None:
        convictions.convict(judgement.confirmed, samplings, context.conditions if len(samplings) == 1 else None)
    batch.judge_seconds = time.perf_counter() - started - drawing
