"""How to move each family's parameters, for Newton's method.

A move of 1 in any direction changes a law by about its own width, whatever the units of the data.
"""

import math
from collections.abc import Callable
from typing import Any

from ..families.counts import BinomialDistribution, GeometricDistribution, PoissonDistribution
from ..families.exponential import ExponentialDistribution
from ..families.gamma import GammaDistribution
from ..families.gaussian import GaussianDistribution, LogGaussianDistribution
from ..families.tweedie import TweedieDistribution
from ..families.tweedie_power import FreePowerTweedie, angle_of, power_at
from ..families.weibull import WeibullDistribution

ROOT_2 = math.sqrt(2)


def _gaussian(leaf: Any, place: float, width: float) -> Any:
    return type(leaf)(leaf.mu + place * math.sqrt(leaf.sigma2), leaf.sigma2 * math.exp(ROOT_2 * width))


def _exponential(leaf: Any, place: float) -> Any:
    return ExponentialDistribution(leaf.beta * math.exp(place))


def _gamma(leaf: Any, place: float, width: float) -> Any:
    growth = math.exp(ROOT_2 * width)
    return GammaDistribution(leaf.k / growth, leaf.theta * growth * math.exp(place / math.sqrt(leaf.k)))


def _weibull(leaf: Any, place: float, width: float) -> Any:
    return WeibullDistribution(leaf.shape * math.exp(-width / ROOT_2), leaf.scale * math.exp(place / leaf.shape))


def _tweedie(leaf: Any, place: float, width: float) -> Any:
    variation = min(math.sqrt(leaf.phi * leaf.mu ** (leaf.p - 2)), 2.0)
    return TweedieDistribution(leaf.mu * math.exp(place * variation), leaf.phi * math.exp(ROOT_2 * width), leaf.p)


def _free_tweedie(leaf: Any, place: float, width: float, skew: float) -> Any:
    moved, power = _tweedie(leaf, place, width), float(power_at(angle_of(leaf.p) + skew))
    return TweedieDistribution(moved.mu, moved.phi * moved.mu ** (leaf.p - power), power)  # with the same variance


# The counts move on scales that fold back at the ends of their ranges, so that a maximum there is a smooth one.


def _poisson(leaf: Any, place: float) -> Any:
    return PoissonDistribution((math.sqrt(leaf.lam) + place / 2) ** 2)


def _geometric(leaf: Any, place: float) -> Any:
    return GeometricDistribution(math.cosh(math.acosh(leaf.p**-0.5) + place / 2) ** -2)


def _binomial(leaf: Any, place: float) -> Any:
    angle = math.asin(math.sqrt(leaf.p)) + place / (2 * math.sqrt(leaf.n or 1))
    return BinomialDistribution(math.sin(angle) ** 2, leaf.n, leaf.min_val)


# By the exact class of the estimator's template: the number of directions, and the law after a move.
MOVES: dict[type, tuple[int, Callable[..., Any]]] = {
    GaussianDistribution: (2, _gaussian),
    LogGaussianDistribution: (2, _gaussian),
    ExponentialDistribution: (1, _exponential),
    GammaDistribution: (2, _gamma),
    WeibullDistribution: (2, _weibull),
    TweedieDistribution: (2, _tweedie),
    FreePowerTweedie: (3, _free_tweedie),
    PoissonDistribution: (1, _poisson),
    GeometricDistribution: (1, _geometric),
    BinomialDistribution: (1, _binomial),
}
