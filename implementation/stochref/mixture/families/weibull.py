"""The Weibull law, and an M-step that climbs with statistics of fixed size.

The shape has no sufficient statistic. With t = shape * log(x / scale) at the current estimate, multiplying
the shape by s needs f(s) = sum of w exp(s t). Its second derivative is log-convex in s, so the values of
that at s = 0, 1 and 2 bound it from above in between. This gives a lower bound on the likelihood that
agrees with it to second order at s = 1. Maximising the bound never lowers the likelihood, and converges
as fast as Newton's method.
"""

import math
import sys
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from stochref.arguments import Floats, Parameter
from stochref.numerics.elementary import SMALLEST

from ..closed_form import Formula, ShapeScaleDistribution
from ..encoding import Block
from ..engines import Array, Namespace, exp, log, log_ratio
from ..leaf import PSEUDO_QUANTILES, FamilyEstimator, require_spread
from ..sampling import Stream
from ..special import MAX_AMPLIFICATION
from ..statistics import Moments
from ..tails import exp_or_inf, exponential_tails, gamma_tails, scipy_special
from .gaussian import log_moments


class Tilts(NamedTuple):
    """The moments of t under the weights w exp(s (t - peak)), for s = 0, 1 and 2.

    Without one current estimate to define t, only s = 0 is known, and t is log x.
    """

    plain: Moments = Moments()
    once: Moments = Moments()
    twice: Moments = Moments()
    peak: float = 0.0
    shape: float = 1.0
    scale: float = 1.0

    @property
    def weight(self) -> float:
        return self.plain.weight

    @property
    def logs(self) -> Moments:
        """The moments of log x."""
        weight, mean, rest, variance = self.plain
        unscaled = Moments(weight, mean / self.shape, rest / self.shape, variance / self.shape / self.shape)
        return unscaled.shifted(math.log(self.scale))

    def merged(self, other: "Tilts") -> "Tilts":
        if not (self.weight and other.weight):
            return self if self.weight else other
        if (self.shape, self.scale) != (other.shape, other.scale) or not (self.once.weight and other.once.weight):
            return Tilts(self.logs.merged(other.logs))
        low, high = (self, other) if self.peak < other.peak else (other, self)
        drop = math.exp(low.peak - high.peak)
        once = high.once.merged(Moments(low.once.weight * drop, *low.once[1:]))
        twice = high.twice.merged(Moments(low.twice.weight * drop * drop, *low.twice[1:]))
        return Tilts(high.plain.merged(low.plain), once, twice, high.peak, self.shape, self.scale)


@dataclass(frozen=True)
class WeibullDistribution(ShapeScaleDistribution):
    """The survival function is exp(-(x / scale)**shape)."""

    shape: float
    scale: float
    name: str | None = None
    keys: str | None = None

    no_data = Tilts()
    maximises = False

    def __post_init__(self) -> None:
        shape = Parameter("the shape", high=1e300).scalar(self.shape)
        self.store(shape=shape, scale=Parameter("the scale").scalar(self.scale))

    @property
    def shape_and_scale(self) -> tuple[float, float]:
        return self.shape, self.scale

    @property
    def is_spike(self) -> bool:
        # Past this, rounding the scale moves the law by a noticeable part of its width.
        return self.shape > 1e-3 / sys.float_info.epsilon

    def _standardiser(self, xp: Namespace) -> Formula:
        """A function that gives t."""
        shape, scale, log_scale = self.shape, self.scale, math.log(self.scale)
        plain = shape * abs(log_scale) <= MAX_AMPLIFICATION

        def standardised(x: Array, log_x: Array) -> Array:
            t = log_x - log_scale if plain else log_ratio(xp, x, scale)
            t *= shape
            return t

        return standardised

    def formula(self, xp: Namespace) -> Formula:
        standardised, log_shape = self._standardiser(xp), math.log(self.shape)
        exponential = partial(exp, xp) if xp is np else xp.exp

        def log_pdf(x: Array, log_x: Array) -> Array:
            t = standardised(x, log_x)
            scores = t - log_x
            scores -= exponential(t)
            scores += log_shape
            return scores

        return log_pdf

    def moments(self) -> tuple[float, float]:
        h = 1 / self.shape
        log_mean = math.log(self.scale) + math.lgamma(1 + h)
        # The log of the mean square over the squared mean. For a narrow law, its series keeps the digits.
        if h < 0.1:
            n = np.arange(2.0, 27.0)
            spread = float(np.sum(scipy_special().zeta(n) * (2**n - 2) * (-h) ** n / n))
        else:
            spread = math.lgamma(1 + 2 * h) - 2 * math.lgamma(1 + h)
        if h < 100:
            mean = self.scale * math.gamma(1 + h)
            return mean, mean * math.expm1(spread) * mean
        return exp_or_inf(log_mean), exp_or_inf(2 * log_mean + spread)

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        return exponential_tails(np.exp(self._standardiser(np)(x, np.log(x))))

    def mean_above(self, x: Floats) -> Floats:
        t, shape = self._standardiser(np)(x, np.log(x)), 1 + 1 / self.shape
        return np.asarray(self.moments()[0] * gamma_tails(shape, np.exp(t), t, shape - np.exp(t))[1])

    def draw(self, stream: Stream, n: int) -> Floats:
        powers: Floats = exp(np, log(np, stream.exponential(1.0, n)) / self.shape)
        return np.maximum(self.scale * powers, SMALLEST)

    def summarise(self, xp: Namespace, block: Block, weights: Array, estimate: Any) -> Tilts:
        if not isinstance(estimate, WeibullDistribution):
            return Tilts(log_moments(xp, block, weights))
        t = estimate._standardiser(xp)(block.x, block.log_x)
        plain = Moments.of(xp, t, weights)
        if plain.weight == 0:
            return Tilts()
        exponents, peak = t, float(xp.max(t))
        if peak > plain.mean + 100 or plain.weight < 1e-100:
            # The tilted weights could all underflow, so rows without weight must not set the peak.
            exponents = xp.where(weights > 0, t, -math.inf)
            peak = float(xp.max(exponents))
        tilt = exp(xp, exponents - peak)
        tilted = weights * tilt
        once = Moments.of(xp, t, tilted)
        tilted *= tilt
        return Tilts(plain, once, Moments.of(xp, t, tilted), peak, estimate.shape, estimate.scale)

    def fitted(self, statistic: Tilts) -> Self:
        require_spread(statistic.plain.spread, self)
        if statistic.once.weight == 0:
            # A start, or leaves that are tied for the first time: match the moments of log x.
            logs = statistic.logs
            shape = math.pi / math.sqrt(6 * logs.spread)
            return self.replace(shape=shape, scale=math.exp(logs.mean + np.euler_gamma / shape))
        stretch, shift = _climb(statistic)
        scale = statistic.scale * math.exp(shift / statistic.shape)
        return self.replace(shape=statistic.shape * stretch, scale=scale)

    def prior(self) -> tuple[float, float]:
        return self.shape, self.scale

    def pseudo_statistic(self, prior: tuple[float, float], weight: float, observed: Tilts) -> Tilts:
        rows = prior[1] * (-np.log1p(-PSEUDO_QUANTILES)) ** (1 / prior[0])
        estimate = WeibullDistribution(observed.shape, observed.scale) if observed.once.weight else None
        statistic: Tilts = self.summarise_evenly(rows, weight, estimate)
        return statistic


def _climb(tilts: Tilts) -> tuple[float, float]:
    """The factor on the shape that maximises the bound, and the new scale as a value of t."""
    centre = tilts.once.mean  # measured from here, f has slope 0 at s = 1
    log_f = math.log(tilts.once.weight) + tilts.peak - centre
    lag = tilts.plain.mean - centre

    def log_curvature(moments: Moments, s: int) -> float:
        """log(f''(s) / f(1)). The floor stands in for terms that underflowed."""
        square = moments.spread + (moments.mean - centre) ** 2 + 1e-280
        return math.log(moments.weight) + s * (tilts.peak - centre) + math.log(square) - log_f

    side = 1 if lag > -1 else -1
    here = log_curvature(tilts.once, 1)
    growth = log_curvature(tilts.twice if side > 0 else tilts.plain, 1 + side) - here

    def bound(step: float) -> tuple[float, float]:
        """An upper bound on f(1 + side * step) / f(1), and its derivative in `step`."""
        x = growth * step
        if abs(x) < 1e-4:
            return 1 + math.exp(here + x / 3) * step * step / 2, math.exp(here + x / 2) * step
        rise = math.exp(min(here + x, 700)) - math.exp(here)
        return 1 + (rise - math.exp(here) * x) / growth**2, rise / growth

    def slope(step: float) -> float:
        value, derivative = bound(step)
        return side * (1 / (1 + side * step) + lag) - derivative / value

    # The objective need not be concave, so walk out to its first turn before bisecting.
    low, high = 0.0, 2.0**-12
    while high < 1 and slope(high) > 0:
        low, high = high, min(1.5 * high, 1.0)
    while high - low > 2e-16:
        middle = (low + high) / 2
        low, high = (middle, high) if slope(middle) > 0 else (low, middle)
    stretch = 1 + side * low
    shift = centre + (log_f + math.log(bound(low)[0]) - math.log(tilts.weight)) / stretch
    return stretch, min(shift, tilts.peak)  # a loose bound overshoots, but the best scale is below the peak


class WeibullEstimator(FamilyEstimator):
    """`suff_stat` is (shape, scale)."""

    standard = WeibullDistribution(1.0, 1.0)
