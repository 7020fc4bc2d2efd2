"""A law, its operations, and its requirements, each declared once with its check."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

from stochcheck.evidence.tolerance import Level
from stochcheck.picture import Picture
from stochcheck.spec.claims import Claims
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


@dataclass(frozen=True)
class Check:
    id: str
    statement: str
    formula: str
    source: str
    kind: Literal["numerical", "statistical"]
    level: Level
    operations: tuple[str, ...]
    space: Space
    function: Callable[..., Any]
    may_refuse: bool
    effort: float = 0.0
    accuracy: Level = "core"

    @property
    def law(self) -> str:
        return self.id.partition(".")[0]

    @property
    def visits_operations(self) -> bool:
        """Where cases have a parameter called "operation", each needs only the operation that it names."""
        return any("operation" in names for names in (self.space.axes, *self.space.examples))

    def __call__(self, subject: Subject, case: Case) -> Any:
        wanted = case if self._parameters is None else {name: case[name] for name in self._parameters}
        return self.function(subject, **wanted)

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
    checks: list[Check] = field(default_factory=list, init=False)
    illustrations: list[Illustration] = field(default_factory=list, init=False)

    def numerical(
        self,
        cases: Space,
        *needs: str,
        formula: str = "",
        source: str = "",
        level: Level = "core",
        may_refuse: bool = False,
        sharpen: bool = False,
        name: str = "",
        statement: str = "",
    ) -> Callable[[Numerical], Numerical]:
        """Declare a check that yields claims. `sharpen` adds `NAME_accuracy`, its twin at strict tolerance."""

        def declare(function: Numerical) -> Numerical:
            identity, words = self._introduce(function, name, statement)
            cited = source or self.source
            check = Check(identity, words, formula, cited, "numerical", level, needs, cases, function, may_refuse)
            self.checks.append(check)
            if sharpen:
                twin = replace(check, id=f"{identity}_accuracy", statement=f"{words} {SHARPENED}")
                self.checks.append(replace(twin, level="strict", accuracy="strict"))
            return function

        return declare

    def statistical(
        self,
        cases: Space,
        *needs: str,
        formula: str = "",
        source: str = "",
        level: Level = "core",
        may_refuse: bool = False,
        effort: float = 1.0,
        name: str = "",
        statement: str = "",
    ) -> Callable[[Statistical], Statistical]:
        """Declare a check that returns an experiment. `effort` is its share of the draws, relative to others."""

        def declare(function: Statistical) -> Statistical:
            identity, words = self._introduce(function, name, statement)
            cited = source or self.source
            self.checks.append(
                Check(identity, words, formula, cited, "statistical", level, needs, cases, function, may_refuse, effort)
            )  # fmt: skip
            return function

        return declare

    def picture(self, *needs: str) -> Callable[[Callable[[Subject], Picture]], None]:
        """Declare a picture for the report, made from the subject's own output."""
        return lambda function: self.illustrations.append(Illustration(needs, function))

    def _introduce(self, function: Callable[..., Any], name: str, statement: str) -> tuple[str, str]:
        identity = f"{self.name}.{name or function.__name__}"
        if not (words := statement or function.__doc__):
            raise ValueError(f"{identity} needs a docstring that states its requirement")
        return identity, " ".join(words.split())
