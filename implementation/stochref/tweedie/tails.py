"""The Tweedie distribution and survival functions.

Both come from one smooth quantity, the log-odds of 0 < Y <= y against Y > y. It is computed from whichever
side is smaller, as a Poisson mixture of Gamma tails, so both tails are right in relative terms.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import Floats
from stochref.numerics.compiled import compiled, helper
from stochref.numerics.elementary import exp, exp_and_complement, log_ratio
from stochref.numerics.gamma import gamma_tail, poisson_probability
from stochref.numerics.interpolation import interpolated
from stochref.numerics.threads import spread
from stochref.tweedie.density import deviance, stride
from stochref.tweedie.parameters import (
    Laws,
    at,
    broadcast_with,
    closed_forms,
    gamma_scale,
    gamma_shape,
    poisson_rate,
    shaped,
)

# A tail takes about 15 sqrt(min(rate, shape)) terms; this keeps one under about 10 ms.
MOST_RATE_AND_SHAPE = 1e8
_NEGLIGIBLE = 2.0**-57


def require_summable(laws: Laws) -> None:
    if laws.p.size and laws.p.min() < 1 + 1 / MOST_RATE_AND_SHAPE:
        rate, shape, _, _ = closed_forms(laws)
        if np.any(np.minimum(rate, shape) > MOST_RATE_AND_SHAPE):
            raise ValueError(
                f"p must be at least 1 + {1 / MOST_RATE_AND_SHAPE:g} where mu and phi give a Poisson rate "
                f"above {MOST_RATE_AND_SHAPE:g}"
            )


@helper
def _side(y: float, mu: float, phi: float, p: float, rate: float, upper: bool) -> tuple[float, float]:
    """P(Y > y) or P(0 < Y <= y), and y times the density, summed outwards from the largest term."""
    shape, scale = gamma_shape(p), gamma_scale(mu, phi, p)
    x, log_x = y / scale, log_ratio(y, scale)
    # Counts are held as offsets from the rate, which keeps their digits however large the rate is.
    tilt = (2.0 - p) * log_ratio(y, mu)
    peak_offset = rate * math.expm1(max(tilt, 0.0) if upper else min(tilt, 0.0))
    step = stride(min(rate, rate + peak_offset), shape)
    origin = step * np.ceil((peak_offset + rate % step) / step) - rate % step
    origin = max(origin, step - rate)
    y_offset = rate * ((y - mu) / mu)
    total = slope = 0.0
    for direction in (step, -step):
        offset = origin if direction > 0.0 else origin - step
        previous = 0.0
        while rate + offset > 0.5:
            count = float(np.rint(rate + offset))
            weight = step * poisson_probability(count, rate, offset)
            excess = shape * (offset - y_offset) if y > 0.5 * mu else shape * count - x
            tail, density = gamma_tail(shape * count, x, log_x, excess, upper, _NEGLIGIBLE * total / weight)
            term = weight * tail
            total += term
            slope += weight * density
            if not (term > previous or term > _NEGLIGIBLE * total):
                break
            previous = term
            offset += direction
    return total, slope


@helper
def log_odds(y: float, mu: float, phi: float, p: float) -> tuple[float, float]:
    """log(P(0 < Y <= y) / P(Y > y)) for 0 < y < inf, and its derivative in log y."""
    rate = poisson_rate(mu, phi, p)
    mass = -math.expm1(-rate)
    upper = y * mass > mu
    if deviance(y, mu, p, rate, poisson_rate(y, phi, p)) > 750.0:  # the tail underflows
        return (math.inf if y > mu else -math.inf), 0.0
    while True:
        side, slope = _side(y, mu, phi, p, rate, upper)
        if not (side > 0.75 * mass and not upper):
            break
        upper = True  # the law is so skewed that most of it lies below its mean
    odds = log_ratio(side, mass - side) if side > 0.0 else -math.inf
    return (-odds if upper else odds), slope / side * (mass / (mass - side))


@compiled
def _fill_log_odds(start: int, stop: int, y: Floats, mu: Floats, phi: Floats, p: Floats, out: Floats) -> None:
    for i in range(start, stop):
        if 0.0 < y[i] < math.inf:
            out[i] = log_odds(y[i], at(mu, i), at(phi, i), at(p, i))[0]
        else:
            out[i] = -math.inf if y[i] <= 0.0 else y[i]


def _log_odds_at(y: Floats, laws: Laws) -> Floats:
    out = np.empty(y.size)
    spread(_fill_log_odds, y.size, 2000, y, *laws, out)
    return out


@compiled
def _odds_to_tails(y: Floats, rates: Floats, upper: bool, odds: Floats) -> None:
    for i in range(y.size):
        atom, mass = exp_and_complement(-at(rates, i))
        ratio = exp(-abs(odds[i]))
        smaller = mass * ratio / (1.0 + ratio)
        if math.isnan(y[i]):
            odds[i] = math.nan
        elif y[i] < 0.0:
            odds[i] = 1.0 if upper else 0.0
        elif odds[i] > 0.0:
            odds[i] = smaller if upper else 1.0 - smaller
        else:
            odds[i] = mass - smaller if upper else atom + smaller


def _tail(y: ArrayLike, mu: ArrayLike, phi: ArrayLike, p: ArrayLike, upper: bool) -> Floats:
    shape, y, laws = broadcast_with("y", y, mu, phi, p)
    require_summable(laws)
    rates = closed_forms(laws)[0]
    if laws.is_single:
        # Pieces must resolve both the ripples of single jumps and the bulk of the law.
        rate, jump_shape = rates[0], gamma_shape(laws.p[0])
        ripples = 1.0 if rate > 4 * (1 + jump_shape) else 1 / (1 + jump_shape)
        width = min(0.5, ripples, math.sqrt((1 + 1 / jump_shape) / rate))
        out = interpolated(lambda points: _log_odds_at(points, laws), y, width)
    else:
        out = _log_odds_at(y, laws)
    _odds_to_tails(y, rates, upper, out)
    return shaped(out, shape)


def tweedie_cdf(y: ArrayLike, mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> Floats:
    """P(Y <= y), with the atom at 0 included."""
    return _tail(y, mu, phi, p, upper=False)


def tweedie_sf(y: ArrayLike, mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> Floats:
    """P(Y > y), right in relative terms where 1 - cdf would be 0."""
    return _tail(y, mu, phi, p, upper=True)
