"""A waiver's stored case: record what it shows, and later tell whether the fault has gone or grown.

An effect is recorded as a lower confidence bound, and counts as gone only when an upper one falls below it. Both
hold at the run's level, so a waiver of a fault that is still there is called stale no more often than that.
Likewise it has grown only when a lower bound passes the most that is allowed.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

from stochcheck.engine.trials.loop import try_cases
from stochcheck.engine.trials.sampling import Sampling
from stochcheck.engine.trials.trial import Batch, Context, Trial
from stochcheck.evidence.interval import measure
from stochcheck.evidence.screen import Tally
from stochcheck.plan import Draws, RecordedEffect, Waiver
from stochcheck.report.record import WaiverProblem
from stochcheck.spec import Case
from stochcheck.spec.space import significant

FRESH_STREAMS = 8
"""A fault that shows only on some draws gets this many more chances before its waiver is called stale."""

MOST_SAMPLES = 256
"""Recording takes a quarter of these at most, so that ruling out can halve the margin at which it was done."""

STILL_THERE = 0.01
"""At this level a fault counts as still there, and drawing stops. An error here only keeps a waiver a run longer."""

GROWTH = 2.5
"""A fault in draws may grow this many times before it has outgrown its waiver."""


def stale(waiver: Waiver, reason: str) -> WaiverProblem:
    message = f"The waiver of {waiver.check} is stale: {reason}. Remove it."
    return WaiverProblem(waiver=waiver, kind="stale", message=message)


def _outgrown(waiver: Waiver, what: str, size: float, most: float) -> WaiverProblem:
    message = (
        f"The fault that is waived in {waiver.check} has grown: at the stored case, {what} is off by {size:.3g}, where "
        f"the waiver allows {most:.3g}. Mend it, or accept it with `stochcheck waive`."
    )
    return WaiverProblem(waiver=waiver, kind="outgrown", message=message)


def retry(context: Context, waiver: Waiver, case: Case) -> tuple[Batch, WaiverProblem | None]:
    """Try the stored case, to see whether its fault has gone or grown."""
    if waiver.effect is not None and context.check.kind == "statistical":
        return _measure_again(context, waiver, waiver.effect, case)
    if waiver.draws is None and context.check.kind == "statistical":
        return try_cases(context, [case]), None  # With no effect on record, no number of draws could rule it out.
    first = on_recorded_draws(context, waiver.draws)
    batch = try_cases(first, [case])
    for quantity, most in waiver.errors.items():
        if (size := batch.trials[0].errors.get(quantity, 0.0)) > most:
            return batch, _outgrown(waiver, f"{quantity}, as a share of its scale,", size, most)
    for stream in range(FRESH_STREAMS):
        if batch.trials[0].outcome != "passed":
            break
        batch = try_cases(_afresh(context, stream, first.conditions.work), [case])
    passes = batch.trials[0].outcome == "passed"
    return batch, stale(waiver, "its stored case now passes") if passes else None


def on_recorded_draws(context: Context, draws: Draws | None) -> Context:
    return context if draws is None else replace(context, seed=draws.seed, conditions=draws.conditions)


def record_draws(context: Context, case: Case) -> Draws | None:
    """Draws on which a case fails without statistics, for a fault that strikes only now and then."""
    for number in range(4 * FRESH_STREAMS):
        attempt, trial = _afresh(context, number, context.conditions.work), Trial(case)
        if _sample(attempt, trial, Batch([])) is None:
            return Draws(seed=attempt.seed, **attempt.conditions.model_dump())
    return None


def record_effect(context: Context, case: Case, most_work: float) -> RecordedEffect | None:
    """The clearest effect at a case, if up to `most_work` can show one."""
    work, best = max(1, round(context.conditions.work)), None
    most = min(MOST_SAMPLES // 4, max(FRESH_STREAMS, int(most_work / work)))
    for views in _growing_samples(context, Batch([Trial(case)]), work, None, most):
        named = [(view, direction.name) for view, tallies in views.items() for direction in tallies[0].table.directions]
        clearest = 0.0
        for view, direction in named:
            interval = measure(views[view], direction, context.alpha / len(named))
            if interval is not None and (clarity := abs(interval.deviation) / interval.margin - 1) > clearest:
                size, ceiling = (
                    significant(one, 3) for one in (0.99 * clarity * interval.margin, GROWTH * abs(interval.deviation))
                )
                clearest = clarity
                best = RecordedEffect(view=view, direction=direction, size=size, work=work, most=ceiling)
        if clearest >= 1:
            break
    return best


def _measure_again(
    context: Context, waiver: Waiver, effect: RecordedEffect, case: Case
) -> tuple[Batch, WaiverProblem | None]:
    batch, most = Batch([trial := Trial(case)]), effect.most or math.inf
    for views in _growing_samples(context, batch, effect.work, effect.view, MOST_SAMPLES):
        tallies, what, trial.outcome = views.get(effect.view, []), f"{effect.direction}, in {effect.view}", "passed"
        interval, rough = (measure(tallies, effect.direction, miss) for miss in (context.alpha, STILL_THERE))
        if interval is None or rough is None:
            return batch, stale(waiver, f"its check measures no {what} at the stored case")
        if interval.bound < effect.size:
            sizes = f"at most {interval.bound:.3g}, where it was at least {effect.size:.3g}"
            return batch, stale(waiver, f"its stored case now rules out the recorded effect ({what}: {sizes})")
        trial.outcome = "waived"
        if abs(interval.deviation) - interval.margin > most:
            return batch, _outgrown(waiver, f"{what},", abs(interval.deviation), most)
        # It is still there, and has not grown to nearly twice what is allowed.
        if abs(rough.deviation) > rough.margin and rough.bound < 1.6 * most:
            break
    return batch, None


def _growing_samples(
    context: Context, batch: Batch, work: float, view: str | None, most: int
) -> Iterator[dict[str, list[Tally]]]:
    """The tallies so far, each time that they have doubled. An interval holds at all times, so it may be watched.

    Every sample has the same work, and so the same size of call, on which an effect may depend.
    """
    views: dict[str, list[Tally]] = {}
    for number in range(1, most + 1):
        tallies = _sample(_afresh(context, number, work, view), batch.trials[0], batch)
        if tallies is None:
            return
        for name, tally in tallies.items():
            views.setdefault(name, []).append(tally)
        if number.bit_count() == 1 or number == most:
            yield views


def _sample(context: Context, trial: Trial, batch: Batch) -> dict[str, Tally] | None:
    """One screen's counts, or None where the subject gave no draws to count."""
    samplings: list[Sampling] = []
    if not context.attempt(trial, lambda: samplings.append(Sampling(context, trial))):
        return None
    batch.draws += samplings[0].draws
    return samplings[0].tallies


def _afresh(context: Context, number: int, work: float, view: str | None = None) -> Context:
    changes = {"stream": f"{context.conditions.stream}, {number}", "work": work, "view": view, "direction": None}
    return replace(context, conditions=context.conditions.model_copy(update=changes))
