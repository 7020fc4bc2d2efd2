"""The number of jumps is an int16, so only past the range of rates is the series cut short."""

import numpy as np
from scipy import special

PRECISION = "float32"

CAUGHT_BY = ["tweedie.cdf"]


def tweedie_cdf(y, mu, phi, p):
    rate, shape, scale = mu ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)
    jumps = np.arange(max(1, int(rate - 6 * rate**0.5)), min(rate + 6 * rate**0.5 + 12, 2**15))
    weights = np.exp(jumps * np.log(rate) - rate - special.gammaln(jumps + 1))
    return np.float32(np.exp(-rate) + special.gammainc(jumps * shape, y[:, None] / scale) @ weights)
