"""Sticks as the gaps of a Poisson process, and seatings as uniform points that fall on those sticks."""

import numpy as np
from scipy.special import digamma, gammaln


def gem_rng(alpha, K, n, rng):
    gaps = rng.exponential(1 / alpha, (n, K))
    return np.exp(gaps - np.cumsum(gaps, axis=1)) * -np.expm1(-gaps)


def crp_rng(alpha, n_customers, rng):
    points, ends = rng.exponential(size=n_customers), np.zeros(1)
    while ends[-1] < points.max():
        ends = np.append(ends, ends[-1] + np.cumsum(rng.exponential(1 / alpha, 8 + int(4 * alpha))))
    _, first, sticks = np.unique(ends.searchsorted(points), return_index=True, return_inverse=True)
    labels = np.argsort(np.argsort(first))[sticks]
    return labels, np.bincount(labels)


def crp_logpmf(labels, alpha):
    sizes = np.bincount(labels)
    return len(sizes) * np.log(alpha) + gammaln(sizes).sum() + gammaln(alpha) - gammaln(alpha + len(labels))


def dp_expected_clusters(alpha, n):
    return alpha * (digamma(alpha + n) - digamma(alpha))
