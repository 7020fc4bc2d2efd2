"""A picture as plain data, so that a report can be drawn again from its record alone.

A picture is a row of panels, and a panel is marks or a grid between two axes. Renderers know these and no law.
"""

from typing import Annotated, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

LARGEST = 1e300
"""Beyond this, the width of an axis could overflow."""

Number: TypeAlias = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
Numbers: TypeAlias = list[Number | None]
"""None stands for a value that cannot be drawn, such as NaN."""

Shape: TypeAlias = Literal["line", "band", "bars", "stems", "dots", "crosses"]
Role: TypeAlias = Literal["subject", "draw", "expected", "given", "passed", "failed", "waived", "unsettled", "unjudged"]
"""What a mark means, from which a renderer takes its colour. Each "draw" in a panel gets a colour of its own."""


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Axis(_Part):
    label: str = ""
    log: bool = False
    names: list[str] = []
    """For an axis of categories, the names of the positions 0, 1, and so on."""


class Mark(_Part):
    shape: Shape
    role: Role
    label: str = ""
    x: Numbers
    y: Numbers
    low: Numbers = []
    """A band's lower edge."""

    @model_validator(mode="after")
    def _lengths_agree(self) -> Self:
        if len(self.x) != len(self.y) or len(self.low) != (len(self.x) if self.shape == "band" else 0):
            raise ValueError("the columns of a mark differ in length")
        return self


class Grid(_Part):
    """Values shown as colours. The rows run upwards, and both directions span the same interval."""

    span: tuple[Number, Number]
    rows: list[Numbers]


class Panel(_Part):
    title: str = ""
    x: Axis = Axis()
    y: Axis = Axis()
    marks: list[Mark] = []
    grid: Grid | None = None


class Picture(_Part):
    law: str = ""
    title: str
    caption: Annotated[str, AfterValidator(lambda text: " ".join(text.split()))] = ""
    """What is shown, and what a correct subject's picture looks like."""
    panels: list[Panel] = []


def mark(shape: Shape, role: Role, x: ArrayLike, y: ArrayLike, label: str = "", *, low: ArrayLike = ()) -> Mark:
    return Mark(shape=shape, role=role, label=label, x=_rounded(x), y=_rounded(y), low=_rounded(low))


def histogram(values: ArrayLike, edges: ArrayLike, total: int, role: Role, label: str) -> Mark:
    """Evenly spaced bars on the scale of a density, for values that are some of `total` in all."""
    counts, borders = np.histogram(values, np.asarray(edges))
    return mark("bars", role, (borders[1:] + borders[:-1]) / 2, counts / total / np.diff(borders), label)


def grid(values: ArrayLike, low: float, high: float) -> Grid:
    return Grid(span=(low, high), rows=[_rounded(row, digits=3) for row in np.asarray(values)])


def _rounded(values: ArrayLike, digits: int = 4) -> Numbers:
    flat = np.asarray(values, dtype=float).ravel().tolist()
    return [float(f"{value:.{digits}g}") if abs(value) <= LARGEST else None for value in flat]
