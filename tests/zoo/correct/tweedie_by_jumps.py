"""Every jump drawn on its own, and every series summed from its first term."""

import numpy as np
from scipy import special


def tweedie_params(mu, phi, p):
    return mu ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)


def tweedie_mean_var(mu, phi, p):
    rate, shape, scale = tweedie_params(mu, phi, p)
    return {"mean": rate * shape * scale, "var": rate * shape * (shape + 1) * scale**2}


def tweedie_p0(mu, phi, p):
    return np.exp(-tweedie_params(mu, phi, p)[0])


def tweedie_rng(mu, phi, p, n, rng):
    rate, shape, scale = _scalars(mu, phi, p)
    counts = rng.poisson(rate, n)
    return np.bincount(np.repeat(np.arange(n), counts), rng.gamma(shape, scale, counts.sum()), n)


def tweedie_logpdf(y, mu, phi, p):
    rate, shape, scale = _scalars(mu, phi, p)
    jumps, log_weights = _poisson(rate)
    x = np.where(y > 0, y, 1.0)[:, None]
    terms = log_weights + jumps * shape * np.log(x / scale) - x / scale - np.log(x) - special.gammaln(jumps * shape)
    return np.where(y > 0, special.logsumexp(terms, axis=1), np.where(y == 0, -rate, -np.inf))


def tweedie_cdf(y, mu, phi, p):
    rate, shape, scale = _scalars(mu, phi, p)
    jumps, log_weights = _poisson(rate)
    jumps, weights = jumps[log_weights > -40], np.exp(log_weights[log_weights > -40])
    return np.where(y < 0, 0, np.exp(-rate) + special.gammainc(jumps * shape, np.abs(y)[:, None] / scale) @ weights)


def tweedie_sf(y, mu, phi, p):
    return 1 - tweedie_cdf(y, mu, phi, p)


def _scalars(mu, phi, p):
    if np.ndim(mu) or np.ndim(phi) or np.ndim(p):
        raise NotImplementedError("per-row parameters")
    return tweedie_params(mu, phi, p)


def _poisson(rate):
    jumps = np.arange(1, 2 * rate + 20 * np.sqrt(rate) + 60)
    return jumps, jumps * np.log(rate) - rate - special.gammaln(jumps + 1)
