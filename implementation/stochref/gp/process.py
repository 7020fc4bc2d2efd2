"""Prior draws and regression, for any callable kernel."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import Floats, Parameter, as_count, as_floats, require_finite
from stochref.gp import linalg
from stochref.gp.kernels import Points, as_points, is_built_in, require_same_dimensions
from stochref.numerics.variates import standard_normals

Kernel = Callable[[Points, Points], ArrayLike]

NOISE = Parameter("noise", high=1e300, includes_low=True)
JITTER = Parameter("jitter", high=1e300, includes_low=True)
# The default jitter, as a share of the largest prior variance.
RELATIVE_JITTER = 1e-8


class _Posterior(NamedTuple):
    mean: Floats
    covariance: Floats
    prior_variance: float


def _covariances(kernel: Kernel, first: Points, second: Points) -> Floats:
    """The kernel's matrix, ours to overwrite."""
    shape = len(first), len(second)
    if not all(shape):
        return np.empty(shape)
    if is_built_in(kernel):
        return np.asarray(kernel(first, second))
    matrix = as_floats("kernel's values", kernel(first, second)).copy()  # the kernel may keep its own
    if matrix.shape != shape:
        raise ValueError(f"kernel must return shape {shape} for these points, got {matrix.shape}")
    require_finite("kernel's values", matrix)
    return matrix


def _largest_variance(covariance: Floats) -> float:
    return float(max([0.0, *covariance.diagonal().tolist()]))


def _observations(Xtr: ArrayLike, ytr: ArrayLike) -> tuple[Points, Floats]:
    points, values = as_points("Xtr", Xtr), as_floats("ytr", ytr)
    if values.shape[1:] not in ((), (1,)) or values.size != len(points):
        raise ValueError(f"ytr must hold one value for each of {len(points)} points, got shape {values.shape}")
    require_finite("ytr", values)
    return points, values


def _factorise(points: Points, values: Floats, kernel: Kernel, noise: float) -> tuple[Floats, Floats]:
    """The Cholesky factor L of the observations' covariance, and L^-1 y."""
    factor = linalg.noisy_cholesky(_covariances(kernel, points, points), noise)
    return factor, linalg.whiten(factor, values.reshape(1, -1).copy())[0]


def _posterior(Xtr: ArrayLike, ytr: ArrayLike, Xte: ArrayLike, kernel: Kernel, noise: float) -> _Posterior:
    noise = NOISE.scalar(noise)
    (train, values), test = _observations(Xtr, ytr), as_points("Xte", Xte)
    require_same_dimensions("Xtr and Xte", train, test)
    # Kernels come first: once BLAS has run, its idle threads spin and slow other work.
    prior, cross = _covariances(kernel, test, test), _covariances(kernel, test, train)
    variance = _largest_variance(prior)
    if not cross.size:
        return _Posterior(np.zeros(len(test)), prior, variance)
    factor, white_values = _factorise(train, values, kernel, noise)
    cross = linalg.whiten(factor, cross)
    return _Posterior(linalg.dot_rows(cross, white_values), linalg.minus_gram(prior, cross), variance)


def _draws(covariance: Floats, variance: float, n: int, rng: np.random.Generator, jitter: float | None) -> Floats:
    n, size = as_count("n", n), len(covariance)
    linalg.add_to_diagonal(covariance, RELATIVE_JITTER * variance if jitter is None else JITTER.scalar(jitter))
    normals = standard_normals(n * size, rng).reshape(n, size)
    return linalg.correlate(normals, covariance, variance) if normals.size else normals


def gp_prior_sample(
    X: ArrayLike, kernel: Kernel, n: int, rng: np.random.Generator, jitter: float | None = None
) -> Floats:
    """n functions from the prior, one in each row. `jitter` is a variance, 1e-8 of theirs by default."""
    points = as_points("X", X)
    with linalg.one_blas_thread():
        prior = _covariances(kernel, points, points)
        return _draws(prior, _largest_variance(prior), n, rng, jitter)


def gp_posterior(
    Xtr: ArrayLike, ytr: ArrayLike, Xte: ArrayLike, kernel: Kernel, noise: float = 1e-6
) -> tuple[Floats, Floats]:
    """The mean and covariance of the latent function at Xte. `noise` is the variance of the observations."""
    return _posterior(Xtr, ytr, Xte, kernel, noise)[:2]


def gp_posterior_sample(
    Xtr: ArrayLike,
    ytr: ArrayLike,
    Xte: ArrayLike,
    kernel: Kernel,
    n: int,
    rng: np.random.Generator,
    noise: float = 1e-6,
    jitter: float | None = None,
) -> Floats:
    """n latent functions from the posterior, one in each row."""
    with linalg.one_blas_thread():
        mean, covariance, variance = _posterior(Xtr, ytr, Xte, kernel, noise)
        draws = _draws(covariance, variance, n, rng, jitter)
    draws += mean
    return draws


def gp_log_marginal_likelihood(Xtr: ArrayLike, ytr: ArrayLike, kernel: Kernel, noise: float = 1e-6) -> float:
    """The log-density of ytr under the prior plus noise."""
    noise = NOISE.scalar(noise)
    points, values = _observations(Xtr, ytr)
    if not values.size:
        return 0.0
    factor, white_values = _factorise(points, values, kernel, noise)
    return -float(np.sum(0.5 * white_values**2 + np.log(math.sqrt(2 * math.pi) * factor.diagonal())))
