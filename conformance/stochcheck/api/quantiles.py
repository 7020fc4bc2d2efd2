"""Points spread over a law like its quantiles, found from its tails alone.

SciPy's own search can run out of time or memory in a heavy tail, and raises where a distribution function does.
"""

import numpy as np
from scipy.special import logit

from stochcheck.arrays import Bools, Floats
from stochcheck.evidence.partition import BINS, DEEPEST, levels
from stochcheck.evidence.rounding import Tails

LEVELS = levels(4 * BINS)
ODDS = logit(levels(BINS, DEEPEST + 2))

STEPS = 2.0 ** np.unique(np.round(1.3 ** np.arange(-3, 27)))
"""Distances in units of the scale: doubling at first, and then ever faster, up to the largest numbers."""

MOST_HALVINGS = 100
"""A double has 64 bits, so only a distribution function that is erratic needs this many."""


def on_the_line(tails: Tails, start: float, scale: float, low: float, high: float) -> Floats:
    """Points from `low` to `high`, about two in each cell, at which the tails are known and in order."""
    points = np.unique([start, *_outwards(tails, start, -scale, low), *_outwards(tails, start, scale, high)])
    found = np.array(tails(points))
    for _ in range(MOST_HALVINGS):
        ranks = _ranks(found)
        # A stretch where the tails are unknown is approached from both sides.
        before, after = np.fmax.accumulate(ranks)[:-1], np.fmin.accumulate(ranks[::-1])[::-1][1:]
        wide = np.nan_to_num(after, nan=len(ODDS) - 1) - np.nan_to_num(before) > 0.5
        wide &= ~(np.isnan(ranks[:-1]) & np.isnan(ranks[1:]))
        if not len(new := np.setdiff1d(_middles(points[:-1][wide], points[1:][wide], start, scale), points)):
            break
        points, order = np.unique(np.concatenate([points, new]), return_index=True)
        found = np.hstack([found, tails(new)])[:, order]
    known: Floats = points[_believable(found)]
    return known


def _believable(tails: Floats) -> Bools:
    ranks = _ranks(tails)
    # Of two points that are out of order, either may be the wrong one.
    ordered = (ranks >= np.fmax.accumulate(ranks)) & (ranks <= np.fmin.accumulate(ranks[::-1])[::-1])
    # A tail that ends with a jump has underflowed inside, as the square does in the chi law's. It is a power of
    # what underflowed, which had too few digits over the last tenth of its exponents.
    last = np.min(tails, axis=1, where=ordered & (tails > 0), initial=1, keepdims=True)
    believable: Bools = ordered & ((last < 2.0**-DEEPEST) | (tails >= last**0.9)).all(axis=0)
    return believable


def _outwards(tails: Tails, start: float, step: float, end: float) -> list[float]:
    """Stops where the tail is spent or rises again, since far beyond the mass a quadrature gives anything."""
    points, last = [], 1.0
    for point in np.clip(start + step * np.append(STEPS, np.inf), min(start, end), max(start, end)):
        tail = tails(np.array([point]))[int(step > 0)][0]
        if tail > last + 1e-6:
            break
        points.append(point)
        if point == end or (last := np.fmin(last, tail)) < 2.0 ** -(DEEPEST + 2):
            break
    return points


def _ranks(tails: Floats) -> Floats:
    """How many cells lie below each point."""
    below, above = np.maximum(tails, 0)
    ranks: Floats = np.interp(np.log(below) - np.log(above), ODDS, np.arange(len(ODDS)))
    return ranks


def _middles(left: Floats, right: Floats, start: float, scale: float) -> Floats:
    """Midway, and also midway in the exponent where two points differ much in their distance from the start."""
    near, far = np.sort(np.abs([left - start, right - start]), axis=0)
    # The start itself is approached ever faster.
    near = np.where(near > 0, near, np.maximum(far * np.minimum(far / scale, 0.5) ** 2, np.spacing(abs(start))))
    geometric = start + np.where(right > start, 1, -1) * np.sqrt(near) * np.sqrt(far)
    return np.concatenate([left / 2 + right / 2, geometric[far > 4 * near]])


def on_the_lattice(tails: Tails, low: float, high: float) -> Floats:
    """The least whole number at which each level is reached."""

    def reached(k: Floats) -> Bools:
        distinct, inverse = np.unique(k, return_inverse=True)  # Each may cost SciPy an infinite sum.
        below, above = np.array(tails(distinct))[:, inverse]
        enough: Bools = np.where(LEVELS <= 0.5, below >= LEVELS, above <= 1 - LEVELS)
        return enough

    start = np.full(len(LEVELS), min(max(low, 0.0), high))
    left, right = start - 1, start
    for power in range(63):
        short, far = ~reached(right) & (right < high), reached(np.maximum(left, low)) & (left >= low)
        if not (short.any() or far.any()):
            break
        right = np.where(short, np.minimum(start + 2.0**power, high), right)
        left = np.where(far, np.maximum(start - 2.0 ** (power + 1), low - 1), left)
    while (open_ := (left < (middle := np.floor((left + right) / 2))) & (middle < right)).any():
        enough = reached(np.where(open_, middle, right))
        left, right = np.where(open_ & ~enough, middle, left), np.where(open_ & enough, middle, right)
    return right
