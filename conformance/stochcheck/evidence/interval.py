"""What a pass means: a finite-sample confidence interval for the size of an effect."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stochcheck.evidence.screen import Tally
from stochcheck.evidence.table import Effect

CONFIDENCE = 0.99

# The bets of the empirical Bernstein bound. The best one is paid for by a union bound over all.
BETS = 0.75 * 2.0 ** -np.arange(20)


@dataclass(frozen=True)
class Interval:
    """A quantity's expected value, and its measured deviation from that."""

    expected: float
    deviation: float
    margin: float
    observations: int

    @property
    def bound(self) -> float:
        """The size of error that is ruled out."""
        return abs(self.deviation) + self.margin


def measure(tallies: Sequence[Tally], direction: str, miss: float = 1 - CONFIDENCE) -> Interval | None:
    """Pool a direction over cases. The interval misses the true mean effect with probability at most `miss`.

    It assumes nothing about the subject's law: for x >= -1 and 0 <= b < 1, exp(b x + (b + log(1 - b)) x^2)
    is at most 1 + b x (Fan, Grama and Liu 2015), which makes a supermartingale of the scaled scores.
    """
    total = squares = slope = expected = leeway = reach = 0.0
    observations = 0
    for tally in tallies:
        table, size = tally.table, int(tally.counts.sum())
        for known, score in zip(table.directions, table.scores, strict=True):
            if known.name != direction:
                continue
            effect = known.effect or Effect(direction, expected=0.0)
            weight = size * (float(score**2 @ table.probabilities) if effect.slope is None else effect.slope)
            total += float(score @ tally.counts)
            squares += float(score**2 @ tally.counts)
            leeway += size * float(table.leeway(score))
            reach = max(reach, float(np.abs(score).max()))
            slope, expected, observations = (slope + weight, expected + weight * effect.expected, observations + size)
    if not slope > 0 or not reach > 0:
        return None
    penalty = (-np.log1p(-BETS) - BETS) * squares / reach**2
    margin = reach * float(np.min((math.log(2 * len(BETS) / miss) + penalty) / BETS))
    return Interval(expected / slope, total / slope, (margin + leeway) / slope, observations)
