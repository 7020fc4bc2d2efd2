"""Stand in for a costly smooth function at many points, with piecewise Chebyshev interpolants.

The leading bits of a positive double name its piece, so a lookup needs no search and no logarithm. A piece is
fitted only where enough points lie to repay it, and is kept only if its last coefficients are at rounding
level; otherwise it is cut in four. The caller evaluates directly wherever no piece is kept.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from stochref.arguments import Floats, Integers
from stochref.numerics.compiled import bits_of, inlined, polynomial

_NODES = 16
# Both ends are nodes, so that no step of a monotone function can hide. Rounding makes every node exact.
_PLACES = np.rint(chebyshev.chebpts2(_NODES) * 2**12) / 2**12
_TO_CHEBYSHEV = np.linalg.inv(chebyshev.chebvander(_PLACES, _NODES - 1))
_TO_POWERS = np.array([np.pad(chebyshev.cheb2poly(unit), (0, _NODES))[:_NODES] for unit in np.eye(_NODES)])

# How many low bits vary within a piece: from a quarter of an octave down to what keeps the nodes exact.
_SHIFTS = range(50, 13, -2)
_FEWEST_IN_PIECE = 2 * _NODES
_MOST_SLOTS = 1 << 16
_FITTING_NANOSECONDS = 600_000


class Interpolant(NamedTuple):
    """`slots` holds the bit shift, the first slot's leading bits, and each slot's row of `pieces` or -1.

    A row is the piece's centre, the inverse of its radius, and its coefficients. Numba takes these two arrays
    much faster than it takes a tuple.
    """

    slots: Integers
    pieces: Floats


NO_PIECES = Interpolant(np.zeros(2, np.int64), np.empty((0, _NODES + 2)))


@inlined
def look_up(slots: Integers, pieces: Floats, x: float) -> float:
    """The interpolant at x, or NaN if no piece holds x."""
    slot = (bits_of(x) >> slots[0]) - slots[1]
    row = slots[np.uint64(slot + 2)] if 0 <= slot < slots.size - 2 else -1
    if row < 0:
        return math.nan
    c = pieces[np.uint64(row)]
    t = float((x - c[0]) * c[1])
    rest = (c[3], c[4], c[5], c[6], c[7], c[8], c[9], c[10], c[11], c[12], c[13], c[14], c[15], c[16], c[17])
    return float(c[2] + t * polynomial(t, rest))


def _fit(function: Callable[[Floats], Floats], low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """A row for each piece, and its last coefficients as a multiple of the rounding in its values."""
    radius = (high - low) / 2
    centre = low + radius
    values = function((centre[:, None] + radius[:, None] * _PLACES).ravel()).reshape(-1, _NODES)
    middle = values[:, _NODES // 2]
    with np.errstate(invalid="ignore"):
        # einsum keeps these small products off BLAS, whose threads would go on spinning beside ours.
        series = np.einsum("pn,kn->pk", values - middle[:, None], _TO_CHEBYSHEV)
        powers = np.einsum("pk,kn->pn", series, _TO_POWERS)
        powers[:, 0] += middle
        rounding = 2.0**-52 * (4 + np.abs(middle) + np.abs(series[:, 1]) * (low / radius))
        return np.column_stack([centre, 1 / radius, powers]), np.abs(series[:, -2:]).sum(axis=1) / rounding


def sample_step(points: Floats, nanoseconds_each: float) -> int:
    """The step at which to sample the points for `fit`, or 0 if too few are nonzero to repay fitting."""
    if points.size * nanoseconds_each < _FITTING_NANOSECONDS:
        return 0
    # Steps are odd, so that they do not fall in with the rows of a grid.
    nonzero = int(np.count_nonzero(points[::31])) * 31
    return 0 if nonzero * nanoseconds_each < _FITTING_NANOSECONDS else min(nonzero // 1024, 30) | 1


def fit(function: Callable[[Floats], Floats], sample: Floats, step: int, widest: float = 0.25) -> Interpolant:
    """Fit `function` where the points are crowded, given every `step`-th of them.

    The function should be a logarithm or the like: the error is a few ulps of 1 + |f(x)| + |x f'(x)|.
    `widest` is the relative width above which pieces are not worth trying.
    """
    waiting = np.sort(sample[(sample > 1e-290) & (sample < 1e290)]).view(np.int64)
    if not waiting.size:
        return NO_PIECES
    least, most = int(waiting[0]), int(waiting[-1])
    kept = []
    for shift in _SHIFTS:
        if 2.0 ** (shift - 52) > widest:
            continue
        keys, counts = np.unique(waiting >> shift, return_counts=True)
        crowded = counts * step >= _FEWEST_IN_PIECE
        if not crowded.any() or (most - least) >> shift > _MOST_SLOTS:
            break
        keys = keys[crowded]
        rows, error = _fit(function, (keys << shift).view(np.float64), ((keys + 1) << shift).view(np.float64))
        converged = error < 2
        if converged.any():
            kept.append((shift, keys[converged], rows[converged]))
        crowded[crowded] = ~converged
        waiting = waiting[np.repeat(crowded, counts)]
    return _index(kept, least, most) if kept else NO_PIECES


def _index(levels: list[tuple[int, Integers, Floats]], least: int, most: int) -> Interpolant:
    """Give each piece of the finest size, between the bit patterns `least` and `most`, a slot."""
    finest = levels[-1][0]
    grid = np.arange(least >> finest, (most >> finest) + 1)
    slots, before = np.full(grid.size, -1), 0
    for shift, keys, _ in levels:
        wanted = grid >> (shift - finest)
        found = np.searchsorted(keys[:-1], wanted)
        slots = np.where(keys[found] == wanted, before + found, slots)
        before += keys.size
    pieces = np.ascontiguousarray(np.concatenate([rows for _, _, rows in levels]))
    return Interpolant(np.concatenate([[finest, grid[0]], slots]), pieces)
