"""Pictures of the checks themselves, made from their case tables: residuals, and maps of the parameter range."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

from stochcheck.picture import LARGEST, Axis, Mark, Panel, Picture, Role, mark
from stochcheck.report.record import CheckResult
from stochcheck.report.text import number, one_line

MOST_POINTS = 400
"""Of one outcome in one panel, other than a failure. More would add to the file and not to the picture."""
MOST_NAMES = 24
FEW_VALUES = 4
"""A numeric parameter with no more values than this is shown as categories."""
OTHER = "other"

LABELS: dict[Role, str] = {
    "unjudged": "not judged",
    "passed": "passed",
    "unsettled": "neither failed nor cleared",
    "waived": "waived",
    "failed": "failed",
}
"""In the order of drawing, so that a failure is never hidden."""
ROLES: dict[str, Role] = {role: role for role in LABELS}
FAULTY: tuple[Role, ...] = ("failed", "waived")


@dataclass(frozen=True)
class _Column:
    """One parameter's place on its axis, for each case that has it."""

    axis: Axis
    places: dict[int, float]


def of_law(checks: Sequence[CheckResult]) -> list[Picture]:
    maps = [_range_map(level, [check for check in checks if check.level == level]) for level in ("core", "strict")]
    return [picture for picture in (_residuals(checks), *maps) if picture.panels]


def of_failure(check: CheckResult) -> Panel | None:
    """The check's cases, against the two parameters that best part the failing from the passing."""
    roles, columns = _cases([check])
    return next(_maps(columns, roles), None) if len(roles) > 1 and set(FAULTY) & set(roles) else None


def _roles(check: CheckResult) -> list[Role]:
    """Once a check of draws has failed, none of its cases has passed."""
    roles = dict(ROLES)
    if check.kind == "statistical" and check.failures:
        roles["passed"] = "unsettled"
    return [roles.get(outcome, "unjudged") for outcome in check.cases.outcomes]


def _residuals(checks: Sequence[CheckResult]) -> Picture:
    rows = [check for check in checks if any(value is not None for value in check.cases.residuals)]
    points = [
        (role, value, _within(row, index))
        for row, check in enumerate(reversed(rows))
        for index, (value, role) in enumerate(zip(check.cases.residuals, _roles(check), strict=False))
        if value is not None
    ]
    ends = [-0.5, len(rows) - 0.5]
    bands = [
        mark("band", "expected", [-2, 2], [ends[1]] * 2, "±2", low=[ends[0]] * 2),
        *(mark("line", "expected", [side, side], ends, "±3") for side in (-3, 3)),
    ]
    panel = Panel(
        x=Axis(label="standard errors"),
        y=Axis(names=[_name(check.id.partition(".")[2]) for check in reversed(rows)]),
        marks=bands + _scatter(points, most=3 * MOST_POINTS),
    )
    return Picture(
        title="Residuals",
        caption="""How far each case's draws lie from what is expected. By chance alone, about 1 case in 20 falls
            outside the band, and 1 in 400 outside the lines.""",
        panels=[panel] if rows else [],
    )


def _range_map(level: str, checks: Sequence[CheckResult]) -> Picture:
    roles, columns = _cases(checks)
    panels = list(islice(_maps(columns, roles), 2))
    # A failed case may lack the parameters that suit the rest, so every one is also drawn beside its check.
    if failing := [check for check in checks if set(FAULTY) & set(_roles(check))]:
        rows = enumerate(reversed(failing))
        points = [(role, case + 1.0, float(row)) for row, check in rows for case, role in enumerate(_roles(check))]
        names = [_name(check.id.partition(".")[2]) for check in reversed(failing)]
        panels.append(Panel(x=Axis(label="case number"), y=Axis(names=names), marks=_scatter(points, MOST_POINTS)))
    sampled = f" Failures apart, at most {MOST_POINTS} of each kind are shown." if len(roles) > MOST_POINTS else ""
    return Picture(
        title=f"The range tried at the {level} level",
        caption=f"Each point is a case.{sampled}",
        panels=panels if {"passed", *FAULTY} & set(roles) else [],
    )


def _cases(checks: Sequence[CheckResult]) -> tuple[list[Role], list[_Column]]:
    """Every case's role, and a column for each parameter that varies, the most telling first."""
    roles: list[Role] = []
    values: dict[str, dict[int, Any]] = {}
    for check in checks:
        for name, tried in check.cases.parameters.items():
            numbered = enumerate(tried[: len(check.cases.outcomes)], len(roles))
            values.setdefault(name, {}).update((case, value) for case, value in numbered if value is not None)
        roles += _roles(check)
    columns = [column for name in values if (column := _column(name, values[name]))]
    faulty = [case for case, role in enumerate(roles) if role in FAULTY]
    # A map that left out a failure would look better than the run did.
    usual = [one for one in columns if all(case in one.places for case in faulty)]
    usual = [one for one in usual if faulty or 3 * len(one.places) >= len(roles)]
    return roles, sorted(usual, key=lambda column: (-_parted(column, roles), -len(column.places)))


def _column(name: str, values: dict[int, Any]) -> _Column | None:
    numeric = all(type(value) in (int, float) and abs(value) <= LARGEST for value in values.values())
    if numeric and len(set(values.values())) > FEW_VALUES:
        low, high = min(filter(None, values.values())), max(values.values())
        if 0 < 1e4 * low < high and 0 in values.values():
            lifted = {case: value or low / 10 for case, value in values.items()}
            return _Column(Axis(label=f"{_name(name)}; the least is 0", log=True), lifted)
        return _Column(Axis(label=_name(name), log=0 < 50 * min(values.values()) < high), values)
    texts = {case: number(value) if numeric else str(value) for case, value in values.items()}
    in_order = sorted(values, key=values.__getitem__) if numeric else values
    names = list(dict.fromkeys(texts[case] for case in in_order))
    if len(names) > MOST_NAMES:
        names[MOST_NAMES - 1 :] = [OTHER]
    rows = {text: row for row, text in enumerate(names)}
    places = {case: _within(rows.get(text, MOST_NAMES - 1), case) for case, text in texts.items()}
    return _Column(Axis(label=_name(name), names=list(map(_name, names))), places) if len(names) > 1 else None


def _maps(columns: Sequence[_Column], roles: Sequence[Role]) -> Iterator[Panel]:
    """A panel for each pair of parameters that can be drawn. Names only fit on the upright axis."""
    order = _Column(Axis(label="case number"), {case: case + 1 for case in range(len(roles))})
    pairs = [(b, a) if a.axis.names else (a, b) for a, b in combinations(columns, 2)]
    pairs = [(x, y) for x, y in pairs if not x.axis.names] or [(order, column) for column in columns[:1]]
    for x, y in pairs:
        if points := [(roles[case], x.places[case], y.places[case]) for case in x.places if case in y.places]:
            yield Panel(x=x.axis, y=y.axis, marks=_scatter(points, MOST_POINTS))


def _parted(column: _Column, roles: Sequence[Role]) -> int:
    """The number of passing cases that this parameter alone sets apart from every failing one."""
    failing = [place for case, place in column.places.items() if roles[case] in FAULTY]
    passing = [place for case, place in column.places.items() if roles[case] in ("passed", "unsettled")]
    if not failing:
        return 0
    if column.axis.names:
        rows = set(map(round, failing))
        return sum(round(place) not in rows for place in passing)
    low, high = min(failing), max(failing)
    return max(sum(place < low for place in passing), sum(place > high for place in passing))


def _scatter(points: Sequence[tuple[Role, float, float]], most: int) -> list[Mark]:
    marks = []
    for role, label in LABELS.items():
        if chosen := [(x, y) for own, x, y in points if own == role]:
            x, y = zip(*chosen[:: 1 if role in FAULTY else math.ceil(len(chosen) / most)], strict=True)
            marks.append(mark("crosses" if role in FAULTY else "dots", role, x, y, label))
    return marks


def _within(row: int, index: int) -> float:
    """Steps of the golden ratio spread a row's points evenly over its height."""
    return row + 0.6 * (index * 0.618 % 1 - 0.5)


def _name(text: str) -> str:
    return one_line(text if len(text) <= 23 else text[:22] + "…")
