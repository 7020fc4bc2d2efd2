"""What the oracle needs to know of a family. The fields of a subclass are the parameters of the plain form."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.laws.mixture.shares import Estimate, Shares


@dataclass(frozen=True)
class Family(ABC):
    counts: ClassVar[bool] = False
    """Whether its values are whole numbers."""
    least: ClassVar[float] = 0.0
    """Where its support begins."""
    fixed: ClassVar[tuple[str, ...]] = ()
    """The parameters that are not estimated."""
    locations: ClassVar[tuple[str, ...]] = ()
    """The parameters that may be negative."""

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    def plain(self) -> dict[str, Any]:
        return {"family": self.name, **vars(self)}

    @property
    def support(self) -> tuple[float, float]:
        return self.least, np.inf

    @property
    @abstractmethod
    def spread(self) -> float:
        """About the standard deviation."""

    @property
    def is_point(self) -> bool:
        """Whether all its mass is at one value, as at a closed end of a count's parameter."""
        return self.counts and not self.spread

    def score(self, x: Floats) -> tuple[Floats, Floats]:
        """The log-density, and the size of the terms in its textbook form, which each round."""
        inside = self.admits(x)
        log_density, conditioning = np.full(x.shape, -np.inf), np.zeros(x.shape)
        if inside.any():
            log_density[inside], conditioning[inside] = self._score(x[inside])
        return log_density, conditioning

    def admits(self, x: Floats) -> Any:
        """Where some member of the family has support. Libraries differ on a density at 0, so none is asked for."""
        return x > 0

    @abstractmethod
    def _score(self, x: Floats) -> tuple[Floats, Floats]: ...

    @abstractmethod
    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        """P(X <= x) and P(X > x), each right in relative terms."""

    @abstractmethod
    def near_quantiles(self, levels: Floats) -> Floats:
        """Values that are spread like the quantiles. They lay out data and cells, so they need not be exact."""

    def log_density_towards_zero(self) -> float:
        """The limit from above, for a density that starts at 0."""
        return -np.inf

    def maximiser(self, rows: Shares) -> dict[str, Estimate]:
        """The weighted maximum-likelihood parameters. A family that need only climb has none."""
        return {}

    def matched(self, rows: Shares) -> Self:
        """For a family that need only climb, the member with about the rows' mean and variance."""
        raise NotImplementedError

    def mapped(self, factor: float, shift: float) -> Self:
        """The law of factor X + shift. Only a Gaussian can be shifted, and no count family scaled."""
        raise NotImplementedError
