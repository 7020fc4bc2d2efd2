"""The region around a fault's cases, and the cases that would show it to be too small."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from stochcheck.plan import Extent, Region
from stochcheck.spec import Case, Choice, Integer, Real, Space
from stochcheck.spec.space import significant

STEPS = 16
"""A side of a region lies on a grid of this many steps, at least one whole step from the nearest failure."""

MOST_PROBED = 6


def enclosing(space: Space, failing: Sequence[Case]) -> Region:
    """A box around the cases, on the axes that they all have. A side near the end of its axis is left open."""
    if not space.is_swept:
        shared = [name for name in failing[0] if all(isinstance(case.get(name), str) for case in failing)]
        return {name: Extent(values=tuple(dict.fromkeys(case[name] for case in failing))) for name in shared}
    region = {}
    for name, axis in space.ranged.items():
        if None in (values := [case.get(name) for case in failing]):
            continue
        if isinstance(axis, Choice):
            if any(value not in values for value in [*axis.values, *axis.beyond]):
                region[name] = Extent(values=tuple(v for i, v in enumerate(values) if v not in values[:i]))
        else:
            grid = sorted({significant(axis.at(step / STEPS), 4) for step in range(1, STEPS)})
            least, greatest = (end(case[name] for case in failing) for end in (min, max))
            below, above = [mark for mark in grid if mark < least], [mark for mark in grid if mark > greatest]
            if len(below) > 1 or len(above) > 1:
                low, high = below[-2] if len(below) > 1 else None, above[1] if len(above) > 1 else None
                region[name] = Extent(min=low, max=high)
    return region


def narrowed(space: Space, region: Region) -> Space | None:
    """The part of a space that lies in a region, if any does."""
    axes = dict(space.axes)
    for name, axis in ((name, axis) for name, axis in space.ranged.items() if name in region and space.is_swept):
        extent = region[name]
        beyond = [value for value in axis.beyond if value in extent]
        if isinstance(axis, Choice) or extent.values:
            values = [
                value for value in (axis.values if isinstance(axis, Choice) else extent.values or ()) if value in extent
            ]
            axes[name] = Choice(values or beyond, beyond=beyond if values else ())
        else:
            low, high = max(axis.low, extent.min or -math.inf), min(axis.high, extent.max or math.inf)
            if low > high:
                axes[name] = Choice(beyond)
            elif isinstance(axis, Real):
                axes[name] = replace(axis, low=low, high=high, plain=min(max(axis.plain, low), high), beyond=beyond)
            else:
                least = math.ceil(low)
                axes[name] = Integer(least, max(least, math.floor(high)), beyond=list(map(int, beyond)))
    return (
        None
        if any(isinstance(axis, Choice) and not axis.values for axis in axes.values())
        else replace(space, axes=axes)
    )


def neighbours(space: Space, failing: Sequence[Case], region: Region, rng: np.random.Generator) -> Iterator[Case]:
    """Failing cases moved along one bounded axis at a time. They find a narrow fault's extent where a sweep cannot."""
    for name, axis in space.ranged.items() if space.is_swept else ():
        for index in rng.permutation(len(failing))[: MOST_PROBED * (name in region)]:
            base = {key: failing[index][key] for key in space.axes}
            swept = [] if isinstance(axis, Choice) else [axis.at((step + rng.random()) / 8) for step in range(8)]
            for value in [*axis.landmarks(), *axis.beyond, *swept]:
                yield space.complete(base | {name: value})
