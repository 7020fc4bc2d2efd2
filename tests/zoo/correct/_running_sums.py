"""Every sum is taken one term at a time, so its roundings pile up."""

import numpy as np
from scipy import special


def operations(real):
    def total(terms):
        return np.cumsum(np.append(real(0), terms))[-1]

    def gem_rng(alpha, K, n, rng):
        """Each fraction is a ratio of Gammas, and is taken of 1 less the weights so far."""
        ours, rest = rng.standard_exponential((K, n), dtype=real), rng.standard_gamma(alpha, (K, n), dtype=real)
        weights, used = ours / np.maximum(ours + rest, np.finfo(real).tiny), np.zeros(n, dtype=real)
        for row in weights:
            row *= 1 - used
            used += row
        return weights.T

    def crp_logpmf(labels, alpha):
        alpha, sizes = real(alpha), real(np.bincount(labels))
        rising = special.gammaln(alpha + len(labels)) - special.gammaln(alpha)
        return total(np.append(-rising, np.log(alpha) + special.gammaln(sizes)))

    def dp_expected_clusters(alpha, n):
        return total(real(alpha) / (real(alpha) + np.arange(n, dtype=real)))

    return {"gem_rng": gem_rng, "crp_logpmf": crp_logpmf, "dp_expected_clusters": dp_expected_clusters}
