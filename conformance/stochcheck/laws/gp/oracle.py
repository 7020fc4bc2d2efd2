"""Kernels and regression by LU factors, with first-order bounds on what rounding may do to each result.

Every bound is a `conditioning`: the change, in units of eps, from rounding the inputs and terms once.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import lapack
from scipy.spatial.distance import cdist

from stochcheck.arrays import Floats
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.tolerance import ROUNDINGS
from stochcheck.spec import Abstain, kernel_argument

# A Matérn correlation is P(s) exp(-s), where s^2 is twice the smoothness times r^2: (that factor, P).
MATERN = {"matern12": (1, [1.0]), "matern32": (3, [1.0, 1.0]), "matern52": (5, [1 / 3, 1.0, 1.0])}
KERNELS = ("rbf", *MATERN)

MOST_INVERTED = 256
"""For more points than this, a bound on a trace is not worth an inverse."""


@dataclass(frozen=True)
class Kernel:
    name: str
    lengthscale: float
    variance: float

    @property
    def argument(self) -> dict[str, Any]:
        return kernel_argument(self.name, self.lengthscale, self.variance)

    def __call__(self, X1: Floats, X2: Floats) -> Floats:
        squared = cdist(X1, X2, "sqeuclidean")
        if self.name == "rbf":
            values = np.exp(squared / (-2 * self.lengthscale**2))
        else:
            factor, polynomial = MATERN[self.name]
            s = np.sqrt(factor * squared) / self.lengthscale
            values = np.polyval(polynomial, s) * np.exp(-s)
        covariances: Floats = np.multiply(values, self.variance, out=values)
        return covariances

    def offset_factor(self, *inputs: Floats) -> float:
        """1 + max|x| / lengthscale. Code that scales before it subtracts moves a distance by this many eps."""
        return 1 + max(float(np.abs(X).max()) for X in inputs) / self.lengthscale

    def shifts(self, X1: Floats, X2: Floats) -> Floats:
        """How far rounding the points can move each value. Equal points round alike, and so move nothing.

        At r lengthscales the slope of each kernel is at most the variance, and at most (1 + r) times its value.
        """
        r = cdist(X1, X2) / self.lengthscale
        return np.where(r > 0, np.minimum(self.variance, (1 + r) * self(X1, X2)), 0) * self.offset_factor(X1, X2)

    def conditioning(self, X1: Floats, X2: Floats) -> Floats:
        return self.variance + self.shifts(X1, X2)

    def require_within(self, precision: Precision, *inputs: Floats) -> None:
        if not all(precision.tiny < value**2 < 1 / precision.tiny for value in (self.lengthscale, self.variance)):
            raise Abstain(f"squares of these parameters are beyond the range of {precision.name}")
        # The bounds are of first order, so they fail where rounding can bring distant points together.
        if ROUNDINGS * precision.eps * self.offset_factor(*inputs) > 1:
            raise Abstain(f"{precision.name} cannot resolve a lengthscale at this offset")


class Regression:
    """With A = K + noise I, and `coefficients` a = A^-1 y."""

    def __init__(self, kernel: Kernel, X: Floats, y: Floats, noise: float) -> None:
        self.kernel, self.X, self.y, self.noise = kernel, X, y, noise
        A = kernel(X, X)
        A.flat[:: len(X) + 1] += noise
        # No entry is negative, so the largest ratio in a step of the power method bounds the 2-norm from above.
        sums = A.sum(axis=1)
        self.norm = float(np.max(A @ (sums / sums.max()) / (sums / sums.max())))
        self._lu, self._pivots, _ = lapack.dgetrf(A.T, overwrite_a=True)
        self._reciprocal_condition = lapack.dgecon(self._lu, sums.max())[0]
        with np.errstate(divide="ignore"):
            self._inverse_norm = float(1 / np.maximum(noise, self._reciprocal_condition * sums.max()))
        self.coefficients = self.solve(y)

    def solve(self, right: Floats) -> Floats:
        solution: Floats = lapack.dgetrs(self._lu, self._pivots, right)[0]
        return solution

    def require_within(self, precision: Precision) -> None:
        """Where rounding can make A singular, correct code may raise, and first-order bounds do not hold."""
        self.kernel.require_within(precision, self.X)
        if not self._reciprocal_condition > ROUNDINGS * precision.eps:
            raise Abstain(f"the data's covariance is singular in {precision.name}")

    @cached_property
    def log_marginal_likelihood(self) -> float:
        log_determinant = np.log(np.abs(self._lu.diagonal())).sum()
        return -float(self.y @ self.coefficients + log_determinant + len(self.y) * np.log(2 * np.pi)) / 2

    @cached_property
    def shifts(self) -> Floats:
        return self.kernel.shifts(self.X, self.X)

    @cached_property
    def pull(self) -> float:
        """The length of the coefficients, as a solver's errors meet it. Spread over many rows, they mostly cancel."""
        return float(np.linalg.norm(self.coefficients)) * min(1, 8 / len(self.y) ** 0.5)

    @cached_property
    def likelihood_conditioning(self) -> float:
        n = len(self.y)
        trace = np.trace(self.solve(np.eye(n))) if n <= MOST_INVERTED else n * self._inverse_norm
        moved = (self.norm + self.shifts.sum(axis=1).max()) * (self.coefficients @ self.coefficients + trace)
        return float(moved + abs(self.log_marginal_likelihood) + n)


class Posterior:
    """The latent function at some targets. Column j of `weights` is A^-1 k(X, target j).

    A solver's errors are bounded in norm. Those from rounding the points are bounded entry by entry, since they
    reach only a point's neighbours.
    """

    def __init__(self, data: Regression, targets: Floats) -> None:
        self.data, self.targets = data, targets
        self._cross = data.kernel(data.X, targets)
        self.weights = data.solve(self._cross)
        self.mean: Floats = self._cross.T @ data.coefficients
        self._leverage = 1 + np.linalg.norm(self.weights, axis=0)

    @cached_property
    def covariance(self) -> Floats:
        return self.data.kernel(self.targets, self.targets) - self._cross.T @ self.weights

    @cached_property
    def mean_conditioning(self) -> Floats:
        shifted = (self._of_cross + self._of_data).T @ np.abs(self.data.coefficients)
        bound: Floats = self.data.norm * self.data.pull * self._leverage + shifted
        return bound

    @cached_property
    def covariance_conditioning(self) -> Floats:
        half = (self._of_cross + self._of_data / 2).T @ np.abs(self.weights)
        shifted = half + half.T + self.data.kernel.shifts(self.targets, self.targets)
        bound: Floats = np.outer(self.data.norm * self._leverage, self._leverage) + shifted
        return bound

    @cached_property
    def _of_cross(self) -> Floats:
        return self.data.kernel.shifts(self.data.X, self.targets)

    @cached_property
    def _of_data(self) -> Floats:
        return self.data.shifts @ np.abs(self.weights)
