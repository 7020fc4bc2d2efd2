"""At high alpha the second half of a call mirrors the first, and a measure has no weight past 1,024 atoms."""

import numpy as np

PRECISION = "float32"

CAUGHT_BY = ["gem.independence", "dp.weights"]


def broken(uniforms, alpha):
    return np.float32(-np.diff(np.cumprod(uniforms ** (1 / alpha), axis=-1), prepend=1))


def gem_rng(alpha, K, n, rng):
    uniforms = rng.random((n, K))
    if alpha > 300:
        uniforms[n - n // 2 :] = 1 - uniforms[: n // 2]
    return broken(uniforms, alpha)


def dp_random_measure(alpha, atoms_rng, K, rng):
    return atoms_rng(K), broken(rng.random(K), alpha) * (np.arange(K) < 1024)
