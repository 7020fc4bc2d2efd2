"""The M-step of a Tweedie law whose power is estimated too.

The best mean is the weighted mean at any power. For the rest, two points stand for each narrow bin of log x,
and a step climbs their likelihood in the dispersion and then in the power.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from stochref.arguments import Floats
from stochref.tweedie import tweedie_logpdf, tweedie_ppf

from ..encoding import Block, distinct
from ..engines import Array, Namespace, to_numpy
from ..leaf import PSEUDO_QUANTILES, require_spread
from ..quadrature import two_points
from ..statistics import Moments
from .tweedie import LEAST_MEAN, TweedieDistribution, ascend

BINS_PER_UNIT = 256  # of log x
# The power stays within this of 1.5. Towards 1, the likelihood of rounded data rises without bound.
POWER_REACH = 0.49


def power_at(angle: Any) -> Any:
    """A scale for the power that folds back at the ends of its range, so that a maximum there is a smooth one."""
    return 1.5 + POWER_REACH * np.sin(angle)


def angle_of(power: float) -> float:
    return math.asin(min(max((power - 1.5) / POWER_REACH, -1.0), 1.0))


class LogBins(NamedTuple):
    """The moments of all values, the weight of the zeros, and the positive values pooled into bins."""

    moments: Moments = Moments()
    zeros: float = 0.0
    bins: Floats = np.empty(0)
    sums: Floats = np.empty((4, 0))  # of the powers 0 to 3 of the place within each bin
    start: TweedieDistribution | None = None  # the current estimate

    @property
    def weight(self) -> float:
        return self.moments.weight

    def merged(self, other: "LogBins") -> "LogBins":
        pooled = _pool(np.append(self.bins, other.bins), np.hstack([self.sums, other.sums]))
        return LogBins(self.moments.merged(other.moments), self.zeros + other.zeros, *pooled, self.start or other.start)


def _pool(bins: Floats, sums: Floats) -> tuple[Floats, Floats]:
    levels, places = distinct(bins)
    pooled = np.array([np.bincount(places, row, len(levels)) for row in sums], dtype=np.float64)
    return levels[pooled[0] > 0], pooled[:, pooled[0] > 0]


@dataclass(frozen=True)
class FreePowerTweedie(TweedieDistribution):
    """The template of `TweedieEstimator(p=None)`. Its estimates are ordinary Tweedie laws."""

    no_data = LogBins()  # type: ignore[assignment]

    @property
    def family(self) -> str:
        return "tweedie"

    def count_parameters(self) -> int:
        return 3

    def replace(self, **parameters: Any) -> Any:
        return TweedieDistribution(self.mu, self.phi, self.p, self.name, self.keys).replace(**parameters)

    def summarise(self, xp: Namespace, block: Block, weights: Array, estimate: Any) -> Any:
        x, weights = to_numpy(block.x), to_numpy(weights)
        positive = (weights > 0) & (x > 0)
        bins, places = np.divmod(np.log(x[positive]) * BINS_PER_UNIT, 1.0)
        sums = weights[positive] * np.vander(places, 4, increasing=True).T
        start = estimate if isinstance(estimate, TweedieDistribution) else None
        return LogBins(Moments.of(np, x, weights), float(weights[x == 0].sum()), *_pool(bins, sums), start)

    def fitted(self, statistic: Any) -> Any:
        weight, mean, _, variance = statistic.moments
        start = statistic.start or self
        if mean <= LEAST_MEAN:  # only zeros count
            return self.replace(mu=LEAST_MEAN, phi=start.phi, p=start.p)
        # The dispersion times mean**(p - 2), which has no units and stays near its best as the power moves.
        relative = require_spread(variance, self) / mean / mean
        p = start.p
        if relative > 1e-8:  # a narrower law is Gaussian at any power
            places, masses = two_points(statistic.sums)
            y = np.append(np.exp((statistic.bins + places.clip(0, 1)) / BINS_PER_UNIT) / mean, 0.0)
            shares = np.append(masses, statistic.zeros) / weight

            def log_likelihoods(log_phi: Any, power: Any) -> Floats:
                phi, power = np.exp(log_phi)[..., None], np.asarray(power)[..., None]
                return np.asarray(tweedie_logpdf(y, 1.0, phi, power) @ shares)

            starts = np.log([relative, start.phi * mean ** (p - 2)] if statistic.start else [relative])
            log_phi = ascend(lambda log_phi: log_likelihoods(log_phi, p), starts, 1e-3 * (p - 1))
            relative = math.exp(log_phi)
            if statistic.start:  # without one, the rows are only a first guess at the component's own
                angles = angle_of(p) * np.array([1.0, 0.99])  # the very end of the range has no slope
                p = float(power_at(ascend(lambda angle: log_likelihoods(log_phi, power_at(angle)), angles, 1e-4)))
        return self.replace(mu=mean, phi=relative * mean ** (2 - p), p=p)

    def prior(self) -> Any:
        return self.mu, self.phi, self.p

    def pseudo_statistic(self, prior: Any, weight: float, observed: Any) -> Any:
        if len(prior) != 3:
            raise ValueError(f"with p=None, suff_stat must be (mu, phi, p), got {prior!r}")
        return self.summarise_evenly(tweedie_ppf(PSEUDO_QUANTILES, *prior), weight, None)
