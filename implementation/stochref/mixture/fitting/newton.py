"""A climb that never falls, and takes tens of steps where EM takes thousands.

A step is Newton's, damped towards EM's as in Levenberg and Marquardt's method, and is kept only if it gains.
"""

import math
from collections.abc import Iterable

import numpy as np

from ..leaf import LeafDistribution
from .coordinates import MOVES
from .derivatives import derivatives, layout
from .likelihood import FAILURES, MOST_ON_A_POINT, Candidate, Likelihood

# A climb gives up when this many more steps like its last would not reach its rival.
HOPE = 30
FIRST_DAMPING = 0.03
LONGEST_STEP = 1.5


def is_smooth(templates: Iterable[LeafDistribution]) -> bool:
    """Whether Newton's method knows how to move all these leaves. If not, a climb is plain EM."""
    return all(type(template) in MOVES for template in templates)


def climb(likelihood: Likelihood, at: Candidate, tolerance: float, steps: int, rival: float = -math.inf) -> Candidate:
    """Climb until steps gain at most `tolerance`, `rival` is out of reach, or the points are too few for a leaf."""
    smooth = is_smooth(likelihood.templates[slot] for slot in at.slots)
    damping, last_gain = FIRST_DAMPING, math.inf
    for step in range(steps):
        higher, heaviest = None, likelihood.heaviest(at)
        if heaviest > MOST_ON_A_POINT and likelihood.unresolved(at).any():
            break
        # EM does more at first. It also tells within a few steps whether a leaf on one point is collapsing.
        if smooth and step > 0 and (heaviest < 0.9 or likelihood.discrete):
            higher, damping = _newton_step(likelihood, at, damping, tolerance)
        higher = higher or likelihood.step(at)
        gain = higher.value - at.value
        at = higher if gain > 0 else at
        recent, last_gain = max(gain, last_gain), gain
        if recent <= tolerance or at.value + (HOPE if smooth else steps) * recent < rival:
            break
    return at


def _newton_step(
    likelihood: Likelihood, at: Candidate, damping: float, tolerance: float
) -> tuple[Candidate | None, float]:
    """A higher candidate if there is one to be had, and the damping for the next step."""
    from scipy.linalg.lapack import dposv  # slow to import

    sizes, moves = zip(*(MOVES[type(likelihood.templates[slot])] for slot in at.slots), strict=True)
    try:
        slope, curvature = derivatives(likelihood, at, sizes, moves)
    except FAILURES:  # at the end of a parameter's range
        return None, damping
    owner, firsts = layout(sizes)[:2]
    # Rows with known labels would have about this curvature, so EM's step is the slope over it.
    complete = np.diag(at.weights[owner])
    while damping < 100:
        _, step, failed = dposv(curvature + damping * complete, slope)
        if failed or not np.abs(step).max() <= LONGEST_STEP:
            damping *= 3
            continue
        promised = likelihood.total * (slope - curvature @ step / 2) @ step
        shifts, parts = step.tolist(), zip(moves, at.leaves, firsts.tolist(), sizes, strict=True)
        try:
            leaves = [move(leaf, *shifts[first + 1 : first + 1 + size]) for move, leaf, first, size in parts]
            trial = likelihood.candidate(at.slots, leaves, at.weights * np.exp(step[firsts]))
            if trial.value - at.value < 0.7 * promised:
                # A straight step has left a curved ridge. EM, which is quick across a ridge, goes back up.
                trial = likelihood.step(trial)
            gain = trial.value - at.value
        except FAILURES:
            gain = -math.inf
        if gain > 0:
            return trial, max(damping * (0.2 if gain > 0.7 * promised else 1 if gain > 0.25 * promised else 2), 1e-10)
        if promised < tolerance:
            break
        damping *= 5
    return None, min(damping, 1.0)
