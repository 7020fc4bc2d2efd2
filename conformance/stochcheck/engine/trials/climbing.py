"""Climb from the case whose error came nearest to its tolerance. A fault's worst point seldom lies on a sweep."""

from collections.abc import Callable, Sequence
from itertools import product

from stochcheck.engine.trials import numerical
from stochcheck.engine.trials.trial import Context, Trial
from stochcheck.evidence.tolerance import NEAR
from stochcheck.spec import Case, Real

FIRST_STEP, LAST_STEP = 1 / 4, 1 / 512
"""As a share of a parameter's range."""


def climb(context: Context, trials: Sequence[Trial], admits: Callable[[Case], bool], most: int) -> list[Trial]:
    """Up to `most` more trials: a step each way along each parameter, again while it helps, and then half as far."""
    space = context.check.space
    axes = {name: axis for name, axis in space.axes.items() if isinstance(axis, Real) and axis.low < axis.high}

    def is_ordinary(case: Case) -> bool:
        return admits(case) and space.holds(case) and not (space.is_beyond(case) or space.is_large(case))

    starts = [trial for trial in trials if trial.outcome == "passed" and trial.nearness >= NEAR]
    best = max((trial for trial in starts if is_ordinary(trial.case)), key=lambda one: one.nearness, default=None)
    climbed, step = list[Trial](), FIRST_STEP
    while best is not None and space.is_swept and step >= LAST_STEP:
        for (name, axis), side in product(axes.items(), (1, -1)):
            while (value := axis.moved(best.case[name], side * step)) != best.case[name]:
                case = space.complete({key: best.case[key] for key in space.axes} | {name: value})
                if not is_ordinary(case) or any(case == other.case for other in climbed):
                    break
                if (
                    len(climbed) == most
                    or (trial := numerical.try_cases(context, [case]).trials[0]).outcome == "skipped"
                ):
                    return climbed
                # A step may reach a form that no sweep has, and that the subject need not take.
                climbed += [trial] if trial.outcome != "declined" else []
                if trial.finding is not None:
                    return climbed
                if trial.outcome != "passed" or trial.nearness <= best.nearness:
                    break
                best = trial
        step /= 2
    return climbed
