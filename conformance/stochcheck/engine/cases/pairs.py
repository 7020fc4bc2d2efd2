"""Hard features in pairs. Code that is right at each of two extremes is often wrong where they meet."""

from dataclasses import replace
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np

from stochcheck.spec import Case, Choice, Integer, Layout, Real, Space

Feature: TypeAlias = tuple[str, Any]
"""A parameter and one of its values."""

FULLY_PAIRED = 0.5
"""From this density, each value beyond a range meets every other feature. In a thinner space it meets one."""


def within_ranges(space: Space, tried: list[Case], most: int, rng: np.random.Generator) -> list[Case]:
    """Up to `most` cases, which hold the pairs of extremes that those already tried do not."""
    features = [(name, value) for name, axis in space.ranged.items() for value in _extremes(axis)]
    pairs = [dict(pair) for pair in combinations(features, 2) if pair[0][0] != pair[1][0]]
    missing = [pairs[i] for i in rng.permutation(len(pairs)) if not any(_has(case, pairs[i]) for case in tried)]
    cases: list[Case] = []
    while missing and len(cases) < most:
        case: Case = {}
        for pair in missing:
            if all(case.get(name, value) == value for name, value in pair.items()):
                case |= pair
        missing = [pair for pair in missing if not _has(case, pair)]
        cases.append(_ordinary(space, rng) | case)
    return cases


def beyond_ranges(space: Space, rng: np.random.Generator, *, thorough: bool) -> list[Case]:
    """Each value beyond a range: alone, part of the way there, and with each other hard feature.

    The remaining parameters stay ordinary. A third extreme could hide the fault, or make the case too
    ill-conditioned to judge, in single precision above all.
    """
    plain = _ordinary(space, rng)
    far = [(name, value) for name, axis in space.ranged.items() for value in axis.beyond]
    hard = [(name, value) for name, axis in space.ranged.items() for value in _extremes(axis) if value != plain[name]]
    changes: list[Case] = []
    for index, (name, value) in enumerate(far):
        changes.append({name: value})
        if thorough:
            partners = [one for one in hard + far[:index] if one[0] not in (name, "operation")]
            chosen = rng.permutation(len(partners))[: None if space.density >= FULLY_PAIRED else 1]
            changes += [dict([(name, value), partners[i]]) for i in sorted(chosen)]
            changes += [{name: between} for between in _on_the_way(space.ranged[name], value, rng)]
    operations = space.axes.get("operation")
    each = [{"operation": name} for name in operations.landmarks()] if operations else [{}]
    cases = [_ordinary(space, rng) | change | operation for change in changes for operation in each]
    return [case for case in cases if thorough or not space.is_large(case)]


def _extremes(axis: Real | Integer | Choice) -> list[Any]:
    return axis.landmarks() if isinstance(axis, Choice) else list(dict.fromkeys([axis.low, axis.high]))


def _ordinary(space: Space, rng: np.random.Generator) -> Case:
    """Plain values, but for middling sizes and untidy layouts: the plainest of those are special cases."""
    case = dict(space.plainest)
    for name, axis in space.axes.items():
        if isinstance(axis, Integer | Layout):
            case[name] = axis.at(0.5 if isinstance(axis, Integer) else rng.random())
    return case


def _on_the_way(axis: Real | Integer | Choice, value: Any, rng: np.random.Generator) -> list[Any]:
    """A value between the range and one beyond it, unless that one is an isolated end."""
    if isinstance(axis, Choice) or not value or (isinstance(axis, Real) and axis.spacing == "odds"):
        return []
    low, high = (axis.high, value) if value > axis.high else (value, axis.low)
    gap = replace(axis, low=low, high=high, plain=low) if isinstance(axis, Real) else Integer(int(low), int(high))
    return [gap.at(rng.random())]


def _has(case: Case, pair: Case) -> bool:
    return all(name in case and case[name] == value for name, value in pair.items())
