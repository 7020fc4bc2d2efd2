"""A law, its operations, and its requirements, each declared once with its check."""

import inspect
import json
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypedDict, TypeVar, Unpack, get_args

from stochcheck.evidence.tolerance import Level
from stochcheck.picture import Picture
from stochcheck.spec.claims import Claims, only_claims
from stochcheck.spec.experiment import Experiment
from stochcheck.spec.space import Case, Space
from stochcheck.subjects.subject import Mixup, Subject

Numerical = TypeVar("Numerical", bound=Callable[..., Claims])
Statistical = TypeVar("Statistical", bound=Callable[..., Experiment])

SHARPENED = "This holds to 1e-10 of the natural scale, or to the conditioning bound where that is wider."


@dataclass(frozen=True)
class Operation:
    """A function that a subject may offer."""

    name: str
    example: dict[str, Any]
    """Its parameters in order, each with an ordinary value."""
    returns: str
    rows: Sequence[str] = ()
    """Where each row of the answer stands alone: the parameter that has the rows or their number, and any others that
    may have a value for each. Such calls can be padded."""

    @property
    def row_positions(self) -> list[int]:
        return list(map(list(self.example).index, self.rows))


@dataclass(frozen=True)
class Sample:
    """Draws that several checks count. Each looks for suspects in them, and confirms those on draws of its own."""

    name: str
    cases: Space
    """A check takes those that lie within its own."""
    effort: float
    weight: Callable[[Case], float] = lambda case: 1.0
    """A case's share of the work, beside 1 for the usual one."""
    lead: str = ""
    """The check that the weights are for. To the others, the heavy cases' false suspects would cost too many draws."""


class Terms(TypedDict, total=False):
    """What a check of either kind may declare."""

    formula: str
    level: Level
    may_refuse: bool
    """Whether raising is a right answer."""
    oracle: bool
    """False if wrong values can pass, as where only a shape is checked or the subject is compared with itself."""
    source: str
    """By default the law's."""
    name: str
    """By default the function's."""
    statement: str
    """By default the function's docstring."""


@dataclass(frozen=True, kw_only=True)
class Check:
    id: str
    statement: str
    source: str
    kind: Literal["numerical", "statistical"]
    operations: tuple[str, ...]
    space: Space
    function: Callable[..., Any]
    formula: str = ""
    level: Level = "core"
    may_refuse: bool = False
    oracle: bool = True
    effort: float = 0.0
    accuracy: Level = "core"
    sample: Sample | None = None

    def __post_init__(self) -> None:
        if not self.statement:
            raise ValueError(f"{self.id} needs a docstring that states its requirement")
        if not isinstance(self.space, Space):
            raise TypeError(f"{self.id} needs a Space of cases before its operations")
        if self.level not in get_args(Level):
            raise ValueError(f'the level of {self.id} must be "core" or "strict" (got {self.level!r})')

    @property
    def law(self) -> str:
        return self.id.partition(".")[0]

    @property
    def sample_name(self) -> str:
        """What seeds its cases and its screen."""
        return self.id if self.sample is None else f"{self.law}: {self.sample.name}"

    @property
    def follows_lead(self) -> bool:
        return self.sample is not None and self.sample.lead not in ("", self.id.partition(".")[2])

    def must_answer(self, case: Case) -> bool:
        """Whether it is an error to decline a case, of a form that the subject otherwise answers."""
        return self.level == "core" and not self.may_refuse and not self.space.is_beyond(case)

    @property
    def visits_operations(self) -> bool:
        """Where cases have a parameter called "operation", each needs only the operation that it names."""
        return any("operation" in names for names in (self.space.axes, *self.space.examples))

    def __call__(self, subject: Subject, case: Case) -> Any:
        wanted = case if self._parameters is None else {name: case[name] for name in self._parameters}
        outcome = self.function(subject, **wanted)
        return only_claims(outcome) if self.kind == "numerical" else outcome

    def vet(self) -> None:
        """Raise for a mistake in the cases that would otherwise show only in the middle of a run."""
        for case in map(self.space.complete, self.space.examples or [{}]):
            if missing := [name for name in self._parameters or () if name not in case]:
                raise ValueError(f"{self.id} takes {missing[0]}, but its cases have only: {', '.join(case)}")
            try:
                json.dumps(case)
            except TypeError as error:
                raise TypeError(f"a case of {self.id} must be numbers, text and lists of them: {error}") from None

    @cached_property
    def _parameters(self) -> list[str] | None:
        _subject, *parameters = inspect.signature(self.function).parameters.values()
        takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)
        return None if takes_all else [parameter.name for parameter in parameters]


@dataclass(frozen=True)
class Illustration:
    operations: tuple[str, ...]
    function: Callable[[Subject], Picture]


@dataclass(frozen=True)
class Law:
    """A check is a function of the subject and of the case's parameters that it names. Its docstring is the
    requirement's statement, and its id is the law's name and its own."""

    name: str
    _: KW_ONLY
    title: str = ""
    summary: str = ""
    source: str = ""
    operations: Sequence[Operation] = ()
    mixups: Sequence[Mixup] = ()
    forms: Sequence[str] | None = None
    """The parameters that carry all that may be declined, such as a kernel. If given, a core call may be declined
    only if the operation's example is too, when it has that call's values for these."""
    arguments: Callable[[Case], Case] = lambda case: {}
    """The operations' arguments that a case only describes, such as arrays, by name. `strategies` adds them."""
    optional: bool = False
    """Whether a run leaves it out, unless the subject has one of its operations or the plan names it."""
    checks: list[Check] = field(default_factory=list, init=False)
    illustrations: list[Illustration] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        if "." in self.name:
            raise ValueError(f"a law's name cannot have a dot, which parts it from a check's (got {self.name!r})")

    def numerical(
        self, cases: Space, *needs: str, sharpen: bool = False, sample: Sample | None = None, **terms: Unpack[Terms]
    ) -> Callable[[Numerical], Numerical]:
        """Declare a check that yields claims. `sharpen` adds `NAME_accuracy`, its twin at strict tolerance. Checks
        of one `sample` have the same cases and the same worker, and so can share what their oracle keeps."""

        def declare(function: Numerical) -> Numerical:
            check = self._add(function, kind="numerical", space=cases, operations=needs, sample=sample, **terms)
            if sharpen:
                twin = replace(check, id=f"{check.id}_accuracy", statement=f"{check.statement} {SHARPENED}")
                self.checks.append(replace(twin, level="strict", accuracy="strict"))
            return function

        return declare

    def statistical(
        self, cases: Space, *needs: str, effort: float = 1.0, sample: Sample | None = None, **terms: Unpack[Terms]
    ) -> Callable[[Statistical], Statistical]:
        """Declare a check that returns an experiment. `effort` is its share of the draws, relative to others, unless it
        counts a shared `sample`."""
        details: dict[str, Any] = {"effort": sample.effort if sample else effort, "sample": sample, **terms}

        def declare(function: Statistical) -> Statistical:
            self._add(function, kind="statistical", space=cases, operations=needs, **details)
            return function

        return declare

    def picture(self, *needs: str) -> Callable[[Callable[[Subject], Picture]], None]:
        """Declare a picture for the report, made from the subject's own output."""
        return lambda function: self.illustrations.append(Illustration(needs, function))

    def _add(
        self, function: Callable[..., Any], name: str = "", statement: str = "", source: str = "", **rest: Any
    ) -> Check:
        check = Check(
            id=f"{self.name}.{name or function.__name__}",
            statement=" ".join((statement or function.__doc__ or "").split()),
            source=source or self.source,
            function=function,
            **rest,
        )
        self.checks.append(check)
        return check
