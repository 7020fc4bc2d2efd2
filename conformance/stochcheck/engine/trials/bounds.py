"""What a pass rules out: each quantity that a check names, over all its cases and where the bound is weakest."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from stochcheck.engine.cases.generation import divisions
from stochcheck.evidence.confirm import Confirmation
from stochcheck.evidence.interval import CONFIDENCE, Interval, Sums, measure
from stochcheck.evidence.screen import Tally
from stochcheck.evidence.table import Effect
from stochcheck.report.record import Estimate
from stochcheck.spec import Case, Space
from stochcheck.spec.space import significant

LINEAR = 1 / 3
"""A mean score follows a parameter, a shift or a correlation only while that is small. Past this it bounds nothing."""


def stated(
    space: Space, cases: Sequence[Case], tallies: Sequence[Mapping[str, Tally]], undecided: Sequence[Confirmation]
) -> list[Estimate]:
    """From the screen's draws, whose number was fixed in advance, at the cases within the ranges. A quantity that
    they do not bound is left out."""
    named = {
        (view, direction.name): direction.effect
        for case in tallies
        for view, tally in case.items()
        for direction in tally.table.directions
        if direction.effect is not None
    }
    found = []
    for (view, direction), effect in named.items():
        having = [index for index, case in enumerate(tallies) if view in case and not space.is_beyond(cases[index])]
        sums = Sums.of([tallies[index][view] for index in having], direction)
        if (pooled := sums.interval()) is None:
            continue
        # An open suspect is an error that has not been ruled out.
        suspected = [measure(list(one.tallies.values()), direction) for one in undecided if one.suspect.view == view]
        rules_out = max(_bound(interval, effect) for interval in (pooled, *suspected) if interval)
        if math.isinf(rules_out):
            continue
        worst, where = _worst_region(space, [cases[index] for index in having], sums, effect)
        # A dozen cases, spread over the list, give the median well enough.
        singles = [sums.interval(np.s_[i : i + 1]) for i in range(0, len(having), max(1, len(having) // 12))]
        value = pooled.expected + pooled.deviation
        found.append(
            Estimate(
                view=view,
                direction=direction,
                quantity=effect.quantity,
                expected=pooled.expected,
                estimate=value,
                interval=(value - pooled.margin, value + pooled.margin),
                confidence=CONFIDENCE,
                observations=pooled.observations,
                rules_out=rules_out,
                rules_out_in_one_case=float(np.median([_bound(one, effect) for one in singles if one] or [rules_out])),
                rules_out_in_worst_region=max(worst, rules_out),
                worst_region=where,
            )
        )
    return found


def _bound(interval: Interval, effect: Effect) -> float:
    """The error that an interval rules out, or infinity where it is too wide to mean what it says."""
    size = interval.bound
    if effect.slope is not None:  # A share, or a plain mean, is measured as it is.
        return size if size < max(interval.expected, 1 - interval.expected) else math.inf
    # A parameter that is too large by a share d can move its mean score by as little as d / (1 + d).
    return size / (1 - size) if size < LINEAR else math.inf


def _worst_region(space: Space, cases: Sequence[Case], sums: Sums, effect: Effect) -> tuple[float, str]:
    """The widest bound of any group of neighbouring cases. It holds with the confidence of one interval, since it is
    at least the bound of whichever group has the largest error."""
    groups = [(name, labels == label) for name, labels in divisions(space, cases) for label in np.unique(labels)]
    intervals = [(interval, name, among) for name, among in groups if (interval := sums.interval(among))]
    if not intervals:
        return 0.0, ""
    interval, name, among = max(intervals, key=lambda one: one[0].bound)
    span = space.spanned_by([_brief(case) for case, chosen in zip(cases, among, strict=True) if chosen])[name]
    return _bound(interval, effect), f"{name} {span}"


def _brief(case: Case) -> Case:
    return {name: significant(value, 3) if isinstance(value, float) else value for name, value in case.items()}
