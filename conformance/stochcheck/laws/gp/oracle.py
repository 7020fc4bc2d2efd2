"""Kernels and regression by LU factors, with first-order bounds on what rounding may do to each result.

Every bound is a `conditioning`: the change, in units of eps, from rounding the inputs and terms once.
"""

import math
from collections.abc import Iterator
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

SKEW = 2 / 3e-3 / ROUNDINGS
"""SciPy's default eigensolver (MRRR) treats eigenvalues 0.3% apart as distinct, so two eigenvectors may be 1 / 0.003
roundings from orthogonal. That moves u' A^-1 v by twice as many roundings of sqrt(u' A^-1 u v' A^-1 v), however well
conditioned A is. That is a bound and not one rounding, so it gets no further margin."""

BLOCK = 1 << 15
"""A large matrix is made in parts of this many entries, whose intermediate values stay in the processor's cache."""

NEGLIGIBLE = 300.0
"""exp(-this) is 5e-131, and counts as 0. Arithmetic near underflow is many times slower."""


@dataclass(frozen=True)
class Kernel:
    name: str
    lengthscale: float
    variance: float

    @property
    def argument(self) -> dict[str, Any]:
        return kernel_argument(self.name, self.lengthscale, self.variance)

    def __call__(self, X1: Floats, X2: Floats) -> Floats:
        return np.concatenate([values for _, _, values in self._blocks(X1, X2)])

    def norm(self, X: Floats) -> float:
        """A bound on the 2-norm of the covariance of X: its largest row sum."""
        return max(float(values.sum(axis=1).max()) for _, _, values in self._blocks(X, X))

    def offset_factor(self, *inputs: Floats) -> float:
        """1 + max|x| / lengthscale. Code that scales before it subtracts moves a distance by this many eps."""
        return 1 + max(float(np.abs(X).max()) for X in inputs) / self.lengthscale

    def with_shifts(self, X1: Floats, X2: Floats) -> tuple[Floats, Floats]:
        """The values, and how far rounding the points can move each. Equal points round alike, and so move nothing.

        At r lengthscales the slope of each kernel is at most the variance, and at most (1 + r) times its value.
        """
        covariances, shifts = np.empty((2, len(X1), len(X2)))
        # An offset lies along one axis, where each of two points is rounded by half an ulp at most three times: on
        # entry, and by two scalings. That count is known, so 8 roundings cover it in place of the usual 64.
        factor, extent = self.offset_factor(X1, X2), np.ptp(np.vstack([X1, X2]), axis=0).max() / self.lengthscale
        factor = min(factor, 1 + extent + factor * 8 / ROUNDINGS)
        for rows, r, values in self._blocks(X1, X2, lower=X1 is X2):
            moved = np.minimum(self.variance, (1 + r) * values) * (r > 0) * factor
            for whole, block in ((covariances, values), (shifts, moved)):
                whole[rows, : block.shape[1]] = block
                if X1 is X2:
                    whole[: rows.start, rows] = block[:, : rows.start].T
        return covariances, shifts

    def _blocks(self, X1: Floats, X2: Floats, lower: bool = False) -> Iterator[tuple[slice, Floats, Floats]]:
        """Some rows, their distances in lengthscales, and their values. With `lower`, only as far as the diagonal."""
        height = 1 + BLOCK // len(X2)
        for rows in (slice(start, start + height) for start in range(0, len(X1), height)):
            r = cdist(X1[rows], X2[: rows.stop if lower else None]) / self.lengthscale
            factor, (values, *others) = MATERN.get(self.name, (0, [1.0]))
            s = r * factor**0.5 if factor else r * r / 2
            for coefficient in others:
                values = values * s + coefficient
            yield rows, r, self.variance * values * np.exp(-np.minimum(s, NEGLIGIBLE)) * (s < NEGLIGIBLE)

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
        A, self.shifts = kernel.with_shifts(X, X)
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

    @property
    def spread_out(self) -> float:
        """The share of their worst case that errors of either sign reach. Over many rows, they mostly cancel."""
        return min(1, 8 / math.sqrt(len(self.y)))

    @cached_property
    def likelihood_conditioning(self) -> float:
        """A change E in A moves the likelihood by (a'Ea - trace(A^-1 E)) / 2."""
        n, sizes = len(self.y), np.abs(self.coefficients)
        if n <= MOST_INVERTED:
            inverse = self.solve(np.eye(n))
            trace, of_shifts = np.trace(inverse), np.sum(self.shifts * np.abs(inverse))
        else:  # No row of the inverse is longer than its norm.
            trace, of_shifts = n * self._inverse_norm, np.linalg.norm(self.shifts, axis=1).sum() * self._inverse_norm
        moved = self.norm * (sizes @ sizes + trace) + (sizes @ self.shifts @ sizes + of_shifts) / 2
        return float(moved + abs(self.log_marginal_likelihood) + n)


class Posterior:
    """The latent function at some targets. Column j of `weights` is A^-1 k(X, target j).

    A solver's errors are bounded in norm. Those from rounding the points are bounded entry by entry, since they
    reach only a point's neighbours.
    """

    def __init__(self, data: Regression, targets: Floats) -> None:
        self.data, self.targets = data, targets
        self._cross, self._of_cross = data.kernel.with_shifts(data.X, targets)
        self.weights = data.solve(self._cross)
        self.mean: Floats = self._cross.T @ data.coefficients
        self._leverage = 1 + np.linalg.norm(self.weights, axis=0)
        self._explained = np.sqrt(np.abs(np.einsum("ij,ij->j", self._cross, self.weights)))

    @cached_property
    def covariance(self) -> Floats:
        return self._prior[0] - self._cross.T @ self.weights

    @cached_property
    def mean_conditioning(self) -> Floats:
        data, a = self.data, self.data.coefficients
        solved = data.norm * np.linalg.norm(a) * self._leverage + SKEW * np.sqrt(abs(data.y @ a)) * self._explained
        bound: Floats = data.spread_out * solved + (self._of_cross + self._of_data).T @ np.abs(a)
        return bound

    @cached_property
    def covariance_conditioning(self) -> Floats:
        # One product gives the solver's part, and the shifts of the data with their transpose.
        moved, sizes = self._of_cross + self._of_data / 2, np.abs(self.weights)
        left = np.vstack([moved, sizes, self.data.norm * self._leverage, SKEW * self._explained])
        bound: Floats = left.T @ np.vstack([sizes, moved, self._leverage, self._explained])
        bound += self._prior[1]
        return bound

    @cached_property
    def _prior(self) -> tuple[Floats, Floats]:
        return self.data.kernel.with_shifts(self.targets, self.targets)

    @cached_property
    def _of_data(self) -> Floats:
        return self.data.shifts @ np.abs(self.weights)
