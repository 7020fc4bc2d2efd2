"""Stick-breaking: GEM weights, and the random measure that puts them on atoms."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stochref.arguments import Floats, Parameter, as_count, require_room
from stochref.containers import as_array
from stochref.numerics.compiled import compiled
from stochref.numerics.elementary import exp_and_complement, log
from stochref.numerics.streams import BLOCK, draw_seeds, new_stream, seed_stream, uniform
from stochref.numerics.threads import spread

ALPHA = Parameter("alpha", 1e-300, 1e300)

_CHUNK = 512


@compiled
def _fill_weights(first: int, last: int, seeds: Floats, block: int, alpha: float, sticks: int, out: Floats) -> None:
    """A break keeps U^(1/alpha) of the stick. Neither part comes from a subtraction."""
    kept, taken = np.empty(_CHUNK), np.empty(_CHUNK)
    stream = new_stream()
    inverse = 1.0 / alpha
    for index in range(first, last):
        seed_stream(stream, seeds, index)
        stop = min((index + 1) * block, out.size)
        stick, left = 0, 1.0
        for base in range(index * block, stop, _CHUNK):
            weights = out[base : min(base + _CHUNK, stop)]
            for k in range(weights.size):
                kept[k] = uniform(stream)
            for k in range(weights.size):
                kept[k] = log(max(kept[k], 2.0**-54)) * inverse
            for k in range(weights.size):
                kept[k], taken[k] = exp_and_complement(kept[k])
            for k in range(weights.size):
                weights[k] = left * taken[k]
                left *= kept[k]
                stick += 1
                if stick == sticks:
                    stick, left = 0, 1.0


def gem_rng(alpha: float, K: int, n: int, rng: np.random.Generator) -> Floats:
    """n rows of the first K weights of GEM(alpha), in stick order and not renormalised."""
    alpha, sticks, n = ALPHA.scalar(alpha), as_count("K", K, least=1), as_count("n", n)
    require_room("n * K" if n > 1 else "K", sticks * (n or 1))
    out = np.empty((n, sticks))
    block = sticks * max(1, BLOCK // sticks)  # whole rows
    seeds = draw_seeds(rng, out.size, block)
    spread(_fill_weights, len(seeds), 5 * block, seeds, block, alpha, sticks, out.ravel())
    return out


def dp_random_measure(
    alpha: float, atoms_rng: Callable[[int], ArrayLike], K: int, rng: np.random.Generator
) -> tuple[NDArray[Any], Floats]:
    """The locations and weights of the first K atoms of a draw; `atoms_rng(K)` samples the base measure."""
    weights = gem_rng(alpha, K, 1, rng)[0]
    locations = as_array("the atoms", atoms_rng(weights.size), exact=True)
    if locations.shape[:1] != weights.shape:
        raise ValueError(f"atoms_rng({weights.size}) must return that many atoms, got shape {locations.shape}")
    return locations, weights
