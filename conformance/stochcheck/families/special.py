"""Log-probabilities without the cancellation of their textbook forms, in the manner of Loader (2000)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammainc, gammaln, ndtr

from stochcheck.arrays import Floats

# The terms of Stirling's series in 1/k^2. From k = 15 the first one left out is below 1e-17.
STIRLING = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360)


def log_poisson(k: ArrayLike, mean: ArrayLike) -> Floats:
    """log(mean^k exp(-mean) / k!), for any real k from 0."""
    k, mean = np.asarray(k, dtype=float), np.asarray(mean, dtype=float)
    with np.errstate(all="ignore"):
        excess = (mean - k) / k
        log_ratio = np.where(np.abs(excess) < 0.5, np.log1p(excess), np.log(mean) - np.log(k))
        return np.where(k == 0, -mean, k * (log_ratio - excess) - _log_factorial_remainder(k))


def log_gamma_density(x: ArrayLike, shape: ArrayLike, scale: ArrayLike) -> Floats:
    """The Gamma log-density at x above 0."""
    density: Floats = log_poisson(shape, np.divide(x, scale)) + np.log(shape) - np.log(x)
    return density


def gamma_below(shape: Floats, x: Floats) -> Floats:
    """The Gamma distribution function, right in relative terms.

    Far below a large mean SciPy cuts its series short. There, Temme's uniform expansion needs one term: the next is
    below 1e-9 of the answer.
    """
    below: Floats = gammainc(shape, x)
    if shape.max() > 3e5 and (far := (shape > 3e5) & (x < shape - 4 * np.sqrt(shape))).any():
        a, x = (np.broadcast_to(values, far.shape)[far] for values in (shape, x))
        gap = (x - a) / a
        z = -np.sqrt(2 * a * (gap - np.log1p(gap)))
        below[far] = ndtr(z) - np.exp(-z * z / 2) / np.sqrt(2 * np.pi) * (1 / (gap * np.sqrt(a)) - 1 / z)
    return below


def _log_factorial_remainder(k: Floats) -> Floats:
    """log k! - (k log k - k)"""
    inverse = 1 / k
    square, series = inverse * inverse, STIRLING[-1] * inverse
    for term in STIRLING[-2::-1]:
        series = series * square + term * inverse
    remainder, small = np.asarray(np.log(2 * np.pi * k) / 2 + series), k < 15
    remainder[small] = gammaln((few := k[small]) + 1) - few * np.log(few) + few
    return remainder
