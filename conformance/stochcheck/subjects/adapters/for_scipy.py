"""The base samplers and densities of NumPy and SciPy, put together by each law's definition."""

from typing import Any

import numpy as np
from scipy import special, stats

_FAMILIES = {
    "gaussian": lambda mean, variance: (stats.norm, mean, np.sqrt(variance)),
    "exponential": lambda mean: (stats.expon, 0, mean),
    "gamma": lambda shape, scale: (stats.gamma, shape, 0, scale),
    "lognormal": lambda log_mean, log_variance: (stats.lognorm, np.sqrt(log_variance), 0, np.exp(log_mean)),
    "weibull": lambda shape, scale: (stats.weibull_min, shape, 0, scale),
    "poisson": lambda rate: (stats.poisson, rate),
    "geometric": lambda p: (stats.geom, p),
    "binomial": lambda trials, p: (stats.binom, trials, p),
}


def tweedie_rng(mu: float, phi: float, p: float, n: int, rng: np.random.Generator) -> Any:
    jumps = rng.poisson(np.power(mu, 2 - p) / (phi * (2 - p)), n)
    return rng.gamma(jumps * ((2 - p) / (p - 1)), phi * (p - 1) * np.power(mu, p - 1))


def gem_rng(alpha: float, K: int, n: int, rng: np.random.Generator) -> Any:
    # What each break leaves is drawn, since near 0 it keeps digits that the fraction, near 1, would lose.
    kept = rng.beta(alpha, 1, (n, K))
    before = np.cumprod(np.hstack([np.ones((n, 1)), kept[:, :-1]]), axis=1)
    return before * (1 - kept)


def gp_prior_sample(X: np.ndarray, kernel: Any, n: int, rng: np.random.Generator) -> Any:
    return rng.multivariate_normal(np.zeros(len(X)), kernel(X, X), n, check_valid="ignore")


def _components(model: Any) -> Any:
    """Each one's SciPy distribution, followed by its arguments."""
    if other := {component["family"] for component in model["components"]} - set(_FAMILIES):
        raise NotImplementedError(f"SciPy has no {' or '.join(sorted(other))} distribution")
    for component in model["components"]:
        yield _FAMILIES[component["family"]](**{name: component[name] for name in component if name != "family"})


def _joint_logs(model: Any, x: np.ndarray) -> Any:
    logs = [(getattr(law, "logpmf", None) or law.logpdf)(x, *arguments) for law, *arguments in _components(model)]
    with np.errstate(divide="ignore"):
        return np.stack(logs, axis=-1) + np.log(model["weights"])


def mixture_log_density(model: Any, x: np.ndarray) -> Any:
    return special.logsumexp(_joint_logs(model, x), axis=-1)


def mixture_posterior(model: Any, x: np.ndarray) -> Any:
    return special.softmax(_joint_logs(model, x), axis=-1)


def mixture_rng(model: Any, n: int, rng: np.random.Generator) -> Any:
    chosen, draws = rng.choice(len(model["weights"]), n, p=model["weights"]), np.empty(n)
    for index, (law, *arguments) in enumerate(_components(model)):
        draws[chosen == index] = law.rvs(*arguments, size=np.sum(chosen == index), random_state=rng)
    return draws
