"""What a distribution says about itself, as plain data."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum


class DensitySemantics(Enum):
    """How `log_density` relates to the true log-density."""

    EXACT = "exact"
    LOWER_BOUND = "lower_bound"
    UPPER_BOUND = "upper_bound"
    ESTIMATE = "estimate"

    @classmethod
    def of_sum(cls, terms: Iterable["DensitySemantics"]) -> "DensitySemantics":
        """A sum keeps a bound only if every inexact term errs the same way."""
        inexact = set(terms) - {cls.EXACT}
        if not inexact:
            return cls.EXACT
        return inexact.pop() if len(inexact) == 1 else cls.ESTIMATE


@dataclass(frozen=True)
class Capabilities:
    """The engines on which a distribution can be scored and fitted."""

    engine_ready: tuple[str, ...]


@dataclass(frozen=True)
class Declaration:
    """The names of a distribution's parameters and statistics, its support, and the same for its children."""

    name: str
    parameters: tuple[str, ...]
    statistics: tuple[str, ...]
    support: str
    children: tuple["Declaration", ...] = ()


@dataclass(frozen=True)
class Decomposition:
    """How work on a mixture can be split: by component, with no stacked tensor to shard."""

    num_units: int
    axis: str = "component"
    reduction: str = "logsumexp"
    statistics_reduction: str = "sum"
    engine_axis: int | None = None
