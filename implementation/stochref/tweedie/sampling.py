"""Tweedie draws: a Poisson count, then one Gamma variate for the sum of that many jumps."""

import math

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import Floats, Integers, as_count, require_room
from stochref.numerics.compiled import compiled, helper, inlined
from stochref.numerics.elementary import SMALLEST, exp, log
from stochref.numerics.streams import BLOCK, Stream, draw_seeds, new_stream, seed_stream, uniform
from stochref.numerics.threads import spread
from stochref.numerics.variates import gamma, poisson
from stochref.tweedie.parameters import broadcast, copy_rows, gamma_scale, gamma_shape, poisson_rate

_CHUNK = 512
# A larger table of counts would fall out of the cache, and be slower than rejection.
_MOST_TABULATED = 1 << 15


@helper
def _count_range(rate: float) -> tuple[float, float]:
    """The least count and the number of counts that hold all but 2^-60 of the mass."""
    least = max(0.0, float(np.floor(rate - 9.2 * math.sqrt(rate))))
    return least, (rate - least) + 9.2 * math.sqrt(rate) + 20.0


@helper
def _tabulate_counts(rate: float, least: float, cdf: Floats, guide: Integers) -> None:
    """The CDF from `least` on, and a guide to where each slice of [0, 1) starts in it."""
    mass, total = 1.0, 0.0
    for k in range(cdf.size):
        total += mass
        cdf[k] = total
        mass *= rate / (least + k + 1.0)
    slot = 0
    for k in range(cdf.size):
        cdf[k] /= total
        while slot < guide.size and slot <= cdf[k] * guide.size:
            guide[slot] = k
            slot += 1


@inlined
def _sum_jumps(stream: Stream, shapes: Floats, scales: Floats, rows: Integers, work: Floats, out: Floats) -> None:
    """Put a Gamma variate in each of `rows` of `out`. Shapes below 1 are raised by 1 and corrected after."""
    small = 0
    for k in range(rows.size):
        shape, row = shapes[k], rows[k]
        raised = shape < 1.0
        out[np.uint64(row)] = scales[k] * gamma(stream, shape + raised)
        shapes[np.uint64(small)], rows[np.uint64(small)] = shape, row
        small += raised
    for k in range(small):
        work[k] = 1.0 - uniform(stream)
    for k in range(small):
        work[k] = 0.5 * log(work[k]) / shapes[k]
    for k in range(small):
        work[k] = exp(work[k])
    for k in range(small):
        # In two halves against early underflow. A sum of jumps is never 0, or the atom would grow.
        out[rows[k]] = max(out[rows[k]] * work[k] * work[k], SMALLEST)


@compiled
def _fill_draws(first: int, last: int, seeds: Floats, mu: Floats, phi: Floats, p: Floats, out: Floats) -> None:
    single = mu.size == phi.size == p.size == 1
    rate = poisson_rate(mu[0], phi[0], p[0])
    least, width = _count_range(rate)
    tabulated = int(width) if single and width < min(8 * out.size, _MOST_TABULATED) else 0
    cdf, guide = np.empty(tabulated), np.empty(4 * tabulated if out.size > tabulated else tabulated, np.int64)
    _tabulate_counts(rate, least, cdf, guide)
    room = min(_CHUNK, out.size)
    rows: Integers = np.empty(room, np.int64)
    work = np.empty((4, room))
    rates, shapes, scales, spare = work[0], work[1], work[2], work[3]
    shape, scale = gamma_shape(p[0]), gamma_scale(mu[0], phi[0], p[0])
    stream = new_stream()
    for base in range(first * BLOCK, min(last * BLOCK, out.size), _CHUNK):
        if base % BLOCK == 0:
            seed_stream(stream, seeds, base // BLOCK)
        size = min(_CHUNK, out.size - base)
        kept = 0
        draws = out[base : base + size]
        for k in range(size):
            draws[k] = 0.0
        if tabulated:
            for k in range(size):
                u = uniform(stream)
                entry = np.uint64(guide[np.uint64(int(u * guide.size))])
                while u >= cdf[entry]:
                    entry += np.uint64(1)
                count, slot = least + float(np.int64(entry)), np.uint64(kept)
                rows[slot], shapes[slot], scales[slot] = k, count * shape, scale
                kept += count > 0.0
        else:
            copy_rows(mu, base, scales[:size])
            copy_rows(phi, base, spare[:size])
            copy_rows(p, base, shapes[:size])
            for k in range(size):
                rates[k] = poisson_rate(scales[k], spare[k], shapes[k])
            for k in range(size):
                shapes[k] = gamma_shape(shapes[k])
                scales[k] /= rates[k] * shapes[k]
                spare[k] = exp(-rates[k])
            for k in range(size):
                count, slot = poisson(stream, rates[k], spare[k]), np.uint64(kept)
                rows[slot], shapes[slot], scales[slot] = k, count * shapes[k], scales[k]
                kept += count > 0.0
        _sum_jumps(stream, shapes, scales, rows[:kept], spare, draws)


def tweedie_rng(
    mu: ArrayLike, phi: ArrayLike, p: ArrayLike, n: int | tuple[int, ...], rng: np.random.Generator
) -> Floats:
    """n independent draws, or an array of shape n. Per-row parameters must broadcast to that shape."""
    size = tuple([as_count("n", length) for length in n]) if isinstance(n, tuple) else (as_count("n", n),)
    require_room("n", math.prod(size) or max(size))
    shape, laws = broadcast(size, mu, phi, p)
    if shape != size:
        raise ValueError(f"mu, phi and p must broadcast to the shape {size} of the draws, not to {shape}")
    out = np.empty(size)
    seeds = draw_seeds(rng, out.size)
    if out.size:
        spread(_fill_draws, len(seeds), 10 * BLOCK, seeds, *laws, out.ravel())
    return out
