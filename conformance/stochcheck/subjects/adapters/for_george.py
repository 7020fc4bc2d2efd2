"""Gaussian processes in george."""

from typing import Any

import george
import numpy as np
from george import kernels

_SHAPES = {
    "rbf": kernels.ExpSquaredKernel,
    "matern12": kernels.ExpKernel,
    "matern32": kernels.Matern32Kernel,
    "matern52": kernels.Matern52Kernel,
}


def _points(X: np.ndarray) -> np.ndarray:
    return np.reshape(X, (len(X), -1))


def _kernel(name: str, lengthscale: float, variance: float, X: np.ndarray) -> Any:
    # Its metric is the square of the lengthscale. The sign is kept, so that a negative one is not made valid.
    return variance * _SHAPES[name](metric=lengthscale * abs(lengthscale), ndim=_points(X).shape[1])


def _kernel_operation(name: str) -> Any:
    def covariances(X1: np.ndarray, X2: np.ndarray, lengthscale: float, variance: float) -> Any:
        return _kernel(name, lengthscale, variance, X1).get_value(_points(X1), _points(X2))

    return covariances


rbf_kernel, matern12_kernel, matern32_kernel, matern52_kernel = map(_kernel_operation, _SHAPES)


def _observed_at(X: np.ndarray, kernel: Any, noise: float) -> Any:
    # Given as white noise, it replaces the 1.25e-12 that george would add to an error bar.
    process = george.GP(_kernel(kernel.name, kernel.lengthscale, kernel.variance, X), white_noise=np.log(noise))
    process.compute(X)
    return process


def _seed(rng: np.random.Generator) -> None:
    """george draws from NumPy's global generator."""
    np.random.seed(rng.integers(2**32, size=4, dtype=np.uint32))  # noqa: NPY002


def gp_posterior(Xtr: np.ndarray, ytr: np.ndarray, Xte: np.ndarray, kernel: Any, noise: float) -> Any:
    return _observed_at(Xtr, kernel, noise).predict(ytr, Xte)


def gp_log_marginal_likelihood(Xtr: np.ndarray, ytr: np.ndarray, kernel: Any, noise: float) -> Any:
    return _observed_at(Xtr, kernel, noise).log_likelihood(ytr)


def gp_prior_sample(X: np.ndarray, kernel: Any, n: int, rng: np.random.Generator) -> Any:
    _seed(rng)
    process = george.GP(_kernel(kernel.name, kernel.lengthscale, kernel.variance, X))
    # A single draw comes without its axis.
    return np.atleast_2d(process.sample(X, size=n))


def gp_posterior_sample(
    Xtr: np.ndarray, ytr: np.ndarray, Xte: np.ndarray, kernel: Any, n: int, rng: np.random.Generator, noise: float
) -> Any:
    _seed(rng)
    return np.atleast_2d(_observed_at(Xtr, kernel, noise).sample_conditional(ytr, Xte, size=n))
