"""The distributions of scipy.stats."""

from typing import Any

import numpy as np
from scipy import stats

# Each family's distribution, and its arguments: the shapes, then the location and the scale.
_FAMILIES: Any = {
    "gaussian": (stats.norm, lambda mean, variance: (mean, np.sqrt(variance))),
    "lognormal": (stats.lognorm, lambda log_mean, log_variance: (np.sqrt(log_variance), 0, np.exp(log_mean))),
    "exponential": (stats.expon, lambda mean: (0, mean)),
    "gamma": (stats.gamma, lambda shape, scale: (shape, 0, scale)),
    "weibull": (stats.weibull_min, lambda shape, scale: (shape, 0, scale)),
    "beta": (stats.beta, lambda a, b: (a, b)),
    "inverse_gaussian": (stats.invgauss, lambda mean, shape: (mean / shape, 0, shape)),
    "student_t": (stats.t, lambda df: (df,)),
    "pareto": (stats.pareto, lambda shape, scale: (shape, 0, scale)),
    "truncated_gaussian": (stats.truncnorm, lambda low, high: (low, high)),
    "von_mises": (stats.vonmises, lambda kappa: (kappa,)),
    "poisson": (stats.poisson, lambda rate: (rate,)),
    "binomial": (stats.binom, lambda trials, p: (trials, p)),
    "negative_binomial": (stats.nbinom, lambda successes, p: (successes, p)),
    "geometric": (stats.geom, lambda p: (p,)),
    "hypergeometric": (stats.hypergeom, lambda good, bad, picks: (good + bad, good, picks)),
}
_METHODS = ("logpdf", "pdf", "logpmf", "pmf", "cdf", "sf", "ppf")


def _function(method: Any, arguments: Any) -> Any:
    return lambda x, *parameters: method(x, *arguments(*parameters))


def _sampler(law: Any, arguments: Any) -> Any:
    return lambda *given: law.rvs(*arguments(*given[:-2]), size=given[-2], random_state=given[-1])


def _categorical(probabilities: Any) -> Any:
    return stats.rv_discrete(values=(np.arange(len(probabilities)), probabilities))


def _categorical_function(method: str) -> Any:
    return lambda x, probabilities: getattr(_categorical(probabilities), method)(x)


for _family, (_law, _arguments) in _FAMILIES.items():
    globals()[f"{_family}_rng"] = _sampler(_law, _arguments)
    globals().update({f"{_family}_{m}": _function(getattr(_law, m), _arguments) for m in _METHODS if hasattr(_law, m)})
globals().update({f"categorical_{m}": _categorical_function(m) for m in _METHODS if hasattr(stats.rv_discrete, m)})


def categorical_rng(probabilities: Any, n: int, rng: np.random.Generator) -> Any:
    return _categorical(probabilities).rvs(size=n, random_state=rng)


def dirichlet_rng(alpha: Any, n: int, rng: np.random.Generator) -> Any:
    return stats.dirichlet.rvs(alpha, n, rng)


def dirichlet_logpdf(x: np.ndarray, alpha: Any) -> Any:
    # It takes a column for each point. Like the multivariate Gaussian, it drops every axis of length 1.
    return np.reshape(stats.dirichlet.logpdf(x.T, alpha), len(x))


def multinomial_rng(trials: int, probabilities: Any, n: int, rng: np.random.Generator) -> Any:
    return stats.multinomial.rvs(trials, probabilities, n, rng)


def multinomial_logpmf(x: np.ndarray, trials: int, probabilities: Any) -> Any:
    return stats.multinomial.logpmf(x, trials, probabilities)


def multivariate_gaussian_rng(mean: Any, covariance: Any, n: int, rng: np.random.Generator) -> Any:
    return np.reshape(stats.multivariate_normal.rvs(mean, covariance, n, rng), (n, len(mean)))


def multivariate_gaussian_logpdf(x: np.ndarray, mean: Any, covariance: Any) -> Any:
    return np.reshape(stats.multivariate_normal.logpdf(x, mean, covariance), len(x))
