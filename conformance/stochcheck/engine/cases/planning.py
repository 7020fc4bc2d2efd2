"""Fit a check to the user's own points and ranges.

A point or range for a whole law goes to each check that has its parameters. Some checks keep to a part of their
law's core range, because draws grow too costly beyond it, say. Those limits give way to a point or range that names
the check itself, and to a range that lies wholly outside them. Limits on a size or a count never do: a check of
pairs means nothing with one member.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

from stochcheck.engine import seeds
from stochcheck.engine.cases.generation import distinct, generate
from stochcheck.laws.catalogue import Catalogue
from stochcheck.plan import PROFILES, Extent, Plan, Region, within
from stochcheck.spec import Case, Check, Choice, Integer, Real, Space
from stochcheck.spec.space import Axis

MOST_SWEEPS = 64
"""A range of a derived parameter is met by sweeping until enough cases lie in it, up to this many times."""


def restored(space: Space, stored: Case) -> Case:
    """A stored case in full. What was stored stays to the last digit, since the case names its own draws."""
    if space.is_swept:
        return space.complete(stored) | stored
    example = next((case for case in space.completed_examples if stored.items() <= case.items()), {})
    return space.complete(example | stored) | stored


def span(axis: Real | Integer) -> tuple[float, float]:
    """The range of an axis, stretched to the values beyond it. A 0 beyond it is an isolated end."""
    values = [axis.low, axis.high, *filter(None, axis.beyond)]
    return min(values), max(values)


def limits(catalogue: Catalogue, law: str, name: str) -> tuple[float, float]:
    """The lowest and highest values of a numerical axis that any of the law's checks tries."""
    values = [end for axis in _numerical_axes(catalogue, law, name, "strict") for end in span(axis)]
    return min(values, default=math.inf), max(values, default=-math.inf)


def _numerical_axes(catalogue: Catalogue, law: str, name: str, level: str) -> list[Real | Integer]:
    checks = [check for check in catalogue.checks.values() if check.law == law and check.level in ("core", level)]
    return [axis for check in checks if isinstance(axis := check.space.axes.get(name), Real | Integer)]


def allows(axis: Axis, value: Any, low: float, high: float) -> bool:
    if isinstance(axis, Choice):
        return value in (*axis.values, *axis.beyond) or (isinstance(value, list) and tuple(value) in axis.values)
    if isinstance(value, bool) or not isinstance(value, int | float if isinstance(axis, Real) else int):
        return False
    return bool(low <= value <= high or value in axis.beyond if isinstance(axis, Real | Integer) else value >= 0)


@dataclass(frozen=True)
class PlannedCheck:
    standard: Check
    plan: Plan
    catalogue: Catalogue
    few_shapes: bool = False

    @cached_property
    def check(self) -> Check:
        """The check over the user's ranges. The user's points are examples, since they must be answered."""
        if not (self.ranges or self.plan.points):
            return self.standard
        return replace(self.standard, space=replace(self._space, examples=[*self._space.examples, *self.points()]))

    @cached_property
    def ranges(self) -> Region:
        given = self.plan.ranges.get(self.standard.law, {}) | self.plan.ranges.get(self.standard.id, {})
        return {name: extent for name, extent in given.items() if name in self.standard.space.parameters}

    @cached_property
    def cases(self) -> list[Case]:
        """Those of this run."""
        return self.generated()

    @cached_property
    def ordinary_cases(self) -> int:
        """The cases that share the work. The user's points and those beyond the ranges add to it, so that they do not
        thin out the others' draws."""
        if (sample := self.standard.sample) is not None and self.standard.space is not sample.cases and not self.ranges:
            return replace(self, standard=replace(self.standard, space=sample.cases)).ordinary_cases
        ordinary = sum(not self.check.space.is_beyond(case) for case in self.cases)
        return max(1, ordinary or len(self.points()) + len(self.cases))

    def generated(self, *stream: object) -> list[Case]:
        """The profile's cases, within the user's ranges."""
        profile, check = PROFILES[self.plan.profile], self.standard
        count = profile.numerical_cases if check.kind == "numerical" else profile.statistical_cases

        def sweep(*again: int) -> list[Case]:
            seed = seeds.derive(self.plan.seed, check.sample_name, "cases", *stream, *again)
            if check.sample is None or self.ranges:
                return generate(self._space, count, seed, thorough=profile.thorough)
            return list(filter(check.space.holds, generate(check.sample.cases, count, seed, thorough=profile.thorough)))

        first = sweep()
        found = [case for case in first if within(self.ranges, case)]
        derived = self._space.is_swept and self.ranges.keys() - self._space.axes.keys()
        for again in range(1, MOST_SWEEPS if derived else 0):
            if 2 * len(found) >= len(first):
                break
            found = distinct([*found, *(case for case in sweep(again) if within(self.ranges, case))])
        return distinct(map(self._resized_to_few, found)) if self.few_shapes else found

    def admits(self, case: Case) -> bool:
        return within(self.ranges, case)

    def why_empty(self) -> str:
        """Why no case lies in the user's ranges."""
        own = self.standard.space.ranges()
        tried = generate(self._space, 16, [0])
        apart = [name for name in self.ranges if not any(within({name: self.ranges[name]}, case) for case in tried)]
        asked = ", ".join(f"{name} {self.ranges[name]}" for name in apart or self.ranges)
        needs = " and ".join(f"{name} {own[name]}" for name in apart if name in own)
        return f"the settings ask for {asked}, " + (f"and it needs {needs}" if needs else "where it has no case")

    def points(self) -> list[Case]:
        names = (self.standard.law, self.standard.id)
        return [case for name in names for point in self.plan.points.get(name, ()) for case in self.at(point, name)]

    def at(self, point: Case, addressee: str) -> Iterator[Case]:
        """The cases for a point, if it suits the check: one for each kernel, function or form that it leaves open."""
        space = self._space
        if not (space.is_swept and point.keys() <= set(space.parameters)):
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

    @cached_property
    def _space(self) -> Space:
        """The axes and the examples, moved into the user's ranges."""
        space = self.standard.space
        if not (self.ranges and space.axes):
            return space
        axes = {name: self._resized(name, axis) for name, axis in space.axes.items()}
        resized = replace(space, axes=axes)
        moved = [self._moved(space, resized, example) for example in space.examples]
        costly = map(space.costly, space.completed_examples)
        cheap = [resized.complete(example) for example, dear in zip(moved, costly, strict=True) if not dear]
        return replace(resized, examples=moved, costly=lambda case: case not in cheap)

    def _resized_to_few(self, case: Case) -> Case:
        space = self._space
        own = [{name: value for name, value in sizes.items() if name in case} for sizes in space.few]
        moved = [
            {name: _nearest(self.ranges[name], size) if name in self.ranges else size for name, size in sizes.items()}
            for sizes in own
        ]

        def distance(sizes: Case) -> float:
            return sum(
                abs(math.log((1 + size) / (1 + case[name]))) for name, size in sizes.items() if type(size) is int
            )

        possible = [sizes for sizes in moved if space.holds(space.plainest | sizes) and self.admits(case | sizes)]
        # A whole number at the end of a range would be compiled for apart from a float.
        reals = {name: float(case[name]) for name, axis in space.axes.items() if isinstance(axis, Real)}
        return case | reals | min(possible, key=distance, default={})

    def _moved(self, standard: Space, resized: Space, example: Case) -> Case:
        """An example at the nearest values that the resized axes reach."""
        case, follows = standard.complete(example), standard.derive(standard.plainest)
        moves = {}
        for name, extent in self.ranges.items():
            axis = resized.axes.get(name)
            if name in case and case[name] not in extent and name not in follows:
                nearest = _nearest(extent, case[name])
                if not isinstance(axis, Real | Integer) or allows(axis, nearest, *span(axis)):
                    moves[name] = nearest
        return {name: value for name, value in case.items() if name not in follows} | moves if moves else example

    def _reaches(self, case: Case, addressee: str) -> bool:
        axes = self.standard.space.axes
        return all(allows(axes[name], case[name], *self._reach(name, addressee)) for name in axes.keys() & case.keys())

    def _reach(self, name: str, addressee: str) -> tuple[float, float]:
        """How far a point or a range for the addressee may take an axis."""
        law, axis = self.standard.law, self.standard.space.axes[name]
        low, high = limits(self.catalogue, law, name)
        if not isinstance(axis, Real | Integer) or (addressee == self.standard.id and isinstance(axis, Real)):
            return low, high
        core, (own_low, own_high) = _numerical_axes(self.catalogue, law, name, "core"), span(axis)
        return (
            own_low if axis.low > min((one.low for one in core), default=math.inf) else low,
            own_high if axis.high < max((one.high for one in core), default=-math.inf) else high,
        )

    def _resized(self, name: str, axis: Axis) -> Axis:
        """Where the axis cannot be moved into the range, it stays, and every case is left out."""
        if (extent := self.ranges.get(name)) is None or not isinstance(axis, Real | Integer | Choice):
            return axis
        beyond = [value for value in axis.beyond if value in extent]
        if isinstance(axis, Choice):
            values = [value for value in axis.values if value in extent]
            # A choice of several numbers only samples them, so it can take others.
            others = [_nearest(extent, value) for value in axis.values if len(axis.landmarks()) > 1]
            values = values or beyond or [value for value in others if value in extent] or list(axis.values)
            return replace(axis, values=values, beyond=[value for value in beyond if value not in values])
        own = name in self.plan.ranges.get(self.standard.id, {})
        lowest, highest = self._reach(name, self.standard.id if own else self.standard.law)
        if extent.values and (len(extent.values) > 1 or extent.values[0] in axis.beyond):
            return Choice([value for value in extent.values if allows(axis, value, lowest, highest)] or [axis.low])
        low, high = ends(extent)
        # An end that the user leaves open stays where it is, unless the other end has passed it.
        if low is None:
            low = axis.low if high is None or axis.low < high else min(span(axis)[0], high)
        if high is None:
            high = axis.high if axis.high > low else max(span(axis)[1], low)
        if isinstance(axis, Real) and (low >= highest or high <= lowest):
            lowest, highest = limits(self.catalogue, self.standard.law, name)
        low, high = max(low, lowest), min(high, highest)
        if isinstance(axis, Integer):
            low, high = math.ceil(low), math.floor(high)
        if low > high:
            return axis
        beyond = [value for value in beyond if not low <= value <= high]
        if isinstance(axis, Integer):
            return replace(axis, low=int(low), high=int(high), beyond=list(map(int, beyond)))
        return replace(axis, low=low, high=high, plain=min(max(axis.plain, low), high), beyond=beyond)


def ends(extent: Extent) -> tuple[float | None, float | None]:
    """An extent of a numerical axis, where a single value may stand for both ends."""
    return (extent.values[0], extent.values[0]) if extent.values else (extent.min, extent.max)


def _nearest(extent: Extent, value: Any) -> Any:
    """The number in the extent that is nearest to a number. A name has no neighbour, and stays."""
    if value in extent or type(value) not in (int, float):
        return value
    choices = extent.values or [end for end in (extent.min, extent.max) if end is not None]
    nearest = min(choices, key=lambda choice: abs(choice - value))
    return float(nearest) if type(value) is float else math.ceil(nearest) if nearest > value else math.floor(nearest)
