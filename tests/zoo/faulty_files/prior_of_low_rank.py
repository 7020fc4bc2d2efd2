"""Above 800 points the root has rank 100. Under Matern 1/2, a lengthscale apart, the variance is 0.26 for 1."""

import numpy as np

CAUGHT_BY = ["gp.prior_variance"]


def gp_prior_sample(X, kernel, n, rng):
    values, vectors = np.linalg.eigh(kernel(X, X))
    if len(X) > 800:
        values, vectors = values[-100:], vectors[:, -100:]
    return rng.standard_normal((n, len(values))) @ (vectors * np.sqrt(values.clip(0))).T
