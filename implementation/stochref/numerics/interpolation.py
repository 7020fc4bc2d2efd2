"""Evaluate a costly smooth function at many points through piecewise Chebyshev interpolants.

The leading bits of a positive double name its piece and the other bits are its place in the piece, so the
lookup is exact and needs no logarithm. A piece is fitted only where that saves work, and is used only if
its coefficients have decayed to rounding level. Every other point is evaluated directly.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev

from stochref.arguments import Floats, Integers
from stochref.numerics.compiled import bits_of, compiled, polynomial
from stochref.numerics.elementary import SMALLEST_NORMAL
from stochref.numerics.threads import spread

_NODES = 16
_PLACES = chebyshev.chebpts1(_NODES)
_TO_CHEBYSHEV = np.linalg.inv(chebyshev.chebvander(_PLACES, _NODES - 1))
_TO_POWERS = np.array([np.pad(chebyshev.cheb2poly(unit), (0, _NODES))[:_NODES] for unit in np.eye(_NODES)])

# Below this many points, fitting costs more than it saves.
FEWEST_POINTS = 256
_FEWEST_IN_PIECE = 3 * _NODES // 2
_MOST_PIECES = 1 << 18
_MOST_BITS = 40
_EPSILON = 2.0**-52


@compiled
def _count_by_piece(points: Floats, shift: int) -> tuple[int, Integers]:
    """The first piece, and the number of points in it and in each later one."""
    first, last = 1 << 62, 0
    for i in range(points.size):
        usable = (points[i] >= SMALLEST_NORMAL) & (points[i] < 1e300)
        piece = bits_of(points[i]) >> shift
        first = min(first, piece if usable else 1 << 62)
        last = max(last, piece if usable else 0)
    first = min(max(first, last - _MOST_PIECES), last + 1)
    counts = np.zeros(last - first + 1, np.int64)
    for i in range(points.size):
        piece = (bits_of(points[i]) >> shift) - first
        if 0 <= piece < counts.size:
            counts[piece] += 1
    return first, counts


@compiled
def _evaluate(
    start: int, stop: int, points: Floats, shift: int, first: int, rows: Integers, table: Floats, out: Floats
) -> None:
    """Points with no fitted piece get NaN."""
    mask = (1 << shift) - 1
    scale = 2.0 / (mask + 1)
    for i in range(start, stop):
        bits = bits_of(points[i])
        piece = (bits >> shift) - first
        row = rows[piece] if 0 <= piece < rows.size else -1
        if row < 0:
            out[i] = math.nan
            continue
        t = (bits & mask) * scale - 1.0
        c = table[row]
        even = polynomial(t * t, (c[2], c[4], c[6], c[8], c[10], c[12], c[14]))
        odd = polynomial(t * t, (c[1], c[3], c[5], c[7], c[9], c[11], c[13], c[15]))
        out[i] = c[0] + t * (odd + t * even)


def _fit(function: Callable[[Floats], Floats], pieces: Integers, shift: int) -> tuple[Floats, Integers]:
    """Each piece's polynomial in powers of the place, and the indices of those that converged."""
    low = (pieces << shift).view(np.float64)[:, None]
    radius = (((pieces + 1) << shift).view(np.float64)[:, None] - low) / 2
    values = function((low + radius + radius * _PLACES).ravel()).reshape(-1, _NODES)
    middle = values[:, _NODES // 2]
    # einsum keeps these small products off BLAS, whose threads would go on spinning beside ours.
    with np.errstate(invalid="ignore"):
        series = np.einsum("pn,kn->pk", values - middle[:, None], _TO_CHEBYSHEV)
        # Rounding shows in the values themselves, and in the nodes through the slope.
        noise = _EPSILON * (4 + np.abs(middle) + np.abs(series[:, 1]) * (low / radius)[:, 0])
        converged = np.abs(series[:, -2]) + np.abs(series[:, -1]) < 4 * noise
        table = np.einsum("pk,kn->pn", series, _TO_POWERS, order="C")
        table[:, 0] += middle
    return table, np.flatnonzero(converged & np.isfinite(noise))


def interpolated(function: Callable[[Floats], Floats], points: Floats, width: float) -> Floats:
    """`function(points)`, from pieces whose relative width is at most `width`.

    The function should be a logarithm or the like: the error is a few ulps of 1 + |f(x)| + |x f'(x)|.
    """
    bits = max(math.ceil(-math.log2(width)), 0)
    if points.size < FEWEST_POINTS or bits > _MOST_BITS:
        return function(points)
    shift = 52 - bits
    first, counts = _count_by_piece(points, shift)
    crowded = np.flatnonzero(counts >= _FEWEST_IN_PIECE)
    if not crowded.size:
        return function(points)
    table, converged = _fit(function, first + crowded, shift)
    rows = np.full(counts.size, -1)
    rows[crowded[converged]] = converged
    out = np.empty(points.size)
    spread(_evaluate, points.size, 4, points, shift, first, rows, table, out)
    rest = np.flatnonzero(np.isnan(out))
    out[rest] = function(points[rest])
    return out
