"""Tweedie draws: a Poisson count, then one Gamma variate for the sum of that many jumps."""

import math

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import Floats, Integers, as_count
from stochref.numerics.compiled import compiled, helper
from stochref.numerics.elementary import SMALLEST, exp, log
from stochref.numerics.streams import BLOCK, Stream, draw_seeds, new_stream, seed_stream, uniform
from stochref.numerics.threads import spread
from stochref.numerics.variates import gamma, poisson
from stochref.tweedie.parameters import at, broadcast, gamma_scale, gamma_shape, poisson_rate

_CHUNK = 512
# A larger table of counts would fall out of the cache, and be slower than rejection.
_MOST_TABULATED = 1 << 15


@helper
def _count_table(rate: float, draws: int) -> tuple[float, Floats, Integers]:
    """The least count, the CDF from there, and a guide to where each slice of [0, 1) starts in it.

    The counts left out have a mass below 2^-60. The table is empty where it would not repay its cost.
    """
    least = max(0.0, float(np.floor(rate - 9.2 * math.sqrt(rate))))
    width = (rate - least) + 9.2 * math.sqrt(rate) + 20.0
    size = int(width) if width < min(draws // 2, _MOST_TABULATED) else 0
    cdf = np.empty(size)
    guide = np.empty(4 * size, np.int64)
    mass, total = 1.0, 0.0
    for k in range(size):
        total += mass
        cdf[k] = total
        mass *= rate / (least + k + 1.0)
    slot = 0
    for k in range(size):
        cdf[k] /= total
        while slot < guide.size and slot <= cdf[k] * guide.size:
            guide[slot] = k
            slot += 1
    return least, cdf, guide


@helper
def _sum_jumps(
    stream: Stream, shapes: Floats, scales: Floats, rows: Integers, work: Floats, out: Floats
) -> None:
    """Put a Gamma variate in each of `rows` of `out`. Shapes below 1 are raised by 1 and corrected after."""
    small = 0
    for k in range(rows.size):
        shape, row = shapes[k], rows[k]
        raised = shape < 1.0
        out[row] = scales[k] * gamma(stream, shape + raised)
        shapes[small], rows[small] = shape, row
        small += raised
    for k in range(small):
        work[k] = 1.0 - uniform(stream)
    for k in range(small):
        work[k] = exp(0.5 * log(work[k]) / shapes[k])
    for k in range(small):
        # In two halves against early underflow. A sum of jumps is never 0, or the atom would grow.
        out[rows[k]] = max(out[rows[k]] * work[k] * work[k], SMALLEST)


@compiled
def _fill_draws(
    first: int, last: int, seeds: Floats, mu: Floats, phi: Floats, p: Floats, out: Floats
) -> None:
    single = mu.size == phi.size == p.size == 1
    least, cdf, guide = _count_table(poisson_rate(mu[0], phi[0], p[0]), out.size if single else 0)
    room = min(_CHUNK, out.size)
    rows: Integers = np.empty(room, np.int64)
    work = np.empty((4, room))
    counts, shapes, scales, spare = work[0], work[1], work[2], work[3]
    shape, scale = gamma_shape(p[0]), gamma_scale(mu[0], phi[0], p[0])
    stream = new_stream()
    for base in range(first * BLOCK, min(last * BLOCK, out.size), _CHUNK):
        if base % BLOCK == 0:
            seed_stream(stream, seeds, base // BLOCK)
        size = min(_CHUNK, out.size - base)
        kept = 0
        if cdf.size:
            for i in range(base, base + size):
                u = uniform(stream)
                k = guide[int(u * guide.size)]
                while u >= cdf[k]:
                    k += 1
                out[i] = 0.0
                rows[kept], shapes[kept], scales[kept] = i, (least + k) * shape, scale
                kept += least + k > 0.0
        else:
            for k in range(size):
                shapes[k], scales[k], spare[k] = at(mu, base + k), at(phi, base + k), at(p, base + k)
            for k in range(size):
                mean, dispersion, power = shapes[k], scales[k], spare[k]
                counts[k] = poisson_rate(mean, dispersion, power)
                shapes[k] = gamma_shape(power)
                scales[k] = mean / (counts[k] * shapes[k])
            for k in range(size):
                count = poisson(stream, counts[k])
                out[base + k] = 0.0
                rows[kept], shapes[kept], scales[kept] = base + k, count * shapes[k], scales[k]
                kept += count > 0.0
        _sum_jumps(stream, shapes, scales, rows[:kept], spare, out)


def tweedie_rng(
    mu: ArrayLike, phi: ArrayLike, p: ArrayLike, n: int | tuple[int, ...], rng: np.random.Generator
) -> Floats:
    """n independent draws, or an array of shape n. Per-row parameters must broadcast to that shape."""
    size = tuple([as_count("n", length) for length in n]) if isinstance(n, tuple) else (as_count("n", n),)
    shape, laws = broadcast(size, mu, phi, p)
    if shape != size:
        raise ValueError(f"mu, phi and p must broadcast to the shape {size} of the draws, not to {shape}")
    out = np.empty(size)
    seeds = draw_seeds(rng, out.size)
    if out.size:
        spread(_fill_draws, len(seeds), 10 * BLOCK, seeds, *laws, out.ravel())
    return out
