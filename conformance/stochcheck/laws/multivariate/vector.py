"""What the checks need to know of a family of vectors."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from stochcheck.arrays import Bools, Floats
from stochcheck.evidence.precision import Precision
from stochcheck.spec import Case, Direction, Partition, Space, View

ROWS = 12
"""The points in a usual call of a density. Their number is fixed, since some subjects compile for each shape."""

BITS = 256
"""Enough for terms of 1e19 to cancel, and to solve with the worst matrix that doubles resolve."""

SOME = "sums of some members"


@dataclass(frozen=True)
class Statistic:
    """One number from each draw, with the cells of its law. The members of a draw depend on each other, so a view
    may count no more than that."""

    name: str
    of: Callable[[Floats], Floats]
    cells: Partition
    directions: Callable[[], Sequence[Direction]] = lambda: ()
    """Those of errors in the parameters."""
    continuous: bool = False
    """Whether rounding leaves it so many values that exact repeats tell against the subject."""
    ceiling: bool = False
    """Whether the cells only bound it from above, so that nothing but an excess is looked for."""
    note: str = ""
    """Follows a failure's range of values, to say what was counted."""

    @property
    def tells(self) -> bool:
        return bool(len(self.cells.edges) and self.cells.slack.min() < 0.25)

    def view(self, *, scored: bool = False, stated: bool = False) -> View:
        """With `stated`, a pass gives a bound on each parameter."""
        cells = self.cells
        if self.ceiling:
            places = np.arange(len(cells.probabilities))
            directions = [cells.share(f"excess {edge}", places >= edge, stated=False) for edge in places[1:]]
        else:
            own = [one if stated else replace(one, effect=None) for one in (self.directions() if scored else ())]
            directions = [*own, *cells.shapes(4, stated=stated), *cells.tail_sets(stated=False)]
        view = View.of(self.name, cells, directions, self.of, learn=not self.ceiling)
        return replace(view, describe=lambda chosen: cells.describe(chosen) + self.note)


@dataclass(frozen=True, eq=False)
class Vector(ABC):
    """Its fields are its parameters, in the order of the operations. Its docstring describes the law in the spec."""

    name: ClassVar[str]
    source: ClassVar[str]
    counts: ClassVar[bool] = False
    cases: ClassVar[Space]
    """The core range. Its first example is the operations' too."""
    extreme: ClassVar[Space]
    invalid: ClassVar[Mapping[str, Case]]

    @classmethod
    @abstractmethod
    def of(cls, case: Case) -> Self: ...

    @classmethod
    def density_cases(cls) -> Space:
        return cls.cases

    @property
    def parameters(self) -> tuple[Any, ...]:
        return tuple(vars(self).values())

    @property
    def d(self) -> int:
        return len(self.parameters[-1])

    @abstractmethod
    def nudged(self, factor: float) -> list[Self]:
        """Members that each differ from this one in one parameter, and there perhaps in only the last entries."""

    # The density.

    @abstractmethod
    def points(self, precision: Precision, rng: np.random.Generator) -> Floats:
        """`ROWS` points of the support: most are like draws, and some lie far out."""

    @abstractmethod
    def score(self, x: Floats) -> tuple[Floats, Floats]:
        """The log-density of each row, by Arb, and its conditioning: how far rounding can move it, in units of eps."""

    def outside(self, x: Floats) -> list[Floats]:
        """Rows near this one that no member of the family could give."""
        return []

    # The draws.

    @abstractmethod
    def statistics(self, precision: Precision, rng: np.random.Generator) -> Iterator[Statistic]:
        """The broadest first, since checks of calls count only a few. Each is worked out when it is asked for."""

    def support(self, precision: Precision) -> tuple[float, float]:
        """Where the members of a rounded draw may lie."""
        return -np.inf, np.inf

    def total(self, precision: Precision) -> tuple[float, float] | None:
        """What the members of a draw sum to, and how far from it rounding may leave them."""
        return None

    def require_resolved(self, precision: Precision, *, density: bool) -> None:  # noqa: B027 (most always are)
        """Abstain where the format does not hold the parameters well enough for a right answer to be possible."""


def subsets(d: int, rng: np.random.Generator) -> dict[str, Bools]:
    """Code goes wrong at its first or last member, and a sum shows dependence that no single member does."""
    places, order = np.arange(d), rng.permutation(d)
    return {SOME: order < d // 2, "last members": places == d - 1, "first members": places == 0}


def listed(chosen: Bools) -> str:
    return f" (members {reprlib.repr(np.flatnonzero(chosen).tolist())})"


def sum_of(chosen: Bools) -> Callable[[Floats], Floats]:
    return lambda sample: sample @ chosen.astype(float)


def lighter_sides(weights: Floats, parts: Mapping[str, Bools]) -> dict[str, Bools]:
    """Each part or its complement, once. The two tell the same, but doubles resolve the smaller share better."""
    found: dict[bytes, tuple[str, Bools]] = {}
    for name, part in parts.items():
        rest = name if name == SOME else f"the totals less {name}"
        words, side = (rest, ~part) if weights[part].sum() > weights[~part].sum() else (name, part)
        found.setdefault(side.tobytes(), (words, side))
    return dict(found.values())


def moved(name: str, cells: Partition, tails: Callable[[float], tuple[Floats, Floats]]) -> Direction:
    """The direction of a parameter. `tails(factor)` gives the tails at the edges with the parameter so multiplied. They
    need not be the oracle's, since only their change is used, and only to aim the test."""

    def changed(factor: float) -> tuple[Floats, Floats]:
        below, above = np.nan_to_num(np.subtract(tails(factor), tails(1.0)))
        change = np.where(cells.below < cells.above, below, -above)
        return cells.below + change, cells.above - change

    return cells.parameter(name, lambda factor: lambda _: changed(factor), step=-1e-6)


def widened(cells: Partition, slack: Floats | float) -> Partition:
    return replace(cells, slack=cells.slack + slack)
