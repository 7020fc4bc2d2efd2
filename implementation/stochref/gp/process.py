"""Prior draws and regression, for any kernel."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import blas, lapack

from stochref.arguments import Floats, Parameter, as_count, as_floats, require_finite
from stochref.gp.kernels import Points, as_points, require_same_dimensions
from stochref.numerics.variates import standard_normals

Kernel = Callable[[Points, Points], ArrayLike]

NOISE = Parameter("noise", includes_low=True)
JITTER = Parameter("jitter", includes_low=True)
RELATIVE_JITTER = 1e-8


def _covariances(kernel: Kernel, first: Points, second: Points) -> Floats:
    matrix = np.array(kernel(first, second), dtype=np.float64, order="C")
    if matrix.shape != (len(first), len(second)):
        raise ValueError(f"kernel must return shape {(len(first), len(second))}, got {matrix.shape}")
    require_finite("the kernel's values", matrix)
    return matrix


def _training(Xtr, ytr, kernel, noise):
    noise = NOISE.scalar(noise)
    train = as_points("Xtr", Xtr)
    y = as_floats("ytr", ytr)
    if y.shape not in ((len(train),), (len(train), 1)):
        raise ValueError(f"ytr must hold one value for each of the {len(train)} points, got shape {y.shape}")
    require_finite("ytr", y)
    K = _covariances(kernel, train, train)
    K.ravel()[:: len(K) + 1] += noise
    factor, failed = lapack.dpotrf(K.T, lower=True, overwrite_a=True)
    if failed:
        raise ValueError("noise is too small")
    return train, factor, blas.dtrsm(1.0, factor, y.reshape(-1, 1), lower=True)[:, 0]


def _draws(cov, variance, n, rng, jitter):
    n = as_count("n", n)
    cov.ravel()[:: len(cov) + 1] += RELATIVE_JITTER * variance if jitter is None else JITTER.scalar(jitter)
    return standard_normals(n * len(cov), rng).reshape(n, len(cov)) @ np.linalg.cholesky(cov).T


def gp_prior_sample(X, kernel, n, rng, jitter=None):
    points = as_points("X", X)
    K = _covariances(kernel, points, points)
    return _draws(K, K.diagonal().max(), n, rng, jitter)


def gp_posterior(Xtr, ytr, Xte, kernel, noise=1e-6):
    train, factor, white = _training(Xtr, ytr, kernel, noise)
    test = as_points("Xte", Xte)
    require_same_dimensions("Xtr and Xte", train, test)
    V = blas.dtrsm(1.0, factor, _covariances(kernel, test, train).T, lower=True)
    cov = _covariances(kernel, test, test) - V.T @ V
    return V.T @ white, (cov + cov.T) / 2


def gp_posterior_sample(Xtr, ytr, Xte, kernel, n, rng, noise=1e-6, jitter=None):
    mean, cov = gp_posterior(Xtr, ytr, Xte, kernel, noise)
    test = as_points("Xte", Xte)
    return mean + _draws(cov, _covariances(kernel, test, test).diagonal().max(), n, rng, jitter)


def gp_log_marginal_likelihood(Xtr, ytr, kernel, noise=1e-6):
    _, factor, white = _training(Xtr, ytr, kernel, noise)
    return float(
        -0.5 * white @ white - np.log(factor.diagonal()).sum() - 0.5 * len(white) * math.log(2 * math.pi)
    )
