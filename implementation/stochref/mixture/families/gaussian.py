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

from ..encoding import Block, Support
from ..engines import Array, Namespace, exp, log_ratio
from ..errors import ROUNDING_WIDTH, finite
from ..leaf import FamilyEstimator, LeafDistribution, require_spread
from ..sampling import Stream
from ..special import LOG_2PI, MAX_AMPLIFICATION
from ..statistics import Moments


@dataclass(frozen=True)
class GaussianDistribution(LeafDistribution):
    """Mean `mu` and variance `sigma2`."""

    mu: float
    sigma2: float
    name: str | None = None
    keys: str | None = None

    support: ClassVar[Support] = "real"
    no_data = Moments()

    def __post_init__(self) -> None:
        variance = Parameter("the variance sigma2").scalar(self.sigma2)
        self.store(mu=finite("the mean mu", self.mu), sigma2=variance)

    @property
    def is_spike(self) -> bool:
        return math.sqrt(self.sigma2) < ROUNDING_WIDTH * abs(self.mu)

    def log_pdf(self, xp: Namespace, block: Block) -> Array:
        return self._bell(block.x - self.mu)

    def _bell(self, deviations: Array) -> Array:
        deviations *= math.sqrt(0.5) / math.sqrt(self.sigma2)
        deviations *= deviations
        return -0.5 * (LOG_2PI + math.log(self.sigma2)) - deviations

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

    def log_pdf(self, xp: Namespace, block: Block) -> Array:
        scores = self._bell(centred_logs(xp, block, self.mu, math.sqrt(self.sigma2)))
        scores -= block.log_x
        return scores

    def draw(self, stream: Stream, n: int) -> Floats:
        draws: Floats = exp(np, super().draw(stream, n))
        return np.maximum(draws, SMALLEST)

    def summarise(self, xp: Namespace, block: Block, weights: Array, estimate: Any) -> Moments:
        return log_moments(xp, block, weights)


def log_moments(xp: Namespace, block: Block, weights: Array) -> Moments:
    """The moments of log x, accurate even where the values differ only in their last digits."""
    rough = Moments.of(xp, block.log_x, weights)
    if _plain_logs_serve(rough.mean, width := math.sqrt(rough.spread)):
        return rough
    return Moments.of(xp, centred_logs(xp, block, rough.mean, width), weights).shifted(rough.mean)


def centred_logs(xp: Namespace, block: Block, centre: float, width: float) -> Array:
    """log x - centre, with an error far below `width`."""
    if _plain_logs_serve(centre, width):
        return block.log_x - centre
    anchor, gap = _exp_with_gap(centre)
    return log_ratio(xp, block.x, anchor) + gap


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
