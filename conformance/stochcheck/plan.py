"""What a run is asked to do. With the subject, the plan fixes every case, draw and verdict."""

import secrets
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, ValidationError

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


PROFILES: dict[ProfileName, Profile] = {
    "quick": Profile(numerical_cases=16, statistical_cases=8, work=1e6),
    "default": Profile(numerical_cases=96, statistical_cases=48, work=1e7),
    # Errors four times smaller take sixteen times the draws.
    "certify": Profile(numerical_cases=512, statistical_cases=96, work=1.6e8),
}


class Plan(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    target: Target = Target()
    only: tuple[str, ...] = ()
    level: Level = "core"
    profile: ProfileName = "default"
    # A fresh seed has 53 bits, so that every JSON reader keeps it exact.
    seed: int = Field(default_factory=lambda: secrets.randbits(53), ge=0)
    alpha: float = Field(default=1e-9, ge=1e-15, lt=1)
    """The chance that a correct subject fails the run is at most this."""
    timeout: float = Field(default=60.0, gt=0, le=86_400)
    memory: float = Field(default=4.0, ge=0.25, le=4096)
    """The subject's limit, in GiB."""
    extensions: tuple[str, ...] = ()
    """Files or modules that declare further laws and requirements."""

    @classmethod
    def of(cls, **choices: Any) -> Self:
        """A plan from a user's choices, where None leaves the default."""
        try:
            return cls(**{name: value for name, value in choices.items() if value is not None})
        except ValidationError as error:
            raise UsageError(explain_invalid(error)) from None


def explain_invalid(error: ValidationError) -> str:
    """The first problem, on one line that names the key."""
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    given = f" (got {first['input']!r})" if isinstance(first["input"], str | int | float) and place else ""
    return f"{place}: {first['msg']}{given}".removeprefix(": ")
