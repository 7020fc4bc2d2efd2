"""It rounds its arguments as the manual says. A level of 1 - 1e-9 becomes 1, whose quantile is infinite."""

import numpy as np
from scipy import special

PRECISION = "float32"


def tweedie_ppf(q, mu, phi, p):
    mu, phi, p = (float(np.float32(float(value))) for value in (mu, phi, p))
    rate, shape, scale = mu ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)
    jumps = np.arange(max(1, int(rate - 7 * rate**0.5 - 10)), int(rate + 7 * rate**0.5 + 14))
    weights = np.exp(jumps * np.log(rate) - rate - special.gammaln(jumps + 1))
    levels, places = np.unique(np.float32(q).astype(float), return_inverse=True)
    low, high = np.full(len(levels), -80.0), np.full(len(levels), 30.0)
    for _ in range(32):
        middle = (low + high) / 2
        reached = np.exp(-rate) + special.gammainc(jumps * shape, np.exp(middle)[:, None] / scale) @ weights >= levels
        low, high = np.where(reached, low, middle), np.where(reached, middle, high)
    return np.where(levels <= np.exp(-rate), 0, np.where(levels == 1, np.inf, np.exp(high)))[places].astype(np.float32)
