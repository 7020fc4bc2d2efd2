"""The Gamma law."""

import math
import sys
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np

from stochref.arguments import Floats, Parameter
from stochref.numerics.elementary import SMALLEST
from stochref.numerics.gamma import DIGAMMA_SERIES

from ..closed_form import Formula, ShapeScaleDistribution
from ..encoding import Block
from ..engines import Array, Namespace, dot, log_ratio, power_sums
from ..errors import ROUNDING_WIDTH
from ..leaf import FamilyEstimator, require_spread
from ..sampling import Stream
from ..special import (
    MAX_AMPLIFICATION,
    SERIES_REACH,
    STIRLING_FROM,
    STIRLING_SERIES,
    log_gap,
    log_peak,
    near_log_gap,
    polynomial,
    split,
)
from ..statistics import Moments, Total
from ..tails import gamma_tails

# log k - digamma(k) is the derivative of Stirling's series, and Newton's method needs the next one too.
GAP_SERIES = DIGAMMA_SERIES[: len(STIRLING_SERIES)]
SLOPE_SERIES = tuple((2 * j + 2) * term for j, term in enumerate(GAP_SERIES))


class GammaMoments(Moments):
    """The spread is the logarithm of the mean less the mean of the logarithms."""

    def merged(self, other: Self) -> Self:
        return self.pooled(other, _divergence)


def _divergence(difference: float, value: float, mean: float) -> float:
    excess = difference / mean
    if abs(excess) < SERIES_REACH:
        return float(near_log_gap(excess))
    return excess - (math.log(value) - math.log(mean))


@dataclass(frozen=True)
class GammaDistribution(ShapeScaleDistribution):
    """Shape `k` and scale `theta`."""

    k: float
    theta: float
    name: str | None = None
    keys: str | None = None

    no_data = GammaMoments()

    def __post_init__(self) -> None:
        self.store(k=Parameter("the shape k").scalar(self.k), theta=Parameter("the scale theta").scalar(self.theta))
        if self.k * self.theta == math.inf:
            raise ValueError(f"the mean k * theta overflows at k={self.k} and theta={self.theta}")

    @property
    def shape_and_scale(self) -> tuple[float, float]:
        return self.k, self.theta

    @property
    def is_spike(self) -> bool:
        return self.k > ROUNDING_WIDTH**-2

    @cached_property
    def _mean(self) -> tuple[float, float]:
        return split(Fraction(self.k) * Fraction(self.theta))

    def formula(self, xp: Namespace) -> Formula:
        k, theta, log_scale = self.k, self.theta, math.log(self.theta)
        short = k < 1 or k * (1 + math.log(k) + abs(log_scale)) <= MAX_AMPLIFICATION
        constant = -(math.lgamma(k) + k * log_scale) if short else log_peak(k) + math.log(k)

        def log_pdf(x: Array, log_x: Array) -> Array:
            if short:
                scores = (k - 1) * log_x
                scores -= x / theta
            else:  # The terms above would cancel. Measure from the mean instead.
                scores = _gaps(xp, x, *self._mean, k)
                scores *= -k
                scores -= log_x
            scores += constant
            return scores

        return log_pdf

    def moments(self) -> tuple[float, float]:
        return self.k * self.theta, self.k * self.theta * self.theta

    def _gamma_tails(self, x: Floats) -> Floats:
        mean, rest = self._mean
        return gamma_tails(self.k, x / self.theta, log_ratio(np, x, self.theta), ((mean - x) + rest) / self.theta)

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        below, above, _ = self._gamma_tails(x)
        return below, above

    def mean_above(self, x: Floats) -> Floats:
        _, above, density = self._gamma_tails(x)
        return np.asarray(self.theta * (self.k * above + density))

    def draw(self, stream: Stream, n: int) -> Floats:
        return stream.gamma(self.k, self.theta, n)

    def summarise(self, xp: Namespace, block: Block, weights: Array, estimate: Any) -> GammaMoments:
        weight, amount = Total.of(xp, block.x, weights)
        if weight == 0:
            return GammaMoments()
        mean = max(amount / weight, SMALLEST)
        spread = math.log(mean) - dot(xp, weights, block.log_x) / weight
        # The plain difference serves unless it cancels, or the products underflowed and nothing would do better.
        if 1 + abs(math.log(mean)) <= 2 * MAX_AMPLIFICATION * spread or mean < sys.float_info.min:
            return GammaMoments(weight, mean, 0.0, max(spread, 0.0))
        rest = power_sums(xp, block.x, weights, mean)[1] / weight
        gaps = _gaps(xp, block.x, mean, rest, 0.5 / max(spread, 1e-9))
        if not math.isfinite(total_gap := dot(xp, weights, gaps)):
            total_gap = dot(xp, weights, xp.where(weights > 0, gaps, 0.0))
        return GammaMoments(weight, mean, 0.0, total_gap / weight).shifted(rest)

    def fitted(self, statistic: GammaMoments) -> Self:
        shape = solve_shape(require_spread(statistic.spread, self))
        return self.replace(k=shape, theta=require_spread(statistic.mean / shape, self))

    def prior(self) -> tuple[float, float]:
        mean = self.k * self.theta
        return mean, math.log(mean) - digamma_gap(self.k)[0]

    def pseudo_statistic(self, prior: tuple[float, float], weight: float, observed: Any) -> GammaMoments:
        return GammaMoments(weight, prior[0], 0.0, math.log(prior[0]) - prior[1])


def _gaps(xp: Namespace, x: Array, mean: float, mean_rest: float, shape: float) -> Array:
    return log_gap(xp, x - mean, mean, log_ratio(xp, x, mean), -mean_rest, shape)


def digamma_gap(k: float) -> tuple[float, float]:
    """log k - digamma(k), without the cancellation of that form, and minus its derivative in log k."""
    gap = slope = 0.0
    x = k
    while x < STIRLING_FROM:
        gap += 1 / x - math.log1p(1 / x)
        slope += k / x / x / (x + 1)
        x += 1
    square = 1 / x / x
    gap += (0.5 + polynomial(GAP_SERIES, square) / x) / x
    slope += k / x * (0.5 + polynomial(SLOPE_SERIES, square) / x) / x
    return gap, slope


def solve_shape(spread: float) -> float:
    """The k with log k - digamma(k) = spread."""
    # Minka's start is within 1.5%, and on logarithmic axes the curve is nearly straight: four steps suffice.
    k = (3 - spread + math.sqrt((spread - 3) ** 2 + 24 * spread)) / (12 * spread)
    for _ in range(4):
        gap, slope = digamma_gap(k)
        k *= (gap / spread) ** (gap / slope)
    return k


class GammaEstimator(FamilyEstimator):
    """`suff_stat` is (mean, mean of the logarithm)."""

    standard = GammaDistribution(1.0, 1.0)
