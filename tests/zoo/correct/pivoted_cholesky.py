"""No entry of what the root leaves out exceeds 1e-6 of the kernel variance, which the method page allows."""

import numpy as np
from scipy.linalg import lapack


def gp_prior_sample(X, kernel, n, rng):
    factor, pivots, rank, _ = lapack.dpstrf(kernel(X, X), tol=1e-6 * kernel.variance, lower=1)
    root = np.zeros((len(X), rank))
    root[pivots - 1] = np.tril(factor)[:, :rank]
    return rng.standard_normal((n, rank)) @ root.T
