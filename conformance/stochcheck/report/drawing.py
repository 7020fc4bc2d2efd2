"""Lay a panel out as the coordinates, paths and ticks of a small SVG drawing."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle, groupby, pairwise

from stochcheck.picture import Axis, Grid, Mark, Panel
from stochcheck.report.text import number

WIDTH = 320
PLOT_HEIGHT = 150
ROW_HEIGHT = 14
"""The room for each name on an axis of categories."""
LETTER_WIDTH = 5.8
TOP, RIGHT, BELOW = 8, 14, 34
SHADES = 16
DRAW_COLOURS = 4

Point = tuple[float, float]


@dataclass(frozen=True)
class Scale:
    """The part of an axis that is shown. On a logarithmic axis, the ends are exponents."""

    axis: Axis
    low: float
    high: float

    @classmethod
    def spanning(cls, axis: Axis, values: Iterable[float | None], margin: float) -> "Scale":
        if axis.names:
            return cls(axis, -0.5, len(axis.names) - 0.5)
        places = [place for value in values if (place := _place(axis, value)) is not None] or [0.0]
        low, high = min(places), max(places)
        if high - low <= max(1e-6 * abs(high), 1e-290):
            room = 1.0 if axis.log or abs(high) < 1e-280 else abs(high) / 10
            return cls(axis, low - room, high + room)
        return cls(axis, low - margin * (high - low), high + margin * (high - low))

    def share(self, value: float | None) -> float | None:
        """How far along the axis a value lies, from 0 to 1. None if it cannot be drawn."""
        place = _place(self.axis, value)
        share = math.nan if place is None else (place - self.low) / (self.high - self.low)
        return share if 0 <= share <= 1 else None

    def ticks(self) -> list[tuple[float, str]]:
        """Up to six round values, each with its share of the axis and its label."""
        if self.axis.names:
            return [((index + 0.5) / len(self.axis.names), name) for index, name in enumerate(self.axis.names)]
        if not self.axis.log:
            values = _round_numbers(self.low, self.high)
        elif self.high - self.low > 2.4:
            values = [10.0**power for power in _round_numbers(self.low, self.high) if power % 1 == 0 and power < 308]
        else:
            powers = range(math.floor(self.low), math.ceil(self.high) + 1)
            values = [digit * 10.0**power for power in powers for digit in (1, 3)]
        shares = ((self.share(value), number(value, digits=6, zeros=3)) for value in values)
        return [(share, label) for share, label in shares if share is not None]


@dataclass(frozen=True)
class Stroke:
    style: str
    path: str


@dataclass
class Drawing:
    panel: Panel
    x: Scale
    y: Scale
    left: int
    right: int
    bottom: int
    indent: int = 0
    """The empty margin that centres a square plot."""
    strokes: list[Stroke] = field(default_factory=list)
    legend: dict[str, str] = field(default_factory=dict)
    """The style of each label."""
    shading: tuple[str, str] | None = None
    """The values of a grid's lightest and darkest shades."""
    undrawn: int = 0

    width, top = WIDTH, TOP

    @property
    def height(self) -> int:
        return self.bottom + BELOW

    def across(self, share: float) -> float:
        return round(self.left + share * (self.right - self.left), 1)

    def up(self, share: float) -> float:
        return round(self.bottom - share * (self.bottom - TOP), 1)

    def point(self, x: float | None, y: float | None) -> Point | None:
        across, up = self.x.share(x), self.y.share(y)
        return None if across is None or up is None else (self.across(across), self.up(up))


def draw(panel: Panel) -> Drawing:
    marks, span = panel.marks, panel.grid.span if panel.grid else ()
    floor = [0.0] if any(mark.shape in ("bars", "stems") for mark in marks) else []
    margin = 0.0 if panel.grid else 0.04
    x = Scale.spanning(panel.x, [*span, *(value for mark in marks for value in mark.x)], margin)
    y = Scale.spanning(panel.y, [*span, *floor, *(value for mark in marks for value in (*mark.y, *mark.low))], margin)
    longest = max((len(label) for _, label in y.ticks()), default=0)
    left = min(round(LETTER_WIDTH * longest) + (24 if panel.y.label else 10), WIDTH // 2)
    height = max(ROW_HEIGHT * len(panel.y.names), PLOT_HEIGHT)
    drawing = Drawing(panel, x, y, left, WIDTH - RIGHT, TOP + height)
    if panel.grid is not None:
        drawing.indent = (WIDTH - left - height) // 2
        drawing.left, drawing.right = drawing.indent + left, drawing.indent + left + height
        _shade(drawing, panel.grid)
    colours = cycle(range(DRAW_COLOURS))
    for mark in marks:
        style = f"{mark.shape} {mark.role}" + (str(next(colours)) if mark.role == "draw" else "")
        drawing.strokes.append(Stroke(style, _path(drawing, mark)))
        if mark.label:
            drawing.legend.setdefault(mark.label, style)
    return drawing


def _path(drawing: Drawing, mark: Mark) -> str:
    points = [drawing.point(x, y) for x, y in zip(mark.x, mark.y, strict=True)]
    drawing.undrawn += points.count(None)
    drawn = [point for point in points if point is not None]
    floor = drawing.up(drawing.y.share(0.0) or 0.0)
    match mark.shape:
        case "line":
            return "".join(f"M{_through(run)}" for run in _runs(points))
        case "band":
            lower = [drawing.point(x, low) for x, low in zip(mark.x, mark.low, strict=True)]
            edges = [(top, low) for top, low in zip(points, lower, strict=True) if top and low]
            return f"M{_through([top for top, _ in edges] + [low for _, low in reversed(edges)])}z" if edges else ""
        case "bars":
            half = 0.45 * min((abs(b[0] - a[0]) for a, b in pairwise(drawn)), default=10)
            return "".join(f"M{x - half:.1f} {floor:g}V{y:g}h{2 * half:.1f}V{floor:g}z" for x, y in drawn)
        case "stems":
            return "".join(f"M{x:g} {floor:g}V{y:g}" for x, y in drawn)
    # Whole units keep a map of some thousand cases small, and merge the cases that coincide.
    spots = dict.fromkeys((round(x), round(y)) for x, y in drawn)
    return "".join(f"M{x} {y}h0" if mark.shape == "dots" else f"M{x - 3} {y - 3}l6 6m0-6l-6 6" for x, y in spots)


def _shade(drawing: Drawing, grid: Grid) -> None:
    """One path for each shade, of all the cells that have it."""
    values = [value for row in grid.rows for value in row if value is not None]
    drawing.undrawn += sum(map(len, grid.rows)) - len(values)
    if not values:
        return
    low, high = min(values), max(values)
    cells: dict[int, list[str]] = {}
    for i, row in enumerate(grid.rows):
        bottom, top = (round(drawing.up(edge / len(grid.rows))) for edge in (i, i + 1))
        for j, value in enumerate(row):
            if value is not None:
                left, right = (round(drawing.across(edge / len(row))) for edge in (j, j + 1))
                shade = round((value - low) / (high - low or 1) * (SHADES - 1))
                cells.setdefault(shade, []).append(f"M{left} {bottom}H{right}V{top}H{left}")
    drawing.strokes += [Stroke(f"shade s{shade}", "".join(paths)) for shade, paths in sorted(cells.items())]
    drawing.shading = number(low), number(high)


def _place(axis: Axis, value: float | None) -> float | None:
    if value is None or not axis.log:
        return value
    return math.log10(value) if value > 0 else None


def _round_numbers(low: float, high: float) -> list[float]:
    unit = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if (high - low) / (unit * factor) < 6)
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _runs(points: Sequence[Point | None]) -> Iterator[list[Point]]:
    """The stretches between the points that cannot be drawn."""
    for drawn, run in groupby(points, key=bool):
        if drawn:
            yield [point for point in run if point]


def _through(points: Iterable[Point]) -> str:
    return " ".join(f"{x:g} {y:g}" for x, y in points)
