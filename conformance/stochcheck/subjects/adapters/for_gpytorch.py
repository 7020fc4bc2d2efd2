"""Exact Gaussian processes in GPyTorch, in double precision."""

from functools import partial
from typing import Any

import gpytorch
import numpy as np
import torch
from for_torch import _seed
from gpytorch import kernels

torch.set_default_dtype(torch.float64)  # Otherwise it rounds each hyperparameter to single precision as it is set.
torch.set_grad_enabled(False)

LIMITS = {"above 800 points its solver is iterative, and approximate": {"gp": {"points": {"max": 800}}}}

_SHAPES = {
    "rbf": kernels.RBFKernel,
    "matern12": partial(kernels.MaternKernel, nu=0.5),
    "matern32": partial(kernels.MaternKernel, nu=1.5),
    "matern52": partial(kernels.MaternKernel, nu=2.5),
}


def _kernel(name: str, lengthscale: float, variance: float) -> Any:
    made = kernels.ScaleKernel(_SHAPES[name]())
    made.base_kernel.lengthscale, made.outputscale = float(lengthscale), float(variance)
    return made


def _kernel_operation(name: str) -> Any:
    def covariances(X1: np.ndarray, X2: np.ndarray, lengthscale: float, variance: float) -> Any:
        return _kernel(name, lengthscale, variance)(torch.tensor(X1), torch.tensor(X2)).to_dense()

    return covariances


rbf_kernel, matern12_kernel, matern32_kernel, matern52_kernel = map(_kernel_operation, _SHAPES)


def _prior(X: Any, covariance: Any) -> Any:
    return gpytorch.distributions.MultivariateNormal(torch.zeros(len(X)), covariance(X))


class _Model(gpytorch.models.ExactGP):  # type: ignore[misc]
    def __init__(self, X: np.ndarray, y: np.ndarray, kernel: Any, noise: float) -> None:
        # The default constraint, a noise of 1e-4 or more, is meant for fitting.
        likelihood = gpytorch.likelihoods.GaussianLikelihood(noise_constraint=gpytorch.constraints.Positive())
        likelihood.noise = float(noise)
        super().__init__(torch.tensor(X), torch.tensor(y), likelihood)
        self.covariance = _kernel(kernel.name, kernel.lengthscale, kernel.variance)

    def forward(self, X: Any) -> Any:
        return _prior(X, self.covariance)


def gp_posterior(Xtr: np.ndarray, ytr: np.ndarray, Xte: np.ndarray, kernel: Any, noise: float) -> Any:
    posterior = _Model(Xtr, ytr, kernel, noise).eval()(torch.tensor(Xte))
    return posterior.mean, posterior.covariance_matrix


def gp_log_marginal_likelihood(Xtr: np.ndarray, ytr: np.ndarray, kernel: Any, noise: float) -> Any:
    model = _Model(Xtr, ytr, kernel, noise)
    return model.likelihood(model(*model.train_inputs)).log_prob(model.train_targets)


def gp_prior_sample(X: np.ndarray, kernel: Any, n: int, rng: np.random.Generator) -> Any:
    _seed(rng)
    return _prior(torch.tensor(X), _kernel(kernel.name, kernel.lengthscale, kernel.variance)).sample(torch.Size([n]))


def gp_posterior_sample(
    Xtr: np.ndarray, ytr: np.ndarray, Xte: np.ndarray, kernel: Any, n: int, rng: np.random.Generator, noise: float
) -> Any:
    _seed(rng)
    return _Model(Xtr, ytr, kernel, noise).eval()(torch.tensor(Xte)).sample(torch.Size([n]))
