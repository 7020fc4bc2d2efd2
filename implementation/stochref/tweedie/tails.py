"""The Tweedie distribution and survival functions.

Both come from one smooth quantity, the log-odds of 0 < Y <= y against Y > y. It is computed from whichever
side is smaller, as a Poisson mixture of Gamma tails, so both tails are right in relative terms.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import Floats, Integers
from stochref.numerics.compiled import compiled, helper
from stochref.numerics.elementary import exp, exp_and_complement, log_ratio, poisson_deviance
from stochref.numerics.gamma import gamma_tail, poisson_probability
from stochref.numerics.interpolation import NO_PIECES, Interpolant, fit, look_up, sample_step
from stochref.numerics.threads import mapped
from stochref.tweedie.density import deviance, stride
from stochref.tweedie.parameters import (
    Laws,
    at,
    broadcast,
    broadcast_with,
    closed_forms,
    gamma_scale,
    gamma_shape,
    poisson_rate,
    shaped,
)

# A tail takes about 15 sqrt(min(rate, shape)) terms; this keeps one to a millisecond or two.
MOST_RATE_AND_SHAPE = 1e6
_NEGLIGIBLE = 2.0**-57
# Striding needs terms that vanish at a count of 0. A lower tail's fall only as the Poisson weights do, to exp(-peak).
_FAR_FROM_ZERO = 42.0
_NANOSECONDS = 2000  # for one point, roughly


def require_summable(laws: Laws) -> None:
    if laws.p.size and laws.p.min() < 1 + 1 / MOST_RATE_AND_SHAPE:
        rate, shape, _, _ = closed_forms(laws)
        if np.any(np.minimum(rate, shape) > MOST_RATE_AND_SHAPE):
            raise ValueError(
                f"p must be at least 1 + {1 / MOST_RATE_AND_SHAPE:g} where mu and phi give a Poisson rate "
                f"above {MOST_RATE_AND_SHAPE:g}"
            )


@helper
def _side(y: float, mu: float, phi: float, p: float, rate: float, upper: bool) -> tuple[float, float, float]:
    """P(Y > y) or P(0 < Y <= y), y times the density, and that side's part of the mean number of jumps.

    They are summed outwards from the largest term.
    """
    shape, scale = gamma_shape(p), gamma_scale(mu, phi, p)
    x, log_x = y / scale, log_ratio(y, scale)
    # Counts are held as offsets from the rate, which keeps their digits however large the rate is.
    tilt = (2.0 - p) * log_ratio(y, mu)
    peak_offset = rate * math.expm1(max(tilt, 0.0) if upper else min(tilt, 0.0))
    peak = min(rate, rate + peak_offset)
    step = stride(peak, shape) if peak > _FAR_FROM_ZERO else 1.0
    origin = step * np.ceil((peak_offset + rate % step) / step) - rate % step
    origin = max(origin, step - rate)
    y_offset = rate * ((y - mu) / mu)
    total = slope = jumps = 0.0
    for direction in (step, -step):
        offset = origin if direction > 0.0 else origin - step
        previous = weight = 0.0
        while rate + offset > 0.5:
            count = float(np.rint(rate + offset))
            if step == 1.0 and weight > 1e-290:
                weight *= rate / count if direction > 0.0 else (count + 1.0) / rate
            else:
                weight = step * poisson_probability(count, poisson_deviance(count, rate, offset))
            excess = shape * (offset - y_offset) if y > 0.5 * mu else shape * count - x
            tail, density = gamma_tail(shape * count, x, log_x, excess, upper, _NEGLIGIBLE * total / weight)
            term = weight * tail
            total += term
            slope += weight * density
            jumps += term * count
            if not (term > previous or term > _NEGLIGIBLE * total):
                break
            previous = term
            offset += direction
    return total, slope, jumps


@helper
def log_odds(y: float, mu: float, phi: float, p: float) -> tuple[float, float]:
    """log(P(0 < Y <= y) / P(Y > y)) for 0 < y < inf, and its derivative in log y."""
    rate = poisson_rate(mu, phi, p)
    mass = -math.expm1(-rate)
    upper = y * mass > mu
    if deviance(y, mu, log_ratio(y, mu), p, rate, poisson_rate(y, phi, p)) > 750.0:  # the tail underflows
        return (math.inf if y > mu else -math.inf), 0.0
    while True:
        side, slope, _ = _side(y, mu, phi, p, rate, upper)
        if not (side > 0.75 * mass and not upper):
            break
        upper = True  # the law is so skewed that most of it lies below its mean
    odds = log_ratio(side, mass - side) if side > 0.0 else -math.inf
    return (-odds if upper else odds), slope / side * (mass / (mass - side))


@compiled
def _fill_log_odds(
    start: int,
    stop: int,
    y: Floats,
    mu: Floats,
    phi: Floats,
    p: Floats,
    unit: float,
    slots: Integers,
    pieces: Floats,
    out: Floats,
) -> None:
    for i in range(start, stop):
        if not 0.0 < y[i] < math.inf:
            out[i] = -math.inf if y[i] <= 0.0 else y[i]
            continue
        out[i] = look_up(slots, pieces, y[i] / unit if y[i] >= unit else 1.0 / (1.0 - log_ratio(y[i], unit)))
        if math.isnan(out[i]):
            out[i] = log_odds(y[i], at(mu, i), at(phi, i), at(p, i))[0]


def _fit_log_odds(y: Floats, laws: Laws, scales: Floats) -> tuple[float, Interpolant]:
    """A unit near the Gamma scale, and an interpolant in y / unit or, below 1, in 1 / (1 - log(y / unit)).

    Near p = 2 the law spreads over hundreds of octaves down there, and is smooth in log y.
    """
    step = sample_step(y, _NANOSECONDS)
    if not (step and laws.is_single):
        return 1.0, NO_PIECES
    unit = 2.0 ** math.floor(math.log2(scales[0]))  # a power of two divides exactly

    def log_odds_at(nodes: Floats) -> Floats:
        with np.errstate(under="ignore", over="ignore"):
            at_y = unit * np.where(nodes >= 1, nodes, np.exp(1 - 1 / nodes))
        at_y[at_y < max(1.0, unit) * 1e-300] = 0  # too few digits for a node: the piece will be dropped
        return mapped(_fill_log_odds, _NANOSECONDS, at_y, *laws, 1.0, *NO_PIECES)

    with np.errstate(all="ignore"):
        sample = y[::step]
        sample = sample[sample > 0] / unit
        sample = np.where(sample >= 1, sample, 1 / (1 - np.log(sample)))
    return unit, fit(log_odds_at, sample, step)


@compiled
def _odds_to_tails(y: Floats, rates: Floats, upper: bool, odds: Floats) -> None:
    atom = mass = 0.0
    for i in range(y.size):
        if i < rates.size:
            atom, mass = exp_and_complement(-rates[i])
        if y[i] > 0.0:
            ratio = exp(-abs(odds[i]))
            smaller = mass * ratio / (1.0 + ratio)
            below, above = (1.0 - smaller, smaller) if odds[i] > 0.0 else (atom + smaller, mass - smaller)
        elif y[i] == 0.0:
            below, above = atom, mass
        else:
            below, above = (0.0, 1.0) if y[i] < 0.0 else (math.nan, math.nan)
        odds[i] = above if upper else below


def _log_odds_at(
    y: ArrayLike, mu: ArrayLike, phi: ArrayLike, p: ArrayLike
) -> tuple[tuple[int, ...], Floats, Floats, Floats]:
    """The shape of the result, and flat arrays of y, the Poisson rates and the log-odds."""
    shape, y, laws = broadcast_with("y", y, mu, phi, p)
    require_summable(laws)
    rates, _, scales, _ = closed_forms(laws)
    unit, interpolant = _fit_log_odds(y, laws, scales)
    cost = 20 if interpolant.pieces.size else _NANOSECONDS * min(1.0, rates.max(initial=0.0))
    return shape, y, rates, mapped(_fill_log_odds, cost, y, *laws, unit, *interpolant)


def _tail(y: ArrayLike, mu: ArrayLike, phi: ArrayLike, p: ArrayLike, upper: bool) -> Floats:
    shape, y, rates, out = _log_odds_at(y, mu, phi, p)
    _odds_to_tails(y, rates, upper, out)
    return shaped(out, shape)


def both_tails(y: Floats, mu: float, phi: float, p: float) -> tuple[Floats, Floats]:
    """The CDF and the survival function of a vector, for the price of one."""
    _, y, rates, below = _log_odds_at(y, mu, phi, p)
    _odds_to_tails(y, rates, True, above := below.copy())
    _odds_to_tails(y, rates, False, below)
    return below, above


@compiled
def _fill_means_above(start: int, stop: int, y: Floats, mu: float, phi: float, p: float, out: Floats) -> None:
    """Above x, a Gamma variate of shape a holds a Q(a, x) of its mean, plus x times its density."""
    rate = poisson_rate(mu, phi, p)
    for i in range(start, stop):
        if y[i] <= 0.0:
            out[i] = mu
        elif deviance(y[i], mu, log_ratio(y[i], mu), p, rate, poisson_rate(y[i], phi, p)) > 750.0:
            out[i] = 0.0 if y[i] > mu else mu
        else:
            _, slope, jumps = _side(y[i], mu, phi, p, rate, y[i] > 0.0)  # a literal True would compile it again
            out[i] = gamma_scale(mu, phi, p) * (gamma_shape(p) * jumps + slope)


def mean_above(y: Floats, mu: float, phi: float, p: float) -> Floats:
    """The part of the mean that comes from values above each finite y."""
    require_summable(broadcast((), mu, phi, p)[1])
    return mapped(_fill_means_above, _NANOSECONDS, y, mu, phi, p)


def tweedie_cdf(y: ArrayLike, mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> Floats:
    """P(Y <= y), with the atom at 0 included."""
    return _tail(y, mu, phi, p, upper=False)


def tweedie_sf(y: ArrayLike, mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> Floats:
    """P(Y > y), right in relative terms where 1 - cdf would be 0."""
    return _tail(y, mu, phi, p, upper=True)
