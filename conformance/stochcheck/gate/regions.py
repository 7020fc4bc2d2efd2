"""The region around a check's failing cases, and the cases that would show it to be too small."""

from collections.abc import Iterator, Sequence

import numpy as np

from stochcheck.plan import Extent, Region
from stochcheck.spec import Case, Choice, Integer, Real, Space
from stochcheck.spec.space import significant

STEPS = 16
"""A side of a region lies on a grid of this many steps, at least one whole step from the nearest failure."""

MOST_PROBED = 6


def enclosing(space: Space, failing: Sequence[Case]) -> Region:
    """A box around the cases. A side that would lie near the end of its axis is left open."""
    if not space.axes:
        shared = [name for name in failing[0] if all(isinstance(case.get(name), str) for case in failing)]
        return {name: Extent(values=tuple(dict.fromkeys(case[name] for case in failing))) for name in shared}
    region = {}
    for name, axis in space.axes.items():
        values = [case[name] for case in failing]
        if isinstance(axis, Choice):
            seen = tuple(value for value in axis.landmarks() if value in values)
            if len(seen) < len(axis.landmarks()) and all(value in seen for value in values) and None not in seen:
                region[name] = Extent(values=seen)
        elif isinstance(axis, Real | Integer):
            grid = sorted({significant(axis.at(step / STEPS), 4) for step in range(1, STEPS)})
            below, above = [mark for mark in grid if mark < min(values)], [mark for mark in grid if mark > max(values)]
            if len(below) > 1 or len(above) > 1:
                low, high = below[-2] if len(below) > 1 else None, above[1] if len(above) > 1 else None
                region[name] = Extent(min=low, max=high)
    return region


def neighbours(space: Space, failing: Sequence[Case], region: Region, rng: np.random.Generator) -> Iterator[Case]:
    """Failing cases moved along one bounded axis at a time. They find a narrow fault's extent where a sweep cannot."""
    for name in (name for name in space.axes if name in region):
        axis = space.axes[name]
        for index in rng.permutation(len(failing))[:MOST_PROBED]:
            base = {key: failing[index][key] for key in space.axes}
            swept = [axis.at((step + rng.random()) / 8) for step in range(8)]
            for value in axis.landmarks() + ([] if isinstance(axis, Choice) else swept):
                yield space.complete(base | {name: value})
