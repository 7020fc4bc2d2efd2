"""Tweedie quantiles, by Newton's method on the log-odds of `tails`, kept inside a bracket."""

import math

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import Floats, Integers
from stochref.numerics.compiled import compiled, helper
from stochref.numerics.elementary import SMALLEST
from stochref.numerics.interpolation import NO_PIECES, Interpolant, fit, look_up, sample_step
from stochref.numerics.threads import mapped
from stochref.tweedie.parameters import (
    Laws,
    at,
    broadcast_with,
    closed_forms,
    gamma_shape,
    poisson_rate,
    shaped,
)
from stochref.tweedie.tails import log_odds, require_summable

_NANOSECONDS = 8000  # for one point, roughly


@helper
def _first_guess(target: float, mu: float, phi: float, p: float) -> float:
    """From a cube-root normal with about the mean and variance of the positive part."""
    rate = poisson_rate(mu, phi, p)
    variance = (1.0 / gamma_shape(p) + min(rate, 1.0)) / (9.0 * max(rate, 1.0))
    deviate = math.copysign(math.sqrt(2.0 * abs(target) + 2.5) - math.sqrt(2.5), target)
    root = max(1.0 - variance + deviate * math.sqrt(variance), 0.1)
    return mu / -math.expm1(-rate) * root * root * root


@helper
def _solve(target: float, mu: float, phi: float, p: float) -> float:
    """The y whose log-odds are `target`. Moves are in log y, where the left tail is a straight line."""
    y = _first_guess(target, mu, phi, p)
    low, high, last_move = 0.0, math.inf, math.inf
    while True:
        odds, slope = log_odds(y, mu, phi, p)
        gap = target - odds
        if abs(gap) <= 4e-16 * (1.0 + abs(target)):
            return y
        move = gap / slope
        # The error after a move is about its square, on the scale of the law's finest feature.
        if abs(move) < 1e-16 or (abs(gap) < 1e-9 and abs(move) < 1e-9 * (p - 1.0)):
            return y + y * move
        low, high = (y, high) if gap > 0.0 else (low, y)
        bracketed = low > 0.0 and high < math.inf
        reach = 3.0 if gap > 0.0 else -200.0
        proposal = max(y * math.exp(move if abs(move) < abs(reach) else reach), SMALLEST)
        if bracketed and not (low < proposal < high and abs(move) < 0.7 * last_move):
            proposal = math.sqrt(low) * math.sqrt(high) if high > 2.0 * low else 0.5 * (low + high)
        if not low < proposal < high:  # no double is left between the two
            return high if bracketed else y
        last_move = abs(math.log(proposal / y))
        y = proposal


@compiled
def _fill_quantiles(
    start: int,
    stop: int,
    odds: Floats,
    mu: Floats,
    phi: Floats,
    p: Floats,
    slots: Integers,
    pieces: Floats,
    out: Floats,
) -> None:
    for i in range(start, stop):
        if not 0.0 < odds[i] < math.inf:
            out[i] = odds[i]  # odds of 0, inf and NaN are their own quantiles
            continue
        fitted = look_up(slots, pieces, odds[i])
        if math.isnan(fitted):
            out[i] = _solve(math.log(odds[i]), at(mu, i), at(phi, i), at(p, i))
        else:
            half = math.exp(0.5 * fitted)  # the whole may underflow where y does not
            out[i] = max(mu[0] * half * half, SMALLEST)


def _fit_quantiles(odds: Floats, laws: Laws) -> Interpolant:
    """An interpolant of log(y / mu) in the odds."""
    step = sample_step(odds, _NANOSECONDS)
    if not (step and laws.is_single):
        return NO_PIECES

    def log_quantiles_at(nodes: Floats) -> Floats:
        y = mapped(_fill_quantiles, _NANOSECONDS, nodes, *laws, *NO_PIECES)
        (fraction, octave), (mu_fraction, mu_octave) = np.frexp(y), np.frexp(laws.mu)
        return np.asarray(np.log(fraction / mu_fraction) + math.log(2) * (octave - mu_octave))

    return fit(log_quantiles_at, odds[::step], step)


def tweedie_ppf(q: ArrayLike, mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> Floats:
    """The least y with cdf(y) >= q: 0 within the atom, inf at q = 1, and NaN for q outside [0, 1]."""
    shape, q, laws = broadcast_with("q", q, mu, phi, p)
    require_summable(laws)
    rate, _, _, atom = closed_forms(laws)
    # Beside a large atom, the mass between it and q has more digits when taken from the top.
    between = np.where(atom < 0.5, q - atom, -np.expm1(-rate) - (1 - q))
    with np.errstate(divide="ignore", invalid="ignore"):
        odds = np.where(q > atom, np.maximum(between, 0.0) / (1 - q), 0.0)
    odds[q == 1] = math.inf
    odds[~((q >= 0) & (q <= 1))] = math.nan
    interpolant = _fit_quantiles(odds, laws)
    cost = 500 if interpolant.pieces.size else _NANOSECONDS
    return shaped(mapped(_fill_quantiles, cost, odds, *laws, *interpolant), shape)
