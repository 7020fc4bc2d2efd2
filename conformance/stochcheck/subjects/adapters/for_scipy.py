"""The base samplers and densities of NumPy and SciPy, put together by each law's definition."""

from typing import Any

import numpy as np
from scipy import special, stats

_FAMILIES: Any = {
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
    # The smaller piece of each break is drawn, since near 0 it keeps digits that the other, near 1, would lose.
    smaller = rng.beta(np.minimum(alpha, 1), np.maximum(alpha, 1), (n, K))
    taken, kept = (1 - smaller, smaller) if alpha < 1 else (smaller, 1 - smaller)
    return taken * np.cumprod(np.hstack([np.ones((n, 1)), kept[:, :-1]]), axis=1)


def gp_prior_sample(X: np.ndarray, kernel: Any, n: int, rng: np.random.Generator) -> Any:
    return rng.multivariate_normal(np.zeros(len(X)), kernel(X, X), n, check_valid="ignore")


def _components(model: Any) -> Any:
    """Each one's SciPy distribution, followed by its arguments."""
    if other := {component["family"] for component in model["components"]} - set(_FAMILIES):
        raise NotImplementedError(f"SciPy has no {' or '.join(sorted(other))} distribution")
    if len(model["weights"]) != len(model["components"]) or not np.isclose(sum(model["weights"]), 1):
        raise ValueError("there must be a weight for each component, and they must sum to 1")
    for component in model["components"]:
        yield _FAMILIES[component["family"]](**{name: component[name] for name in component if name != "family"})


def _joint_logs(model: Any, x: np.ndarray) -> Any:
    logs = [(getattr(law, "logpmf", None) or law.logpdf)(x, *arguments) for law, *arguments in _components(model)]
    with np.errstate(divide="ignore"):
        return np.stack(logs, axis=-1) + np.log(model["weights"])


def mixture_log_density(model: Any, x: np.ndarray) -> Any:
    return special.logsumexp(_joint_logs(model, x), axis=-1)


def mixture_posterior(model: Any, x: np.ndarray) -> Any:
    logs = _joint_logs(model, x)
    # Where no component is possible the definition is 0 / 0, and any probabilities will do.
    logs[np.all(logs == -np.inf, axis=-1)] = 0
    return special.softmax(logs, axis=-1)


def mixture_rng(model: Any, n: int, rng: np.random.Generator) -> Any:
    chosen, draws = rng.choice(len(model["weights"]), n, p=model["weights"]), np.empty(n)
    for index, (law, *arguments) in enumerate(_components(model)):
        draws[chosen == index] = law.rvs(*arguments, size=np.sum(chosen == index), random_state=rng)
    return draws
