"""Hypothesis's shrinker, set up so that a seed fixes what it does.

Its numbers draw on literals in whatever modules are loaded, so they change with imports, selection and the kind
of install. Its booleans do not, so every strategy here is built from bits.
"""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, strategies
from hypothesis.errors import NoSuchExample

SETTINGS = hypothesis.settings(
    max_examples=300,
    phases=(Phase.generate, Phase.shrink),
    database=None,
    deadline=None,
    derandomize=False,
    backend="hypothesis",
    verbosity=Verbosity.quiet,
    suppress_health_check=list(HealthCheck),
)


def lowest_rungs(heights: Sequence[int], fails: Callable[[tuple[int, ...]], bool]) -> tuple[int, ...]:
    """Each parameter has a ladder of values, from the plainest up to the one that failed. Find low rungs that still
    fail together."""

    def rung(height: int) -> strategies.SearchStrategy[int]:
        # Clearing a bit steps down one rung. The spare bits put most random examples at the top.
        return strategies.tuples(*[strategies.booleans()] * (2 * height + 2 if height else 0)).map(
            lambda bits: min(sum(bits), height)
        )

    # Most parameters have nothing to do with a fault. Settling those first leaves Hypothesis far fewer bits.
    top = tuple(heights)
    if fails(bottom := (0,) * len(top)):
        return bottom
    for ladder in range(len(top)):
        if fails(lower := (*top[:ladder], 0, *top[ladder + 1 :])):
            top = lower
    with suppress(NoSuchExample):
        return hypothesis.find(strategies.tuples(*map(rung, top)), fails, settings=SETTINGS, random=random.Random(0))
    return top
