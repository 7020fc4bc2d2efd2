"""Tweedie, the Chinese restaurant process and heterogeneous mixtures in mixle."""

from typing import Any

import numpy as np
from mixle import stats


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
