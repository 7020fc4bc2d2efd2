"""Everything by eigendecomposition, with no jitter, and kernels that scale before they subtract."""

import numpy as np
from scipy.spatial.distance import cdist


def _distances(X1, X2, lengthscale):
    return cdist(X1 / lengthscale, X2 / lengthscale)


def rbf_kernel(X1, X2, lengthscale, variance):
    return variance * np.exp(-(_distances(X1, X2, lengthscale) ** 2) / 2)


def matern12_kernel(X1, X2, lengthscale, variance):
    return variance * np.exp(-_distances(X1, X2, lengthscale))


def matern32_kernel(X1, X2, lengthscale, variance):
    s = np.sqrt(3) * _distances(X1, X2, lengthscale)
    return variance * (1 + s) * np.exp(-s)


def matern52_kernel(X1, X2, lengthscale, variance):
    s = np.sqrt(5) * _distances(X1, X2, lengthscale)
    return variance * (1 + s + s**2 / 3) * np.exp(-s)


def _own(kernel):
    return lambda X1, X2: globals()[f"{kernel.name}_kernel"](X1, X2, kernel.lengthscale, kernel.variance)


def _whitener(Xtr, kernel, noise):
    values, vectors = np.linalg.eigh(_own(kernel)(Xtr, Xtr))
    return (vectors / np.sqrt(values + noise)).T, values + noise


def _draws(covariance, variance, n, rng):
    values, vectors = np.linalg.eigh(covariance)
    kept = values > 1e-9 * variance
    return rng.standard_normal((n, kept.sum())) @ (vectors[:, kept] * np.sqrt(values[kept])).T


def gp_posterior(Xtr, ytr, Xte, kernel, noise):
    whitener, _ = _whitener(Xtr, kernel, noise)
    cross = whitener @ _own(kernel)(Xtr, Xte)
    return cross.T @ (whitener @ ytr), _own(kernel)(Xte, Xte) - cross.T @ cross


def gp_log_marginal_likelihood(Xtr, ytr, kernel, noise):
    whitener, values = _whitener(Xtr, kernel, noise)
    return -np.sum((whitener @ ytr) ** 2 + np.log(2 * np.pi * values)) / 2


def gp_prior_sample(X, kernel, n, rng):
    return _draws(_own(kernel)(X, X), kernel.variance, n, rng)
