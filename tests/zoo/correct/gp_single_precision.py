"""LU solves in single precision throughout, for a subject that says so."""

import numpy as np
from scipy.linalg import eigh, lu_factor, lu_solve

PRECISION = "float32"


def _single(values):
    return np.asarray(values, dtype=np.float32)


def matern32_kernel(X1, X2, lengthscale, variance):
    differences = (_single(X1)[:, None] - _single(X2)) / _single(lengthscale)
    s = np.sqrt(3 * np.sum(differences**2, axis=2))
    return _single(variance) * (1 + s) * np.exp(-s)


def _covariances(kernel, X1, X2):
    return _single(kernel(_single(X1), _single(X2)))


def _factors(Xtr, kernel, noise):
    return lu_factor(_covariances(kernel, Xtr, Xtr) + _single(noise * np.eye(len(Xtr))))


def _draws(covariance, n, rng):
    values, vectors = eigh(covariance, driver="evd")
    return rng.standard_normal((n, len(values)), dtype=np.float32) @ (vectors * np.sqrt(np.maximum(values, 0))).T


def gp_posterior(Xtr, ytr, Xte, kernel, noise):
    cross = _covariances(kernel, Xtr, Xte)
    weights = lu_solve(_factors(Xtr, kernel, noise), cross)
    return weights.T @ _single(ytr), _covariances(kernel, Xte, Xte) - cross.T @ weights


def gp_log_marginal_likelihood(Xtr, ytr, kernel, noise):
    factors, y = _factors(Xtr, kernel, noise), _single(ytr)
    return -(y @ lu_solve(factors, y) + np.sum(np.log(2 * np.pi * np.abs(factors[0].diagonal())))) / 2


def gp_prior_sample(X, kernel, n, rng):
    return _draws(_covariances(kernel, X, X), n, rng)


def gp_posterior_sample(Xtr, ytr, Xte, kernel, n, rng, noise):
    mean, covariance = gp_posterior(Xtr, ytr, Xte, kernel, noise)
    return mean + _draws(covariance, n, rng)
