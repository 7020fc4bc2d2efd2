"""A SciPy distribution, classic or new-style, as cells of known probability and a test of single values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import stats

from stochcheck.api import quantiles
from stochcheck.api.scipy_guards import checked, guarded, trusted
from stochcheck.api.scipy_line import NO_CDF, Line, too_narrow
from stochcheck.arrays import Bools, Floats
from stochcheck.errors import UsageError
from stochcheck.evidence.partition import Partition
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.rounding import ROUNDINGS, Tails

MOST_SUMMED = 1 << 20
"""Where SciPy has only the mass function, it is summed over this many points, and the rest make one cell."""

CIRCULAR = {"vonmises": -np.pi, "wrapcauchy": 0.0}
"""The laws of angles, each with the start of its standard turn."""


@dataclass(frozen=True)
class Reduced:
    partition: Partition
    impossible: Callable[[Floats], Bools]
    """Marks the draws that the law cannot give."""
    possible: str
    """Words for those that it can."""
    smooth: bool
    """Whether the law is continuous, so that exact repeats can be tested."""
    unwrap: Callable[[Floats], Floats] = lambda x: x
    """Puts angles on the turn that the cells cover."""


def reduce(law: Any, precision: Precision) -> Reduced:
    if isinstance(law, stats.rv_continuous | stats.rv_discrete):
        if law.numargs and not hasattr(law, "xk"):
            raise UsageError(f"give the law its parameters, as in {law.name}({law.shapes})")
        law = law()
    classic = isinstance(getattr(law, "dist", None), stats.rv_continuous | stats.rv_discrete)
    if not classic and not all(hasattr(law, name) for name in ("cdf", "ccdf", "icdf", "iccdf", "support")):
        raise UsageError(
            f"the law must be a univariate SciPy distribution, or a distribution function (got {law!r:.60})"
        )
    if np.size(law.support()) != 2:
        raise UsageError("the law has arrays for parameters: test one value of them at a time")
    if np.isnan(law.support()).any():
        raise UsageError("the law's parameters are not valid")
    low, high = map(float, np.ravel(law.support()))
    if not classic:
        # SciPy does not export the base classes of these.
        if any(base.__name__ == "DiscreteDistribution" for base in type(law).__mro__):
            return _lattice(law, lambda k: (law.cdf(k), law.ccdf(k)), 0.0, precision)
        return _continuous(Line(law, low, high, 0.0, 1.0, precision))
    shapes = [] if hasattr(law.dist, "xk") else (law.dist.shapes or "").replace(",", " ").split()
    given = dict(zip([*shapes, "loc", "scale"], law.args, strict=False)) | law.kwds
    location = float(given.pop("loc", 0.0))
    if isinstance(law.dist, stats.rv_continuous):
        line = Line(law, low, high, location, float(given.get("scale", 1.0)), precision)
        return _circular(line) if law.dist.name in CIRCULAR else _continuous(line)
    if hasattr(law.dist, "xk"):
        return _listed(law.dist.xk + location, law.dist.pk, precision)
    plain = law.dist(**given)
    summed = type(law.dist)._cdf is stats.rv_discrete._cdf
    return _lattice(plain, _summed(plain) if summed else lambda k: (plain.cdf(k), plain.sf(k)), location, precision)


def _continuous(line: Line) -> Reduced:
    cells = trusted(line.cells(), guarded(line.law.pdf))
    if not _resolves(cells):
        raise UsageError(line.why_unresolved())
    (least, most), low, high = line.extremes(cells), line.low, line.high
    return Reduced(
        cells,
        lambda x: ~((least <= x) & (x <= most)),
        f"a number from {low:g} to {high:g}" if np.isfinite([low, high]).any() else "a finite number",
        smooth=True,
    )


def _resolves(cells: Partition) -> bool:
    return bool((cells.slack < np.minimum(cells.below, cells.above)).any())


def _circular(line: Line) -> Reduced:
    """A law of angles. Libraries differ in the turn that they return, so any will do."""
    low, turn = line.location + line.scale * CIRCULAR[line.law.dist.name], 2 * np.pi * max(line.scale, 1)
    line = replace(line, low=low, high=low + 2 * np.pi * line.scale, turn=turn)
    reduced, ends = _continuous(line), np.array([line.low, line.high])
    # What rounds past one end comes back at the other, and so crosses every edge.
    wrapped = np.nansum(np.diagonal(line.tails(ends + np.array([1, -1]) * line.blur(ends))))
    return replace(
        reduced,
        partition=replace(reduced.partition, slack=reduced.partition.slack + wrapped),
        unwrap=lambda x: x - turn * np.round((x - ends.mean()) / turn),
    )


def _lattice(law: Any, tails: Tails, location: float, precision: Precision) -> Reduced:
    """A law on the whole numbers, moved by `location`."""
    low, high = map(float, law.support())
    tails = checked(tails)
    points = quantiles.on_the_lattice(tails, low, high)
    points = np.unique(np.clip(np.concatenate([points - 1, points]), low, high - 1))

    def rounding(k: Floats) -> Floats:
        """Past 1 / eps a float cannot hold every whole number, so draws there are rounded like any others."""
        own, shifted = precision.eps * np.abs(k), precision.eps * (np.abs(k) + abs(location))
        # Adding the location is one rounding more. Half precision has room for no other.
        return np.where(precision.half | (own < 0.25), 0, ROUNDINGS * own) + np.where(shifted < 1, 0, shifted)

    cells = Partition.of(
        lambda edges: tails(np.floor(edges)),
        points + 0.5,
        precision,
        keep=_beside_the_median(tails, points),
        rounding=rounding,
    )
    cells = trusted(cells, lambda x: law.pmf(np.round(x)), lattice=True)
    # Where one value takes nearly everything, the rest may be lighter than the slack, and that is no fault.
    if not _resolves(cells) and not (law.pmf(np.append(points, points + 1)) > 0.99).any():
        raise UsageError(too_narrow(precision) if rounding(points).any() else NO_CDF)
    blur = ROUNDINGS * precision.eps if location % 1 else 0.0

    def impossible(x: Floats) -> Bools:
        k = np.round(x - location)
        on_lattice = np.abs(x - location - k) <= blur * (np.abs(x) + abs(location))
        values, inverse = np.unique(np.where(on_lattice, k, low - 1), return_inverse=True)
        moved = rounding(values)
        absent = (values < low - moved) | (values > high + moved) | ((law.pmf(values) == 0) & (moved == 0))
        marked: Bools = ~on_lattice | absent[inverse]
        return marked

    step = "a whole number" if location % 1 == 0 else f"{location:g} plus a whole number"
    possible = f"{step}, from {low + location:g} to {high + location:g}, that has some probability"
    return Reduced(replace(cells, edges=cells.edges + location), impossible, possible, smooth=False)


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

    # Values that the format cannot tell apart share a cell.
    after = cells.edges.astype(int)
    apart = np.diff(values)[after] > 2 * precision.eps * np.abs(between[after])
    if len(after) and not apart.any():
        raise UsageError(too_narrow(precision))
    cells = replace(cells, edges=between[after]).merged(np.flatnonzero(apart))
    return Reduced(cells, impossible, "one of the law's values", smooth=False)
