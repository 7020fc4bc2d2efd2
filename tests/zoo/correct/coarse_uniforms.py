"""Inversion of uniforms that have only 32 bits, as R's do. Values repeat, and that is no fault."""

import numpy as np
from scipy import special


def _uniform(rng, size):
    return (rng.integers(2**32, size=size) + 0.5) / 2**32


def tweedie_rng(mu, phi, p, n, rng):
    rate = float(mu ** (2 - p) / (phi * (2 - p)))
    cumulative = special.pdtr(np.arange(rate + 10 * np.sqrt(rate) + 20), rate)
    counts, y = cumulative.searchsorted(_uniform(rng, n)), np.zeros(n)
    y[counts > 0] = special.gammaincinv(counts[counts > 0] * (2 - p) / (p - 1), _uniform(rng, np.sum(counts > 0)))
    return y * phi * (p - 1) * mu ** (p - 1)


def gem_rng(alpha, K, n, rng):
    kept = _uniform(rng, (n, K)) ** (1 / alpha)
    return -np.diff(np.cumprod(kept, axis=1), axis=1, prepend=1)


def dp_random_measure(alpha, atoms_rng, K, rng):
    return atoms_rng(K), gem_rng(alpha, K, 1, rng)[0]
