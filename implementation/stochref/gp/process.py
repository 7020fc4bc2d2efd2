"""Prior draws and regression, for any callable kernel."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import Floats, Parameter, as_count, require_finite, require_room
from stochref.data import as_floats
from stochref.gp import accuracy, linalg
from stochref.gp.kernels import Points, as_points, is_built_in, require_same_dimensions
from stochref.numerics.variates import standard_normals

Kernel = Callable[[Points, Points], ArrayLike]

NOISE = Parameter("noise", high=1e300, includes_low=True)
JITTER = Parameter("jitter", high=1e300, includes_low=True)


class _Posterior(NamedTuple):
    mean: Floats
    covariance: Floats
    prior_variances: Floats


def _covariances(kernel: Kernel, first: Points, second: Points) -> Floats:
    """The kernel's matrix, ours to overwrite."""
    shape = len(first), len(second)
    if not all(shape):
        return np.empty(shape)
    if is_built_in(kernel):
        return np.asarray(kernel(first, second))
    require_room("the number of pairs of points", math.prod(shape))
    matrix = as_floats("kernel's values", kernel(first, second)).copy()  # the kernel may keep its own
    if matrix.shape != shape:
        raise ValueError(f"kernel must return shape {shape} for these points, got {matrix.shape}")
    require_finite("kernel's values", matrix)
    return matrix


def _observations(Xtr: ArrayLike, ytr: ArrayLike) -> tuple[Points, Floats]:
    points, values = as_points("Xtr", Xtr), as_floats("ytr", ytr)
    if values.shape[1:] not in ((), (1,)) or values.size != len(points):
        raise ValueError(f"ytr must hold one value for each of {len(points)} points, got shape {values.shape}")
    require_finite("ytr", values)
    return points, values


def _factorise(points: Points, values: Floats, kernel: Kernel, noise: float) -> accuracy.Data:
    covariance = _covariances(kernel, points, points)
    variances = covariance.diagonal().copy()
    factor = linalg.noisy_cholesky(covariance, variances, noise)
    return accuracy.Data(values, noise, variances, factor, linalg.whiten(factor, values.reshape(1, -1).copy())[0])


def _posterior(Xtr: ArrayLike, ytr: ArrayLike, Xte: ArrayLike, kernel: Kernel, noise: float) -> _Posterior:
    noise = NOISE.scalar(noise)
    (train, values), test = _observations(Xtr, ytr), as_points("Xte", Xte)
    require_same_dimensions("Xtr and Xte", train, test)
    # Kernels come first: once BLAS has run, its idle threads spin and slow other work.
    prior, cross = _covariances(kernel, test, test), _covariances(kernel, test, train)
    variances = prior.diagonal().copy()
    if not cross.size:
        return _Posterior(np.zeros(len(test)), prior, variances)
    data = _factorise(train, values, kernel, noise)
    plain = accuracy.is_plainly_right(data, variances)
    white_cross = linalg.whiten(data.factor, cross if plain else cross.copy())
    mean, covariance = linalg.dot_rows(white_cross, data.white_values), linalg.minus_gram(prior, white_cross)
    if not plain:
        accuracy.check_posterior(data, variances, cross, white_cross, mean, covariance)
    return _Posterior(mean, covariance, variances)


def _draws(covariance: Floats, scales: Floats, n: int, rng: np.random.Generator, jitter: float | None) -> Floats:
    """`scales` are the prior variances, on which the rounding in `covariance` depends."""
    n, size = as_count("n", n), len(covariance)
    require_room("n times the number of points", n * (size or 1))
    if jitter is not None:
        linalg.add_to_diagonal(covariance, jitter := JITTER.scalar(jitter))
        scales = scales + jitter
    normals = standard_normals(n * size, rng).reshape(n, size)
    return linalg.correlate(normals, covariance, scales, jitter is None) if normals.size else normals


def gp_prior_sample(
    X: ArrayLike, kernel: Kernel, n: int, rng: np.random.Generator, jitter: float | None = None
) -> Floats:
    """n functions from the prior, one in each row. `jitter` is a variance to add at each point."""
    points = as_points("X", X)
    with linalg.one_blas_thread:
        prior = _covariances(kernel, points, points)
        return _draws(prior, prior.diagonal().copy(), n, rng, jitter)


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
    with linalg.one_blas_thread:
        mean, covariance, variances = _posterior(Xtr, ytr, Xte, kernel, noise)
        draws = _draws(covariance, variances, n, rng, jitter)
    draws += mean
    return draws


def gp_log_marginal_likelihood(Xtr: ArrayLike, ytr: ArrayLike, kernel: Kernel, noise: float = 1e-6) -> float:
    """The log-density of ytr under the prior plus noise."""
    noise = NOISE.scalar(noise)
    points, values = _observations(Xtr, ytr)
    if not values.size:
        return 0.0
    data = _factorise(points, values, kernel, noise)
    result = -float(np.sum(0.5 * data.white_values**2 + np.log(math.sqrt(2 * math.pi) * data.factor.diagonal())))
    if data.blur > accuracy.TOLERANCE:
        accuracy.check_likelihood(data, result)
    return result
