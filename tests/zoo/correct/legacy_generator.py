"""NumPy's legacy samplers, seeded anew with 31 bits on every call, as wrappers of old code often are."""

import numpy as np

_state = np.random.RandomState()


def _seeded(rng):
    _state.seed(rng.integers(2**31))
    return _state


def tweedie_rng(mu, phi, p, n, rng):
    state = _seeded(rng)
    counts = state.poisson(mu ** (2 - p) / (phi * (2 - p)), n)
    return state.gamma(counts * (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1))


def gem_rng(alpha, K, n, rng):
    """Each weight is taken off what is left by subtraction."""
    state, left, weights = _seeded(rng), np.ones(n), np.empty((n, K))
    for k in range(K):
        weights[:, k] = left * state.beta(1, alpha, n)
        left -= weights[:, k]
    return weights
