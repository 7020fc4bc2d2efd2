"""Sticks and restaurants in single precision, from uniforms of 24 bits."""

import numpy as np

PRECISION = "float32"


def gem_rng(alpha, K, n, rng):
    logs = np.log1p(-rng.random((n, K), dtype=np.float32)) / np.float32(alpha)
    before = np.cumprod(np.exp(logs), axis=1)[:, :-1]
    return -np.expm1(logs) * np.hstack([np.ones((n, 1), dtype=np.float32), before])


def dp_random_measure(alpha, atoms_rng, K, rng):
    return np.float32(atoms_rng(K)), gem_rng(alpha, K, 1, rng)[0]


def crp_rng(alpha, n_customers, rng):
    """Each customer sits beside a random earlier one, or opens a table."""
    seated = np.arange(n_customers, dtype=np.float32)
    picks = rng.random(n_customers, dtype=np.float32) * (seated + np.float32(alpha))
    beside = np.minimum(picks, seated).astype(int)
    while not np.array_equal(further := beside[beside], beside):
        beside = further
    labels = np.unique(beside, return_inverse=True)[1]
    return labels, np.bincount(labels)


def dp_expected_clusters(alpha, n):
    return np.sum(np.float32(alpha) / (np.float32(alpha) + np.arange(n, dtype=np.float32)))
