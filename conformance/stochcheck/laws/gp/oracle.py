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

    def conditioning(self, X1: Floats, X2: Floats) -> Floats:
        """A move of r changes a value by at most the variance times the move, and by less where it has decayed.

        At r lengthscales the slope of each kernel is at most (3 + r) times its value. Equal inputs round alike.
        """
        r = cdist(X1, X2) / self.lengthscale
        slope = np.where(r > 0, np.minimum(self.variance, (3 + r) * self(X1, X2)), 0)
        return self.variance + slope * self.offset_factor(X1, X2)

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
    def likelihood_conditioning(self) -> float:
        n = len(self.y)
        trace = np.trace(self.solve(np.eye(n))) if n <= MOST_INVERTED else n / self.noise
        moved = self.norm * self.kernel.offset_factor(self.X) * (self.coefficients @ self.coefficients + trace)
        return float(moved + abs(self.log_marginal_likelihood) + n)


class Posterior:
    """The latent function at some targets. Column j of `weights` is A^-1 k(X, target j)."""

    def __init__(self, data: Regression, targets: Floats) -> None:
        self.data, self.targets = data, targets
        self._cross = data.kernel(data.X, targets)
        self.weights = data.solve(self._cross)
        self.mean: Floats = self._cross.T @ data.coefficients
        self._moved = data.norm * data.kernel.offset_factor(data.X, targets)
        self._leverage = 1 + np.linalg.norm(self.weights, axis=0)

    @cached_property
    def covariance(self) -> Floats:
        return self.data.kernel(self.targets, self.targets) - self._cross.T @ self.weights

    @property
    def mean_conditioning(self) -> Floats:
        bound: Floats = self._moved * np.linalg.norm(self.data.coefficients) * self._leverage
        return bound

    @property
    def covariance_conditioning(self) -> Floats:
        return np.outer(self._moved * self._leverage, self._leverage)
