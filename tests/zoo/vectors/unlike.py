"""Other routes to the same laws, with 32-bit uniforms. They meet the core level only."""

import numpy as np
from scipy import linalg, stats
from scipy.special import xlogy


def _uniforms(rng, shape):
    return (rng.integers(2**32, size=shape) + 0.5) / 2**32


def categorical_rng(probabilities, n, rng):
    """The winner of a race of exponential clocks."""
    return (probabilities / -np.log(_uniforms(rng, (n, len(probabilities))))).argmax(axis=1)


def categorical_cdf(x, probabilities):
    return (np.arange(len(probabilities)) <= x[:, None]) @ probabilities


def categorical_sf(x, probabilities):
    return 1 - categorical_cdf(x, probabilities)


def categorical_pmf(x, probabilities):
    return (np.arange(len(probabilities)) == x[:, None]) @ probabilities


def categorical_logpmf(x, probabilities):
    return xlogy(x[:, None] == np.arange(len(probabilities)), probabilities).sum(axis=1)


def categorical_ppf(q, probabilities):
    return [int((probabilities.cumsum()[:-1] < level).sum()) for level in q]


def dirichlet_rng(alpha, n, rng):
    """Break a stick, and leave the last share what remains of 1."""
    shares, left = np.empty((n, len(alpha))), np.ones(n)
    for i in range(len(alpha) - 1):
        shares[:, i] = left * rng.beta(alpha[i], alpha[i + 1 :].sum(), n)
        left -= shares[:, i]
    shares[:, -1] = left
    return shares


def dirichlet_logpdf(x, alpha):
    return stats.dirichlet.logpdf(x.T, alpha).reshape(-1)


def multinomial_rng(trials, probabilities, n, rng):
    """Tally a few trials one by one, and split many between two halves of the members."""
    if trials <= 10:
        drawn = probabilities.cumsum()[:-1].searchsorted(_uniforms(rng, (n, trials)))
        return (drawn[:, :, None] == np.arange(len(probabilities))).sum(axis=1)

    def split(counts, weights):
        if len(weights) == 1:
            return [counts]
        first, second = np.array_split(weights, 2)
        taken = rng.binomial(counts, first.sum() / ((first.sum() + second.sum()) or 1))
        return split(taken, first) + split(counts - taken, second)

    return np.transpose(split(np.full(n, trials), probabilities))


def multinomial_logpmf(x, trials, probabilities):
    """Independent Poisson counts, given their sum."""
    return stats.poisson.logpmf(x, trials * probabilities).sum(axis=1) - stats.poisson.logpmf(trials, trials)


def multivariate_gaussian_rng(mean, covariance, n, rng):
    """A symmetric root, from singular values."""
    _, variances, axes = linalg.svd(covariance)
    return stats.norm.ppf(_uniforms(rng, (n, len(mean)))) @ (axes.T * np.sqrt(variances) @ axes) + mean


def multivariate_gaussian_logpdf(x, mean, covariance):
    variances, axes = np.linalg.eigh(covariance)
    return stats.norm.logpdf((x - mean) @ axes, scale=np.sqrt(variances)).sum(axis=1)
