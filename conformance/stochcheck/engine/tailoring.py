"""Fit a check to the user's own points and ranges.

A point or range for a whole law goes to each check that has its parameters. Some checks keep to a part of their
law's core range, because draws grow too costly beyond it, say. Those limits give way only to a point or range
that names the check itself. Limits on a size or a count never do: a check of pairs means nothing with one member.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

from stochcheck.engine import cases, seeds
from stochcheck.laws.catalogue import Catalogue
from stochcheck.plan import PROFILES, Extent, Plan, Region, within
from stochcheck.spec import Case, Check, Choice, Integer, Real, Space
from stochcheck.spec.space import Axis


def parameters(space: Space) -> list[str]:
    """The names that a case of the space has: its axes, and what follows from them."""
    samples = [*([{}] if space.axes else []), *space.examples]
    return list(dict.fromkeys(name for sample in samples for name in space.complete(sample)))


def restored(space: Space, stored: Case) -> Case:
    """A stored case in full. What was stored stays to the last digit, since the case names its own draws."""
    example = next((case for case in space.examples if stored.items() <= space.complete(case).items()), {})
    return space.complete(stored if space.axes else example | stored) | stored


def limits(catalogue: Catalogue, law: str, name: str, *, core: bool = False) -> tuple[float, float]:
    """The lowest and highest values of a numerical axis that any of the law's checks tries."""
    checks = [check for check in catalogue.checks.values() if check.law == law and (check.level == "core" or not core)]
    axes = [axis for check in checks if isinstance(axis := check.space.axes.get(name), Real | Integer)]
    return min((axis.low for axis in axes), default=math.inf), max((axis.high for axis in axes), default=-math.inf)


def allows(axis: Axis, value: Any, low: float, high: float) -> bool:
    if isinstance(axis, Choice):
        return value in axis.values or (isinstance(value, list) and tuple(value) in axis.values)
    if isinstance(value, bool) or not isinstance(value, int | float if isinstance(axis, Real) else int):
        return False
    return bool(low <= value <= high if isinstance(axis, Real | Integer) else value >= 0)


@dataclass(frozen=True)
class Tailored:
    standard: Check
    plan: Plan
    catalogue: Catalogue

    @cached_property
    def check(self) -> Check:
        """The check over the user's ranges."""
        if not self.ranges:
            return self.standard
        space = self.standard.space
        axes = {name: self._resized(name, axis) for name, axis in space.axes.items()}
        return replace(self.standard, space=replace(space, axes=axes))

    @cached_property
    def ranges(self) -> Region:
        given = self.plan.ranges.get(self.standard.law, {}) | self.plan.ranges.get(self.standard.id, {})
        return {name: extent for name, extent in given.items() if name in parameters(self.standard.space)}

    def generated(self, *stream: object) -> list[Case]:
        """The profile's cases. Ranges of derived parameters, and the examples, are met by leaving cases out."""
        profile, check = PROFILES[self.plan.profile], self.check
        count = profile.numerical_cases if check.kind == "numerical" else profile.statistical_cases
        seed = seeds.derive(self.plan.seed, check.id, "cases", *stream)
        found = cases.generate(check.space, count, seed, thorough=profile.thorough)
        return [case for case in found if within(self.ranges, case)]

    def points(self) -> list[Case]:
        names = (self.standard.law, self.standard.id)
        return [case for name in names for point in self.plan.points.get(name, ()) for case in self.at(point, name)]

    def at(self, point: Case, addressee: str) -> Iterator[Case]:
        """The cases for a point, if it suits the check: one for each kernel, function or form that it leaves open."""
        space = self.check.space
        if not (space.axes and point.keys() <= set(parameters(space))):
            return
        forms = {
            name: axis.landmarks()
            for name, axis in space.axes.items()
            if name not in point and isinstance(axis, Choice) and axis.declinable
        }
        floats = {name for name, value in space.complete({}).items() if isinstance(value, float)}
        point = {
            name: float(value) if name in floats and type(value) is int else value for name, value in point.items()
        }
        for form in product(*forms.values()):
            given = point | dict(zip(forms, form, strict=True))
            if self._reaches(given, addressee) and self._reaches(case := space.complete(given), addressee):
                yield case

    def _reaches(self, case: Case, addressee: str) -> bool:
        axes = self.standard.space.axes
        return all(allows(axes[name], case[name], *self._reach(name, addressee)) for name in axes.keys() & case.keys())

    def _reach(self, name: str, addressee: str) -> tuple[float, float]:
        """How far a point or a range for the addressee may take an axis."""
        law, axis = self.standard.law, self.standard.space.axes[name]
        low, high = limits(self.catalogue, law, name)
        if not isinstance(axis, Real | Integer) or (addressee == self.standard.id and isinstance(axis, Real)):
            return low, high
        core_low, core_high = limits(self.catalogue, law, name, core=True)
        return axis.low if axis.low > core_low else low, axis.high if axis.high < core_high else high

    def _resized(self, name: str, axis: Axis) -> Axis:
        """Where the range and the axis share no value, the axis stays, and every case is left out."""
        if (extent := self.ranges.get(name)) is None:
            return axis
        if isinstance(axis, Choice):
            return replace(axis, values=[value for value in axis.values if value in extent] or axis.values)
        if not isinstance(axis, Real | Integer):
            return axis
        own = name in self.plan.ranges.get(self.standard.id, {})
        lowest, highest = self._reach(name, self.standard.id if own else self.standard.law)
        wanted_low, wanted_high = ends(extent)
        low = axis.low if wanted_low is None else max(wanted_low, lowest)
        high = axis.high if wanted_high is None else min(wanted_high, highest)
        if isinstance(axis, Integer):
            low, high = math.ceil(low), math.floor(high)
            return replace(axis, low=low, high=high) if low <= high else axis
        return replace(axis, low=low, high=high, plain=min(max(axis.plain, low), high)) if low <= high else axis


def ends(extent: Extent) -> tuple[float | None, float | None]:
    """An extent of a numerical axis, where a single value may stand for both ends."""
    return (extent.values[0], extent.values[0]) if extent.values else (extent.min, extent.max)
