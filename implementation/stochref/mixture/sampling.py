"""Draws that do not depend on how they are batched: each reads its stream in order, and nothing ahead."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import Floats, Integers
from stochref.numerics import streams, variates
from stochref.numerics.compiled import compiled, helper, inlined
from stochref.numerics.elementary import SMALLEST, exp, log

Draw = Callable[[int], NDArray[Any]]

CHUNK_DRAWS = 2**14


class Table(NamedTuple):
    """Values to draw by inverting their CDF, with a guide to where each slice of [0, 1) starts in it."""

    values: NDArray[Any]
    cdf: Floats
    guide: Integers

    @classmethod
    def of(cls, values: NDArray[Any], probabilities: Floats) -> "Table":
        cdf = probabilities.cumsum()
        cdf /= cdf[-1]
        slices = 1 << (len(cdf).bit_length() + 3)  # a power of two, so that finding the slice is exact
        return cls(values, cdf, cdf.searchsorted(np.arange(slices) / slices, side="right"))


class Stream:
    """A source of randomness of its own."""

    def __init__(self, seeds: Floats) -> None:
        self._state = np.empty(4, np.uint64)
        _seed(self._state, seeds)

    @classmethod
    def seeded(cls, rng: np.random.Generator) -> "Stream":
        return cls(streams.draw_seeds(rng, 1))

    @cached_property
    def branch(self) -> "Stream":
        """A second stream, for a draw in two stages: on one stream, the stages would interleave by batch."""
        return Stream(self.uniform(4).reshape(1, 4))

    def _filled(self, loop: Callable[..., None], n: int, *parameters: Any, dtype: type = np.float64) -> NDArray[Any]:
        out: NDArray[Any] = np.empty(n, dtype)
        loop(self._state, *parameters, out)
        return out

    def uniform(self, n: int) -> Floats:
        return self._filled(_fill_uniforms, n)

    def normal(self, mean: float, deviation: float, n: int) -> Floats:
        return self._filled(_fill_normals, n, mean, deviation)

    def exponential(self, mean: float, n: int) -> Floats:
        return self._filled(_fill_exponentials, n, mean)

    def gamma(self, shape: float, scale: float, n: int) -> Floats:
        return self.gammas(np.full(n, shape), scale)

    def gammas(self, shapes: Floats, scale: float) -> Floats:
        """A draw for each shape; a shape of 0 gives 0."""
        return self._filled(_fill_gammas, len(shapes), shapes, scale)

    def poisson(self, rate: float, n: int) -> Integers:
        return self._filled(_fill_poissons, n, rate, dtype=np.int64)

    def binomial(self, trials: int, p: float, n: int) -> Integers:
        return self._filled(_fill_binomials, n, trials, p, dtype=np.int64)

    def lookup(self, table: Table, n: int) -> NDArray[Any]:
        return table.values.take(self._filled(_fill_indices, n, table.cdf, table.guide, dtype=np.int64))


def mixture_drawer(picker: Stream, weights: Sequence[float], drawers: Sequence[Draw]) -> Draw:
    """Pick a component for each draw, then fill each component's places with its own draws, in order."""
    if len(drawers) == 1:
        return drawers[0]
    # Unlike a closure, a partial can be copied and pickled.
    return partial(_draw_mixed, picker, np.array(list(accumulate(weights[:-1]))), drawers)


def _draw_mixed(picker: Stream, edges: Floats, drawers: Sequence[Draw], n: int) -> NDArray[Any]:
    places, counts = np.zeros(n, np.int64), np.zeros(len(drawers), np.int64)
    _pick(picker.uniform(n), edges, places, counts)
    grouped = np.concatenate([drawers[k](count) for k, count in enumerate(counts.tolist()) if count])
    return grouped.take(places)


def in_chunks(draw: Draw, n: int) -> Iterator[tuple[int, NDArray[Any]]]:
    """n draws, in pieces that stay in the cache, each with the position of its first draw."""
    return ((start, draw(min(CHUNK_DRAWS, n - start))) for start in range(0, n, CHUNK_DRAWS))


@compiled
def _pick(uniforms: Floats, edges: Floats, places: Integers, counts: Integers) -> None:
    """Count each component's draws, and find each draw's place when they are listed component by component."""
    following = np.zeros_like(counts)
    for k in range(edges.size):  # no branches, so that the inner loop takes several draws at once
        edge, beyond = edges[k], 0
        for i in range(uniforms.size):
            past = np.int64(uniforms[i] >= edge)
            places[i] += past
            beyond += int(past)
        following[k + 1] = uniforms.size - beyond
        counts[k] = following[k + 1] - following[k]
    counts[edges.size] = uniforms.size - following[edges.size]
    for i in range(places.size):
        component = np.uint64(places[i])
        places[i] = following[component]
        following[component] += 1


# The loops below work on a copy of the state on the stack, where it can stay in registers.


@inlined
def _copy(source: Any, target: Any) -> None:
    for word in range(4):
        target[word] = source[word]


@compiled
def _seed(state: Any, seeds: Floats) -> None:
    streams.seed_stream(state, seeds, 0)


@compiled
def _fill_uniforms(state: Any, out: Floats) -> None:
    stream = streams.new_stream()
    _copy(state, stream)
    for i in range(out.size):
        out[i] = streams.uniform(stream)
    _copy(stream, state)


@compiled
def _fill_normals(state: Any, mean: float, deviation: float, out: Floats) -> None:
    stream = streams.new_stream()
    _copy(state, stream)
    for i in range(out.size):
        out[i] = mean + deviation * variates.normal(stream)
    _copy(stream, state)


@compiled
def _fill_exponentials(state: Any, mean: float, out: Floats) -> None:
    _fill_uniforms(state, out)
    for i in range(out.size):
        out[i] = mean * abs(log(1.0 - out[i]))


@inlined
def _gamma(stream: streams.Stream, shape: float, scale: float) -> float:
    """A draw that would underflow is rounded up: 0 lies outside the support, or is an atom."""
    draw = scale * variates.gamma(stream, shape + (shape < 1))
    if shape < 1:
        root = exp(0.5 * log(1.0 - streams.uniform(stream)) / shape)  # in two halves against early underflow
        draw = draw * root * root
    return max(draw, SMALLEST)


@compiled
def _fill_gammas(state: Any, shapes: Floats, scale: float, out: Floats) -> None:
    stream = streams.new_stream()
    _copy(state, stream)
    for i in range(out.size):
        out[i] = _gamma(stream, shapes[i], scale) if shapes[i] else 0.0
    _copy(stream, state)


@compiled
def _fill_poissons(state: Any, rate: float, out: Integers) -> None:
    stream = streams.new_stream()
    _copy(state, stream)
    for i in range(out.size):
        out[i] = variates.poisson(stream, rate)
    _copy(stream, state)


@helper
def _binomial(stream: streams.Stream, trials: int, p: float) -> int:
    """Count the uniforms below p by halving: the middle one of them has a Beta law (Devroye, 1986)."""
    successes = 0
    while trials:
        rank = (trials + 1) // 2
        below = _gamma(stream, float(rank), 1.0)
        middle = below / (below + _gamma(stream, float(trials + 1 - rank), 1.0))
        if middle < p:
            successes, trials, p = successes + rank, trials - rank, (p - middle) / (1 - middle)
        else:
            trials, p = rank - 1, p / middle
    return successes


@compiled
def _fill_binomials(state: Any, trials: int, p: float, out: Integers) -> None:
    stream = streams.new_stream()
    _copy(state, stream)
    for i in range(out.size):
        out[i] = _binomial(stream, trials, p)
    _copy(stream, state)


@compiled
def _fill_indices(state: Any, cdf: Floats, guide: Integers, out: Integers) -> None:
    stream = streams.new_stream()
    _copy(state, stream)
    for i in range(out.size):
        u = streams.uniform(stream)
        index = guide[math.floor(u * guide.size)]
        while u >= cdf[index]:
            index += 1
        out[i] = index
    _copy(stream, state)
