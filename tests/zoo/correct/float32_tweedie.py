"""Tweedie in single precision: the parameters are rounded on the way in, and all the arithmetic is float32."""

import numpy as np
from scipy import special

PRECISION = "float32"


def tweedie_params(mu, phi, p):
    mu, phi, p = np.float32(mu), np.float32(phi), np.float32(p)
    return mu ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)


def tweedie_mean_var(mu, phi, p):
    return {"mean": np.float32(mu), "var": np.float32(phi) * np.float32(mu) ** np.float32(p)}


def tweedie_p0(mu, phi, p):
    return np.exp(-tweedie_params(mu, phi, p)[0])


def tweedie_rng(mu, phi, p, n, rng):
    rate, shape, scale = tweedie_params(mu, phi, p)
    return scale * rng.standard_gamma(rng.poisson(rate, n).astype(np.float32) * shape, dtype=np.float32)


def _jumps(rate):
    """The numbers of jumps that matter, as a column, and the log of each one's probability."""
    reach = 12 * np.sqrt(float(rate)) + 60
    jumps = np.arange(max(1, int(rate - reach)), int(rate + reach), dtype=np.float32)[:, None]
    return jumps, jumps * np.log(rate) - rate - special.gammaln(jumps + 1)


def tweedie_cdf(y, mu, phi, p):
    rate, shape, scale = tweedie_params(float(mu), float(phi), float(p))
    y, (jumps, logs) = np.float32(y), _jumps(rate)
    # Normalised, so that the rounding that all the large logarithms share drops out.
    shares = special.softmax(logs) * -np.expm1(-rate)
    return (y >= 0) * (
        np.exp(-rate) + np.sum(shares * special.gammainc(jumps * shape, np.maximum(y, 0) / scale), axis=0)
    )
