"""Tweedie quantiles, by Newton's method on the log-odds of `tails`, kept inside a bracket."""

import math

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import Floats
from stochref.numerics.compiled import compiled, helper
from stochref.numerics.elementary import SMALLEST
from stochref.numerics.threads import spread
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


@helper
def _solve(target: float, mu: float, phi: float, p: float) -> float:
    """The y whose log-odds are `target`."""
    rate = poisson_rate(mu, phi, p)
    # Start from a cube-root normal with the mean and spread of the positive part, and a logistic deviate.
    spread_squared = (1.0 / gamma_shape(p) + min(rate, 1.0)) / (9.0 * max(rate, 1.0))
    deviate = math.copysign(math.sqrt(2.0 * abs(target) + 2.5) - math.sqrt(2.5), target)
    root = max(1.0 - spread_squared + deviate * math.sqrt(spread_squared), 0.1)
    y = mu / -math.expm1(-rate) * root * root * root
    low, high = 0.0, math.inf
    last_move = reach = math.inf
    while True:
        odds, slope = log_odds(y, mu, phi, p)
        gap = target - odds
        if gap > 0.0:
            low = y
        else:
            high = y
        move = gap / slope
        if abs(gap) <= 4e-16 * (1.0 + abs(target)):
            return y
        if abs(move) < 1e-16 or (abs(gap) < 1e-9 and abs(move) < 1e-9 * (p - 1.0)):
            return y + y * move
        bracketed = low > 0.0 and high < math.inf
        if not bracketed and not abs(move) < min(reach, 3.0 if gap > 0.0 else 50.0):
            reach = 3.0 if gap > 0.0 else 50.0
            move = math.copysign(reach, gap)
        proposal = max(y * math.exp(move), SMALLEST)
        if bracketed and not (low < proposal < high and abs(move) < 0.7 * last_move):
            proposal = math.sqrt(low) * math.sqrt(high) if high > 2.0 * low else 0.5 * (low + high)
        if not low < proposal < high:  # no double is left between the two
            return high if bracketed else y
        last_move = abs(math.log(proposal / y))
        y = proposal


@compiled
def _fill_quantiles(
    start: int, stop: int, odds: Floats, mu: Floats, phi: Floats, p: Floats, out: Floats
) -> None:
    for i in range(start, stop):
        if 0.0 < odds[i] < math.inf:
            out[i] = _solve(math.log(odds[i]), at(mu, i), at(phi, i), at(p, i))
        else:
            out[i] = odds[i]  # odds of 0, inf and NaN are their own quantiles


def _quantiles_at(odds: Floats, laws: Laws) -> Floats:
    out = np.empty(odds.size)
    spread(_fill_quantiles, odds.size, 10_000, odds, *laws, out)
    return out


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
    return shaped(_quantiles_at(odds, laws), shape)
