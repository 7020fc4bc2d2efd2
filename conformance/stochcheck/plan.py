"""What a run is asked to do. With the subject it fixes every case, draw and verdict, unless the run has to shrink."""

import difflib
import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from stochcheck.errors import UsageError
from stochcheck.evidence.tolerance import Level
from stochcheck.subjects.target import Target

ProfileName: TypeAlias = Literal["quick", "default", "certify"]


@dataclass(frozen=True)
class Profile:
    numerical_cases: int
    statistical_cases: int
    work: float
    """The screen of a check of effort 1, in the units of `Experiment.cost`."""
    minutes: float | None
    """The run's bound, unless the plan sets one."""
    thorough: bool = True
    """Whether to try the costly examples, and every landmark however many there are."""

    @property
    def climbing_steps(self) -> int:
        return self.thorough * self.numerical_cases // 2


PROFILES: dict[ProfileName, Profile] = {
    "quick": Profile(numerical_cases=12, statistical_cases=6, work=1e6, minutes=1, thorough=False),
    "default": Profile(numerical_cases=96, statistical_cases=48, work=1e7, minutes=5),
    # Errors four times smaller take sixteen times the draws.
    "certify": Profile(numerical_cases=512, statistical_cases=96, work=1.6e8, minutes=None),
}


MOST_WORK = 1e11
"""A stored case may ask for some hours of draws at most."""

Number: TypeAlias = Annotated[float, Field(strict=True)]
Seed: TypeAlias = Annotated[int, Field(strict=True, ge=0, le=2**128)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)


class Extent(Part):
    """Some values of one parameter: those from `min` to `max` inclusive, or those listed."""

    min: Number | None = None
    max: Number | None = None
    values: tuple[Any, ...] | None = None

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if (self.min is None and self.max is None) != bool(self.values):
            raise ValueError("give a list of values, or a table with min, max or both")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max")
        return self

    def __contains__(self, value: Any) -> bool:
        if self.values:
            return (list(value) if isinstance(value, tuple) else value) in self.values
        above = isinstance(value, int | float) and (self.min is None or value >= self.min)
        return above and (self.max is None or value <= self.max)

    def __str__(self) -> str:
        if self.values:
            return " or ".join(f"{value:.10g}" if isinstance(value, float) else str(value) for value in self.values)
        ends = [f"{word} {end:.10g}" for word, end in (("from", self.min), ("up to", self.max)) if end is not None]
        return " ".join(ends)


def _listed(given: Any) -> Any:
    return given if isinstance(given, dict | Extent) else {"values": given if isinstance(given, list) else [given]}


Region: TypeAlias = dict[str, Annotated[Extent, BeforeValidator(_listed)]]


def within(region: Region, case: Mapping[str, Any]) -> bool:
    return all(name in case and case[name] in extent for name, extent in region.items())


def scope_of(region: Region) -> str:
    return ", ".join(f"{name} {extent}" for name, extent in region.items()) or "the whole range"


class Rerun(Part):
    """With the seed and the case, this repeats a finding's very draws."""

    stream: str
    work: float = Field(ge=0, le=MOST_WORK)
    view: str | None = None
    direction: str | None = None
    most_values: int | None = Field(default=None, ge=1)
    """The size of the largest call, where a slow subject was given smaller ones than usual."""
    sweep: bool = False
    """Whether the case was one of many. It then draws from its check's shared sample, and its costliest call once."""


class Draws(Rerun):
    """The draws on which a stored case failed."""

    seed: Seed

    @property
    def conditions(self) -> Rerun:
        return Rerun(**self.model_dump(exclude={"seed"}))


class RecordedEffect(Part):
    """What a stored case showed: the mean score of this direction is off by at least `size`."""

    view: str
    direction: str
    size: Number = Field(gt=0)
    work: Number = Field(gt=0, le=MOST_WORK)
    """The work at which a subject without the fault can rule it out."""
    most: Number | None = Field(default=None, gt=0)
    """Beyond this size, the fault has outgrown its waiver."""


Sizes: TypeAlias = dict[str, Annotated[Number, Field(ge=0)]]


class Allowance(Part):
    """One thing that a waiver lets through."""

    check: str | None = None
    """By default, all of the waiver's."""
    region: Region = {}
    """A check that lacks one of its parameters ignores that one."""
    failure: str | None = None
    """A failure that has no size, such as an error raised or a wrong shape."""
    view: str | None = None
    up_to: Sizes = {}
    """Without a view, each quantity's error as a share of its scale. With one, the shift along each direction."""

    @model_validator(mode="after")
    def _allows_one_thing(self) -> Self:
        if bool(self.failure) == bool(self.up_to):
            raise ValueError("give failure or up_to, and not both")
        return self

    def covers(self, case: Mapping[str, Any]) -> bool:
        return all(case[name] in extent for name, extent in self.region.items() if name in case)


class Waiver(Part):
    """A known failure that does not fail the run."""

    check: str
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    expires: date | None = None
    """The last day on which it holds, in UTC."""
    region: Region = {}
    also: tuple[str, ...] = ()
    """Other checks that the same fault may fail."""
    case: dict[str, Any]
    draws: Draws | None = None
    effect: RecordedEffect | None = None
    errors: Sizes = {}
    """Beyond these errors at the stored case, the fault has outgrown its waiver."""
    allow: tuple[Allowance, ...] | None = Field(default=None, max_length=10_000)
    """What it lets through. Without this it is a switch, which lets through anything in its region."""

    @property
    def is_switch(self) -> bool:
        return self.allow is None

    def applies_to(self, check: str) -> bool:
        return check == self.check or check in self.also

    @property
    def scope(self) -> str:
        return scope_of(self.region)


class KeptCase(Part):
    """A case that once failed, and now runs first."""

    check: str
    case: dict[str, Any]
    draws: Draws | None = None


class Shard(Part):
    index: int = Field(ge=1)
    count: int = Field(ge=1, le=1000)

    @model_validator(mode="after")
    def _exists(self) -> Self:
        if self.index > self.count:
            raise ValueError(f"there is no shard {self}")
        return self

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"


class Plan(Part):
    target: Target = Target()
    only: tuple[str, ...] = ()
    level: Level = "core"
    profile: ProfileName = "default"
    # A fresh seed has 53 bits, so that every JSON reader keeps it exact.
    seed: Seed = Field(default_factory=lambda: secrets.randbits(53))
    alpha: Number = Field(default=1e-9, ge=1e-15, lt=1)
    """The chance that a correct subject fails the run is at most this."""
    timeout: Number = Field(default=60.0, gt=0, le=86_400)
    minutes: Annotated[Number, Field(gt=0, le=100_000)] | None = None
    """The run shrinks to end within about this time. By default, the profile's bound."""
    memory: Number = Field(default=4.0, ge=0.25, le=4096)
    """The subject's limit, in GiB."""
    extensions: tuple[str, ...] = ()
    """Files or modules that declare further laws and requirements."""
    require: tuple[str, ...] = ()
    """Laws, checks and operations that must be covered."""
    points: dict[str, Annotated[tuple[dict[str, Any], ...], Field(max_length=1000)]] = {}
    """The user's own cases, by law or check."""
    ranges: dict[str, Region] = {}
    """The user's own ranges, by law or check, in place of the standard ones."""
    waivers: tuple[Waiver, ...] = Field(default=(), max_length=1000)
    kept: tuple[KeptCase, ...] = Field(default=(), max_length=10_000)
    shard: Shard | None = None

    @property
    def bound_in_minutes(self) -> float | None:
        return self.minutes or PROFILES[self.profile].minutes

    def within_limits(self, limits: Mapping[str, Mapping[str, Any]]) -> Self:
        """With the ranges of a subject's known limits, except where the user has given that parameter a range."""
        ranges: dict[str, Region] = {}
        for reason, given in limits.items():
            try:
                regions = Plan(ranges=dict(given)).ranges
            except ValidationError as error:
                raise UsageError(f"the subject's limit {reason!r}: {explain_invalid(error)}") from None
            for name, region in regions.items():
                if twice := region.keys() & ranges.setdefault(name, {}).keys():
                    raise UsageError(f"two of the subject's limits give a range for {name}.{min(twice)}")
                of_law = self.ranges.get(name.partition(".")[0], {})
                ranges[name] |= {parameter: of_law.get(parameter, extent) for parameter, extent in region.items()}
        for name, region in self.ranges.items():
            ranges[name] = ranges.get(name, {}) | region
        return self.model_copy(update={"ranges": ranges}) if limits else self


def explain_invalid(error: ValidationError) -> str:
    """The first problem, on one line that names the key."""
    # A misspelt key is also a missing one, and its own name says more.
    first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    place = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in first["loc"]).lstrip(".")
    if first["type"] == "extra_forbidden":
        return f"{place}: there is no such key"
    if first["type"] == "too_long":
        return f"{place}: there can be {first['ctx']['max_length']:,} at most (got {len(first['input']):,})"
    message = first["msg"].removeprefix("Value error, ").replace("tuple", "list").replace("Tuple", "List")
    given = f" (got {first['input']!r:.60})" if isinstance(first["input"], str | int | float) and place else ""
    return f"{place}: {message}{given}".removeprefix(": ")


def suggestion(name: str, known: Collection[str]) -> str:
    """The end of a message about an unknown name."""
    return "".join(f"; did you mean {near}?" for near in difflib.get_close_matches(name, known, n=1))
