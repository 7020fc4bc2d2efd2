"""The normal laws that a correct sampler may follow, and cells for one number taken from each draw.

Jitter and rounding make the null composite. The covariance may be anywhere from C - D to C + D in the order of
positive semi-definite matrices, where D is the `allowance`, and the mean may be a little off. Whitened coordinates
are then not quite independent. So a view takes a single number from each draw, and its slack spans every law that
this number could have.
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
"""What a sampler may add to a diagonal, or leave out of a square root, as a share of the kernel variance."""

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
    allowance: Floats
    drift: Floats
    """The mean of v'f may be off by up to sqrt(v' drift v)."""
    precision: Precision

    @classmethod
    def prior(cls, kernel: Kernel, X: Floats, seen: Ints, precision: Precision) -> "Normal":
        """The law at the positions `seen` of a draw at X."""
        kernel.require_within(precision, X)
        rounding = ROUNDINGS * precision.eps * len(X) * kernel.offset_factor(X)
        identity = kernel.variance * np.eye(len(seen))
        stored = len(seen) * (ROUNDINGS * precision.eps) ** 2
        covariance = kernel(X[seen], X[seen])
        return cls(np.zeros(len(seen)), covariance, (JITTER + rounding) * identity, stored * identity, precision)

    @classmethod
    def posterior(cls, right: Posterior, targets: int, precision: Precision) -> "Normal":
        """The law at some of a draw's `targets` positions.

        Jitter may go on the data's diagonal too, as it does where a joint prior draw is corrected by the data. With
        weights W, a jitter j there adds up to j W'W to the covariance, and moves v'f by up to j |W v| |A^-1 y|.
        """
        data, kernel, identity = right.data, right.data.kernel, np.eye(len(right.mean))
        jitter, gram = JITTER * kernel.variance, right.weights.T @ right.weights
        norm = data.norm + targets * kernel.variance
        rounding = ROUNDINGS * precision.eps * norm * kernel.offset_factor(data.X, right.targets)
        # An error E in the joint covariance moves v'Cv by up to |E| (|v|^2 + |W v|^2), and the mean likewise.
        allowance = (jitter + rounding) * (identity + gram)
        pull = data.coefficients @ data.coefficients
        relative = max(RELATIVE_TOLERANCE["core"], ROUNDINGS * precision.eps)
        stated = relative**2 * np.sum(kernel.variance + right.mean**2)
        drift = 3 * (((jitter + rounding) ** 2 * pull) * gram + (rounding**2 * pull + stated) * identity)
        return cls(right.mean, right.covariance, allowance, drift, precision)

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        """Directions v with v'Dv = 1, uncorrelated under both C and D, and their variances, the largest first."""
        unit = self.allowance[0, 0]
        variances, directions = eigh(self.covariance / unit, self.allowance / unit, check_finite=False)
        return np.maximum(variances[::-1], 0), directions[:, ::-1] / np.sqrt(unit)

    def whitened(self, sharpest: float, loosest: float) -> Floats:
        """Uncorrelated directions of variance 1, as columns: those whose leeway lies between these two."""
        variances, directions = self._spectrum
        chosen = (variances * sharpest < 1) & (variances * loosest >= 1)
        white: Floats = directions[:, chosen] / np.sqrt(variances[chosen])
        return white

    def faint(self, sharpest: float) -> Floats:
        """The directions with more leeway than this, scaled so that their variance is at most 1."""
        variances, directions = self._spectrum
        chosen = variances * sharpest < 1
        bounded: Floats = directions[:, chosen] / np.sqrt(variances[chosen] + 1)
        return bounded

    def variance(self, direction: Floats) -> float:
        return float(direction @ self.covariance @ direction)

    def leeway(self, directions: Floats) -> float:
        """How far the variance of a unit combination of these columns may be from 1."""
        return _largest(self.allowance, directions)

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


def _largest(form: Floats, directions: Floats) -> float:
    """A bound on a quadratic form over unit combinations of the columns: its largest absolute row sum."""
    return float(np.abs(directions.T @ form @ directions).sum(axis=1).max())
