"""What must hold of a call, whatever the parameters: for any batch of points, and after any other call."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.evidence.tolerance import RELATIVE_TOLERANCE, ROUNDINGS
from stochcheck.laws.common.operations import NUDGE, require_own_answers
from stochcheck.laws.tweedie.cases import CORE
from stochcheck.laws.tweedie.functions import (
    CLOSED_FORMS,
    NUMERICAL,
    against_oracle,
    at_each_end,
    at_each_rate,
    most_points,
    usual_inputs,
)
from stochcheck.laws.tweedie.law import EXAMPLE, FUNCTIONS, law
from stochcheck.laws.tweedie.oracle import Tweedie
from stochcheck.spec import Abstain, Case, Choice, Claims, Space, Subject
from stochcheck.subjects.faults import Declined, Raised

BATCHES: dict[str, Callable[[Floats], Floats]] = {
    "one point": lambda at: at[:1],
    "ascending": np.sort,
    "descending": lambda at: np.sort(at)[::-1],
    "each twice": lambda at: np.repeat(at, 2),
    "all equal": lambda at: np.full(3, at[0]),
    "no zero": lambda at: at[at > 0],
    "far apart": lambda at: np.array([at[at > 0].min(), at.max()]),
    "the middle and far out": lambda at: np.array([np.median(at), at.max()]),
}
LONG, LONG_QUANTILES = 2**12 + 1001, 2**10 + 101
"""Past the sizes at which code starts to work in blocks or to interpolate. A quantile takes a search, so has fewer."""


def _over_the_range(operations: Sequence[str]) -> Space:
    """Code keeps its caches and short cuts for where it is slow, which may be at either end of the rates."""
    every = CORE.but(density=0.1, operation=Choice(operations, declinable=True))
    return replace(every, examples=at_each_rate(operations, 0.01, 100.0, 1e4), costly=_away_from_the_example)


def _away_from_the_example(case: Case) -> bool:
    return not EXAMPLE.items() <= case.items()


@law.numerical(_over_the_range(FUNCTIONS), *FUNCTIONS)
def batches(subject: Subject, operation: str, mu: float, phi: float, p: float) -> Claims:
    """A point gets the right answer whatever comes with it: alone, sorted either way, repeated, or with a wide gap to
    the next."""
    right = Tweedie(mu, phi, p)
    at = usual_inputs(operation, right, subject.precision)
    for arrange in BATCHES.values():
        yield from against_oracle(subject, operation, right, arrange(at))


LONG_CALLS = [*at_each_rate(FUNCTIONS, 40.0, 1e3), *at_each_end(CORE, "mu", "p", "rate")]


@law.numerical(_over_the_range(FUNCTIONS).only(LONG_CALLS, _away_from_the_example), *FUNCTIONS)
def many_points(subject: Subject, operation: str, mu: float, phi: float, p: float) -> Claims:
    """In a call with thousands of points, or fewer where the series is long, each still gets the right answer, in
    its place."""
    right = Tweedie(mu, phi, p)
    size = min(LONG_QUANTILES if operation == "tweedie_ppf" else LONG, most_points(operation, right.rate))
    if size < 10:
        raise Abstain("a plain series could not be summed at many points in one call here")
    at = usual_inputs(operation, right, subject.precision)
    yield from against_oracle(subject, operation, right, subject.chance.choice(at, size))


@law.numerical(_over_the_range(NUMERICAL), *NUMERICAL)
def successive_calls(subject: Subject, operation: str, mu: float, phi: float, p: float) -> Claims:
    """An answer is right just after a call that differs only in one parameter, even if only slightly."""
    parameters = [mu, phi, p]
    at = usual_inputs(operation, Tweedie(mu, phi, p), subject.precision)

    def judged() -> Claims:
        if operation in CLOSED_FORMS:
            return CLOSED_FORMS[operation](subject, *parameters)
        return against_oracle(subject, operation, Tweedie(*parameters), at)

    yield from judged()
    for nudged in range(3):
        parameters[nudged] *= NUDGE
        with suppress(Raised, Declined):  # From the end of a range, a step may leave it.
            yield from judged()
    if ROUNDINGS * subject.precision.eps > RELATIVE_TOLERANCE["core"]:
        # Rounding hides a nudge. These steps go towards a rate of 1, at which it hides least.
        factor = 16.0 if Tweedie(mu, phi, p).rate > 1 else 1 / 16
        for changed, step in ((1, factor), (0, 1 / factor)):
            parameters[changed] *= step
            at = usual_inputs(operation, Tweedie(*parameters), subject.precision)
            with suppress(Raised, Declined):
                yield from judged()


require_own_answers(law)
