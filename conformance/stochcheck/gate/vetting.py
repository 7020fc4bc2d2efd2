"""Refuse a plan that names what the catalogue does not have, before anything runs."""

import math
from collections.abc import Collection, Sequence

from stochcheck.engine.cases.planning import PlannedCheck, allows, ends, limits, restored
from stochcheck.errors import UsageError
from stochcheck.laws.catalogue import Catalogue
from stochcheck.plan import Plan, Region, suggestion, within
from stochcheck.report.record import Report
from stochcheck.spec import Case, Check, Choice, Integer, Real

FEW = 5
"""A count that goes no higher than this, such as a number of dimensions, may be given as a list."""


def vet(plan: Plan, catalogue: Catalogue) -> None:
    laws = [law.name for law in catalogue.laws]
    for name in plan.require:
        _known("require", name, "law, check or operation", [*laws, *catalogue.checks, *catalogue.operations])
        if name in catalogue.checks and catalogue.checks[name].level not in ("core", plan.level):
            raise UsageError(f"require: {name} is a strict check, which a run at the core level leaves out")
    for name, ranges in plan.ranges.items():
        checks = _addressed(f"ranges.{name}", name, catalogue)
        _vet_region(f"ranges.{name}", ranges, checks)
        for parameter, extent in ranges.items():
            for value in extent.values or [end for end in ends(extent) if end is not None]:
                _vet_value(f"ranges.{name}", parameter, value, checks, catalogue, whole=False)
    for name, points in plan.points.items():
        checks = _addressed(f"points.{name}", name, catalogue)
        for number, point in enumerate(points, start=1):
            place = f"points.{name}[{number}]"
            _vet_case(place, point, checks, catalogue)
            if not any(any(PlannedCheck(check, plan, catalogue).at(point, name)) for check in checks):
                raise UsageError(f"{place}: no check of {name} can be run at this point")
    for number, kept in enumerate(plan.kept, start=1):
        _known(f"kept case {number}", kept.check, "check", catalogue.checks)
        _vet_case(f"kept case {number}", kept.case, [catalogue.checks[kept.check]], catalogue)
    for number, waiver in enumerate(plan.waivers, start=1):
        # A waiver of an unknown check is not refused here: it fails the run.
        named = [catalogue.checks[name] for name in (waiver.check, *waiver.also) if name in catalogue.checks]
        for check in named:
            _vet_region(f"waivers[{number}].region", waiver.region, [check])
        for index, allowance in enumerate(waiver.allow or (), start=1):
            place = f"waivers[{number}].allow[{index}]"
            if allowance.check is not None:
                _known(f"{place}.check", allowance.check, "check of this waiver", (waiver.check, *waiver.also))
            if named:
                _vet_names(f"{place}.region", allowance.region, named)
        if waiver.check in catalogue.checks:
            _vet_case(f"waivers[{number}].case", waiver.case, named[:1], catalogue)
            if not within(waiver.region, restored(named[0].space, waiver.case)):
                raise UsageError(f"waivers[{number}].case: it lies outside the waiver's region, {waiver.scope}")


def vet_findings(report: Report, catalogue: Catalogue) -> None:
    """A report may be damaged, or come from a suite whose checks had other parameters."""
    for result in report.checks:
        for finding in result.findings if result.id in catalogue.checks else ():
            _vet_case(f"the report's case of {result.id}", finding.case, [catalogue.checks[result.id]], catalogue)


def _known(place: str, name: str, noun: str, known: Collection[str]) -> None:
    if name not in known:
        raise UsageError(f"{place}: there is no {noun} called {name!r}{suggestion(name, known)}")


def _addressed(place: str, name: str, catalogue: Catalogue) -> list[Check]:
    _known(place, name, "law or check", [*(law.name for law in catalogue.laws), *catalogue.checks])
    return [check for check in catalogue.checks.values() if name in (check.id, check.law)]


def _vet_names(place: str, names: Collection[str], checks: Sequence[Check]) -> None:
    known = list(dict.fromkeys(name for check in checks for name in check.space.parameters))
    owner = checks[0].id if len(checks) == 1 else checks[0].law
    for name in names:
        if name not in known:
            raise UsageError(f"{place}: {owner} has no parameter {name!r}; it has {', '.join(known) or 'none'}")


def _vet_region(place: str, region: Region, checks: Sequence[Check]) -> None:
    _vet_names(place, region, checks)
    for name, extent in region.items():
        axes = [check.space.axes.get(name) for check in checks]
        tried = [case[name] for check in checks for case in _samples(check) if name in case]
        choices = [value for axis in axes if isinstance(axis, Choice) for value in (*axis.values, *axis.beyond)]
        if not all(isinstance(value, int | float) for value in tried) or (choices and _only_choices(axes)):
            listed = list(dict.fromkeys(map(str, choices + tried)))
            if not extent.values and not any(value in extent for value in choices + tried):
                raise UsageError(f"{place}.{name}: it holds none of {', '.join(listed)}")
            for value in extent.values or ():
                if value not in choices + tried:
                    raise UsageError(f"{place}.{name}: {value!r} is not one of {', '.join(listed)}")
        elif extent.values and any(check.space.is_swept for check in checks) and not _is_plain(extent.values, axes):
            raise UsageError(f"{place}.{name}: write a range of numbers as {{ min = ..., max = ... }}")


def _is_plain(values: Sequence[object], axes: Sequence[object]) -> bool:
    """Two numbers could mean those two or all between them, unless there are so few that one would list them."""
    few = all(isinstance(axis, Integer) and axis.high <= FEW for axis in axes if isinstance(axis, Real | Integer))
    return (len(values) == 1 or few) and all(isinstance(value, int | float) for value in values)


def _only_choices(axes: Sequence[object]) -> bool:
    return not any(isinstance(axis, Real | Integer) for axis in axes)


def _samples(check: Check) -> list[Case]:
    return [*([check.space.complete({})] if check.space.is_swept else []), *check.space.completed_examples]


def _vet_case(place: str, given: Case, checks: Sequence[Check], catalogue: Catalogue) -> None:
    _vet_names(place, given, checks)
    for name, value in given.items():
        _vet_value(place, name, value, checks, catalogue)
    fitting = [check for check in checks if given.keys() <= set(check.space.parameters)]
    if not fitting:
        raise UsageError(f"{place}: no one check has all of {', '.join(given)}")
    check = max(fitting, key=lambda check: (check.space.is_swept, bool(check.space.axes)))
    if not check.space.axes:
        if not any(given.items() <= case.items() for case in _samples(check) or [{}]):
            raise UsageError(f"{place}: {check.id} has a fixed list of cases, and this is not one of them")
        return
    try:
        case = check.space.complete(given)
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise UsageError(f"{place}: these values make no case ({error})") from None
    for name, value in case.items():
        if name not in given:
            _vet_value(f"{place}, in what follows from it", name, value, fitting, catalogue)
        elif isinstance(value, float) and not math.isclose(value, given[name], rel_tol=1e-6):
            raise UsageError(f"{place}: {name} is {given[name]}, but the other parameters make it {value:.10g}")


def _vet_value(
    place: str, name: str, value: object, checks: Sequence[Check], catalogue: Catalogue, *, whole: bool = True
) -> None:
    """Values must stay where the oracle is known to work: within what some check of the law tries."""
    if any(name in example and example[name] == value for check in checks for example in check.space.examples):
        return
    axes = [check.space.axes[name] for check in checks if name in check.space.axes]
    low, high = limits(catalogue, checks[0].law, name)
    if not whole and low <= high:
        axes = [Real(low, high, plain=low, spacing="even"), *axes]
    if axes and not any(allows(axis, value, low, high) for axis in axes):
        kind = "a whole number" if isinstance(axes[0], Integer) else "a number"
        wanted = f"one of {axes[0]}" if isinstance(axes[0], Choice) else kind
        span = f" from {low:.10g} to {high:.10g}" if isinstance(axes[0], Real | Integer) else ""
        raise UsageError(f"{place}: {name} must be {wanted}{span} (got {value!r:.60})")
    if isinstance(value, float) and not math.isfinite(value):
        raise UsageError(f"{place}: {name} must be finite (got {value})")
