"""A continuous SciPy distribution, as floating point draws from it: a standard draw, scaled and then shifted."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import stats

from stochcheck.api import quantiles
from stochcheck.api.scipy_guards import checked, guarded
from stochcheck.arrays import Floats
from stochcheck.errors import UsageError
from stochcheck.evidence.partition import DEEPEST, Partition
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.rounding import ROUNDINGS

SHIFT_ROUNDINGS = 4
"""Ulps of the location by which a draw may be displaced. That is eight roundings, and to hold and add it takes two."""

NO_CDF = "SciPy cannot work out this law's distribution function, so nothing can be judged"


def too_narrow(precision: Precision) -> str:
    return f"the law is too narrow for {precision.name} to resolve, so nothing can be judged"


@dataclass(frozen=True)
class Line:
    law: Any
    low: float
    high: float
    location: float
    scale: float
    precision: Precision
    turn: float = 0.0
    """For angles, the length of the circle."""

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        """NaN where SciPy fails or contradicts itself."""
        return checked(self._tails, unknown=np.nan)(np.clip(x, self.low, self.high))

    def cells(self) -> Partition:
        precision, candidates, depth = self.precision, self._points, DEEPEST
        if precision.half:
            # Edges in a tail that is lighter than one step of the generator would add nothing but their slack.
            candidates, depth = _nearest(candidates, precision, 0.5), round(-np.log2(precision.grain))
        try:
            return Partition.of(self.tails, candidates, precision, depth=depth, rounding=self.blur)
        except ValueError as error:
            raise UsageError(f"{NO_CDF}: {error}") from None

    def blur(self, x: Any) -> Any:
        """How far from x a correct draw may land. The standard draw may underflow before it is scaled."""
        precision, location = self.precision, self.location
        standard, tiny = np.abs(x - location) + self._detour, precision.tiny * max(self.scale, 1)
        if precision.half:
            # Two ulps are four roundings of the standard draw. That of the result carries nothing across a tie.
            held, last = abs(_nearest(location, precision) - location), np.abs(_nearest(x, precision, 0.5) - x)
            return 2 * precision.eps * standard + held + last + tiny
        return precision.eps * (ROUNDINGS * standard + SHIFT_ROUNDINGS * abs(location)) + tiny

    def extremes(self, cells: Partition) -> Floats:
        """The least and the greatest correct draw. They are infinite where a tail is heavy enough to overflow."""
        ends, sides = np.array([self.low, self.high]), np.array([-1, 1])
        beyond = np.diagonal(self.tails(self._far))
        heavy = (beyond > 1e-30) & (beyond <= [cells.below[0], cells.above[-1]])
        # Student's t is a square root. Its square overflows first, in samplers and in SciPy's cdf alike.
        squared = self.location + sides * self.scale * np.sqrt(self.precision.huge)
        heavy |= np.isinf(ends) & (np.diagonal(self.tails(squared)) > 2.0**-DEEPEST) & (not self.precision.half)
        rounded = np.where(np.isinf(ends), ends, ends + sides * (self.blur(ends) + self.precision.eps * np.abs(ends)))
        extremes: Floats = np.where(heavy, sides * np.inf, np.nan_to_num(rounded))
        return extremes

    def why_unresolved(self) -> str:
        beyond = np.trace(self.tails(self._far))
        if beyond > 0.5:
            return f"the law lies beyond the range of {self.precision.name}, so nothing can be judged"
        return NO_CDF if np.isnan(beyond) else too_narrow(self.precision)

    def _tails(self, x: Floats) -> tuple[Floats, Floats]:
        below, family = guarded(self.law.cdf)(x), getattr(self.law, "dist", None)
        # Where SciPy has no formula, this is its sf anyway. But the stable law's forgets a shift that its cdf makes.
        if family is not None and type(family)._sf is stats.rv_continuous._sf:
            return below, 1 - below
        return below, guarded(self.law.ccdf if family is None else self.law.sf)(x)

    @cached_property
    def _far(self) -> Floats:
        """Past these a draw may overflow, before it is scaled or after."""
        huge = self.precision.huge
        far: Floats = np.clip(self.location + np.array([-huge, huge]) * min(self.scale, 1), -huge, huge)
        return far

    @cached_property
    def _points(self) -> Floats:
        low, high = np.clip([self.low, self.high], *self._far)
        return quantiles.on_the_line(self.tails, float(np.clip(self.location, low, high)), self.scale, low, high)

    @cached_property
    def _detour(self) -> float:
        """A draw that is made from the lower end, or wrapped, has the roundings of that however near to 0 it lands."""
        lower = abs(self.low - self.location)
        near = np.isfinite(self.high) and len(self._points) and lower < 1e3 * np.ptp(self._points)
        return self.turn or (lower if near else 0.0)


def _nearest(x: Any, precision: Precision, offset: float = 0.0) -> Any:
    """The nearest number of the format, or with an offset of a half, the nearest tie between two."""
    spacing = precision.eps * 2.0 ** np.floor(np.log2(np.maximum(np.abs(x), precision.tiny)))
    return (np.round(x / spacing - offset) + offset) * spacing
