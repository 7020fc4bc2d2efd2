"""Views of rows of stick weights, for GEM and for the weights of a Dirichlet process."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.special import gammaincc

from stochcheck.arrays import Bools, Floats, Ints
from stochcheck.evidence.tolerance import RELATIVE_TOLERANCE, ROUNDINGS
from stochcheck.laws.common.dependence import SIDE
from stochcheck.laws.gem import oracle
from stochcheck.spec import Direction, Effect, Partition, Subject, View, WrongAnswer, draws, holds
from stochcheck.spec.claims import Held

NEVER = 1e-25
"""An event this rare adds nothing to the false-alarm bound, however many cases look for it."""


def weight_limits(sticks: int, subject: Subject) -> tuple[float, float]:
    """The least that a weight may be, and the most that it or a sum of them may be.

    A sum is a probability, so it has the core tolerance. Weights that come from logarithms exceed a few ulps.
    """
    rounding = oracle.sum_rounding(sticks, subject.precision)
    return -rounding, 1 + rounding + max(RELATIVE_TOLERANCE["core"], ROUNDINGS * subject.precision.eps)


def stick_weights(answer: object, shape: tuple[int, ...], subject: Subject) -> Floats:
    """The answer as rows of weights, which are not negative and do not sum past 1."""
    least, most = weight_limits(shape[-1], subject)
    weights = draws(answer, shape, least, most)
    if (total := float((weights @ np.ones(shape[-1])).max())) > most:
        raise WrongAnswer("the sum of a stick's weights", "at most 1", repr(total))
    return weights


def require_remainder(weights: Floats, alpha: float, subject: Subject) -> Held:
    """Some row must sum to less than 1, unless it is at all possible that every remainder is within tolerance."""
    rows, sticks = weights.shape
    rounding, totals = oracle.sum_rounding(sticks, subject.precision), weights.sum(axis=1)
    # A remainder shows only if it exceeds what a sum may be too large by.
    hidden = weight_limits(sticks, subject)[1] - 1 + rounding
    may_vanish = gammaincc(sticks, -alpha * math.log(hidden)) ** rows > NEVER
    return holds(may_vanish or totals.min() < 1 - rounding, "the sums of the weights", "less than 1", totals)


@dataclass(frozen=True)
class Fractions:
    """The fractions behind rows of weights, and which of them could be recovered."""

    values: Floats
    known: Bools

    def of_sticks(self, sticks: slice) -> Floats:
        return self.values[:, sticks][self.known[:, sticks]]


@dataclass(frozen=True)
class Sticks:
    """A fraction is recovered while the remainder before it is large enough to divide by.

    That depends only on earlier fractions, so the ones recovered are still independent and Beta(1, alpha).
    """

    subject: Subject
    alpha: float
    count: int

    @cached_property
    def floor(self) -> float:
        rarely_reached = math.exp(-(self.count + 6 * math.sqrt(self.count) + 10) / self.alpha)
        # A fraction is about 1 / alpha, and the sum before it has about alpha terms, each of which rounds.
        eps = self.subject.precision.eps
        return float(max(eps ** (1 / 3), min(1e4 * eps * self.alpha, 0.5), rarely_reached))

    @cached_property
    def reach(self) -> int:
        """The sticks that are worth recovering. Their number above the floor is Poisson, and seldom larger."""
        mean = -self.alpha * math.log(self.floor)
        return min(self.count, math.ceil(mean + 2 * math.sqrt(mean)) + 1)

    @cached_property
    def partition(self) -> Partition:
        return oracle.fraction_partition(self.alpha, self.subject.precision, self.reach, self.floor, 64)

    @cached_property
    def coarse(self) -> Partition:
        return self.partition.coarsened(SIDE)

    def fractions(self, weights: Floats) -> Fractions:
        weights = weights[:, : self.reach]
        before = 1 - (np.cumsum(weights, axis=1) - weights)
        return Fractions(weights / before, before > self.floor)

    def coarse_cells(self, weights: Floats) -> Ints:
        """The coarse cell of every fraction. One that is lost is drawn afresh from the right law, since leaving it
        out of a pair would make the pair's inclusion depend on its first member."""
        fractions = self.fractions(weights)
        lost = ~fractions.known
        fractions.values[lost] = oracle.fraction_quantiles(self.alpha, self.subject.chance.random(lost.sum()))
        return self.coarse.locate(fractions.values)

    def views(self) -> list[View]:
        """Views of `Fractions`: all together, by ranges of position, and the last alone."""
        cells = self.partition
        concentration = cells.parameter("alpha", lambda factor: partial(oracle.fraction_tails, self.alpha * factor))
        unstated = [Direction("alpha", concentration.score), *cells.shapes(2)]
        everything = [concentration, *cells.shapes(4), *cells.tail_sets()]
        ranges = {"first fractions": slice(0, 1)}
        ranges |= {
            f"fractions {start + 1} to {4 * start}": slice(start, 4 * start)
            for start in (1, 4, 16, 64, 256, 1024)
            if start < self.reach
        }
        ranges |= {"last fractions": slice(-1, None)} if self.reach == self.count else {}
        return [
            View.of("all fractions", cells, everything, _of_sticks(slice(None)), learn=True),
            *(View.of(name, cells, unstated, _of_sticks(sticks), learn=True) for name, sticks in ranges.items()),
        ]


def _of_sticks(sticks: slice) -> Callable[[Fractions], Floats]:
    return lambda fractions: fractions.of_sticks(sticks)


def mean_direction(cells: Partition, name: str, mean: float) -> Direction:
    """The mean of a variable in [0, 1], with each value moved to the middle of its cell."""
    bounds = np.concatenate([[0], cells.edges, cells.edges[-1:]])
    return Direction(
        name,
        (bounds[:-1] + bounds[1:]) / 2 / mean,
        effect=Effect(f"the {name}, as a ratio to its right value", slope=1),
    )
