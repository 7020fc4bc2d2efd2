"""The parameters over which a requirement must hold."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

from scipy.special import expit, logit

Case: TypeAlias = dict[str, Any]
"""A value for each parameter, as plain data."""


def shown(value: Any) -> str:
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


@dataclass(frozen=True)
class Real:
    low: float
    high: float
    _: KW_ONLY
    plain: float
    """The value that reads best, towards which a failure shrinks."""
    spacing: Literal["log", "even", "ends", "odds"] = "log"
    """How cases are spread. "ends" crowds them towards both limits, and "odds" spreads a probability by its logit."""
    switches: Sequence[float] = ()
    """Values at which implementations tend to change algorithm. Each is tried, with both its sides."""
    beyond: Sequence[float] = ()
    """Values outside the range that are tried too, such as a closed end of the domain or ten times the range. There
    a subject may refuse, but an answer must be right."""

    def __post_init__(self) -> None:
        if not self.low <= self.plain <= self.high:
            raise ValueError(f"the plain value {self.plain:g} is not in the range {self}")
        if self.spacing == "log" and self.low <= 0 <= self.high:
            raise ValueError(f'the range {self} cannot be spread by its logarithm: give spacing="even"')

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high

    def at(self, position: float) -> float:
        """The value at a position from 0 to 1."""
        if self.spacing == "log":
            value = self.low * (self.high / self.low) ** position
        elif self.spacing == "odds":
            value = expit(logit(self.low) + position * (logit(self.high) - logit(self.low)))
        else:
            share = position if self.spacing == "even" else math.sin(position * math.pi / 2) ** 2
            value = self.low + share * (self.high - self.low)
        return self.rounded(value, 7)

    def moved(self, value: float, step: float) -> float:
        """The value that lies this share of the range further on, or the end of the range."""
        if self.spacing == "odds":
            return self.rounded(expit(logit(value) + step * (logit(self.high) - logit(self.low))), 7)
        span = self.high / self.low if self.spacing == "log" else self.high - self.low
        return self.rounded(value * span**step if self.spacing == "log" else value + span * step, 7)

    def rounded(self, value: float, digits: int) -> float:
        near_one = self.spacing == "odds" and value > 0.9
        value = significant(1 - significant(1 - value, digits), 16) if near_one else significant(value, digits)
        return float(min(max(value, self.low), self.high))

    def landmarks(self) -> list[Any]:
        sides = [significant(switch * side, 7) for switch in self.switches for side in (0.99, 1, 1.01)]
        return [self.low, self.high, *(value for value in sides if self.low < value < self.high)]

    def simpler(self, value: float) -> list[Any]:
        """Values that read better than this one, the best first."""
        power = [10.0 ** round(math.log10(value))] if value > 0 and self.spacing == "log" else []
        rungs = [self.plain, *power, *(significant(value, digits) for digits in (1, 2, 3))]
        return _before(value, [float(rung) for rung in rungs if rung in self or value not in self])

    def __str__(self) -> str:
        return " to ".join(dict.fromkeys(f"{end:.10g}" for end in (self.low, self.high)))


@dataclass(frozen=True)
class Integer:
    """A size or a count, spread evenly in its logarithm."""

    low: int
    high: int
    _: KW_ONLY
    switches: Sequence[int] = ()
    beyond: Sequence[int] = ()

    def __contains__(self, value: int) -> bool:
        return self.low <= value <= self.high

    def at(self, position: float) -> int:
        return min(self.low - 1 + int((self.high - self.low + 2) ** position), self.high)

    def rounded(self, value: int, digits: int) -> int:
        return min(max(int(significant(value, digits)), self.low), self.high)

    def landmarks(self) -> list[Any]:
        sides = [switch + side for switch in self.switches for side in (-1, 0, 1)]
        return [self.low, self.high, *(value for value in sides if self.low < value < self.high)]

    def simpler(self, value: int) -> list[Any]:
        rungs = {self.low, self.low + 1, self.low + 2, *(int(significant(value / by, 1)) for by in (16, 4, 2, 1))}
        return sorted(rung for rung in rungs if self.low <= rung < value)

    def __str__(self) -> str:
        return f"{self.low:,} to {self.high:,}"


@dataclass(frozen=True)
class Choice:
    """One of a few values, the plainest first. Repeat a value to have it chosen more often."""

    values: Sequence[Any]
    _: KW_ONLY
    declinable: bool = False
    """Whether a subject may decline one value and answer the others, as it may a kernel or an input form."""
    beyond: Sequence[Any] = ()

    def __contains__(self, value: Any) -> bool:
        return value not in self.beyond

    def at(self, position: float) -> Any:
        return self.values[min(int(position * len(self.values)), len(self.values) - 1)]

    def rounded(self, value: Any, digits: int) -> Any:
        return value

    def landmarks(self) -> list[Any]:
        return _distinct(self.values)

    def simpler(self, value: Any) -> list[Any]:
        return _before(value, list(self.values))[:4]

    def __str__(self) -> str:
        return ", ".join(map(shown, self.landmarks()))


@dataclass(frozen=True)
class Layout:
    """A number from which a check lays out its arrays. Make layout 0 the tidy one."""

    def at(self, position: float) -> int:
        return 1 + int(position * 999_999)

    def rounded(self, value: int, digits: int) -> int:
        return value

    def landmarks(self) -> list[Any]:
        return [0]

    def simpler(self, value: int) -> list[Any]:
        return _before(value, [0])


Axis: TypeAlias = Real | Integer | Choice | Layout


@dataclass(frozen=True)
class Space:
    axes: Mapping[str, Axis]
    _: KW_ONLY
    examples: Sequence[Case] = ()
    """Cases that are always tried. Axes that one leaves out take their plainest value."""
    derive: Callable[[Case], Case] = lambda case: {}
    """The parameters that follow from those given. It must never contradict one that is given."""
    form: Callable[[Case], str] | None = None
    """Names the unit that a subject may decline as a whole. By default, the declinable choices."""
    costly: Callable[[Case], bool] = lambda case: False
    """Which examples the quick profile leaves out."""
    density: float = 1.0
    """The number of cases, relative to the profile's."""
    swept: bool = True
    """If not, only the examples are tried. The axes then say how a user's range may move them."""

    few: Sequence[Case] = ()
    """For a subject with `FEW_SHAPES`, each case takes the nearest of these sets of sizes. Nothing may be derived
    from them."""

    def complete(self, given: Case) -> Case:
        case = self.plainest | given
        return case | self.derive(case)

    @cached_property
    def plainest(self) -> Case:
        return {name: _plainest(axis) for name, axis in self.axes.items()}

    def form_of(self, case: Case) -> str:
        if self.form is not None:
            return self.form(case)
        declinable = (name for name, axis in self.axes.items() if isinstance(axis, Choice) and axis.declinable)
        return ", ".join(f"{name} {case[name]}" for name in declinable)

    def holds(self, case: Case) -> bool:
        """Whether the case lies within the ranges, or on the way to a value beyond them."""
        spans = {
            name: (axis.low, axis.high, *axis.beyond)
            for name, axis in self.ranged.items()
            if not isinstance(axis, Choice)
        }
        return all(min(span) <= case[name] <= max(span) for name, span in spans.items())

    def is_beyond(self, case: Case) -> bool:
        """Whether the case lies outside the ranges, so that a subject may refuse it. An example never does."""
        outside = any(axis.beyond and case[name] not in axis for name, axis in self.ranged.items())
        return outside and case not in self.completed_examples

    def is_large(self, case: Case) -> bool:
        """Whether a size or a rate lies above its range, where a call is costly."""
        return any(
            not isinstance(axis, Choice) and axis.beyond and case[name] > axis.high
            for name, axis in self.ranged.items()
        )

    @cached_property
    def ranged(self) -> dict[str, Real | Integer | Choice]:
        """The axes that mean something to a user."""
        return {name: axis for name, axis in self.axes.items() if not isinstance(axis, Layout)}

    @cached_property
    def completed_examples(self) -> list[Case]:
        return [self.complete(example) for example in self.examples]

    @cached_property
    def parameters(self) -> list[str]:
        """The names that a case has: its axes, and what follows from them."""
        samples = [*([self.complete({})] if self.is_swept else []), *self.completed_examples]
        return list(dict.fromkeys(name for sample in samples for name in sample))

    @property
    def is_swept(self) -> bool:
        return self.swept and bool(self.axes)

    def but(self, density: float | None = None, **axes: Axis) -> "Space":
        """A copy with some axes added or replaced. Examples keep only what the new axes leave alone."""
        examples = [{name: value for name, value in case.items() if name not in axes} for case in self.examples]
        return replace(self, axes={**self.axes, **axes}, examples=examples, density=density or self.density)

    def only(self, examples: Sequence[Case], costly: Callable[[Case], bool] = lambda case: False) -> "Space":
        """A copy in which these examples are the only cases."""
        return replace(self, examples=examples, costly=costly, swept=False)

    def ranges(self) -> dict[str, str]:
        """What is asked of each parameter, apart from the values beyond its range."""
        if self.is_swept:
            return {name: str(axis) for name, axis in self.ranged.items()}
        return self.spanned_by(self.completed_examples)

    def spanned_by(self, cases: Sequence[Case]) -> dict[str, str]:
        """The values that each parameter takes in some cases: from the least to the greatest, or as a list."""
        spans = {}
        for name in self.shown_parameters if cases else ():
            axis, values = self.axes.get(name), _distinct([case[name] for case in cases if name in case])
            if isinstance(axis, Real | Integer) and len(values) > 1:
                ends = (min(values), max(values))
                spans[name] = " to ".join(f"{end:,}" if isinstance(axis, Integer) else shown(end) for end in ends)
            elif values:
                order = [*axis.values, *values] if isinstance(axis, Choice) else values
                spans[name] = ", ".join(map(shown, sorted(values, key=order.index)))
        return spans

    @cached_property
    def shown_parameters(self) -> list[str]:
        """Those that a report gives for each case: the axes, and whatever else fixed examples set."""
        given = [] if self.is_swept else [name for example in self.examples for name in example]
        derived = self.derive(self.plainest) if self.axes else {}
        named = (name for name in given if name not in self.axes and name not in derived)
        return list(dict.fromkeys([*self.ranged, *named]))


def _plainest(axis: Axis) -> Any:
    return axis.plain if isinstance(axis, Real) else axis.landmarks()[0]


def _distinct(values: Sequence[Any]) -> list[Any]:
    """By equality, since a value may be a list, which has no hash."""
    return [value for index, value in enumerate(values) if values.index(value) == index]


def _before(value: Any, rungs: list[Any]) -> list[Any]:
    distinct = _distinct(rungs)
    return distinct[: distinct.index(value)] if value in distinct else distinct
