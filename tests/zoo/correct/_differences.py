"""Every answer is a difference of two larger numbers. The uniforms start at 0, which takes all that is left."""

import numpy as np
from scipy import special


def operations(real):
    def gem_rng(alpha, K, n, rng):
        remainders = np.cumprod(rng.random((n, K), dtype=real) ** (1 / real(alpha)), axis=1)
        return -np.diff(remainders, axis=1, prepend=real(1))

    def dp_random_measure(alpha, atoms_rng, K, rng):
        logs = np.cumsum(rng.spawn(1)[0].standard_exponential(K, dtype=real) / real(alpha))
        return real(atoms_rng(K)), np.diff(1 - np.exp(-logs), prepend=real(0))

    def crp_logpmf(labels, alpha):
        """The product of the customers' numerators, over that of their denominators."""
        sizes = np.bincount(labels)
        before = np.arange(len(labels)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        above, below = real(np.where(before, before, alpha)), real(alpha) + np.arange(len(labels), dtype=real)
        return np.cumsum(np.log(above))[-1] - np.cumsum(np.log(below))[-1]

    def dp_expected_clusters(alpha, n):
        return real(alpha) * (special.digamma(real(alpha) + n) - special.digamma(real(alpha)))

    return {one.__name__: one for one in (gem_rng, dp_random_measure, crp_logpmf, dp_expected_clusters)}
