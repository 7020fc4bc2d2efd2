"""What the checks need to know of a family. A member's fields are its parameters, in the order of the operations."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from stochcheck.arrays import Bools, Floats
from stochcheck.evidence.partition import BINS, Partition, levels
from stochcheck.evidence.precision import FLOAT64, Precision
from stochcheck.evidence.tolerance import ROUNDINGS
from stochcheck.families.shares import Estimate, Shares

QUANTILES = np.array([1e-9, 1e-6, 1e-4, 0.002, 0.02, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.98, 0.999, 1 - 1e-5])


@dataclass(frozen=True)
class Family(ABC):
    """Most families need only a formula: see `Formula`, which works the rest out.

    A *conditioning* is how far rounding the inputs and terms once can move a value, in units of eps.
    """

    counts: ClassVar[bool] = False
    """Whether its values are whole numbers."""
    least: ClassVar[float] = 0.0
    """Where its support begins."""
    fixed: ClassVar[tuple[str, ...]] = ()
    """The parameters that a mixture does not estimate."""
    locations: ClassVar[tuple[str, ...]] = ()
    """The parameters that may be negative."""

    @property
    @abstractmethod
    def spread(self) -> float:
        """About the standard deviation."""

    @abstractmethod
    def _score(self, x: Floats) -> tuple[Floats, Floats]:
        """The log-density and its conditioning, at values that the family admits."""

    @abstractmethod
    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        """P(X <= x) and P(X > x), each right in relative terms."""

    @abstractmethod
    def near_quantiles(self, levels: Floats) -> Floats:
        """Values that are spread like the quantiles. They lay out data and cells, so they need not be exact."""

    # The law.

    @classmethod
    def of(cls, case: Mapping[str, Any]) -> Self:
        return cls(*(case[field.name] for field in fields(cls)))

    @property
    def name(self) -> str:
        return re.sub("(?<=.)(?=[A-Z])", "_", type(self).__name__).lower()

    @property
    def parameters(self) -> tuple[Any, ...]:
        return tuple(vars(self).values())

    @property
    def support(self) -> tuple[float, float]:
        return self.least, np.inf

    @property
    def is_point(self) -> bool:
        """Whether all its mass is at one value, as at a closed end of a count's parameter."""
        return self.counts and not self.spread

    @property
    def terms(self) -> float:
        """Those of a series that plain code sums for one value or one draw. They set what a call may cost."""
        return 0.0

    def admits(self, x: Floats) -> Any:
        """Where some member of the family has support. Libraries differ on a density at 0, so none is asked for."""
        return x > 0

    def score(self, x: Floats) -> tuple[Floats, Floats]:
        """The log-density and its conditioning, anywhere."""
        inside = self.admits(x)
        if inside.all():
            return self._score(x)
        log_density, conditioning = np.full(x.shape, -np.inf), np.zeros(x.shape)
        if inside.any():
            log_density[inside], conditioning[inside] = self._score(x[inside])
        return log_density, conditioning

    def logpdf(self, x: Floats) -> Floats:
        return self.score(x)[0]

    def mapped(self, factor: float, shift: float) -> Self:
        """The law of factor X + shift. Only a Gaussian can be shifted, and no count family scaled."""
        raise NotImplementedError

    # What rounding allows.

    def conditioning(self, x: Floats) -> Floats:
        """That of the log-density, from the sizes of the terms that cancel in it."""
        return self.score(x)[1]

    def log_conditioning(self, x: Floats, logs: Floats) -> Floats:
        """The same, given the log-density or the log of a tail."""
        return self.conditioning(x)

    def tail_conditioning(self, x: Floats) -> Floats:
        """That of a probability."""
        return self.conditioning(x)

    def relative_tail_conditioning(self, x: Floats, tail: Floats) -> Floats:
        return self.log_conditioning(x, np.log(np.maximum(tail, FLOAT64.tiny)))

    def resolves(self, x: Floats, precision: Precision) -> Bools:
        """Where the format holds a value well enough for a function of it to be judged."""
        return np.ones(x.shape, dtype=bool)

    def support_in(self, precision: Precision) -> tuple[float, float]:
        """Where rounded draws and quantiles may lie."""
        return self.support

    def overflows(self, precision: Precision) -> bool:
        """Whether a tail is so heavy that a right draw or quantile may be infinite."""
        return False

    def floor(self, precision: Precision) -> float:
        """Below this a positive value may underflow, and so cannot be told from 0."""
        return precision.tiny * max(1.0, getattr(self, "scale", 1.0))

    def highest_level(self, precision: Precision) -> float:
        """A level above this may round to 1."""
        return float(np.exp(-max(1e-9, ROUNDINGS * precision.eps)))

    @abstractmethod
    def levels_of(self, x: Floats, precision: Precision) -> tuple[Floats, Floats]:
        """The least and the greatest level of which x is a quantile: one, or all that an atom or underflow spans."""

    # Where to look.

    @abstractmethod
    def points(self) -> Floats:
        """Values all over the law, to about the 1 - 1e-9 quantile, in no order but with a middling one first."""

    @abstractmethod
    def at_exponents(self, exponents: Floats, side: int) -> Floats:
        """About where the upper (+1) or lower (-1) tail has fallen to exp(-exponent), if it does."""

    def candidates(self, cells: int) -> Floats:
        """Points at which the law may be cut into so many cells, well into both tails."""
        return self.near_quantiles(levels(cells)) + self.counts / 2

    @abstractmethod
    def partition(self, precision: Precision, cells: int = BINS) -> Partition: ...

    def nudged(self, factor: float) -> Iterator[Self]:
        """Members that each differ from the last in one parameter, for code that keeps what it has worked out. None
        has a narrower support."""
        member = self
        for name, value in vars(self).items():
            if isinstance(value, float):
                moved = value + self.spread * (factor - 1) if name == "mean" else value / factor
                yield (member := replace(member, **{name: moved}))

    def strides(self, factor: float) -> Iterator[Self]:
        """The same, by steps that single precision cannot hide."""
        return self.nudged(factor)

    def neighbours(self) -> list[Self]:
        """Members that are far from this one in one parameter."""
        return [replace(self, **{name: value / 2}) for name, value in vars(self).items() if isinstance(value, float)]

    # As a component.

    def plain(self) -> dict[str, Any]:
        return {"family": self.name, **vars(self)}

    def log_density_towards_zero(self) -> float:
        """The limit from above, for a density that starts at 0."""
        return -np.inf

    def maximiser(self, rows: Shares) -> dict[str, Estimate]:
        """The weighted maximum-likelihood parameters. A family that need only climb has none."""
        return {}

    def matched(self, rows: Shares) -> Self:
        """For a family that need only climb, the member with about the rows' mean and variance."""
        raise NotImplementedError
