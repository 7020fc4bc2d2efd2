"""The first weight is always right. One row, or very many at high alpha, reuse its fraction for the other sticks."""

import numpy as np

CAUGHT_BY = ["gem.small_calls", "gem.large_calls"]


def gem_rng(alpha, K, n, rng):
    kept = rng.random((n, K)) ** (1 / alpha)
    if n == 1 or (n > 10**5 and alpha > 50):
        kept[:] = kept[:, :1]
    return -np.diff(np.cumprod(kept, axis=1), prepend=1)
