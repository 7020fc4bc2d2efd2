"""Moments, tails and quantiles of a law, from those of its leaves. A single leaf is a mixture of one."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stochref.arguments import Floats
from stochref.data import as_floats

if TYPE_CHECKING:
    from .leaf import LeafDistribution

# At an atom, a level this near the computed CDF counts as reached, so that rounding cannot skip a value.
SLACK = 64 * sys.float_info.epsilon
_INFINITY_BITS = 0x7FF0_0000_0000_0000


class Summaries(ABC):
    """Functions of x or q take a number or an array, and give that shape. A NaN gives NaN in its place."""

    @abstractmethod
    def weighted_leaves(self) -> list[tuple[float, "LeafDistribution"]]:
        """Every leaf, depth first, with its weight in the whole."""

    def mean(self) -> float:
        return sum(weight * leaf.moments()[0] for weight, leaf in self._present())

    def variance(self) -> float:
        if math.isinf(centre := Summaries.mean(self)):  # a user's family may have a parameter called `mean`
            return math.inf
        moments = [(weight, *leaf.moments()) for weight, leaf in self._present()]
        return sum(weight * variance + weight * (mean - centre) * (mean - centre) for weight, mean, variance in moments)

    def cdf(self, x: ArrayLike) -> Floats:
        """P(X <= x)."""
        return _elementwise(lambda flat: self._tails(flat)[0], as_floats("x", x))

    def sf(self, x: ArrayLike) -> Floats:
        """P(X > x), right in relative terms where 1 - cdf would be 0."""
        return _elementwise(lambda flat: self._tails(flat)[1], as_floats("x", x))

    def quantile(self, q: ArrayLike) -> Floats:
        """The least x with P(X <= x) >= q. At 0 and 1, the ends of the support."""
        return _elementwise(self._quantiles, _levels(q))

    def tail_mean(self, q: ArrayLike) -> Floats:
        """The mean of the highest 1 - q of the mass: the expected shortfall. An atom at the quantile is split."""
        return _elementwise(self._tail_means, _levels(q))

    def _present(self) -> list[tuple[float, "LeafDistribution"]]:
        return [(weight, leaf) for weight, leaf in self.weighted_leaves() if weight > 0]

    def _tails(self, x: Floats) -> tuple[Floats, Floats]:
        below, above = sum(weight * _leaf_tails(leaf, x) for weight, leaf in self._present()) + np.zeros((2, 1))
        # The larger tail comes from the smaller, since the weights sum to 1 only to rounding.
        return np.where(below < above, below, 1 - above), np.where(below < above, 1 - below, above)

    def _quantiles(self, q: Floats) -> Floats:
        present, upper = self._present(), q > 0.5
        discrete = present[0][1].discrete
        # Above a half, the level itself has been rounded by up to 2**-54.
        slack = SLACK * np.minimum(q, 1 - q) + upper * 2.0**-54 * any(discrete or leaf.has_atom for _, leaf in present)

        def excess(x: Floats) -> Floats:
            """cdf(x) - q. Whole weights are summed apart from the tails, which alone vary between two clusters."""
            passed = ahead = rest = np.zeros(len(x))
            for weight, leaf in present:
                below, above = _leaf_tails(leaf, x)
                past = below > above
                passed, ahead = passed + weight * past, ahead + weight * ~past
                rest = rest + weight * np.where(past, -above, below)
            return np.where(upper, (1 - q) - ahead, passed - q) + rest

        if discrete:
            x = _least_double(lambda x: excess(x) >= -slack, len(q))
        else:
            x = _least_double(lambda x: excess(x) >= 0, len(q))
            x[np.abs(excess(np.zeros(1))) <= slack] = 0.0  # an atom, or a median that rounding would put at -1e-16
        lows, highs = zip(*(leaf.extremes() for _, leaf in present), strict=True)
        x[q == 0], x[q == 1] = min(lows), max(highs)
        return x

    def _tail_means(self, q: Floats) -> Floats:
        x = self._quantiles(q)
        beyond = sum(weight * _leaf_mean_above(leaf, x) for weight, leaf in self._present())
        # The last term is the part of an atom at x that lies in the tail. It also cancels the rounding of x.
        means = np.maximum((beyond + x * ((1 - q) - self._tails(x)[1])) / (1 - q), x)
        return np.asarray(np.select([q == 0, (q == 1) | (x == math.inf)], [Summaries.mean(self), x], means))


def _levels(q: ArrayLike) -> Floats:
    levels = as_floats("q", q)
    if (outside := (levels < 0) | (levels > 1)).any():
        raise ValueError(f"q must be in the range 0 <= q <= 1, got {levels[outside][0]}")
    return levels


@np.errstate(all="ignore")
def _elementwise(function: Callable[[Floats], Floats], values: Floats) -> Floats:
    flat = values.ravel()
    missing = np.isnan(flat)
    return np.where(missing, math.nan, function(np.where(missing, 0.0, flat))).reshape(values.shape)[()]


def _leaf_tails(leaf: "LeafDistribution", x: Floats) -> Floats:
    """P(X <= x) and P(X > x), as two rows. The family is asked only within its range."""
    return _within_range(leaf, x, leaf.tails, (0.0, 1.0), (1.0, 0.0))


def _leaf_mean_above(leaf: "LeafDistribution", x: Floats) -> Any:
    return _within_range(leaf, x, lambda inside: [leaf.mean_above(inside)], (leaf.moments()[0],), (0.0,))[0]


def _within_range(
    leaf: "LeafDistribution", x: Floats, function: Any, before: tuple[float, ...], after: tuple[float, ...]
) -> Floats:
    least, most = leaf.support_range
    values = np.array(function(x.clip(least, most)), dtype=np.float64)
    np.copyto(values, np.array(before)[:, None], where=x < least)
    np.copyto(values, np.array(after)[:, None], where=x > most)
    return values


def _least_double(holds: Callable[[Floats], NDArray[np.bool_]], size: int) -> Floats:
    """Where each of `size` conditions starts to hold. Halving on the bits finds any scale, and an atom exactly."""

    def doubles(ranks: NDArray[np.int64]) -> Floats:
        return np.copysign(np.abs(ranks).view(np.float64), ranks)

    low, high = np.full(size, -_INFINITY_BITS), np.full(size, _INFINITY_BITS)
    for _ in range(64):
        middle = (low >> 1) + (high >> 1) + (low & high & 1)
        reached = holds(doubles(middle))
        low, high = np.where(reached, low, middle), np.where(reached, middle, high)
    return doubles(high)
