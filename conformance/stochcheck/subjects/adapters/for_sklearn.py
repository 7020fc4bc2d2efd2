"""Gaussian-process regression and Gaussian mixtures in scikit-learn."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern
from sklearn.mixture import GaussianMixture

# One step of EM is all that is asked for.
warnings.simplefilter("ignore", ConvergenceWarning)

_SMOOTHNESS = {"rbf": None, "matern12": 0.5, "matern32": 1.5, "matern52": 2.5}


def _legacy(rng: np.random.Generator) -> np.random.RandomState:
    """The older kind of generator, drawing from the same stream."""
    return np.random.RandomState(rng.bit_generator)


def _kernel(name: str, lengthscale: float, variance: float) -> Any:
    shape = RBF(lengthscale) if name == "rbf" else Matern(lengthscale, nu=_SMOOTHNESS[name])
    return ConstantKernel(variance) * shape


def _kernel_operation(name: str) -> Any:
    return lambda X1, X2, lengthscale, variance: _kernel(name, lengthscale, variance)(X1, X2)


rbf_kernel, matern12_kernel, matern32_kernel, matern52_kernel = map(_kernel_operation, _SMOOTHNESS)


def _regressor(kernel: Any, noise: float = 0.0) -> Any:
    # With no optimiser, the kernel's parameters stay as they are given.
    own = _kernel(kernel.name, kernel.lengthscale, kernel.variance)
    return GaussianProcessRegressor(own, alpha=noise, optimizer=None)


def gp_prior_sample(X: np.ndarray, kernel: Any, n: int, rng: np.random.Generator) -> Any:
    return _regressor(kernel).sample_y(X, n, _legacy(rng)).T


def gp_posterior(Xtr: np.ndarray, ytr: np.ndarray, Xte: np.ndarray, kernel: Any, noise: float) -> Any:
    return _regressor(kernel, noise).fit(Xtr, ytr).predict(Xte, return_cov=True)


def gp_posterior_sample(
    Xtr: np.ndarray, ytr: np.ndarray, Xte: np.ndarray, kernel: Any, n: int, rng: np.random.Generator, noise: float
) -> Any:
    return _regressor(kernel, noise).fit(Xtr, ytr).sample_y(Xte, n, _legacy(rng)).T


def gp_log_marginal_likelihood(Xtr: np.ndarray, ytr: np.ndarray, kernel: Any, noise: float) -> Any:
    return _regressor(kernel, noise).fit(Xtr, ytr).log_marginal_likelihood()


def _mixture(model: Any, **options: Any) -> Any:
    """A mixture that stands at the model, both as its fit and as the start of the next."""
    if other := {component["family"] for component in model["components"]} - {"gaussian"}:
        raise NotImplementedError(f"scikit-learn has no {' or '.join(sorted(other))} components")
    weights = np.array(model["weights"])
    means, variances = (np.array([[one[name]] for one in model["components"]]) for name in ("mean", "variance"))
    # In one dimension "diag", "spherical" and "full" are the same model, though "full" is computed another way.
    starts = {"weights_init": weights, "means_init": means, "precisions_init": 1 / variances}
    mixture = GaussianMixture(len(weights), covariance_type="diag", **starts, **options)
    # `fit` makes this check, and setting a fit by hand would go round it.
    if len(weights) != len(means) or not np.isclose(weights.sum(), 1):
        raise ValueError("there must be a weight for each component, and they must sum to 1")
    mixture.weights_, mixture.means_, mixture.covariances_ = weights, means, variances
    mixture.precisions_cholesky_ = variances**-0.5
    return mixture


def _column(x: np.ndarray) -> np.ndarray:
    return np.expand_dims(x, -1)


def mixture_log_density(model: Any, x: np.ndarray) -> Any:
    return _mixture(model).score_samples(_column(x))


def mixture_posterior(model: Any, x: np.ndarray) -> Any:
    return _mixture(model).predict_proba(_column(x))


def mixture_rng(model: Any, n: int, rng: np.random.Generator) -> Any:
    draws, _ = _mixture(model, random_state=_legacy(rng)).sample(n)
    # They come grouped by component.
    return rng.permutation(draws[:, 0])


def mixture_em_step(model: Any, x: np.ndarray, weights: np.ndarray) -> Any:
    if not np.array_equal(weights, np.ones(len(x))):
        raise NotImplementedError("scikit-learn takes no weights")
    fit = _mixture(model, max_iter=1, reg_covar=0).fit(_column(x))
    parameters = zip(fit.means_[:, 0], fit.covariances_[:, 0])
    components = [{"family": "gaussian", "mean": mean, "variance": variance} for mean, variance in parameters]
    return {"weights": fit.weights_, "components": components}
