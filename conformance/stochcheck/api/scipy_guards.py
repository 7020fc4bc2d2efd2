"""SciPy is the oracle of `assert_follows`, and is not always right. Where it contradicts itself, no edge is put."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.evidence.partition import Partition
from stochcheck.evidence.rounding import Tails

Function: TypeAlias = Callable[[Any], Any]


def guarded(function: Function) -> Function:
    """The function on arrays of any shape, with NaN where it raises, as the stable law's cdf does at some points."""

    def call(x: Floats) -> Floats:
        try:
            return np.reshape(function(x.ravel()), x.shape) if x.size else np.zeros(x.shape)
        except Exception:
            if x.size == 1:
                return np.full(x.shape, np.nan)
            return np.concatenate([call(half) for half in np.array_split(x.ravel(), 2)]).reshape(x.shape)

    return call


def checked(tails: Tails, unknown: float | None = None) -> Tails:
    """Two tails that do not add up to one become `unknown`, or else look like the nearer end of the law."""

    def call(x: Floats) -> tuple[Floats, Floats]:
        below, above = (np.asarray(tail, dtype=float) for tail in tails(x))
        agree = np.abs(below + above - 1) <= 1e-6 * np.minimum(below, above) + 1e-10
        instead = np.round(below) if unknown is None else unknown
        return np.where(agree, below, instead), np.where(agree, above, 1 - instead)

    return call


def trusted(cells: Partition, density: Function, *, lattice: bool = False) -> Partition:
    """The cells, merged where the density contradicts their probabilities.

    SciPy's incomplete gamma function is 100 times too small 4.5 standard deviations above a mean of 1e12, and its
    stable law's cdf is flat for a short stretch in the middle.
    """
    if len(cells.edges) < 2:
        return cells
    centres, widths = (cells.edges[1:] + cells.edges[:-1]) / 2, np.diff(cells.edges)
    coarse, fine = (
        density(centres[:, None] + widths[:, None] / 2 * nodes) @ weights * widths / 2
        for nodes, weights in map(np.polynomial.legendre.leggauss, (3, 6))
    )
    gap, doubt = np.abs(cells.probabilities[1:-1] - fine), np.abs(coarse - fine)
    measured = doubt < 0.02 * fine
    # A tail is cut short at its first gross error.
    wrong = measured & (gap > 0.1 * fine)
    first = 1 + np.flatnonzero(wrong & (cells.below[1:] < 1e-3)).max(initial=-1)
    last = np.flatnonzero(wrong & (cells.above[:-1] < 1e-3)).min(initial=len(wrong))
    kept = np.isin(np.arange(len(cells.edges)), np.arange(first, last + 1))
    # Elsewhere either edge of a cell may be the wrong one. Where most cells are off, it is rather the density.
    # On a lattice the integral is only roughly the sum.
    off = measured & (gap > 1e-3 * fine + 5 * doubt + cells.slack[:-1] + cells.slack[1:])
    if not lattice and off.mean() < 0.5:
        kept &= ~(np.append(off, False) | np.insert(off, 0, False))
    return cells.merged(np.flatnonzero(kept))
