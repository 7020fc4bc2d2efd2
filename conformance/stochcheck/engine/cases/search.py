"""Hypothesis, set up so that a seed fixes what it does.

Its numbers draw on literals in whatever modules are loaded, so they change with imports, selection and the kind
of install. Its booleans do not, so every strategy here is built from bits.
"""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, strategies
from hypothesis.errors import NoSuchExample

POSITION_BITS = 10


def _settings(examples: int, *phases: Phase) -> hypothesis.settings:
    return hypothesis.settings(
        max_examples=examples,
        phases=phases,
        database=None,
        deadline=None,
        derandomize=False,
        backend="hypothesis",
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )


def _bits(count: int) -> strategies.SearchStrategy[tuple[bool, ...]]:
    return strategies.tuples(*[strategies.booleans()] * count)


def positions(dimensions: int, count: int, seed: Sequence[int]) -> list[tuple[float, ...]]:
    """Points of the unit cube. They cluster and repeat coordinates, as users' values do."""
    position = _bits(POSITION_BITS).map(lambda bits: sum(bit / 2 ** (i + 1) for i, bit in enumerate(bits)))
    points: list[tuple[float, ...]] = []

    @hypothesis.seed(str(seed))
    @_settings(count + 1, Phase.generate)
    @hypothesis.given(strategies.tuples(*[position] * dimensions))
    def collect(point: tuple[float, ...]) -> None:
        points.append(point)

    collect()
    return points[1:]  # The first is always the origin, which is a corner.


def lowest_rungs(heights: Sequence[int], fails: Callable[[tuple[int, ...]], bool]) -> tuple[int, ...]:
    """Shrink a rung on each of several ladders, whose top rungs are known to fail together."""

    def rung(height: int) -> strategies.SearchStrategy[int]:
        # Clearing a bit steps down one rung. The spare bits put most random examples at the top.
        return _bits(2 * height + 2 if height else 0).map(lambda bits: min(sum(bits), height))

    # Most parameters have nothing to do with a fault. Settling those first leaves Hypothesis far fewer bits.
    top = tuple(heights)
    if fails(bottom := (0,) * len(top)):
        return bottom
    for ladder in range(len(top)):
        if fails(lower := (*top[:ladder], 0, *top[ladder + 1 :])):
            top = lower
    with suppress(NoSuchExample):
        settings = _settings(300, Phase.generate, Phase.shrink)
        return hypothesis.find(strategies.tuples(*map(rung, top)), fails, settings=settings, random=random.Random(0))
    return top
