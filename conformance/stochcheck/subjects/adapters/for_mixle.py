"""Tweedie, the Chinese restaurant process and heterogeneous mixtures in mixle."""

from typing import Any

import numpy as np
from mixle import stats
from mixle.engines import NUMPY_ENGINE

# Each family's class, and mixle's name for each parameter.
_FAMILIES = {
    "gaussian": (stats.GaussianDistribution, {"mean": "mu", "variance": "sigma2"}),
    "exponential": (stats.ExponentialDistribution, {"mean": "beta"}),
    "gamma": (stats.GammaDistribution, {"shape": "k", "scale": "theta"}),
    "lognormal": (stats.LogGaussianDistribution, {"log_mean": "mu", "log_variance": "sigma2"}),
    "weibull": (stats.WeibullDistribution, {"shape": "shape", "scale": "scale"}),
    "tweedie": (stats.TweedieDistribution, {"mu": "mu", "phi": "phi", "p": "p"}),
    "poisson": (stats.PoissonDistribution, {"rate": "lam"}),
    "geometric": (stats.GeometricDistribution, {"p": "p"}),
    "binomial": (stats.BinomialDistribution, {"trials": "n", "p": "p"}),
}


def _seed(rng: np.random.Generator) -> Any:
    """128 bits, since a sampler is seeded for every call and fewer would collide."""
    return rng.integers(2**32, size=4, dtype=np.uint32)


def tweedie_params(mu: float, phi: float, p: float) -> Any:
    law = stats.TweedieDistribution(mu, phi, p)
    return law.lam, law.gamma_shape, law.gamma_scale


def tweedie_rng(mu: float, phi: float, p: float, n: int, rng: np.random.Generator) -> Any:
    return stats.TweedieDistribution(mu, phi, p).sampler(_seed(rng)).sample(n)


def tweedie_logpdf(y: np.ndarray, mu: float, phi: float, p: float) -> Any:
    return stats.TweedieDistribution(mu, phi, p).seq_log_density(y)


def crp_rng(alpha: float, n_customers: int, rng: np.random.Generator) -> Any:
    labels = stats.ChineseRestaurantProcessDistribution(alpha, n_customers).sampler(_seed(rng)).sample()
    return labels, np.bincount(labels)


def crp_logpmf(labels: np.ndarray, alpha: float) -> Any:
    return stats.ChineseRestaurantProcessDistribution(alpha, len(labels)).log_density(labels)


def _leaf(component: Any) -> Any:
    if component["family"] == "categorical":
        return stats.CategoricalDistribution(dict(enumerate(component["probabilities"])))
    leaf, names = _FAMILIES[component["family"]]
    return leaf(**{theirs: component[ours] for ours, theirs in names.items()})


def _plain(leaf: Any, before: Any) -> Any:
    if before["family"] == "categorical":
        values = range(len(before["probabilities"]))
        return {"family": "categorical", "probabilities": [leaf.pmap.get(value, 0.0) for value in values]}
    names = _FAMILIES[before["family"]][1]
    return {"family": before["family"], **{ours: getattr(leaf, theirs) for ours, theirs in names.items()}}


def _encoded(model: Any, x: np.ndarray) -> Any:
    """The distribution and its encoding of x. mixle takes counts as integers."""
    dist, x = mixture_object(model), np.asarray(x)
    counts = model["components"][0]["family"] in ("poisson", "geometric", "binomial", "categorical")
    return dist, dist.dist_to_encoder().seq_encode(x.astype(int).tolist() if counts and np.all(x % 1 == 0) else x)


def mixture_object(model: Any) -> Any:
    return stats.HeterogeneousMixtureDistribution([_leaf(one) for one in model["components"]], model["weights"])


# What the suite passes to the backend_seq_ methods.
mixture_object.engine = NUMPY_ENGINE  # type: ignore[attr-defined]


def mixture_log_density(model: Any, x: np.ndarray) -> Any:
    dist, encoded = _encoded(model, x)
    return dist.seq_log_density(encoded)


def mixture_posterior(model: Any, x: np.ndarray) -> Any:
    dist, encoded = _encoded(model, x)
    return dist.seq_posterior(encoded)


def mixture_rng(model: Any, n: int, rng: np.random.Generator) -> Any:
    return np.array(mixture_object(model).sampler(_seed(rng)).sample(n), dtype=float)


def mixture_em_step(model: Any, x: np.ndarray, weights: np.ndarray) -> Any:
    dist, encoded = _encoded(model, x)
    estimator = dist.estimator()
    accumulator = estimator.accumulator_factory().make()
    accumulator.seq_update(encoded, weights, dist)
    fitted = estimator.estimate(None, accumulator.value())
    return {"weights": fitted.w, "components": list(map(_plain, fitted.components, model["components"]))}
