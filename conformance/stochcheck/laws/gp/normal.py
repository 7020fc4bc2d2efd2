"""The normal laws that a correct sampler may follow, and cells for one number taken from each draw.

Jitter and rounding make the null composite. The covariance may be anywhere from C - shortfall to C + excess in
the order of positive semi-definite matrices, and the mean may be a little off. Whitened coordinates are then not
quite independent. So a view takes a single number from each draw, and its slack spans every law that this number
could have.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from scipy.linalg import eigh
from scipy.special import chdtr, chdtrc, chdtri, chndtr, ndtr, ndtri

from stochcheck.arrays import Floats, Ints
from stochcheck.evidence.partition import Partition, levels, probability_slack
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.tolerance import RELATIVE_TOLERANCE, ROUNDINGS
from stochcheck.laws.gp.oracle import Kernel, Posterior

JITTER = 1e-6
"""What a sampler may add to a diagonal, or leave out of each entry, as a share of the kernel variance. What is left
out of m points' entries can add up to m times as much along one direction."""

CELLS = 32
_SCORES = ndtri(levels(CELLS))
STANDARD = Partition(_SCORES, ndtr(_SCORES), ndtr(-_SCORES), np.zeros_like(_SCORES))


@cache
def chi_square(freedom: int) -> Partition:
    edges = chdtri(freedom, 1 - levels(CELLS))
    return Partition(edges, chdtr(freedom, edges), chdtrc(freedom, edges), np.zeros_like(edges))


@dataclass(frozen=True)
class Normal:
    mean: Floats
    covariance: Floats
    excess: Floats
    shortfall: Floats
    """At least the excess."""
    drift: Floats
    """The mean of v'f may be off by up to sqrt(v' drift v)."""
    precision: Precision

    @classmethod
    def prior(cls, kernel: Kernel, X: Floats, seen: Ints, precision: Precision) -> "Normal":
        """The law at the positions `seen` of a draw at X."""
        kernel.require_within(precision, X)
        identity, jitter = np.eye(len(seen)), JITTER * kernel.variance
        rounding = _rounding(kernel, X, kernel.norm(X), X[seen], precision)
        stored = len(seen) * (ROUNDINGS * precision.eps) ** 2 * kernel.variance
        excess, shortfall = ((times * jitter + rounding) * identity for times in (1, len(seen)))
        return cls(np.zeros(len(seen)), kernel(X[seen], X[seen]), excess, shortfall, stored * identity, precision)

    @classmethod
    def posterior(cls, right: Posterior, targets: Floats, precision: Precision) -> "Normal":
        """The law at some of a draw's `targets`.

        Jitter may go on the data's diagonal too, as it does where a joint prior draw is corrected by the data. With
        weights W, a jitter j there adds up to j W'W to the covariance, and moves v'f by up to j |W v| |A^-1 y|.
        """
        data, kernel, identity = right.data, right.data.kernel, np.eye(len(right.mean))
        jitter, gram = JITTER * kernel.variance, right.weights.T @ right.weights
        joint = np.vstack([data.X, targets])
        norm = data.norm + kernel.norm(targets)
        rounding = _rounding(kernel, joint, norm, np.vstack([data.X, right.targets]), precision)
        # An error E in the joint covariance moves v'Cv by up to |E| (|v|^2 + |W v|^2), and the mean likewise.
        excess = (jitter + rounding) * (identity + gram)
        # What a root of the joint covariance leaves out is at most j (|v|_1 + |W v|_1)^2. Both of these bound that.
        by_size = (len(data.X) + len(identity)) * (identity + gram)
        by_weights = np.sum((1 + np.abs(right.weights).sum(axis=0)) ** 2) * identity
        shortfall = excess + jitter * min(by_size, by_weights, key=np.trace)
        pull = data.coefficients @ data.coefficients
        relative = max(RELATIVE_TOLERANCE["core"], ROUNDINGS * precision.eps)
        stated = relative**2 * np.sum(kernel.variance + right.mean**2)
        drift = 3 * (((jitter + rounding) ** 2 * pull) * gram + (rounding**2 * pull + stated) * identity)
        return cls(right.mean, right.covariance, excess, shortfall, drift, precision)

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        return _diagonalised(self.covariance, self.shortfall)

    def whitened(self, sharpest: float, loosest: float) -> Floats:
        """Uncorrelated directions of variance 1, as columns: those whose leeway lies between these two."""
        variances, directions = self._spectrum
        chosen = (variances * sharpest < 1) & (variances * loosest >= 1)
        white: Floats = directions[:, chosen] / np.sqrt(variances[chosen])
        return white

    def faint(self, sharpest: float) -> Floats:
        """As many directions as have more leeway than this, the faintest, scaled to a variance of at most 1."""
        first = np.sum(self._spectrum[0] * sharpest >= 1)
        variances, directions = _diagonalised(self.covariance, self.excess)
        bounded: Floats = directions[:, first:] / np.sqrt(variances[first:] + 1)
        return bounded

    def variance(self, direction: Floats) -> float:
        return float(direction @ self.covariance @ direction)

    def leeway(self, directions: Floats) -> float:
        """How far the variance of a unit combination of these columns may be from 1."""
        return _largest(self.shortfall, directions)

    def projection_cells(self, direction: Floats) -> Partition:
        """Cells for a centred draw along a direction of variance 1."""
        leeway, drift = self.leeway(direction[:, None]), np.sqrt(_largest(self.drift, direction[:, None]))
        corners = [
            ndtr((STANDARD.edges + shift) / np.sqrt(1 + change))
            for shift in (-drift, drift)
            for change in (-leeway, leeway)
        ]
        return self._spanning(STANDARD, corners)

    def length_cells(self, white: Floats) -> Partition:
        """Cells for the squared length of a centred draw along whitened directions."""
        freedom, leeway = white.shape[1], self.leeway(white)
        cells = chi_square(freedom)
        stored = 8 * self.precision.eps * np.hypot(self.mean, np.sqrt(np.abs(self.covariance.diagonal())))
        radii, blur = np.sqrt(cells.edges), np.linalg.norm(stored @ np.abs(white))
        # By Anderson's inequality a moved mean only lengthens it. Rounding the draws may blur it either way.
        shortest = chdtr(freedom, (radii + blur) ** 2 / (1 - leeway))
        off_centre = _largest(self.drift, white) / (1 - leeway)
        longest = chndtr(np.maximum(radii - blur, 0) ** 2 / (1 + leeway), freedom, off_centre)
        return self._spanning(cells, [shortest, longest])

    def ceiling_cells(self, faint: Floats) -> Partition:
        """Cells for the squared length along faint directions, which may be anything from 0 to a chi-square."""
        beyond = np.array([2.0**-2, 2.0**-10, 2.0**-20])
        edges = (np.sqrt(chdtri(faint.shape[1], beyond)) + np.sqrt(_largest(self.drift, faint))) ** 2
        return self._spanning(Partition(edges, 1 - beyond / 2, beyond / 2, np.zeros(3)), [1 - beyond])

    def _spanning(self, cells: Partition, extremes: list[Floats]) -> Partition:
        """The cells, with the slack that reaches each of these distribution functions."""
        usual = probability_slack(np.minimum(cells.below, cells.above), self.precision)
        # Each coordinate has a uniform of its own, whose steps may all fall the same way.
        steps = 4 * self.precision.grain * len(self.mean)
        return replace(cells, slack=np.abs(np.array(extremes) - cells.below).max(axis=0) + usual + steps)


def _rounding(kernel: Kernel, X: Floats, norm: float, seen: Floats, precision: Precision) -> float:
    """The norm of the error in the covariance of X, whose own norm is given, at the points that are seen.

    Solvers that cut off small eigenvalues or pivots usually do so at len(X) roundings of the largest.
    """
    shifted = kernel.with_shifts(seen, seen)[1].sum(axis=1).max()
    return float(precision.eps * (max(ROUNDINGS, len(X)) * norm + ROUNDINGS * shifted))


def _diagonalised(covariance: Floats, allowance: Floats) -> tuple[Floats, Floats]:
    """The variances, largest first, of directions that are uncorrelated under both and have an allowance of 1."""
    unit = allowance[0, 0]
    variances, directions = eigh(covariance / unit, allowance / unit, check_finite=False)
    return np.maximum(variances[::-1], 0), directions[:, ::-1] / np.sqrt(unit)


def _largest(form: Floats, directions: Floats) -> float:
    """A bound on a quadratic form over unit combinations of the columns: its largest absolute row sum."""
    return float(np.abs(directions.T @ form @ directions).sum(axis=1).max())
