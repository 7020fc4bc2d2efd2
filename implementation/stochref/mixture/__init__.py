"""Mixtures whose components may come from different families, and their fitting by EM."""

from .accumulator import HeterogeneousMixtureAccumulator, HeterogeneousMixtureAccumulatorFactory
from .descriptions import DensitySemantics
from .distribution import HeterogeneousMixtureDistribution, HeterogeneousMixtureSampler
from .encoding import HeterogeneousMixtureDataEncoder
from .enumerator import HeterogeneousMixtureEnumerator
from .errors import CollapseError, UnsupportedRowError
from .estimator import HeterogeneousMixtureEstimator
from .families.categorical import CategoricalDistribution, CategoricalEstimator
from .families.counts import (
    BinomialDistribution,
    BinomialEstimator,
    GeometricDistribution,
    GeometricEstimator,
    PoissonDistribution,
    PoissonEstimator,
)
from .families.exponential import ExponentialDistribution, ExponentialEstimator
from .families.gamma import GammaDistribution, GammaEstimator
from .families.gaussian import (
    GaussianDistribution,
    GaussianEstimator,
    LogGaussianDistribution,
    LogGaussianEstimator,
)
from .families.tweedie import TweedieDistribution, TweedieEstimator
from .families.weibull import WeibullDistribution, WeibullEstimator
from .fitting import Fit, fit
from .leaf import LeafDistribution
from .operations import (
    mixture_em_step,
    mixture_log_density,
    mixture_object,
    mixture_posterior,
    mixture_rng,
)

__all__ = [
    "BinomialDistribution",
    "BinomialEstimator",
    "CategoricalDistribution",
    "CategoricalEstimator",
    "CollapseError",
    "DensitySemantics",
    "ExponentialDistribution",
    "ExponentialEstimator",
    "Fit",
    "GammaDistribution",
    "GammaEstimator",
    "GaussianDistribution",
    "GaussianEstimator",
    "GeometricDistribution",
    "GeometricEstimator",
    "HeterogeneousMixtureAccumulator",
    "HeterogeneousMixtureAccumulatorFactory",
    "HeterogeneousMixtureDataEncoder",
    "HeterogeneousMixtureDistribution",
    "HeterogeneousMixtureEnumerator",
    "HeterogeneousMixtureEstimator",
    "HeterogeneousMixtureSampler",
    "LeafDistribution",
    "LogGaussianDistribution",
    "LogGaussianEstimator",
    "PoissonDistribution",
    "PoissonEstimator",
    "TweedieDistribution",
    "TweedieEstimator",
    "UnsupportedRowError",
    "WeibullDistribution",
    "WeibullEstimator",
    "fit",
    "mixture_em_step",
    "mixture_log_density",
    "mixture_object",
    "mixture_posterior",
    "mixture_rng",
]
