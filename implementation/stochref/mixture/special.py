"""Logarithms of ratios and of factorials, in forms that do not cancel."""

import math
from fractions import Fraction

import numpy as np

from stochref.numerics import gamma

from .engines import Array, Namespace, log_ratio
from .floats import FLOATS

LOG_2PI = math.log(2 * math.pi)

# A short formula serves while it amplifies rounding by less than this, which keeps its error near 1e-13.
MAX_AMPLIFICATION = 512.0

# From here on, six terms of Stirling's series are exact in doubles.
STIRLING_FROM = 16
STIRLING_SERIES = gamma.STIRLING_SERIES[:6]

SERIES_REACH = 0.25
ATANH_SERIES = tuple(2 / odd for odd in range(3, 21, 2))


def polynomial(coefficients: tuple[float, ...], x: Array) -> Array:
    """Horner's rule, lowest order first, for a float or an array of any engine."""
    total = coefficients[-1] * x
    for coefficient in coefficients[-2:0:-1]:
        total += coefficient
        total *= x
    return total + coefficients[0]


def split(exact: Fraction) -> tuple[float, float]:
    """The nearest double, and what it leaves over."""
    rounded = float(exact)
    return rounded, float(exact - Fraction(rounded))


def log_gap(xp: Namespace, difference: Array, base: Array, log_quotient: Array, rest: float, factor: float) -> Array:
    """q - 1 - log q for q = 1 + (difference + rest) / base, accurate enough to be multiplied by `factor`.

    `rest` is what rounding took from the difference; `log_quotient` is log q without it.
    """
    excess = difference / base
    # Where the product is of order 1 the excess is about factor**-0.5, so rounding grows as factor**0.5.
    if factor < MAX_AMPLIFICATION**2:
        excess -= log_quotient
        return excess
    return xp.where(xp.abs(excess) < SERIES_REACH, near_log_gap((difference + rest) / base), excess - log_quotient)


def near_log_gap(excess: Array) -> Array:
    """`log_gap` of a float or an array, by its series, for an excess below `SERIES_REACH` in size."""
    v = excess / (2 + excess)
    square = v * v
    return v * (excess - square * polynomial(ATANH_SERIES, square))


def log_peak(k: float) -> float:
    """k log k - k - log k!, the log-probability of k under a Poisson law of rate k."""
    if k < STIRLING_FROM:
        return k * math.log(k) - k - math.lgamma(k + 1) if k else 0.0
    return -0.5 * (LOG_2PI + math.log(k)) - float(polynomial(STIRLING_SERIES, 1 / k / k)) / k


TABULATED_PEAKS = np.array([log_peak(k) for k in range(512)])


def log_peaks(xp: Namespace, counts: Array, largest: float = math.inf) -> Array:
    """`log_peak` of an array of whole numbers, at those from 0 to `largest`."""
    if xp is FLOATS:
        return log_peak(counts)
    small = (counts >= 0) & (counts < len(TABULATED_PEAKS))
    table = xp.asarray(TABULATED_PEAKS)[xp.astype(counts * small, xp.int64)]
    if largest < len(TABULATED_PEAKS):
        return table
    inverse = 1 / counts
    series = 0.5 * (xp.log(inverse) - LOG_2PI) - inverse * polynomial(STIRLING_SERIES[:3], inverse * inverse)
    return xp.where(small, table, series)


def log_poisson_ratio(xp: Namespace, counts: Array, rate: float, rate_rest: float = 0.0) -> Array:
    """log P(count | rate + rate_rest) - log P(count | count), under Poisson laws (Loader, 2000)."""
    if rate == 0:
        return xp.where(counts > 0, -math.inf, xp.zeros_like(counts))
    if xp is FLOATS and not counts:  # an array can divide by 0 and drop the result, but a float raises
        return -rate
    gap = log_gap(xp, rate - counts, counts, -log_ratio(xp, counts, rate), rate_rest, rate)
    return -xp.where(counts > 0, counts * gap, rate)
