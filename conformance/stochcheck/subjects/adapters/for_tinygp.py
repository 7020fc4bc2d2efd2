"""Gaussian processes in tinygp, in double precision."""

from typing import Any

import jax
import numpy as np
from tinygp import GaussianProcess, kernels

jax.config.update("jax_enable_x64", True)  # Its documentation asks for this.

FEW_SHAPES = True
LIMITS = {"it adds a fixed jitter of 1.5e-8": {"gp": {"variance": {"min": 1e3, "max": 1e5}}}}

_SHAPES = {
    "rbf": kernels.ExpSquared,
    "matern12": kernels.Exp,
    "matern32": kernels.Matern32,
    "matern52": kernels.Matern52,
}

# Each is compiled whole, which is quicker than compiling each of its steps.
_covariances = jax.jit(lambda kernel, X1, X2: kernel(X1, X2))
_posterior = jax.jit(lambda k, X, noise, y, Xte: GaussianProcess(k, X, diag=noise).predict(y, Xte, return_cov=True))
_likelihood = jax.jit(lambda k, X, noise, y: GaussianProcess(k, X, diag=noise).log_probability(y))
_prior_draws = jax.jit(lambda n, key, k, X: GaussianProcess(k, X).sample(key, (n,)), static_argnums=0)
_posterior_draws = jax.jit(
    lambda n, key, k, X, noise, y, Xte: GaussianProcess(k, X, diag=noise).condition(y, Xte).gp.sample(key, (n,)),
    static_argnums=0,
)


def _kernel(name: str, lengthscale: float, variance: float) -> Any:
    return float(variance) * _SHAPES[name](scale=float(lengthscale), distance=kernels.L2Distance())


def _like(kernel: Any) -> Any:
    return _kernel(kernel.name, kernel.lengthscale, kernel.variance)


def _key(rng: np.random.Generator) -> Any:
    return jax.random.wrap_key_data(rng.integers(2**32, size=2, dtype=np.uint32), impl="threefry2x32")


def _kernel_operation(name: str) -> Any:
    return lambda X1, X2, lengthscale, variance: _covariances(_kernel(name, lengthscale, variance), X1, X2)


rbf_kernel, matern12_kernel, matern32_kernel, matern52_kernel = map(_kernel_operation, _SHAPES)


def gp_posterior(Xtr: np.ndarray, ytr: np.ndarray, Xte: np.ndarray, kernel: Any, noise: float) -> Any:
    return _posterior(_like(kernel), Xtr, float(noise), ytr, Xte)


def gp_log_marginal_likelihood(Xtr: np.ndarray, ytr: np.ndarray, kernel: Any, noise: float) -> Any:
    return _likelihood(_like(kernel), Xtr, float(noise), ytr)


def gp_prior_sample(X: np.ndarray, kernel: Any, n: int, rng: np.random.Generator) -> Any:
    return _prior_draws(n, _key(rng), _like(kernel), X)


def gp_posterior_sample(
    Xtr: np.ndarray, ytr: np.ndarray, Xte: np.ndarray, kernel: Any, n: int, rng: np.random.Generator, noise: float
) -> Any:
    return _posterior_draws(n, _key(rng), _like(kernel), Xtr, float(noise), ytr, Xte)
