"""A SciPy distribution, classic or new-style, as cells of known probability and a test of single values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from scipy import stats

from stochcheck.arrays import Bools, Floats
from stochcheck.errors import UsageError
from stochcheck.evidence.partition import BINS, Partition, Tails, levels
from stochcheck.evidence.precision import Precision

Function: TypeAlias = Callable[[Any], Any]

ROUNDINGS = 16
"""A correct draw may lie this many roundings from where exact arithmetic would have put it."""

MOST_SUMMED = 1 << 20
"""Where SciPy has only the mass function, it is summed over this many points, and the rest make one cell."""

LEVELS = levels(4 * BINS)


@dataclass(frozen=True)
class Reduced:
    partition: Partition
    impossible: Callable[[Floats], Bools]
    """Marks the draws that the law cannot give."""
    possible: str
    """Words for those that it can."""
    smooth: bool
    """Whether exact repeats are rare, so that they can be tested."""


def reduce(law: Any, precision: Precision) -> Reduced:
    if isinstance(law, stats.rv_continuous | stats.rv_discrete):
        if law.numargs and not hasattr(law, "xk"):
            raise UsageError(f"give the law its parameters, as in {law.name}({law.shapes})")
        law = law()
    classic = isinstance(getattr(law, "dist", None), stats.rv_continuous | stats.rv_discrete)
    if not classic and not all(hasattr(law, name) for name in ("cdf", "ccdf", "icdf", "iccdf", "support")):
        raise UsageError(f"the law must be a univariate SciPy distribution (got {law!r:.60})")
    if np.size(law.support()) != 2 or np.size(law.cdf(0.0)) != 1:
        raise UsageError("the law has arrays for parameters: test one value of them at a time")
    if np.isnan(law.support()).any():
        raise UsageError("the law's parameters are not valid")
    if not classic:
        # SciPy does not export the base classes of these.
        if any(base.__name__ == "DiscreteDistribution" for base in type(law).__mro__):
            return _lattice(law, lambda k: (law.cdf(k), law.ccdf(k)), 0.0, precision)
        return _continuous(law, law.ccdf, law.icdf, law.iccdf, 0.0, precision)
    shapes = [] if hasattr(law.dist, "xk") else (law.dist.shapes or "").replace(",", " ").split()
    given = dict(zip([*shapes, "loc", "scale"], law.args, strict=False)) | law.kwds
    location = float(given.pop("loc", 0.0))
    if isinstance(law.dist, stats.rv_continuous):
        return _continuous(law, law.sf, law.ppf, law.isf, location, precision)
    if hasattr(law.dist, "xk"):
        return _listed(law.dist.xk + location, law.dist.pk, precision)
    plain = law.dist(**given)
    summed = type(law.dist)._cdf is stats.rv_discrete._cdf
    return _lattice(plain, _summed(plain) if summed else lambda k: (plain.cdf(k), plain.sf(k)), location, precision)


def _continuous(law: Any, sf: Function, ppf: Function, isf: Function, location: float, precision: Precision) -> Reduced:
    low, high = map(float, law.support())
    lower = LEVELS[LEVELS <= 0.5]
    quantiles = np.concatenate([ppf(lower), isf(lower)])
    quantiles = quantiles[np.abs(quantiles) < 1 / precision.tiny]
    # A draw made by shifting has the roundings of the shift, however near to zero it lands.
    near = np.abs(low) < 1e3 * np.ptp(quantiles) if len(quantiles) else False
    shift = abs(location) + (abs(low) if near and np.isfinite(high) else 0.0)

    def blur(x: Any) -> Any:
        return ROUNDINGS * precision.eps * (np.abs(x) + shift) + precision.tiny

    def blurred(x: Floats) -> Floats:
        """The mass that rounding can carry across each point."""
        left, right = x - blur(x), x + blur(x)
        mass: Floats = np.where(law.cdf(x) < 0.5, law.cdf(right) - law.cdf(left), sf(left) - sf(right))
        return np.abs(mass)

    # Where most of the mass underflows or rounds to an end, quantiles are of no use, and distances from the end are.
    steps = 16.0 ** np.arange(1, 14)
    ends = [end + side * blur(end) * steps for end, side in ((low, 1), (high, -1)) if np.isfinite(end)]
    candidates = np.unique(np.concatenate([quantiles, *ends, [-1 / precision.tiny, 1 / precision.tiny]]))
    carried, tails = blurred(candidates), _checked(lambda x: (law.cdf(x), sf(x)))
    sharp = carried <= 1e-3 * np.minimum(*tails(candidates))
    cells = _trusted(Partition.of(tails, candidates[sharp], precision, rounding=np.zeros_like), law.pdf)
    if not len(cells.edges):
        raise UsageError(f"the law is too narrow for {precision.name} to resolve, so nothing can be judged")
    overflows = np.array(tails(np.array([-1.0, 1.0]) / precision.tiny)).diagonal() > 1e-30
    least = -np.inf if overflows[0] else np.nan_to_num(low - blur(low))
    most = np.inf if overflows[1] else np.nan_to_num(high + blur(high))
    return Reduced(
        replace(cells, slack=cells.slack + blurred(cells.edges)),
        lambda x: ~((least <= x) & (x <= most)),
        f"a number from {low:g} to {high:g}" if np.isfinite([low, high]).any() else "a finite number",
        smooth=bool(np.nanmax(carried) < ROUNDINGS * precision.grain),
    )


def _lattice(law: Any, tails: Tails, location: float, precision: Precision) -> Reduced:
    """A law on the whole numbers, moved by `location`."""
    low, high = map(float, law.support())
    tails = _checked(tails)
    points = _lattice_quantiles(tails, low, high)
    points = np.unique(np.clip(np.concatenate([points - 1, points]), low, high - 1))
    # Past 1 / eps a float cannot hold every whole number, so draws there are rounded like any others.
    cells = Partition.of(
        lambda edges: tails(np.floor(edges)),
        points + 0.5,
        precision,
        keep=_beside_the_median(tails, points),
        rounding=lambda edges: np.where(np.abs(edges) * precision.eps < 0.25, 0, 8 * precision.eps * np.abs(edges)),
    )

    cells = _trusted(cells, lambda x: law.pmf(np.round(x)), narrowest=1000)
    blur = ROUNDINGS * precision.eps if location % 1 else 0.0

    def impossible(x: Floats) -> Bools:
        k = np.round(x - location)
        on_lattice = np.abs(x - location - k) <= blur * (np.abs(x) + abs(location))
        values, inverse = np.unique(np.where(on_lattice, k, low - 1), return_inverse=True)
        marked: Bools = ~on_lattice | ((values < low) | (values > high) | (law.pmf(values) == 0))[inverse]
        return marked

    step = "a whole number" if location % 1 == 0 else f"{location:g} plus a whole number"
    possible = f"{step}, from {low + location:g} to {high + location:g}, that has some probability"
    return Reduced(replace(cells, edges=cells.edges + location), impossible, possible, smooth=False)


def _lattice_quantiles(tails: Tails, low: float, high: float) -> Floats:
    """By bisection, since SciPy's own search can run out of time or memory in a heavy tail."""

    def reached(k: Floats) -> Bools:
        below, above = tails(k)
        return np.where(LEVELS <= 0.5, below >= LEVELS, above <= 1 - LEVELS)

    start = np.full(len(LEVELS), min(max(low, 0.0), high))
    left, right = start - 1, start
    for power in range(63):
        short, far = ~reached(right) & (right < high), reached(np.maximum(left, low)) & (left >= low)
        if not (short.any() or far.any()):
            break
        right = np.where(short, np.minimum(start + 2.0**power, high), right)
        left = np.where(far, np.maximum(start - 2.0 ** (power + 1), low - 1), left)
    while (open_ := (left < (middle := np.floor((left + right) / 2))) & (middle < right)).any():
        enough = reached(np.where(open_, middle, right))
        left, right = np.where(open_ & ~enough, middle, left), np.where(open_ & enough, middle, right)
    return right


def _beside_the_median(tails: Tails, points: Floats) -> list[float]:
    """Even where one value takes nearly all the probability, the others must have a cell to fall in."""
    below, above = tails(points)
    middle = int(np.searchsorted(below, 0.5))
    return [points[i] + 0.5 for i in (middle - 1, middle) if 0 <= i < len(points) and min(below[i], above[i]) > 0]


def _summed(law: Any) -> Tails:
    low, high = map(float, law.support())
    if not np.isfinite(low):
        raise UsageError("a law with no least value needs a cdf of its own")
    below = np.cumsum(law.pmf(low + np.arange(min(MOST_SUMMED, high - low + 1))))

    def tails(k: Floats) -> tuple[Floats, Floats]:
        index = k - low
        # Beyond the sum every point looks like the end of the law, so no edge is put there.
        found = np.where(index < len(below), below[np.clip(index, 0, len(below) - 1).astype(int)], 1.0)
        found = np.where(index < 0, 0.0, np.minimum(found, 1.0))
        return found, 1 - found

    return tails


def _listed(values: Floats, probabilities: Floats, precision: Precision) -> Reduced:
    """A law given as its values, in order, and their probabilities."""
    values, probabilities = values[probabilities > 0].astype(float), probabilities[probabilities > 0]
    between = (values[:-1] + values[1:]) / 2
    cells = Partition.of_counts(probabilities / probabilities.sum(), precision)

    def impossible(x: Floats) -> Bools:
        nearest = values[np.searchsorted(between, x)]
        listed: Bools = np.abs(x - nearest) <= ROUNDINGS * precision.eps * np.abs(values).max()
        return ~listed

    cells = replace(cells, edges=between[cells.edges.astype(int)])
    return Reduced(cells, impossible, "one of the law's values", smooth=False)


def _trusted(cells: Partition, density: Function, narrowest: float = 0.0) -> Partition:
    """Cut each tail short at the first cell whose probability the density contradicts.

    SciPy's incomplete gamma function, for one, is 100 times too small 4.5 standard deviations above a mean of 1e12.
    """
    if len(cells.edges) < 2:
        return cells
    centres, widths = (cells.edges[1:] + cells.edges[:-1]) / 2, np.diff(cells.edges)
    coarse, fine = (
        density(centres[:, None] + widths[:, None] / 2 * nodes) @ weights * widths / 2
        for nodes, weights in map(np.polynomial.legendre.leggauss, (3, 6))
    )
    # The density is the rougher of the two routes, so only a gross and well-measured difference counts.
    measured = (np.abs(coarse - fine) < 0.02 * fine) & (widths > narrowest)
    wrong = measured & (np.abs(cells.probabilities[1:-1] - fine) > 0.1 * fine)
    first = 1 + np.flatnonzero(wrong & (cells.below[1:] < 1e-3)).max(initial=-1)
    last = np.flatnonzero(wrong & (cells.above[:-1] < 1e-3)).min(initial=len(wrong))
    kept = slice(first, last + 1)
    return Partition(cells.edges[kept], cells.below[kept], cells.above[kept], cells.slack[kept])


def _checked(tails: Tails) -> Tails:
    """Where SciPy's two tails do not add up to one, neither can be trusted, and no edge is put there."""

    def checked(x: Floats) -> tuple[Floats, Floats]:
        below, above = (np.asarray(tail, dtype=float) for tail in tails(x))
        agree = np.abs(below + above - 1) <= 1e-6 * np.minimum(below, above) + 1e-10
        return np.where(agree, below, np.round(below)), np.where(agree, above, 1 - np.round(below))

    return checked
