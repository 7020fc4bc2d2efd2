"""Confirmation: one test, fixed before its draws are made, that alone can fail a subject.

The evidence is an average of likelihood ratios, each against the null that favours it most. That is a
non-negative supermartingale, so by Ville's inequality it ever reaches 1/alpha with probability at most alpha.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.evidence.precision import FLOAT64
from stochcheck.evidence.screen import DESIGN_SHIFT, Suspect, Tally

EFFECT_SIZES = np.array([1.0, 0.5, 2.0, 4.0])
"""The tilts that are averaged, as multiples of the design tilt, which comes first."""

ROUNDS_PER_SCREEN = 4
"""Draws are made in rounds. The screen takes this many, so a false suspect can cost a fraction of it."""

MOST_ROUNDS = 48 * ROUNDS_PER_SCREEN
"""By now a suspect that has not sunk has almost always gathered the evidence that a level of 1e-13 needs."""

# A cell that the tilt favours by more than this many nats gains nothing, and the sums could overflow.
STEEPEST = 30.0

Draw = Callable[[int, int, int], Ints | None]


@dataclass(frozen=True)
class Confirmation:
    suspect: Suspect
    outcome: Literal["confirmed", "cleared", "open"]
    log_evidence: float
    log_threshold: float
    steps: list[int]
    """The rounds drawn in each step."""
    tallies: Mapping[int, Tally]
    """The fresh counts of each case."""


class Tilt:
    """The alternative in which each cell's probability is multiplied by exp(theta * score)."""

    def __init__(self, suspect: Suspect, screened: Mapping[int, Tally]) -> None:
        scores = suspect.scores
        tables = [screened[case].table for case in scores]
        self._width = max(len(table.probabilities) for table in tables)
        self._scores = self._stack(list(scores.values()))
        self._probabilities = self._stack([table.probabilities for table in tables])
        self._slack = self._stack([table.slack for table in tables])[:, :-1]
        sizes = np.array([screened[case].counts.sum() for case in scores], dtype=float)
        self._thetas = self._design(sizes) * EFFECT_SIZES
        self._log_normalisers = np.array([self._log_largest_mean(theta) for theta in self._thetas])
        # What a waiver allows is taken off each score. That only lowers the evidence, so the bound stands.
        room = [screened[case].room(suspect.direction, score) for case, score in scores.items()]
        self._log_normalisers += np.outer(self._thetas, room)

    def log_ratios(self, counts: list[Ints]) -> Floats:
        """The log-likelihood ratio of the cases' counts at each effect size."""
        stacked = self._stack(counts)
        ratios: Floats = self._thetas * np.sum(stacked * self._scores) - self._log_normalisers @ stacked.sum(1)
        return ratios

    def _stack(self, rows: list[Floats] | list[Ints]) -> Floats:
        stacked = np.zeros((len(rows), self._width))
        for target, row in zip(stacked, rows, strict=True):
            target[: len(row)] = row
        return stacked

    def _log_largest_mean(self, theta: float) -> Floats:
        """For each case, a bound on log E exp(theta * score) over every law within the slack."""
        gain = np.expm1(theta * self._scores)
        # From 1 and not from the probabilities' own sum, whose shortfall would count as evidence at every draw.
        mean = 1 + np.sum(self._probabilities * gain, axis=1)
        bound: Floats = np.log(mean + np.sum(self._slack * np.abs(np.diff(gain)), axis=1))
        return bound

    def _design(self, sizes: Floats) -> float:
        """The tilt whose divergence over a screen's draws is that of the design shift.

        The slack lets any cell have a step of the generator. A tilt fitted to a rarer cell would be so steep that
        the slack outweighed every draw.
        """
        chances = np.where(self._probabilities > 0, np.maximum(self._probabilities, FLOAT64.grain), 0)
        chances /= chances.sum(axis=1, keepdims=True)
        variance = float(sizes @ np.sum(chances * self._scores**2, axis=1))
        if not variance > 0:
            return 0.0
        steepest = STEEPEST / float(np.abs(self._scores).max())
        low, high, theta = 0.0, steepest, min(DESIGN_SHIFT / math.sqrt(variance), steepest)
        for _ in range(20):
            tilted = chances * np.exp(theta * self._scores)
            total = tilted.sum(axis=1)
            divergence = sizes @ (theta * np.sum(tilted * self._scores, axis=1) / total - np.log(total))
            ratio = divergence / (DESIGN_SHIFT**2 / 2)
            if 0.9 < ratio < 1.1 or low == steepest:
                break
            low, high = (theta, high) if ratio < 1 else (low, theta)
            theta = min(2 * theta, (low + high) / 2)
        return theta


def confirm(
    suspect: Suspect,
    screened: Mapping[int, Tally],
    draw: Draw,
    alpha: float,
    has_time: Callable[[], bool] = lambda: True,
) -> Confirmation:
    """Follow a suspect on fresh draws. `draw(case, rounds, step)` returns new counts, or None to stop early."""
    tilt = Tilt(suspect, screened)
    head_start = suspect.head_start
    if head_start is None:
        head_start = float(tilt.log_ratios([screened[case].counts for case in suspect.scores])[0])
    fresh = {case: np.zeros_like(screened[case].counts) for case in suspect.scores}
    threshold = -math.log(alpha)
    ratios, evidence, rounds, steps = np.zeros(len(EFFECT_SIZES)), 0.0, 0, list[int]()
    # The screen's evidence only steers how long we go on. It never counts towards the verdict.
    while evidence < threshold and (afloat := head_start + ratios[0] > suspect.bar) and rounds < MOST_ROUNDS:
        # Running out of time must not excuse a fault that is plain, and such a one is soon confirmed.
        if head_start + ratios[0] < threshold / 2 and not has_time():
            break
        more = min(max(1, rounds // 3), MOST_ROUNDS - rounds)
        if (drawn := _whole_step(draw, fresh, more, len(steps))) is None:
            break  # Stopping at any time keeps the bound, and leaves the suspect open.
        fresh = {case: counts + drawn[case] for case, counts in fresh.items()}
        rounds, steps = rounds + more, [*steps, more]
        ratios = tilt.log_ratios(list(fresh.values())).astype(float)
        evidence = float(np.logaddexp.reduce(ratios)) - math.log(len(ratios))
    if math.isnan(evidence + head_start):
        raise ValueError(f"the e-value of {suspect.direction!r} in the view {suspect.view!r} is NaN")
    tallies = {case: Tally(screened[case].table, counts) for case, counts in fresh.items()}
    if evidence >= threshold:
        return Confirmation(suspect, "confirmed", evidence, threshold, steps, tallies)
    return Confirmation(suspect, "open" if afloat else "cleared", evidence, threshold, steps, tallies)


def _whole_step(draw: Draw, cases: Iterable[int], rounds: int, step: int) -> dict[int, Ints] | None:
    drawn = {}
    for case in cases:
        if (counts := draw(case, rounds, step)) is None:
            return None
        drawn[case] = counts
    return drawn
