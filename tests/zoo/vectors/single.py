"""The textbook routes in single precision. Only the Gamma and binomial variates are drawn in double."""

import numpy as np
from scipy import linalg
from scipy.special import gammaln, softmax, xlogy

from tests.zoo.vectors import plain

PRECISION = "float32"
SINGLE = np.float32


def _rounded(function):
    return lambda at, probabilities: function(SINGLE(at), SINGLE(probabilities))


categorical_pmf = _rounded(plain.categorical_pmf)
categorical_logpmf = _rounded(plain.categorical_logpmf)
categorical_cdf = _rounded(plain.categorical_cdf)
categorical_sf = _rounded(plain.categorical_sf)
categorical_ppf = _rounded(plain.categorical_ppf)


def categorical_rng(probabilities, n, rng):
    plain.require(probabilities >= 0)
    return SINGLE(probabilities)[:-1].cumsum().searchsorted(rng.random(n, SINGLE), "right")


def dirichlet_rng(alpha, n, rng):
    plain.require(alpha > 0)
    alpha, shape = SINGLE(alpha), (n, len(alpha))
    logs = np.log(SINGLE(rng.gamma(alpha + 1, size=shape))) - rng.standard_exponential(shape, SINGLE) / alpha
    return softmax(logs, axis=1)


def dirichlet_logpdf(x, alpha):
    x, alpha = SINGLE(x), SINGLE(alpha)
    plain.require(alpha > 0, x >= 0, abs(x.sum(axis=-1) - 1) < 1e-5)
    return gammaln(alpha.sum()) - gammaln(alpha).sum() + xlogy(alpha - 1, x).sum(axis=-1)


def multinomial_rng(trials, probabilities, n, rng):
    plain.require(trials >= 0, probabilities >= 0)
    probabilities, left, counts = SINGLE(probabilities), np.full(n, trials), []
    for p, rest in zip(probabilities, probabilities[::-1].cumsum()[::-1], strict=True):
        counts.append(rng.binomial(left, p / rest if rest else 0))
        left = left - counts[-1]
    return SINGLE(counts).T


def multinomial_logpmf(x, trials, probabilities):
    possible = plain.multinomial_logpmf(x, trials, probabilities) > -np.inf
    x, probabilities = SINGLE(x), SINGLE(probabilities)
    value = gammaln(SINGLE(trials + 1)) + (xlogy(x, probabilities) - gammaln(x + 1)).sum(axis=-1)
    return np.where(possible, value, -np.inf)


def multivariate_gaussian_rng(mean, covariance, n, rng):
    variances, axes = linalg.eigh(SINGLE(covariance), driver="ev")
    plain.require(variances >= -1e-5 * variances.max())
    root = axes * np.sqrt(np.maximum(variances, 0))
    return SINGLE(mean) + rng.standard_normal((n, len(mean)), SINGLE) @ root.T


def multivariate_gaussian_logpdf(x, mean, covariance):
    root = linalg.cholesky(SINGLE(covariance), lower=True)
    white = linalg.solve_triangular(root, (SINGLE(x) - SINGLE(mean)).T, lower=True)
    return -(white**2).sum(axis=0) / 2 - np.log(root.diagonal()).sum() - SINGLE(len(mean) * np.log(2 * np.pi) / 2)
