"""Summaries of weighted data that merge exactly, and that stay accurate under a large offset."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, Self

from .engines import Array, Namespace, power_sums


class Statistic(Protocol):
    """An immutable summary. Merging is associative and commutative, and equals one pass over both parts."""

    @property
    def weight(self) -> float: ...

    @property
    def _fields(self) -> tuple[str, ...]: ...

    def merged(self, other: Self) -> Self: ...


class Total(NamedTuple):
    """The sum of the weights, and the weighted sum of the values."""

    weight: float = 0.0
    total: float = 0.0

    @classmethod
    def of(cls, xp: Namespace, x: Array, weights: Array) -> "Total":
        return cls(*power_sums(xp, x, weights)[:2])

    @property
    def mean(self) -> float:
        return self.total / self.weight

    def merged(self, other: "Total") -> "Total":
        return Total(self.weight + other.weight, self.total + other.total)


# divergence(value - mean, value, mean). The difference comes separately because it is known more exactly.
Divergence = Callable[[float, float, float], float]


class Moments(NamedTuple):
    """Weight, mean and variance. The mean is held in two doubles, as `mean + mean_rest`."""

    weight: float = 0.0
    mean: float = 0.0
    mean_rest: float = 0.0
    spread: float = 0.0

    @classmethod
    def of(cls, xp: Namespace, x: Array, weights: Array) -> Self:
        weight, total, _ = power_sums(xp, x, weights)
        if weight == 0:
            return cls()
        mean, rest = total / weight, 0.0
        # The second round runs only when the spread is below the first mean's rounding error.
        for _ in range(2):
            mean += rest
            _, first, second = power_sums(xp, x, weights, mean)
            rest = first / weight
            variance = second / weight - rest * rest
            if variance >= rest * rest:
                break
        return cls(weight, mean, 0.0, max(variance, 0.0)).shifted(rest)

    def shifted(self, shift: float) -> Self:
        """The same with `shift` added to the mean; Knuth's two-sum keeps what rounding drops."""
        mean = self.mean + shift
        taken = mean - self.mean
        rest = self.mean_rest + ((self.mean - (mean - taken)) + (shift - taken))
        return type(self)(self.weight, mean + rest, rest - ((mean + rest) - mean), self.spread)

    def merged(self, other: Self) -> Self:
        return self.pooled(other, lambda difference, _value, _mean: difference * difference)

    def pooled(self, other: Self, divergence: Divergence) -> Self:
        """Merge, where `spread` is the mean Bregman divergence from the mean: within parts plus between."""
        heavy, light = (self, other) if self.weight >= other.weight else (other, self)
        if light.weight == 0:
            return heavy
        weight = heavy.weight + light.weight
        share = light.weight / weight
        distance = (light.mean - heavy.mean) + (light.mean_rest - heavy.mean_rest)
        _, mean, rest, _ = heavy.shifted(share * distance)
        spread = (1 - share) * (heavy.spread + divergence(-share * distance, heavy.mean, mean))
        spread += share * (light.spread + divergence((1 - share) * distance, light.mean, mean))
        return type(self)(weight, mean, rest, spread)
