"""What must hold of a call, whatever the parameters: for any batch of points, and after any other call."""

from collections.abc import Callable, Sequence

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.laws.common.operations import NUDGE, require_own_answers
from stochcheck.laws.tweedie.functions import CLOSED_FORMS, NUMERICAL, against_oracle, usual_inputs
from stochcheck.laws.tweedie.law import EXAMPLE, FUNCTIONS, law
from stochcheck.laws.tweedie.oracle import Tweedie
from stochcheck.spec import Claims, Space, Subject

BATCHES: dict[str, Callable[[Floats], Floats]] = {
    "one point": lambda at: at[:1],
    "ascending": np.sort,
    "descending": lambda at: np.sort(at)[::-1],
    "each twice": lambda at: np.repeat(at, 2),
    "all equal": lambda at: np.full(3, at[0]),
    "no zero": lambda at: at[at > 0],
}
LONG, LONG_QUANTILES = 2**12 + 1001, 2**10 + 101
"""Past the sizes at which code starts to work in blocks or to interpolate. A quantile takes a search, so has fewer."""


def _at_the_example(operations: Sequence[str]) -> Space:
    examples = [EXAMPLE | {"operation": name} for name in operations]
    return Space({}, examples=examples, form=lambda case: case["operation"])


@law.numerical(_at_the_example(FUNCTIONS), *FUNCTIONS)
def batches(subject: Subject, operation: str, mu: float, phi: float, p: float) -> Claims:
    """A point gets the right answer whatever comes with it: alone, sorted either way, or repeated."""
    right = Tweedie(mu, phi, p)
    at = usual_inputs(operation, right)
    for arrange in BATCHES.values():
        yield from against_oracle(subject, operation, right, arrange(at))


@law.numerical(_at_the_example(FUNCTIONS), *FUNCTIONS)
def many_points(subject: Subject, operation: str, mu: float, phi: float, p: float) -> Claims:
    """In a call with thousands of points, each still gets the right answer, in its place."""
    right = Tweedie(mu, phi, p)
    size = LONG_QUANTILES if operation == "tweedie_ppf" else LONG
    at = usual_inputs(operation, right)
    yield from against_oracle(subject, operation, right, subject.chance.choice(at, size))


@law.numerical(_at_the_example(NUMERICAL), *NUMERICAL)
def successive_calls(subject: Subject, operation: str, mu: float, phi: float, p: float) -> Claims:
    """An answer is right just after a call that differs only in one parameter, and only slightly."""
    parameters = [mu, phi, p]
    for nudged in (None, 0, 1, 2):
        if nudged is not None:
            parameters[nudged] *= NUDGE
        if operation in CLOSED_FORMS:
            yield from CLOSED_FORMS[operation](subject, *parameters)
        else:
            at = usual_inputs(operation, Tweedie(mu, phi, p))
            yield from against_oracle(subject, operation, Tweedie(*parameters), at)


require_own_answers(law)
