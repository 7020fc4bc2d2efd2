"""Reduce a law on the real line to cells, with the directions that make sense for any such law."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial.hermite_e import hermevander
from scipy.special import expit, factorial, logit, ndtri

from stochcheck.arrays import Bools, Floats, Ints
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.rounding import ROUNDINGS, Crossings, Rounding, within_range
from stochcheck.evidence.rounding import Tails as Tails
from stochcheck.evidence.table import FAR_TAILS, GENERIC, SUM_TOLERANCE, Average, Direction, Effect, Table

DEEPEST = 24
"""Cells halve into each tail down to a probability of 2^-DEEPEST."""

BINS = 128
STRAY_DEPTH = 20
SHAPES = ("location", "spread", "skewness", "tail weight", "fifth component", "sixth component")


def levels(cells: int, depth: int = DEEPEST) -> Floats:
    """Cumulative probabilities that cut a law into `cells` equal parts, with both ends halved to `depth`."""
    tail = 2.0 ** -np.arange(depth, np.log2(cells), -1)
    return np.concatenate([tail, np.arange(1, cells) / cells, 1 - tail[::-1]])


def probability_slack(smaller_tail: Floats, precision: Precision) -> Floats:
    """The error allowed in a cumulative probability, before any rounding of the draws themselves.

    The relative part lets each parameter be off by the core tolerance of 1e-6 a few times over, or by
    thousands of roundings in single precision. The absolute part is a few steps of the uniform generator.
    Half precision has no such room: it gets four roundings of the parameters, each of eps / 2, and one step.
    """
    if precision.half:
        return 2 * precision.eps * smaller_tail + precision.grain
    return max(4e-6, 4096 * precision.eps) * smaller_tail + 4 * precision.grain


@dataclass(frozen=True)
class Partition:
    """Cell j holds the values above edge j - 1, up to and including edge j."""

    edges: Floats
    below: Floats
    above: Floats
    slack: Floats
    heaviest: Floats | None = None
    """For each cell, the most mass that rounding was seen to gather at one value, where that was measured."""

    @classmethod
    def of(
        cls,
        tails: Tails,
        candidates: Floats,
        precision: Precision,
        *,
        cells: int = BINS,
        depth: int = DEEPEST,
        keep: Sequence[float] = (),
        rounding: Rounding | None = None,
    ) -> "Partition":
        """Cut at the candidates nearest to the usual levels, and at every edge in `keep`.

        `rounding(edges)` is how far a correct draw near each edge may be displaced: by default 16 ulps.
        Give zeros for a lattice, with candidates between its points. An edge within that distance of an atom steps
        aside, and a candidate that rounding blurs far more than the others is passed over.
        """
        displaced = rounding or (lambda x: ROUNDINGS * precision.eps * np.abs(x))
        least, odds = 2.0 ** -(depth + 2), logit(levels(cells, depth))

        def crossings(points: Floats, kept: Floats) -> Crossings:
            points, below, above = _known(tails, np.unique(np.concatenate([points, kept])))
            wanted = (np.minimum(below, above) >= least) | np.isin(points, kept)
            return Crossings.at(points[wanted], below[wanted], above[wanted], tails, displaced, precision)

        def nearest(usable: Bools) -> Bools:
            chosen, usable = np.zeros_like(usable), usable & (np.minimum(at.below, at.above) >= least)
            if usable.any():
                distance = np.abs(np.log(at.below[usable]) - np.log(at.above[usable]) - odds[:, None])
                chosen[np.flatnonzero(usable)[distance.argmin(axis=1)]] = True
            return chosen

        candidates, kept = np.asarray(candidates, dtype=float), np.asarray(keep, dtype=float)
        if candidates.size and np.isnan(candidates).all():
            raise ValueError("every candidate for an edge is NaN")
        at = first = crossings(within_range(candidates[np.isfinite(candidates)], precision), kept)
        if ((aside := first.aside(displaced)) != first.points).any():
            kept = aside[np.isin(first.points, kept)]
            at = crossings(aside, kept)
        chosen = nearest(at.sharp(nearest)) | np.isin(at.points, kept)
        edges, below, above = at.points[chosen], at.below[chosen], at.above[chosen]
        slack = probability_slack(np.clip(np.minimum(below, above), 0, 1), precision) + at.carried[chosen]
        return cls(edges, below, above, slack, first.heaviest(edges, tails, precision))

    @classmethod
    def of_counts(cls, probabilities: Floats, precision: Precision) -> "Partition":
        """Cells for a law on 0, 1, 2, ... that has these probabilities."""
        if not abs((total := np.sum(probabilities)) - 1) <= SUM_TOLERANCE:
            raise ValueError(f"the probabilities of the counts sum to {total:.9g}, not 1")
        below, above = np.cumsum(probabilities)[:-1], np.cumsum(probabilities[::-1])[::-1][1:]
        between = np.arange(len(below)) + 0.5
        # Even where one count takes nearly all the probability, the others must have a cell to fall in.
        mode = int(np.argmax(probabilities))
        beside = [edge for edge in between[max(mode - 1, 0) : mode + 1] if min(below[int(edge)], above[int(edge)]) > 0]

        def tails(x: Floats) -> tuple[Floats, Floats]:
            return below[x.astype(int)], above[x.astype(int)]

        return cls.of(tails, between, precision, keep=beside, rounding=np.zeros_like)

    @cached_property
    def probabilities(self) -> Floats:
        return _masses(self.below, self.above)

    def count(self, values: Floats) -> Ints:
        # Sorting uses vector instructions, and is several times quicker than a search for each value.
        ordered = np.sort(values, axis=None)
        ends = np.concatenate([[0], ordered.searchsorted(self.edges, side="right"), [ordered.size]])
        return np.diff(ends)

    def locate(self, values: Floats) -> Ints:
        """The cell of each value, for a partition of a few cells: a comparison per edge beats a search."""
        cells = np.zeros(values.shape, dtype=np.uint8)
        for edge in self.edges:
            cells += values > edge
        return cells

    def coarsened(self, cells: int) -> "Partition":
        """About `cells` cells of equal probability, or fewer where the slack is wide.

        The slack counts once for each joint cell of a pair, so with too many it would hide any dependence.
        """
        if not len(self.edges):
            return self
        kept = np.unique(np.abs(self.below - (np.arange(1, cells) / cells)[:, None]).argmin(axis=1))
        if cells >= 4 and (len(kept) + 1) ** 2 * self.slack[kept].max() > 1 / 8:
            return self.coarsened(cells // 2)
        return self.merged(kept)

    def merged(self, kept: Ints) -> "Partition":
        """With only the edges at these positions, which must be in order."""
        heaviest = None if self.heaviest is None else np.maximum.reduceat(self.heaviest, np.append(0, kept + 1))
        return Partition(self.edges[kept], self.below[kept], self.above[kept], self.slack[kept], heaviest)

    def table(self, directions: Sequence[Direction], *, learn: bool = False) -> Table:
        bins = np.minimum(self._middles * BINS, BINS - 1).astype(int) if learn else None
        return Table(self.probabilities, self.slack, directions, bins)

    def describe(self, cells: Bools) -> str:
        """The chosen cells as ranges of values."""
        bounds = np.concatenate([[-np.inf], self.edges, [np.inf]])
        ends = bounds[np.flatnonzero(np.diff(np.concatenate([[0], cells, [0]])))].reshape(-1, 2)
        digits = 6 + int(np.log10(1 + np.abs(self.edges).max() / (np.ptp(self.edges) or np.inf)))
        ranges = [
            f"up to {high:.{digits}g}" if low == -np.inf
            else f"above {low:.{digits}g}" if high == np.inf
            else f"from {low:.{digits}g} to {high:.{digits}g}"
            for low, high in ends
        ]  # fmt: skip
        return " or ".join(ranges[:3]) + (f" or in {len(ranges) - 3} more ranges" if len(ranges) > 3 else "")

    def parameter(
        self, name: str, scaled: Callable[[float], Tails], average: Average | None = None, step: float = 1e-5
    ) -> Direction:
        """The score of a parameter. `scaled(factor)` is the law with that parameter multiplied by `factor`."""
        moved = _masses(*scaled(1 + step)(self.edges))
        # Cells too rare for a difference quotient get no score.
        score = (moved - self.probabilities) / np.where(self.probabilities > 1e-10, self.probabilities, np.inf)
        return Direction(name, score / step, effect=Effect(f"{name}, as a ratio to its right value"), average=average)

    def share(self, name: str, cells: Bools, *, stated: bool = True) -> Direction:
        """The share of draws in some cells."""
        effect = Effect(f"share of {name}", float(self.probabilities[cells].sum()), slope=1.0)
        return Direction(name, cells.astype(float), 1.0 if stated else GENERIC, effect if stated else None)

    @cached_property
    def components(self) -> Floats:
        """Hermite polynomials of each cell's normal score, orthonormal for fine cells: (order - 1, cells)."""
        # Beyond 3.5 standard deviations the tail directions do better, and high orders would be too skewed.
        normal = np.clip(ndtri(self._middles), -3.5, 3.5)
        orders = np.arange(1, len(SHAPES) + 1)
        return np.asarray((hermevander(normal, len(SHAPES))[:, 1:] / np.sqrt(factorial(orders))).T)

    def shapes(self, count: int = len(SHAPES), *, stated: bool = False) -> list[Direction]:
        """Smooth changes of shape. With `stated`, results give the shift of the first."""
        count = min(count, len(self.edges))
        shift = Effect("shift of the normal scores, in standard deviations", 0.0) if stated else None
        return [
            Direction(name, score, 2 * GENERIC if order < 4 else GENERIC, None if order else shift)
            for order, (name, score) in enumerate(zip(SHAPES[:count], self.components, strict=False))
        ]

    def tail_sets(self, *, stated: bool = True) -> list[Direction]:
        """Each tail at several depths, and stray draws in either. With `stated`, results give the strays' share."""
        at_most, at_least = np.append(self.below, 1), np.insert(self.above, 0, 1)
        sets = {}
        for depth in range(7, DEEPEST, 4):
            sets[f"draws in the lower 2^-{depth} tail"] = at_most <= 1.2 * 2.0**-depth
            sets[f"draws in the upper 2^-{depth} tail"] = at_least <= 1.2 * 2.0**-depth
        directions = [self.share(name, cells, stated=False) for name, cells in sets.items() if cells.any()]
        strays = np.minimum(at_most, at_least) <= 1.2 * 2.0**-STRAY_DEPTH
        return [*directions, self.share(FAR_TAILS, strays, stated=stated)] if strays.any() else directions

    @cached_property
    def _middles(self) -> Floats:
        middles: Floats = np.cumsum(self.probabilities) - self.probabilities / 2
        return np.clip(middles, expit(-30), expit(30))


def _known(tails: Tails, points: Floats) -> tuple[Floats, Floats, Floats]:
    """The points at which `tails` gives two probabilities that sum to 1, and those.

    A formula may fail at one point, such as an end of the support, or far out in a tail. If it fails over more than
    a cell of the law, that part would go unjudged, so it is an error.
    """
    below, above = (np.asarray(tail, dtype=float) for tail in tails(points))
    if not below.shape == above.shape == points.shape:
        raise ValueError(f"tails(x) must give two arrays of the shape of x, which is {points.shape}")
    known = np.abs(below + above - 1) <= SUM_TOLERANCE
    starts = np.flatnonzero(np.concatenate([[True], known, [True]]))
    hidden = (np.diff(starts) > 2) & (np.abs(np.diff(np.concatenate([[0], below[known], [1]]))) > 1 / BINS)
    if hidden.any() or (len(points) and not known.any()):
        first = starts[hidden.argmax()]
        raise ValueError(
            f"tails({points[first]:g}) gives {below[first]:g} and {above[first]:g}, "
            "which are not two probabilities that sum to 1"
        )
    return points[known], below[known], above[known]


def _masses(below: Floats, above: Floats) -> Floats:
    """Cell probabilities, each as a difference of the smaller tail."""
    from_below = np.diff(np.concatenate([[0], below, [1]]))
    from_above = -np.diff(np.concatenate([[1], above, [0]]))
    return np.maximum(np.where(np.append(below, 1) <= 0.5, from_below, from_above), 0)
