"""All the jitter that is allowed, on every diagonal. Posterior draws correct a joint prior draw by the data."""

import numpy as np

JITTER = 1e-6


def gp_prior_sample(X, kernel, n, rng):
    root = np.linalg.cholesky(kernel(X, X) + JITTER * kernel.variance * np.eye(len(X)))
    return rng.standard_normal((n, len(X))) @ root.T


def gp_posterior_sample(Xtr, ytr, Xte, kernel, n, rng, noise):
    at_data, at_targets = np.split(gp_prior_sample(np.vstack([Xtr, Xte]), kernel, n, rng), [len(Xtr)], axis=1)
    A = kernel(Xtr, Xtr) + (noise + JITTER * kernel.variance) * np.eye(len(Xtr))
    residuals = ytr - at_data - rng.normal(0, np.sqrt(noise), at_data.shape)
    return at_targets + residuals @ np.linalg.solve(A, kernel(Xtr, Xte))
