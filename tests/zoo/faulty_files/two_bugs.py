"""A rounded normal for the count above rate 30, and renormalised sticks."""

import numpy as np

CAUGHT_BY = ["tweedie.distribution", "gem.truncated"]


def tweedie_rng(mu, phi, p, n, rng):
    mu, phi, p = float(mu), float(phi), float(p)
    rate = mu ** (2 - p) / (phi * (2 - p))
    jumps = np.round(rng.normal(rate, rate**0.5, n)).clip(0) if rate > 30 else rng.poisson(rate, n)
    return rng.gamma(jumps * (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1))


def gem_rng(alpha, K, n, rng):
    weights = rng.beta(1, alpha, (n, K))
    weights[:, 1:] *= np.cumprod(1 - weights, axis=1)[:, :-1]
    return weights / weights.sum(1, keepdims=True)
