"""The Gaussian law, and the law of its exponential."""

import math
import sys
from dataclasses import dataclass
from decimal import Context, Decimal
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np

from stochref.arguments import Floats, Parameter
from stochref.numerics.elementary import SMALLEST

from ..closed_form import ClosedFormDistribution, Formula
from ..encoding import Block, Support
from ..engines import Array, Namespace, exp, log_ratio
from ..errors import ROUNDING_WIDTH
from ..leaf import FamilyEstimator, require_spread
from ..sampling import Stream
from ..special import LOG_2PI, MAX_AMPLIFICATION
from ..statistics import Moments
from ..tails import exp_or_inf, normal_tails

MEAN, VARIANCE = Parameter("the mean mu", -math.inf), Parameter("the variance sigma2")


@dataclass(frozen=True)
class GaussianDistribution(ClosedFormDistribution):
    """Mean `mu` and variance `sigma2`."""

    mu: float
    sigma2: float
    name: str | None = None
    keys: str | None = None

    support: ClassVar[Support] = "real"
    no_data = Moments()

    def __post_init__(self) -> None:
        self.store(mu=MEAN.scalar(self.mu), sigma2=VARIANCE.scalar(self.sigma2))

    @property
    def is_spike(self) -> bool:
        return math.sqrt(self.sigma2) < ROUNDING_WIDTH * abs(self.mu)

    def formula(self, xp: Namespace) -> Formula:
        return _bell(self.mu, self.sigma2)

    def moments(self) -> tuple[float, float]:
        return self.mu, self.sigma2

    def _standardised(self, x: Floats) -> Floats:
        return (x - self.mu) / math.sqrt(self.sigma2)

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        return normal_tails(self._standardised(x))

    def mean_above(self, x: Floats) -> Floats:
        return np.asarray(self.mu * self.tails(x)[1] + self.sigma2 * np.exp(self.formula(np)(x, None)))

    def draw(self, stream: Stream, n: int) -> Floats:
        return stream.normal(self.mu, math.sqrt(self.sigma2), n)

    def summarise(self, xp: Namespace, block: Block, weights: Array, estimate: Any) -> Moments:
        return Moments.of(xp, block.x, weights)

    def fitted(self, statistic: Moments) -> Self:
        return self.replace(mu=statistic.mean, sigma2=require_spread(statistic.spread, self))

    def prior(self) -> tuple[float, float]:
        return self.mu, self.sigma2

    def pseudo_statistic(self, prior: tuple[float, float], weight: float, observed: Any) -> Moments:
        return Moments(weight, prior[0], 0.0, prior[1])


@dataclass(frozen=True)
class LogGaussianDistribution(GaussianDistribution):
    """The logarithm of a draw has mean `mu` and variance `sigma2`."""

    support = "positive"

    @property
    def is_spike(self) -> bool:
        return math.sqrt(self.sigma2) < max(ROUNDING_WIDTH, sys.float_info.epsilon * abs(self.mu))

    def formula(self, xp: Namespace) -> Formula:
        # Plain logarithms need no pass of their own, since the bell takes the centre off.
        plain = _plain_logs_serve(self.mu, math.sqrt(self.sigma2))
        centre, bell = self.mu, _bell(self.mu if plain else 0.0, self.sigma2)

        def log_pdf(x: Array, log_x: Array) -> Array:
            scores = bell(log_x if plain else centred_logs(xp, x, centre), None)
            scores -= log_x
            return scores

        return log_pdf

    def moments(self) -> tuple[float, float]:
        log_variance = 2 * (self.mu + self.sigma2) + math.log(-math.expm1(-self.sigma2))
        return exp_or_inf(self.mu + self.sigma2 / 2), exp_or_inf(log_variance)

    def _standardised(self, x: Floats) -> Floats:
        width = math.sqrt(self.sigma2)
        return (np.log(x) - self.mu if _plain_logs_serve(self.mu, width) else centred_logs(np, x, self.mu)) / width

    def mean_above(self, x: Floats) -> Floats:
        return self.moments()[0] * normal_tails(self._standardised(x) - math.sqrt(self.sigma2))[1]

    def draw(self, stream: Stream, n: int) -> Floats:
        draws: Floats = exp(np, super().draw(stream, n))
        return np.maximum(draws, SMALLEST)

    def summarise(self, xp: Namespace, block: Block, weights: Array, estimate: Any) -> Moments:
        return log_moments(xp, block, weights)


def log_moments(xp: Namespace, block: Block, weights: Array) -> Moments:
    """The moments of log x, accurate even where the values differ only in their last digits."""
    rough = Moments.of(xp, block.log_x, weights)
    if _plain_logs_serve(rough.mean, math.sqrt(rough.spread)):
        return rough
    return Moments.of(xp, centred_logs(xp, block.x, rough.mean), weights).shifted(rough.mean)


def centred_logs(xp: Namespace, x: Array, centre: float) -> Array:
    """log x - centre, right in relative terms."""
    anchor, gap = _exp_with_gap(centre)
    return log_ratio(xp, x, anchor) + gap


def _bell(mean: float, variance: float) -> Formula:
    scale, peak = math.sqrt(0.5) / math.sqrt(variance), -0.5 * (LOG_2PI + math.log(variance))

    def log_pdf(x: Array, _: Any) -> Array:
        deviations = x - mean
        deviations *= scale
        deviations *= deviations
        return peak - deviations

    return log_pdf


def _plain_logs_serve(centre: float, width: float) -> bool:
    # Past 700, exp(centre) is not a double to measure from.
    return abs(centre) <= MAX_AMPLIFICATION * width or abs(centre) > 700


@lru_cache(maxsize=256)
def _exp_with_gap(centre: float) -> tuple[float, float]:
    """exp(centre) as a double, and by how much its logarithm exceeds `centre`."""
    anchor, exact = math.exp(centre), Context(prec=40)
    return anchor, float(exact.subtract(exact.ln(Decimal(anchor)), Decimal(centre)))


class GaussianEstimator(FamilyEstimator):
    """`suff_stat` is (mean, variance)."""

    standard = GaussianDistribution(0.0, 1.0)


class LogGaussianEstimator(FamilyEstimator):
    """`suff_stat` is the (mean, variance) of the logarithm."""

    standard = LogGaussianDistribution(0.0, 1.0)
