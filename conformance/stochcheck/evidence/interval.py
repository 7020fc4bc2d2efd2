"""What a pass means: a finite-sample confidence interval for the size of an effect."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stochcheck.arrays import Bools, Floats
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


@dataclass(frozen=True)
class Sums:
    """All that an interval needs of one direction, with an entry for each tally. Where it is absent, they are 0."""

    total: Floats
    squares: Floats
    slope: Floats
    expected: Floats
    leeway: Floats
    reach: Floats
    observations: Floats

    @classmethod
    def of(cls, tallies: Sequence[Tally], direction: str) -> "Sums":
        sums = np.zeros((len(tallies), 7))
        for row, tally in zip(sums, tallies, strict=True):
            table, size = tally.table, tally.counts.sum()
            for known, score in zip(table.directions, table.scores, strict=True):
                if known.name == direction:
                    effect = known.effect or Effect(direction, expected=0.0)
                    slope = size * (score**2 @ table.probabilities if effect.slope is None else effect.slope)
                    row[:4] = score @ tally.counts, score**2 @ tally.counts, slope, slope * effect.expected
                    row[4:] = size * table.leeway(score), np.abs(score).max(), size
        return cls(*sums.T)

    def interval(self, among: Bools | slice = np.s_[:], miss: float = 1 - CONFIDENCE) -> Interval | None:
        """Pool some of the tallies. The interval misses their true mean effect with probability at most `miss`.

        It assumes nothing about the subject's law: for x >= -1 and 0 <= b < 1, exp(b x + (b + log(1 - b)) x^2)
        is at most 1 + b x (Fan, Grama and Liu 2015), which makes a supermartingale of the scaled scores.
        """
        slope, reach = float(self.slope[among].sum()), float(self.reach[among].max(initial=0))
        if not slope > 0 or not reach > 0:
            return None
        penalty = (-np.log1p(-BETS) - BETS) * self.squares[among].sum() / reach**2
        margin = reach * np.min((math.log(2 * len(BETS) / miss) + penalty) / BETS) + self.leeway[among].sum()
        expected, total = (float(sums[among].sum()) / slope for sums in (self.expected, self.total))
        return Interval(expected, total, float(margin) / slope, int(self.observations[among].sum()))


def measure(tallies: Sequence[Tally], direction: str, miss: float = 1 - CONFIDENCE) -> Interval | None:
    """A direction's interval, pooled over cases."""
    return Sums.of(tallies, direction).interval(miss=miss)
