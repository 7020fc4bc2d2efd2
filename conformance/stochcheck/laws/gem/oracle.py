"""The laws of a stick's fractions, weights and remainder."""

from functools import partial

import numpy as np
from scipy.special import expit, gammainc, gammaincc, gammainccinv, gammaincinv

from stochcheck.arrays import Floats
from stochcheck.evidence.partition import levels
from stochcheck.evidence.precision import Precision
from stochcheck.families.special import log_gamma_density
from stochcheck.laws.common.uniforms import from_uniforms
from stochcheck.spec import Partition

# Tanh-sinh nodes on (0, 1), as distances from each end. They crowd at the ends, where the integrands are singular.
_STEPS = np.linspace(-3.2, 3.2, 257)
_FROM_START, _FROM_END = expit(np.pi * np.sinh(_STEPS)), expit(-np.pi * np.sinh(_STEPS))
_WEIGHTS = (_STEPS[1] - _STEPS[0]) * np.pi * np.cosh(_STEPS) * _FROM_START * _FROM_END


def mean_weight(alpha: float, k: int) -> float:
    return float((alpha / (1 + alpha)) ** (k - 1) / (1 + alpha))


def fraction_tails(alpha: float, v: Floats) -> tuple[Floats, Floats]:
    log_above = alpha * np.log1p(-v)
    return -np.expm1(log_above), np.exp(log_above)


def fraction_quantiles(alpha: float, cumulative: Floats) -> Floats:
    return -np.expm1(np.log1p(-cumulative) / alpha)


def weight_tails(alpha: float, k: int, w: Floats) -> tuple[Floats, Floats]:
    """The k-th weight is a fraction of exp(-G), where G is Gamma with shape k - 1 and rate alpha."""
    if k == 1:
        return fraction_tails(alpha, w)
    depth = -np.log(w)[:, None]
    start = np.minimum(gammaincinv(k - 1, 1e-17) / alpha, depth)
    end = np.minimum(gammainccinv(k - 1, 1e-17) / alpha, depth)
    mass = (end - start) * _WEIGHTS * np.exp(log_gamma_density(start + (end - start) * _FROM_START, k - 1, 1 / alpha))
    gap = depth - end + (end - start) * _FROM_END
    with np.errstate(divide="ignore"):
        log_above = alpha * np.where(gap > 1, np.log1p(-np.exp(-gap)), np.log(-np.expm1(-gap)))
    too_short = gammaincc(k - 1, alpha * depth[:, 0])
    return too_short - np.sum(mass * np.expm1(log_above), axis=1), np.sum(mass * np.exp(log_above), axis=1)


def sum_rounding(sticks: int, precision: Precision) -> float:
    """The error of a weight or a remainder that is got by subtracting this many weights from 1."""
    return 4 * (sticks + 1) * precision.eps


def fraction_partition(alpha: float, precision: Precision, sticks: int, floor: float, cells: int) -> Partition:
    """For fractions that are got from so many weights, each divided by a remainder of at least `floor`.

    Those too near 1 to resolve share the last cell: at small alpha, correct code returns exactly 1.
    """

    def rounding(v: Floats) -> Floats:
        # A weight may be a difference of two remainders. The error of the remainder itself only scales the fraction.
        return (sum_rounding(1, precision) + v * sum_rounding(sticks, precision)) / floor

    candidates = fraction_quantiles(alpha, levels(cells))
    resolved = candidates[(1 - candidates > precision.eps**0.25) & (candidates > 20 * rounding(candidates))]
    return Partition.of(partial(fraction_tails, alpha), resolved, precision, cells=cells, rounding=rounding)


def weight_partition(alpha: float, k: int, precision: Precision, *, relative: bool = False) -> Partition:
    """With `relative`, a weight must be right as a share of itself, however small it is."""
    cumulative = levels(48, 20)
    remainders = np.exp(-gammainccinv(k - 1, cumulative) / alpha) if k > 1 else 1
    candidates = fraction_quantiles(alpha, cumulative) * remainders
    absolute = 0.0 if relative else sum_rounding(k, precision)
    # An edge at 64 times its rounding is blurred by a few percent at most, so a gross fault still shows.
    resolved = candidates[(candidates > max(64 * absolute, precision.tiny)) & (1 - candidates > precision.eps**0.5)]

    def rounding(edges: Floats) -> Floats:
        # A weight that is computed through its logarithm inherits the logarithm's rounding.
        shift: Floats = absolute + 8 * precision.eps * edges * (k - np.log(edges))
        return shift

    tails = partial(weight_tails, alpha, k)
    return Partition.of(tails, resolved, from_uniforms(precision, k), cells=32, rounding=rounding)


def remainder_partition(alpha: float, sticks: int, precision: Precision) -> Partition:
    """Minus the logarithm of the remainder is Gamma, with shape K and rate alpha."""
    rounding = sum_rounding(sticks, precision)
    floor = rounding**0.6

    def tails(remainder: Floats) -> tuple[Floats, Floats]:
        return gammaincc(sticks, -alpha * np.log(remainder)), gammainc(sticks, -alpha * np.log(remainder))

    candidates = np.exp(-gammainccinv(sticks, levels(32)) / alpha)
    resolved = candidates[(candidates > floor) & (candidates < 1 - floor)]
    precision = from_uniforms(precision, sticks)
    return Partition.of(tails, resolved, precision, cells=32, keep=[floor], rounding=lambda _: rounding)
