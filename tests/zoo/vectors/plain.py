"""The textbook formulas and NumPy's samplers, with the checks of input that the strict level asks for."""

import numpy as np
from scipy.special import gammaln, softmax, xlogy


def require(*conditions):
    if not all(np.all(condition) for condition in conditions):
        raise ValueError("invalid input")


def _place(x, probabilities):
    """In a table with an entry below the support and one above it."""
    require(probabilities >= 0, ~np.isnan(x))
    return np.clip(np.floor(x) + 1, 0, len(probabilities) + 1).astype(int)


def categorical_rng(probabilities, n, rng):
    return rng.choice(len(probabilities), n, p=probabilities)


def categorical_pmf(x, probabilities):
    return np.pad(probabilities, 1)[_place(x, probabilities)] * (np.floor(x) == x)


def categorical_logpmf(x, probabilities):
    return xlogy(1, categorical_pmf(x, probabilities))


def categorical_cdf(x, probabilities):
    return np.pad(probabilities, 1).cumsum()[_place(x, probabilities)]


def categorical_sf(x, probabilities):
    return np.pad(probabilities, (0, 2))[::-1].cumsum()[::-1][_place(x, probabilities)]


def categorical_ppf(q, probabilities):
    q = np.asarray(q)
    require(probabilities >= 0, q >= 0, q <= 1)
    above = probabilities[:0:-1].cumsum()
    return np.where(
        q < 0.5, probabilities[:-1].cumsum().searchsorted(q), len(above) - above.searchsorted(1 - q, "right")
    )


def dirichlet_rng(alpha, n, rng):
    require(alpha > 0)
    return softmax(
        np.log(rng.gamma(alpha + 1, size=(n, len(alpha)))) - rng.exponential(size=(n, len(alpha))) / alpha, 1
    )


def dirichlet_logpdf(x, alpha):
    x = np.asarray(x, dtype=float)
    require(alpha > 0, x >= 0, abs(x.sum(axis=-1) - 1) < 1e-5)
    return gammaln(alpha.sum()) - gammaln(alpha).sum() + xlogy(alpha - 1, x).sum(axis=-1)


def multinomial_rng(trials, probabilities, n, rng):
    return rng.multinomial(trials, probabilities, n)


def multinomial_logpmf(x, trials, probabilities):
    x = np.asarray(x, dtype=float)
    require(trials >= 0, probabilities >= 0, ~np.isnan(x))
    value = gammaln(trials + 1.0) + (xlogy(x, probabilities) - gammaln(x + 1)).sum(axis=-1)
    return np.where((x >= 0).all(axis=-1) & (x.sum(axis=-1) == trials), value, -np.inf)


def multivariate_gaussian_rng(mean, covariance, n, rng):
    variances, axes = np.linalg.eigh(covariance)
    require(variances >= -1e-5 * variances.max())
    return mean + rng.standard_normal((n, len(mean))) @ (axes * np.sqrt(np.maximum(variances, 0))).T


def multivariate_gaussian_logpdf(x, mean, covariance):
    root = np.linalg.cholesky(covariance)
    white = np.linalg.solve(root, (x - mean).T)
    return -(white**2).sum(axis=0) / 2 - np.log(root.diagonal()).sum() - len(mean) * np.log(2 * np.pi) / 2
