"""The series stops after 100 terms, so at high rates the distribution function is near 0 everywhere."""

import numpy as np
from scipy import special

PRECISION = "float32"
JUMPS = np.arange(1, 101)

CAUGHT_BY = ["tweedie.cdf"]


def tweedie_cdf(y, mu, phi, p):
    mu, phi, p = float(mu), float(phi), float(p)
    rate, shape, scale = mu ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)
    weights = np.exp(JUMPS * np.log(rate) - rate - special.gammaln(JUMPS + 1))
    below = np.exp(-rate) + special.gammainc(JUMPS * shape, np.maximum(y, 0)[:, None] / scale) @ weights
    return np.where(y < 0, 0, below).astype(np.float32)
