"""Ways of drawing that the mixture and several families use."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .base import Draw, Streams

CHUNK_DRAWS = 2**15  # scattered while they are still in the cache
FEW_DRAWS = 64  # below this, a loop over the components costs more than a sort
FEW_COMPONENTS = 16

# NumPy's Poisson sampler compares differences of numbers near rate * log(rate), and so drifts at high rates.
MAX_DIRECT_RATE = 1e9
MAX_RATE = 4e15  # draws stay below 2**53, where doubles still hold every integer


def mixture_drawer(picker: np.random.Generator, weights: Sequence[float], drawers: Sequence[Draw]) -> Draw:
    """Pick a component for each draw, then fill each component's places with its own draws, in order."""
    if len(drawers) == 1:
        return drawers[0]
    edges = list(accumulate(weights[:-1]))

    def draw_chunk(n: int) -> NDArray[Any]:
        uniforms = picker.random(n)
        if n < FEW_DRAWS or len(drawers) > FEW_COMPONENTS:
            labels = np.array(edges).searchsorted(uniforms, side="right")
            counts = np.bincount(labels).tolist()
        else:
            labels = sum(((uniforms >= edge).view(np.uint8) for edge in edges), np.zeros(n, np.uint8))
            counts = [int(np.count_nonzero(labels == k)) for k in range(len(drawers))]
        grouped = np.concatenate([drawers[k](count) for k, count in enumerate(counts) if count])
        draws = np.empty_like(grouped)
        draws[labels.argsort(kind="stable")] = grouped
        return draws

    def draw(n: int) -> NDArray[Any]:
        if n <= CHUNK_DRAWS:
            return draw_chunk(n) if n else np.empty(0)
        return np.concatenate([draw_chunk(min(CHUNK_DRAWS, n - start)) for start in range(0, n, CHUNK_DRAWS)])

    return draw


def table_drawer(rng: np.random.Generator, values: NDArray[Any], cumulative: NDArray[np.float64]) -> Draw:
    """Draw `values` by inverting their cumulative weights."""
    return lambda n: values[cumulative.searchsorted(rng.random(n) * cumulative[-1], side="right")]


def poisson_drawer(streams: Streams, rate: float) -> Draw:
    rng = next(streams)
    if rate <= MAX_DIRECT_RATE:
        return lambda n: rng.poisson(rate, n)
    if rate > MAX_RATE:
        raise ValueError(f"cannot draw at a Poisson rate above {MAX_RATE:g}; it is {rate:g}")
    # Jump to the time of one late arrival, then count the few after it. That the arrival comes
    # after `rate` is 12 standard deviations out, with probability 2e-33.
    early = math.floor(rate - 12 * math.sqrt(rate))
    clock = next(streams)
    return lambda n: early + rng.poisson(rate - clock.standard_gamma(early, n))
