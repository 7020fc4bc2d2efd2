"""The two tails and the rough quantiles of a law on an interval, or on the whole numbers of one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from flint import arb

from stochcheck.arrays import Floats
from stochcheck.families.oracle.curve import DEPTH, Curve, sure
from stochcheck.spec import Abstain

LogDensity: TypeAlias = Callable[[arb], arb]

TOTAL_ERROR = 2e-12
"""The density is normalised by its formula, so how far the table's total is from 1 measures the table's error."""


class Table(ABC):
    def __init__(self, places: Floats, masses: Floats, before: float = 0.0, after: float = 0.0) -> None:
        """Places in order, the mass about each, and the masses beyond the first and the last."""
        below, above = before + np.cumsum(masses), after + np.cumsum(masses[::-1])[::-1]
        if not abs(below[-1] + after - 1) < TOTAL_ERROR:
            raise Abstain(f"the density sums to {below[-1] + after:.15g}, so the oracle is not sure of its tails")
        held = masses > 0
        self._places, masses = places[held], masses[held] / 2
        self._odds = np.log(below[held] - masses) - np.log(above[held] - masses)

    @abstractmethod
    def tails(self, x: Floats) -> tuple[Floats, Floats]: ...

    @abstractmethod
    def value(self, place: Floats) -> Floats:
        """The value at each of the table's own coordinates. It may underflow or overflow."""

    @abstractmethod
    def place(self, x: Floats) -> Floats: ...

    @abstractmethod
    def exact_value(self, place: arb) -> arb: ...

    def place_at(self, odds: Floats) -> Floats:
        """About where the logarithm of the lower tail over the upper has these values."""
        return np.interp(odds, self._odds, self._places)


class Interval(Table):
    """The curve is in a coordinate that takes the logarithm of the distance to each finite end. A pole there becomes a
    straight line, and so does a tail that falls as a power."""

    STRAIGHT = 90.0
    """Beyond this, a value is too near an end other than 0 for the working precision, and the line is taken on."""

    def __init__(self, log_density: LogDensity, support: tuple[float, float], centre: float, spread: float) -> None:
        self._low, self._high = low, high = support
        self._centre, self._spread = centre, spread
        if not (low < centre < high and 0 < spread < math.inf):
            raise Abstain("doubles cannot resolve this law")

        self._mapped = mapped = self._mapping()

        def in_place(t: arb) -> arb:
            x, log_slope = mapped(t)
            return log_density(x) + log_slope

        limits = -self.STRAIGHT if 0 != low > -math.inf else -math.inf, self.STRAIGHT if high < math.inf else math.inf
        width = min(1.0, spread / min(centre - low, high - centre)) or 1.0
        self._curve = curve = Curve(in_place, width, *limits)
        self._rests = []
        for end, side in ((curve.start, -1), (curve.end, 1)):
            slope = float(in_place(arb(end)) - in_place(arb(end) + side)) if end in limits else math.inf
            self._rests.append((float(curve(np.array([end]))[0]) / slope if slope > 0 else 0.0, max(slope, 0.0)))
        super().__init__(curve.nodes, curve.masses, *(mass for mass, _ in self._rests))

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        t, curve = self.place(x), self._curve
        below, above = curve.tails(t)
        outside = []
        for (mass, slope), distance in zip(self._rests, (curve.start - t, t - curve.end), strict=True):
            exponent = np.where(distance > 0, -slope * distance, 0.0) if mass else np.zeros_like(t)
            outside.append((mass * np.exp(exponent), -mass * np.expm1(exponent)))
        below, above = below + outside[0][0] + outside[1][1], above + outside[1][0] + outside[0][1]
        return np.where(below < above, below, 1 - above), np.where(below < above, 1 - below, above)

    def density(self, x: Floats) -> Floats:
        """Times |x|, and roughly."""
        gaps = (
            np.minimum(x - self._low, self._high - x) if self._is_bounded else np.hypot(self._spread, x - self._centre)
        )
        return np.asarray(
            np.nan_to_num(self._curve(self.place(x)) * np.abs(x) / gaps * (1 + self._is_bounded), posinf=0)
        )

    def place(self, x: Floats) -> Floats:
        if not self._is_bounded:
            return np.arcsinh((x - self._centre) / self._spread)
        x = np.clip(x, self._low, self._high)
        return self._log_distance(x, self._low) - self._log_distance(x, self._high)

    def value(self, place: Floats) -> Floats:
        low, centre, high = self._low, self._centre, self._high
        if not self._is_bounded:
            return centre + self._spread * np.sinh(place)
        if math.isinf(high) or math.isinf(low):
            end, t = (low, place) if math.isinf(high) else (high, -place)
            return np.where(t > -1, centre + (centre - end) * np.expm1(t), end + (centre - end) * np.exp(t))
        left, right = centre - low, high - centre
        near = centre + left * right * np.expm1(place) / (right + left * np.exp(place))
        lower = low + (high - low) / (1 + right / left * np.exp(-place))
        upper = high - (high - low) / (1 + left / right * np.exp(place))
        return np.where(np.abs(place) < 1, near, np.where(place < 0, lower, upper))

    def exact_value(self, place: arb) -> arb:
        return self._mapped(place)[0]

    @property
    def _is_bounded(self) -> bool:
        return self._low > -math.inf or self._high < math.inf

    def _log_distance(self, x: Floats, end: float) -> Floats:
        """Over the centre's distance."""
        if math.isinf(end):
            return np.zeros_like(x)
        excess = (x - self._centre) / (self._centre - end)
        far = np.log(np.abs(x - end)) - math.log(abs(self._centre - end))
        return np.where(np.abs(excess) < 0.5, np.log1p(excess), far)

    def _mapping(self) -> Callable[[arb], tuple[arb, arb]]:
        """t -> x, and the logarithm of its derivative in t."""
        low, centre, high, spread = map(arb, (self._low, self._centre, self._high, self._spread))
        if not self._is_bounded:
            return lambda t: (centre + spread * t.sinh(), (spread * t.cosh()).log())
        if math.isinf(self._high) or math.isinf(self._low):
            end, side = (low, 1) if math.isinf(self._high) else (high, -1)
            gap, log_gap = centre - end, abs(centre - end).log()
            return lambda t: (end + gap * (side * t).exp(), log_gap + side * t)
        length, middle_odds = high - low, (centre - low) / (high - centre)

        def between(t: arb) -> tuple[arb, arb]:
            odds = middle_odds * t.exp()
            gap = length * odds / (1 + odds)
            return low + gap, (gap / (1 + odds)).log()

        return between


class Lattice(Table):
    """Few counts are summed one by one. Many are an integral, corrected by differences as Euler and Maclaurin did."""

    ENDS = 40
    """So many counts at each end of the support come from the formula itself, which has its poles just beyond."""
    MOST_SUMMED, FIRST_SUMMED = 20_000, 4096
    """Past these, the probabilities change by under a fifth from one count to the next, and four differences do."""
    CORRECTIONS = ((1, 1 / 24), (3, -17 / 5760), (5, 367 / 967680), (7, -27859 / 464486400))

    def __init__(self, log_density: LogDensity, support: tuple[float, float], centre: float, spread: float) -> None:
        low, high = support if spread else (centre, centre)
        inner = low + self.ENDS, high - self.ENDS
        ends = [range(int(low), int(min(inner[0], high) + 1))]
        ends += [range(int(max(inner[1], inner[0] + 1)), int(high) + 1)] if high < math.inf else []
        first, last, self._curve, self._origin = low, high, None, 0.0
        if inner[1] - inner[0] > 1:
            self._origin = origin = min(max(round(centre), inner[0]), inner[1])
            if origin + DEPTH * spread > 2**53:
                raise Abstain("doubles do not hold every count of this law")
            limits = inner[0] - origin, inner[1] - origin
            self._curve = curve = Curve(lambda t: log_density(t + origin), max(spread, 8), *limits)
            first = low if curve.start == limits[0] else origin + math.ceil(curve.start)
            last = high if curve.end == limits[1] else origin + math.floor(curve.end)
        self._is_wide = last - first > self.MOST_SUMMED
        self._first = first
        self._last = max(first, low + self.FIRST_SUMMED) if self._is_wide else last
        counts = first + np.arange(self._last - first + 1.0)
        masses = self._between(counts)
        for k in (k for some in ends for k in some if first <= k <= self._last):
            masses[int(k - first)] = math.exp(sure(log_density(arb(k)))) if spread else 1.0
        rest = float(self._integrals(np.array([self._last]))[1][0]) if self._is_wide else 0.0
        self._below = np.append(0, np.cumsum(masses))
        self._above = np.append(np.cumsum(masses[::-1])[::-1], 0) + rest
        if self._is_wide and self._curve is not None:
            later = self._curve.nodes + self._origin > self._last
            counts = np.append(counts, self._curve.nodes[later] + self._origin)
            masses = np.append(masses, self._curve.masses[later] * (rest / self._curve.masses[later].sum()))
        super().__init__(counts, masses)

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        k = np.floor(x)
        index = np.clip(np.nan_to_num(k) - self._first + 1, 0, len(self._below) - 1).astype(int)
        below, above = self._below[index], self._above[index]
        if self._is_wide and (later := k > self._last).any():
            lower, upper = self._integrals(np.append(self._last, k[later]))
            below[later], above[later] = below[later] + (lower[1:] - lower[0]), upper[1:]
        return np.where(below < above, below, 1 - above), np.where(below < above, 1 - below, above)

    def value(self, place: Floats) -> Floats:
        return np.round(place)

    def place(self, x: Floats) -> Floats:
        return x

    def place_at(self, odds: Floats) -> Floats:
        return np.round(super().place_at(odds))

    def exact_value(self, place: arb) -> arb:
        return place

    def _between(self, k: Floats) -> Floats:
        return np.zeros_like(k) if self._curve is None else self._curve(k - self._origin)

    def _integrals(self, k: Floats) -> tuple[Floats, Floats]:
        """The sums up to k, but for a constant, and past k."""
        assert self._curve is not None
        near = self._between((k[:, None] + np.arange(-3, 5)).ravel()).reshape(-1, 8)
        correction = sum(weight * np.diff(near, order)[:, (7 - order) // 2] for order, weight in self.CORRECTIONS)
        below, above = self._curve.tails(k - self._origin + 0.5)
        return np.maximum(below - correction, 0), np.maximum(above + correction, 0)
