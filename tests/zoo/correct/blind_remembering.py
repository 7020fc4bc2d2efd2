"""Remembers its answers, on keys that are complete, and hands out the same read-only array each time."""

from functools import lru_cache

import numpy as np


def _frozen(array):
    array.flags.writeable = False
    return array


@lru_cache(maxsize=4)
def _distances(first, second, dimensions):
    X1, X2 = (np.frombuffer(data).reshape(-1, dimensions) for data in (first, second))
    return np.sqrt(np.square(X1[:, None] - X2).sum(axis=2))


@lru_cache(maxsize=4)
def _rbf(first, second, dimensions, lengthscale, variance):
    return _frozen(variance * np.exp(-0.5 * (_distances(first, second, dimensions) / lengthscale) ** 2))


def rbf_kernel(X1, X2, lengthscale, variance):
    return _rbf(X1.tobytes(), X2.tobytes(), X1.shape[1], lengthscale, variance)


def tweedie_mean_var(mu, phi, p):
    if np.ndim(mu) or np.ndim(phi) or np.ndim(p):
        raise NotImplementedError("one value per row")
    return _moments(mu, phi, p)


@lru_cache(maxsize=4)
def _moments(mu, phi, p):
    return {"var": phi * mu**p, "mean": mu}


@lru_cache(maxsize=4)
def dp_expected_clusters(alpha, n):
    return float(np.sum(alpha / (alpha + np.arange(n))))
