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
"""Of one outcome in one panel. More would add to the file and not to the picture."""
MOST_NAMES = 24
FEW_VALUES = 4
"""A numeric parameter with no more values than this is shown as categories."""
OTHER = "other"

LABELS: dict[Role, str] = {"unjudged": "not judged", "passed": "passed", "waived": "waived", "failed": "failed"}
"""In the order of drawing, so that a failure is never hidden."""
ROLES: dict[str, Role] = {label: role for role, label in LABELS.items()}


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
    if len(roles) < 2 or not {"failed", "waived"} & set(roles):
        return None
    panel = next(_maps(columns, roles), None)
    if panel is None or check.kind == "numerical":
        return panel
    # The judge stops at the first cases that convict, so the others may have the fault too.
    marks = [
        one.model_copy(update={"label": "not shown to fail"}) if one.role == "passed" else one for one in panel.marks
    ]
    return panel.model_copy(update={"marks": marks})


def _residuals(checks: Sequence[CheckResult]) -> Picture:
    rows = [check for check in checks if any(value is not None for value in check.cases.residuals)]
    points = [
        (ROLES.get(outcome, "unjudged"), value, _within(row, index))
        for row, check in enumerate(reversed(rows))
        for index, (value, outcome) in enumerate(zip(check.cases.residuals, check.cases.outcomes, strict=False))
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
    sampled = f" At most {MOST_POINTS} of each kind are shown." if len(roles) > MOST_POINTS else ""
    return Picture(
        title=f"The range tried at the {level} level",
        caption=f"Each point is a case.{sampled}",
        panels=panels if {"passed", "failed", "waived"} & set(roles) else [],
    )


def _cases(checks: Sequence[CheckResult]) -> tuple[list[Role], list[_Column]]:
    """Every case's role, and a column for each parameter that varies, the most telling first."""
    roles: list[Role] = []
    values: dict[str, dict[int, Any]] = {}
    for check in checks:
        for name, tried in check.cases.parameters.items():
            values.setdefault(name, {}).update(enumerate(tried[: len(check.cases.outcomes)], len(roles)))
        roles += [ROLES.get(outcome, "unjudged") for outcome in check.cases.outcomes]
    columns = [column for name in values if (column := _column(name, values[name]))]
    usual = [column for column in columns if 3 * len(column.places) >= len(roles)]
    return roles, sorted(usual, key=lambda column: (-_parted(column, roles), -len(column.places)))


def _column(name: str, values: dict[int, Any]) -> _Column | None:
    numeric = all(type(value) in (int, float) and abs(value) <= LARGEST for value in values.values())
    if numeric and len(set(values.values())) > FEW_VALUES:
        low, high = min(values.values()), max(values.values())
        return _Column(Axis(label=_name(name), log=0 < 50 * low < high), values)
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
    failing = [place for case, place in column.places.items() if roles[case] in ("failed", "waived")]
    passing = [place for case, place in column.places.items() if roles[case] == "passed"]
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
            x, y = zip(*chosen[:: math.ceil(len(chosen) / most)], strict=True)
            marks.append(mark("crosses" if role in ("failed", "waived") else "dots", role, x, y, label))
    return marks


def _within(row: int, index: int) -> float:
    """Steps of the golden ratio spread a row's points evenly over its height."""
    return row + 0.6 * (index * 0.618 % 1 - 0.5)


def _name(text: str) -> str:
    return one_line(text if len(text) <= 23 else text[:22] + "…")
