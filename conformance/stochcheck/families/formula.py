"""A family that is declared by its textbook formula. Its tails, quantiles and tolerances all follow from that."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
from flint import arb, ctx
from scipy.special import logit

from stochcheck.arrays import Bools, Floats
from stochcheck.evidence.partition import BINS, Partition
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.rounding import ROUNDINGS as ULPS
from stochcheck.evidence.tolerance import ROUNDINGS
from stochcheck.families.family import QUANTILES, Family
from stochcheck.families.oracle.curve import sure
from stochcheck.families.oracle.tables import Interval, Lattice, LogDensity, Table
from stochcheck.spec import Abstain, Integer, Real, Space

BITS, FEWER_BITS = 320, 160
"""Enough for terms of 1e19 to cancel: at a value within exp(-90) of an end, and elsewhere."""

STEP = 2.0**-120
"""The relative change by which each input is moved, to see what its rounding can do."""

_ODDS = np.array([1.0, 2.2, 4, 7, 12, 21, 45, 100, 250, 680])
ANCHORS = np.concatenate([-_ODDS[::-1], [0], _ODDS])
"""The log-odds at which that is measured for the parameters. A value in between gets the larger of its two."""

# The core ranges that families have in common. Samplers and series change method at the switches.
SHAPE = Real(1e-3, 1e6, plain=2.0, switches=(1,))
SCALE = Real(1e-6, 1e6, plain=1.0)
POWER = Real(0.1, 1e6, plain=2.0, switches=(1,))
COUNT = Integer(1, 10**8, beyond=[0])


def probability(*closed_ends: float) -> Real:
    return Real(1e-9, 1 - 1e-9, plain=0.3, spacing="odds", switches=(0.5,), beyond=closed_ends)


def choose(n: arb, k: arb) -> arb:
    """The logarithm of the binomial coefficient."""
    return (n + 1).lgamma() - (k + 1).lgamma() - (n - k + 1).lgamma()


@dataclass(frozen=True)
class Formula(Family):
    """Its docstring describes the law in the spec. Its support starts at 0, unless it gives `least` or `support`."""

    cases: ClassVar[Space]
    """The core range. The strict level widens each axis by itself."""

    @staticmethod
    @abstractmethod
    def formula(*parameters: Any, **_: Any) -> LogDensity:
        """The log-density, or the log-probability at any real count, from the parameters as Arb numbers."""

    @property
    @abstractmethod
    def centre(self) -> float:
        """A value inside the support, near the bulk of the law."""

    def special_points(self) -> list[float]:
        """Values at which code tends to change method."""
        return [self.centre]

    def admits(self, x: Floats) -> Any:
        low, high = self.support
        return (x >= low) & (x <= high) & (x == np.floor(x)) if self.counts else (x > low) & (x < high)

    def logpdf(self, x: Floats) -> Floats:
        return self._at(x, lambda formula, value: sure(formula(value)), -np.inf, 0.0)

    def _score(self, x: Floats) -> tuple[Floats, Floats]:
        return self.logpdf(x), self.conditioning(x)

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        return _table(self).tails(x)

    def near_quantiles(self, levels: Floats) -> Floats:
        return _table(self).value(_table(self).place_at(logit(levels)))

    def at_exponents(self, exponents: Floats, side: int) -> Floats:
        x = np.unique(_table(self).value(_table(self).place_at(side * exponents)))
        inside: Floats = x[self.admits(x)]
        return inside

    def limit_at(self, end: float) -> float:
        """The limit of the log-density at a finite end of the support."""
        with ctx.workprec(4 * BITS):
            formula, gap = self._formula(), arb(self.centre) - end
            near, nearer = (float(formula(end + gap * arb(2) ** -depth)) for depth in (300, 600))
        return nearer if abs(nearer - near) < 1e-30 else math.copysign(math.inf, nearer - near)

    # What rounding allows: each input is moved, and the formula says what that does.

    def conditioning(self, x: Floats) -> Floats:
        def slope(formula: LogDensity, value: arb) -> float:
            return abs(float((formula(value - value * STEP) - formula(value)) / STEP))

        return self._of_parameters(x) + np.nan_to_num(self._at(x, slope, 0.0, 0.0))

    def relative_tail_conditioning(self, x: Floats, tail: Floats) -> Floats:
        return self._of_tail(x) + self._density_times_size(x) / np.maximum(tail, 1e-300)

    def tail_conditioning(self, x: Floats) -> Floats:
        smaller = np.minimum(*self.tails(x))
        return np.asarray(smaller * self._of_tail(x) + self._density_times_size(x))

    @property
    def sensitivity(self) -> float:
        """How far rounding the parameters moves the log-density in the bulk of the law."""
        return float(_anchors(self)[1][len(_ODDS) - 2 : len(_ODDS) + 3].max())

    def resolves(self, x: Floats, precision: Precision) -> Bools:
        """The bounds are of first order, so they fail where rounding can change the density wholly."""
        step, sizes = ROUNDINGS * precision.eps, np.abs(x)
        held = (sizes < _ceiling(precision)) & ((sizes > self.floor(precision)) | (x == 0))
        exact = self.counts & (precision.eps * sizes < 1)
        for end in self.support:
            held &= exact | ~(np.abs(x - end) <= step * sizes)
        resolved: Bools = held & (step * self.conditioning(x) < 1)
        return resolved

    def levels_of(self, x: Floats, precision: Precision) -> tuple[Floats, Floats]:
        reach = ULPS * precision.eps * np.abs(x) + self.floor(precision) * (not self.counts)
        ceiling = _ceiling(precision)
        low = np.where(x <= -ceiling, -np.inf, np.minimum(x - reach, ceiling))
        high = np.where(x >= ceiling, np.inf, np.maximum(x + reach, -ceiling))
        return self.tails(np.ceil(low) - 1 if self.counts else low)[0], self.tails(high)[0]

    def support_in(self, precision: Precision) -> tuple[float, float]:
        low, high = self.support
        return low - ULPS * precision.eps * abs(low), high + ULPS * precision.eps * abs(high)

    def overflows(self, precision: Precision) -> bool:
        below, above = self.tails(_ceiling(precision) * np.array([-1.0, 1.0]))
        return bool(below[0] + above[1] > 1e-25)

    # Where to look.

    def points(self) -> Floats:
        x = np.append(self.near_quantiles(np.append(QUANTILES, 1 - 1e-9)), self.special_points())
        x = np.unique(np.append(np.round(x), np.round(self.centre) + np.array([-1, 1])) if self.counts else x)
        x = x[self.admits(x) & np.isfinite(x)]
        return np.concatenate([x[len(x) // 2 :: 2], x[: len(x) // 2][::-1], x[len(x) // 2 + 1 :: 2]])

    @lru_cache(maxsize=256)  # noqa: B019 (a member is a few numbers)
    def partition(self, precision: Precision, cells: int = BINS) -> Partition:
        candidates, (low, high) = self.candidates(cells), self.support
        if self.counts:
            # Even where one count takes all the probability, the others must have a cell to fall in.
            beside = [
                edge for edge in self.near_quantiles(np.array([0.5])) + np.array([-0.5, 0.5]) if low < edge < high
            ]
            found = Partition.of(self.tails, candidates, precision, cells=cells, keep=beside, rounding=np.zeros_like)
        else:
            floor, ceiling = self.floor(precision), _ceiling(precision)
            sizes = np.clip(np.abs(candidates), floor, ceiling)
            found = Partition.of(self.tails, np.copysign(sizes, candidates), precision, cells=cells)
        # A sampler rounds its parameters and a few terms, and each rounding moves the law by its conditioning.
        return replace(found, slack=found.slack + 4 * precision.eps * self.tail_conditioning(found.edges))

    def _formula(self, moved: int | None = None) -> LogDensity:
        parameters = [arb(value) for value in self.parameters]
        if moved is not None:
            parameters[moved] -= parameters[moved] * STEP
        return self.formula(*parameters)

    def _at(self, x: Floats, measure: Callable[[LogDensity, arb], float], outside: float, at_point: float) -> Floats:
        if self.is_point:
            return np.where(x == self.centre, at_point, outside)
        with ctx.workprec(BITS):
            formula, pairs = self._formula(), zip(x.tolist(), (self.admits(x) & np.isfinite(x)).tolist(), strict=True)
            return np.array([measure(formula, arb(value)) if inside else outside for value, inside in pairs])

    def _of_parameters(self, x: Floats) -> Floats:
        places, sizes = _anchors(self)
        t = _table(self).place(x)
        sides = places.searchsorted(t, side="right") - 1, places.searchsorted(t, side="left")
        larger: Floats = np.maximum(*(sizes[np.clip(side, 0, len(sizes) - 1)] for side in sides))
        return larger

    def _of_tail(self, x: Floats) -> Floats:
        """A tail's score is the mean of its values' scores, which is about that of the first, or those of the bulk."""
        return self._of_parameters(x + self.counts / 2) + self.sensitivity

    def _density_times_size(self, x: Floats) -> Floats:
        if isinstance(table := _table(self), Interval):
            return table.density(x)
        # A count is exact until the format cannot hold it, and then it moves as any number does.
        (below, above), (before, after) = self.tails(x + 1), self.tails(x - 1)
        return np.asarray(np.nan_to_num(np.abs(x) * np.where(below < after, below - before, after - above) / 2))


def _ceiling(precision: Precision) -> float:
    """Values past this are not told apart. A heavy tail is worked out through squares, which then overflow."""
    return math.sqrt(precision.huge)


@lru_cache(maxsize=256)
def _table(member: Formula) -> Table:
    near_an_end = not member.counts and any(end and math.isfinite(end) for end in member.support)
    with ctx.workprec(BITS if near_an_end or member.support[1] == 0 else FEWER_BITS), np.errstate(all="ignore"):
        kind = Lattice if member.counts else Interval
        return kind(member._formula(), member.support, member.centre, member.spread)


@lru_cache(maxsize=256)
def _anchors(member: Formula) -> tuple[Floats, Floats]:
    """Some of the table's places, and at each the change in the log-density from rounding every parameter."""
    table = _table(member)
    places = table.place_at(ANCHORS)
    if member.is_point:
        return places, np.zeros_like(places)
    with ctx.workprec(BITS):
        formula = member._formula()
        moved = [member._formula(index) for index, value in enumerate(member.parameters) if math.isfinite(value)]

        def size(place: float) -> float:
            before = formula(x := table.exact_value(arb(place)))
            return sum(abs(float((one(x) - before) / STEP)) for one in moved)

        sizes = {place: size(place) for place in set(places.tolist())}
    if not all(map(math.isfinite, sizes.values())):
        raise Abstain("the oracle cannot tell what rounding does here")
    return places, np.array([sizes[place] for place in places.tolist()])
