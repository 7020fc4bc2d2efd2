"""Refuse a regression whose answer rounding would decide.

Let A be the covariance of the observations. Rounding moves each entry by a few ulps of sqrt(A_ii A_jj), and so
moves u' A v by about that many ulps of |u| |v|, where each term of a length is weighted by its A_ii. A mean is
such a form in the coefficients A^-1 y and a target's weights A^-1 k, and a variance in the weights twice. No
solver can do better, since the kernel's own values are rounded. Cheap bounds come first, and settle most calls.
"""

import math
from typing import NamedTuple

import numpy as np

from stochref.arguments import Floats
from stochref.gp import linalg

TOLERANCE = 1e-4
# As a share of the variance of a new observation. The estimate of this error is several times too high.
VARIANCE_TOLERANCE = 0.05


class Data(NamedTuple):
    """Observations with their prior variances, the Cholesky factor L of their covariance, and L^-1 y."""

    values: Floats
    noise: float
    variances: Floats
    factor: Floats
    white_values: Floats

    @property
    def rounding(self) -> float:
        return linalg.rounding(len(self.values))

    @property
    def blur(self) -> float:
        """Rounding as a share of the noise, below which no eigenvalue of A lies."""
        return self.rounding * linalg.largest(self.variances) / self.noise if self.noise else math.inf

    def coefficients(self) -> Floats:
        return linalg.finish_solving(self.factor, self.white_values[None].copy()).ravel()


def is_plainly_right(data: Data, prior_variances: Floats) -> bool:
    """Whether the posterior is accurate whatever the values and the places of the points."""
    if not data.noise:
        return False
    ratio = max(linalg.largest(data.variances), linalg.largest(prior_variances)) / data.noise
    return data.rounding * ratio * math.sqrt(len(data.values) * (1 + ratio)) <= TOLERANCE


@np.errstate(all="ignore")
def check_posterior(
    data: Data, prior_variances: Floats, cross: Floats, white_cross: Floats, mean: Floats, covariance: Floats
) -> None:
    """Raise if the posterior is in doubt. Rows of `covariance` that have a better formula are replaced by it."""
    size = float(np.abs(data.values).max())
    pull = data.rounding * float(np.hypot.reduce(np.sqrt(data.variances) * data.coefficients()))
    allowed = TOLERANCE * np.maximum(size, np.abs(mean))
    if data.blur <= TOLERANCE:
        # The noise that the weights let through is a part of the posterior variance, which thus bounds them.
        gains = prior_variances + linalg.largest(data.variances) * (covariance.diagonal() / data.noise)
        if np.all(pull * np.sqrt(gains) <= allowed):
            return
    weights = linalg.finish_solving(data.factor, white_cross)
    gains = prior_variances + np.einsum("ij,ij,j->i", weights, weights, data.variances)
    if not np.all(pull * np.sqrt(gains) <= allowed):
        raise _refusal(data, "the posterior mean")
    # At an observed point the covariances are the noise times that point's weights, and nothing need cancel.
    same = (cross == prior_variances[:, None]) & (cross == data.variances)
    targets = np.flatnonzero(same.any(axis=1))
    points = same[targets].argmax(axis=1)
    linalg.replace_rows(covariance, targets, data.noise * weights[:, points].T)
    own = weights[targets]
    own[np.arange(len(targets)), points] -= 1
    gains[targets] = np.einsum("ij,ij,j->i", own, own, data.variances)
    negligible = TOLERANCE**2 * (size * size or prior_variances)
    allowed = np.maximum(VARIANCE_TOLERANCE * (covariance.diagonal() + data.noise), negligible)
    if not np.all(data.rounding * gains <= allowed):
        raise _refusal(data, "the posterior variance")


@np.errstate(all="ignore")
def check_likelihood(data: Data, log_likelihood: float) -> None:
    """Raise if y' A^-1 y or the determinant is in doubt."""
    deviations = np.sqrt(data.variances)
    pull = deviations * data.coefficients()
    inverse = linalg.inverse(data.factor) * deviations * deviations[:, None]
    error = data.rounding * (np.square(pull).sum() + math.sqrt(np.square(inverse).sum())) / 2
    if not error <= TOLERANCE * max(abs(log_likelihood), len(pull)):
        raise _refusal(data, "the log marginal likelihood")


def _refusal(data: Data, what: str) -> ValueError:
    return ValueError(
        f"noise = {data.noise:g} is too small beside the kernel's variance of {linalg.largest(data.variances):g}: "
        f"at these points, rounding would spoil {what}. Raise noise, or lower the variance"
    )
