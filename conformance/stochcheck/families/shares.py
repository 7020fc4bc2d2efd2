"""The rows as one component sees them in an EM step, and averages that know their own conditioning."""

from dataclasses import dataclass

import numpy as np

from stochcheck.arrays import Floats

STRAY_SHARE = 1e-3
"""A component with less than this share off one value has collapsed. A library's floor may keep as much off it."""


@dataclass(frozen=True)
class Estimate:
    """A right value, with what `close` needs to judge an answer by it."""

    value: float | Floats
    scale: float
    conditioning: float | Floats

    @classmethod
    def positive(cls, value: float, relative_conditioning: float) -> "Estimate":
        return cls(value, value, value * relative_conditioning)


@dataclass(frozen=True)
class Shares:
    x: Floats
    shares: Floats
    """Each row's weight times its responsibility: positive, and summing to 1."""
    doubt: Floats
    """The relative change in each share, in units of eps, that rounding could cause."""
    summing: float
    """How many roundings a plain running sum over the rows amounts to."""

    def average(self, values: Floats, conditioning: Floats) -> tuple[float, float]:
        """The weighted mean, and its conditioning given that of the values."""
        # The second pass recovers what the first lost to a large offset.
        mean = self.shares @ values
        mean += self.shares @ (values - mean)
        errors = self.doubt * np.abs(values - mean) + self.summing * np.abs(values) + conditioning
        return float(mean), float(self.shares @ errors)

    def expectation(self, values: Floats) -> float:
        # A row with a share below any format's resolution cannot have counted, though its score may overflow.
        felt = self.shares > 1e-30
        return float(self.shares[felt] @ values[felt])

    def mean(self) -> Estimate:
        """The mean of rows that are not negative."""
        mean, conditioning = self.average(self.x, self.x)
        return Estimate(mean, mean, conditioning)

    def moments(self, values: Floats, conditioning: Floats) -> tuple[Estimate, Estimate]:
        """A location and a variance."""
        mean, of_mean = self.average(values, conditioning)
        distance = values - mean
        distance -= self.shares @ distance
        variance, of_variance = self.average(distance**2, 2 * np.abs(distance) * conditioning)
        return Estimate(mean, variance**0.5, of_mean), Estimate(variance, variance, of_variance)

    def collapse(self, spread: float) -> bool:
        """Whether nearly all the weight lies on one value, or within a hundredth of `spread`. The maximum is then
        at or near the edge of the parameter space, where libraries rightly step in with floors and refusals."""
        heaviest = self.shares[self.x == self.x[self.shares.argmax()]].sum()
        return bool(
            heaviest > 1 - STRAY_SHARE or self.shares @ (self.x - self.shares @ self.x) ** 2 < (spread / 100) ** 2
        )
