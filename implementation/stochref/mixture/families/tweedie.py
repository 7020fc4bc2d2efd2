"""The Tweedie law with a fixed power, and its M-step.

The best mean is the weighted mean. The dispersion has no sufficient statistic, but the log-likelihood is a
deviance, which has one, plus a remainder that varies slowly with log x. So the rows are pooled into narrow
bins of log x, the remainder is taken at each bin's mean, and the dispersion is found by Newton's method.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np

from stochref.arguments import Floats
from stochref.tweedie import tweedie_logpdf, tweedie_mean_var, tweedie_params, tweedie_ppf
from stochref.tweedie.parameters import MU, PHI, P
from stochref.tweedie.tails import both_tails, mean_above

from ..closed_form import ClosedFormDistribution, Formula
from ..encoding import Block, distinct
from ..engines import Array, Namespace, dot, log_ratio, to_numpy
from ..errors import ROUNDING_WIDTH
from ..leaf import PSEUDO_QUANTILES, LeafEstimator, require_spread
from ..sampling import Stream
from ..statistics import Moments
from .counts import PoissonDistribution

# Bins per unit of (jump shape * log x), the scale on which the remainder varies. The error in the
# dispersion goes as the square of the width, and the loss of likelihood as its fourth power.
BINS_PER_UNIT = 64
MAX_NEWTON_STEPS = 100
LEAST_MEAN = math.nextafter(MU.low, 1)

NO_BINS = np.empty(0)


class Sketch(NamedTuple):
    """The mean and the mean half-deviance, and the positive values pooled into bins."""

    moments: Moments = Moments()
    bins: Floats = NO_BINS
    masses: Floats = NO_BINS
    log_totals: Floats = NO_BINS  # each bin's weighted sum of log x
    p: float = 1.5
    start: float = 0.0  # the current dispersion, or 0 if there is none

    @property
    def weight(self) -> float:
        return self.moments.weight

    def merged(self, other: "Sketch") -> "Sketch":
        if not (self.weight and other.weight):
            return self if self.weight else other
        if self.p != other.p:
            raise ValueError(f"Tweedie components with powers {self.p} and {other.p} cannot be pooled")
        moments = self.moments.pooled(other.moments, partial(_half_deviance, self.p))
        both = (np.concatenate(pair) for pair in zip(self[1:4], other[1:4], strict=True))
        return Sketch(moments, *_pool_bins(*both), self.p, max(self.start, other.start))


def _pool_bins(bins: Floats, masses: Floats, log_totals: Floats) -> tuple[Any, Any, Any]:
    levels, places = distinct(bins)
    pooled = np.bincount(places, masses, len(levels))
    filled = pooled > 0
    return levels[filled], pooled[filled], np.bincount(places, log_totals, len(levels))[filled]


def _half_deviances(p: float, values: Floats, mean: float) -> Floats:
    """Half the unit deviance of positive `values` from `mean`."""
    powers = np.expm1((2 - p) * log_ratio(np, values, mean)) / (2 - p)
    return np.asarray(mean ** (2 - p) / (p - 1) * ((values - mean) / mean - powers))


def _half_deviance(p: float, _difference: float, value: float, mean: float) -> float:
    return float(_half_deviances(p, np.array([value]), mean)[0] if value else mean ** (2 - p) / (2 - p))


@dataclass(frozen=True)
class TweedieDistribution(ClosedFormDistribution):
    """Mean `mu` and variance `phi * mu**p`, with an atom at 0. Fitting leaves `p` as it is."""

    mu: float
    phi: float
    p: float = 1.5
    name: str | None = None
    keys: str | None = None

    support = "non_negative"
    no_data = Sketch()

    def __post_init__(self) -> None:
        self.store(mu=MU.scalar(self.mu), phi=PHI.scalar(self.phi), p=P.scalar(self.p))

    @property
    def has_atom(self) -> bool:
        return True

    @property
    def is_spike(self) -> bool:
        return bool(self.phi * self.mu ** (self.p - 2) < ROUNDING_WIDTH**2)

    @cached_property
    def _jumps(self) -> tuple[PoissonDistribution, float, float]:
        rate, shape, scale = tweedie_params(self.mu, self.phi, self.p)
        return PoissonDistribution(float(rate)), float(shape), float(scale)

    def formula(self, xp: Namespace) -> Formula:
        return lambda x, _: xp.asarray(tweedie_logpdf(x, self.mu, self.phi, self.p))

    def moments(self) -> tuple[float, float]:
        return self.mu, tweedie_mean_var(self.mu, self.phi, self.p)["var"]

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        return both_tails(x, self.mu, self.phi, self.p)

    def mean_above(self, x: Floats) -> Floats:
        return mean_above(x, self.mu, self.phi, self.p)

    def count_parameters(self) -> int:
        return 2

    def draw(self, stream: Stream, n: int) -> Floats:
        # `tweedie_rng` seeds anew for each call, so its draws would depend on how they are batched.
        count, shape, scale = self._jumps
        return stream.gammas(shape * count.draw(stream.branch, n).astype(np.float64), scale)

    def summarise(self, xp: Namespace, block: Block, weights: Array, estimate: Any) -> Sketch:
        x, weights = to_numpy(block.x), to_numpy(weights)
        start = estimate.phi if isinstance(estimate, TweedieDistribution) else 0.0
        weight, mean, rest, _ = Moments.of(np, x, weights)
        if weight == 0:
            return Sketch()
        if mean == 0:
            return Sketch(Moments(weight), p=self.p, start=start)
        deviance = dot(np, weights, 1.0 * (x == 0)) * _half_deviance(self.p, -mean, 0.0, mean)
        positive = np.flatnonzero((weights > 0) & (x > 0))
        x, weights = x[positive], weights[positive]
        deviance += dot(np, weights, _half_deviances(self.p, x, mean))
        logs = np.log(x)
        bins = np.floor(logs * (BINS_PER_UNIT * (2 - self.p) / (self.p - 1)))
        moments = Moments(weight, mean, rest, float(deviance) / weight)
        return Sketch(moments, *_pool_bins(bins, weights, weights * logs), self.p, start)

    def fitted(self, statistic: Sketch) -> Self:
        weight, mean, _, spread = statistic.moments
        if mean <= LEAST_MEAN:
            # Only zeros count. The likelihood rises towards that of a bare atom as the mean falls.
            return self.replace(mu=LEAST_MEAN, phi=statistic.start or self.phi)
        require_spread(spread, self)
        shares, centres = statistic.masses / weight, np.exp(statistic.log_totals / statistic.masses)
        # What the bins miss of the deviance: that of the zeros, and that within each bin.
        missed = spread - shares @ _half_deviances(self.p, centres, mean)

        def log_likelihoods(log_phi: Floats) -> Floats:
            phi = np.exp(log_phi)
            return np.asarray(tweedie_logpdf(centres, mean, phi[..., None], self.p) @ shares - missed / phi)

        saddlepoint = 2 * spread / shares.sum()
        if saddlepoint < 1e-8 * mean ** (2 - self.p):
            # With 1e8 jumps a draw, the saddlepoint form is exact to eight digits, and `missed` has cancelled.
            require_spread(saddlepoint - PHI.low, self)
            return self.replace(mu=mean, phi=saddlepoint)
        starts = np.log([phi for phi in (saddlepoint, statistic.start) if phi])
        return self.replace(mu=mean, phi=math.exp(ascend(log_likelihoods, starts, 1e-3 * (self.p - 1))))

    def prior(self) -> tuple[float, float]:
        return self.mu, self.phi

    def pseudo_statistic(self, prior: tuple[float, float], weight: float, observed: Any) -> Sketch:
        statistic: Sketch = self.summarise_evenly(tweedie_ppf(PSEUDO_QUANTILES, *prior, self.p), weight, None)
        return statistic


def ascend(f: Callable[[Floats], Floats], starts: Floats, h: float) -> float:
    """A local maximum uphill from the best of `starts`, by Newton's method on differences at spacing `h`.

    A search on values alone would end anywhere within the square root of their rounding error.
    """
    stencil = h * np.arange(-1, 2)
    around_starts = f(starts[:, None] + stencil)
    best = around_starts[:, 1].argmax()
    x, around = float(starts[best]), around_starts[best]
    for _ in range(MAX_NEWTON_STEPS):
        left, _, right = (around - around[1]).tolist()
        slope, curvature = (right - left) / (2 * h), (right + left) / (h * h)
        step: float = slope / max(-curvature, abs(slope), 1e-300)  # uphill, and at most 1
        while abs(step) > h and not (ahead := f(x + step + stencil))[1] >= around[1]:
            step /= 2
        if abs(step) <= h:  # within the stencil, where the parabola is right to the square of h
            return x + step
        x, around = x + step, ahead
    return x


class TweedieEstimator(LeafEstimator):
    """`p=None` estimates the power too. `suff_stat` is (mu, phi), or then (mu, phi, p)."""

    def __init__(
        self,
        p: float | None = 1.5,
        pseudo_count: float | None = None,
        suff_stat: tuple[float, ...] | None = None,
        name: str | None = None,
        keys: str | None = None,
    ) -> None:
        from .tweedie_power import FreePowerTweedie  # which extends this module's law

        family = FreePowerTweedie if p is None else TweedieDistribution
        super().__init__(family(1.0, 1.0, 1.5 if p is None else p, name, keys), pseudo_count, suff_stat)

    def count_parameters(self, model: Any, tied: set[str] | None = None) -> int:
        """A fitted law does not show whether its power was estimated, so the template does the counting."""
        return super().count_parameters(model, tied) and self.template.count_parameters()
