"""Weighted points that stand for the data, and how to make do with fewer."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import Floats

from ..quadrature import bin_sums, two_points

Places = NDArray[np.intp]
Flags = NDArray[np.bool_]

# A histogram's log-likelihood seldom gains this much from a further cut by chance.
CLEAR_GAIN = 12


class Points(NamedTuple):
    """Distinct values in rising order, and how many rows each stands for."""

    x: Floats
    rows: Floats

    @classmethod
    def of(cls, x: Floats, rows: Floats) -> "Points":
        values, places = np.unique(x[rows > 0], return_inverse=True)
        return cls(values, np.asarray(np.bincount(places, rows[rows > 0]), dtype=np.float64))

    @property
    def levels(self) -> Floats:
        """The distribution function at each point."""
        return np.asarray((self.rows.cumsum() - self.rows / 2) / self.rows.sum())

    def bins(self, count: int) -> Flags:
        """Which points begin a bin, for about that many bins and a few more where the data is uneven."""
        if len(self.x) <= 2 * count:
            return np.ones(len(self.x), dtype=bool)
        # Bins of equal weight would be too wide in the tails, and bins of equal width in a narrow cluster.
        scales = [self.x / 2, np.log(np.maximum(self.x, self.x[1]))] if self.x[0] >= 0 else [self.x / 2]
        places = 0.2 * self.levels + 0.8 * np.mean([self._lengths(scale, count) for scale in scales], axis=0)
        begins, histogram = np.append(True, np.diff(np.floor(places * count)) > 0), _Histogram(self)
        while begins.sum() < 2 * count and len(cuts := histogram.best_cuts(begins)):
            begins[cuts[: count // 4]] = True
        begins[histogram.lumps()[:count]] = True
        return begins

    def pooled(self, begins: Flags, whole: bool) -> "Points":
        """Two points for each bin; at whole numbers, if the values are counts."""
        firsts = np.flatnonzero(begins)
        lasts, owner = np.append(firsts[1:], len(self.x)) - 1, begins.cumsum() - 1
        low, high = self.x[firsts], self.x[lasts]
        # Laws on the positive numbers are smooth in log x.
        in_logs = (low > 0) & (high > 2 * low) & (self.x[0] >= 0) & (not whole)
        t = np.where(in_logs[owner], np.log(self.x), self.x)
        origin, width = t[firsts], np.where(low < high, t[lasts] - t[firsts], 1.0)
        offsets, rows = two_points(bin_sums(t, self.rows, firsts, origin, width))
        t = origin + offsets * width
        x = np.clip(np.where(in_logs, np.exp(t), t), low, high)
        x = np.where(lasts - firsts < 2, [low, high], x)  # as they were, without rounding
        return Points.of((np.rint(x) if whole else x).ravel(), rows.ravel())

    def _lengths(self, scale: Floats, count: int) -> Floats:
        """A measure between width and weight, up to each point, as a share of the whole."""
        lengths = np.diff(scale) ** 0.7 * (self.rows[1:] + self.rows[:-1]) ** 0.3
        most = np.sort(lengths)[-count // 8] * len(scale) / count  # or one gap could take all
        total = np.append(0.0, np.minimum(lengths, most).cumsum())
        return np.asarray(total / (total[-1] or 1.0))


class _Histogram:
    """Finds gaps, tails and narrow clusters at any scale. Each point's rows fill the space halfway to the next."""

    def __init__(self, points: Points) -> None:
        halves = np.concatenate([points.x[:1], points.x, points.x[-1:]]) / 2
        self.bounds, self.below = halves[:-1] + halves[1:], np.append(0.0, points.rows.cumsum())
        self.places = np.arange(len(points.x))

    def best_cuts(self, begins: Flags) -> Places:
        """The best cut of each bin that clearly gains from one, from the greatest gain down."""
        firsts, owner = np.flatnonzero(begins), begins.cumsum() - 1
        first, end = firsts[owner], np.append(firsts[1:], len(begins))[owner]
        gains = self._score(first, self.places) + self._score(self.places, end) - self._score(first, end)
        gains[~np.isfinite(gains)] = 0.0
        best = np.flatnonzero((gains == np.maximum.reduceat(gains, firsts)[owner]) & (gains > CLEAR_GAIN))
        return best[np.argsort(-gains[best], kind="stable")]

    def lumps(self) -> Places:
        """Points amid far more rows than lie on either side, the densest first. One cut would gain too little."""
        gains = np.zeros(len(self.places))
        for reach in (2, 6, 18, 54):
            a, b, c, d = (np.clip(self.places + step * reach, 0, len(self.places)) for step in (-4, -1, 1, 4))
            rows = self.below[c] - self.below[b]
            expected = np.maximum(self._density(a, b), self._density(c, d)) * (self.bounds[c] - self.bounds[b])
            gains = np.fmax(gains, np.where(rows > expected, rows * np.log(rows / expected) - rows + expected, 0.0))
        found = np.flatnonzero(gains > CLEAR_GAIN)
        return found[np.argsort(-self._density(found, found + 1), kind="stable")]

    def _density(self, first: Places, end: Places) -> Floats:
        return np.asarray((self.below[end] - self.below[first]) / (self.bounds[end] - self.bounds[first]))

    def _score(self, first: Places, end: Places) -> Floats:
        """The log-likelihood of the rows of these points, if they were one bin."""
        return np.asarray((self.below[end] - self.below[first]) * np.log(self._density(first, end)))
