"""Cells of known probability, and the directions in which their counts may be off."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from stochcheck.arrays import Floats, Ints

GENERIC = 0.2
"""The prior weight of a direction that names no parameter, beside 1 for one that does."""

FAR_TAILS = "draws in the far tails"
"""The name of the direction that counts stray draws."""


@dataclass(frozen=True)
class Effect:
    """How a direction's mean score reads as a quantity that people know."""

    quantity: str
    expected: float = 1.0
    slope: float | None = None
    """The change in a draw's mean score per unit of the quantity. For a parameter's score it is the variance."""


@dataclass(frozen=True)
class Average:
    """A plain average of the raw draws, shown in a failure. It decides nothing."""

    quantity: str
    expected: float
    of: Callable[[Any], Floats]
    """The values in a sample that are averaged."""


@dataclass(frozen=True)
class Direction:
    """One way of being wrong: a score for each cell, whose mean that fault would move."""

    name: str
    score: Floats
    prior: float = 1.0
    effect: Effect | None = None
    """If given, every result states this quantity with its interval."""
    average: Average | None = None


@dataclass(frozen=True)
class Table:
    """The null hypothesis: given all earlier observations, the next falls in each cell with these chances."""

    probabilities: Floats
    slack: Floats
    """How far a correct subject's cumulative probability may be off, at each border between two cells."""
    directions: Sequence[Direction]
    bins: Ints | None = None
    """Cells that mean the same in every case share a bin. With bins, a direction is also learned from the data."""

    @cached_property
    def scores(self) -> Floats:
        """Each direction's score, centred: (directions, cells)."""
        raw = np.array([direction.score for direction in self.directions], dtype=float)
        raw = raw.reshape(len(self.directions), len(self.probabilities))
        centred: Floats = raw - (raw @ self.probabilities)[:, None]
        return centred

    @cached_property
    def units(self) -> Floats:
        """Each direction's mean score for a shift of 1: in the quantity that it names, or in standard deviations."""
        variances = self.scores**2 @ self.probabilities
        effects = zip((direction.effect for direction in self.directions), variances, strict=True)
        return np.array([np.sqrt(variance) if one is None else one.slope or variance for one, variance in effects])

    def leeway(self, values: Floats) -> Floats:
        """How far the slack can move the mean of `values` (last axis: cells), by summation by parts."""
        moved: Floats = np.abs(np.diff(values)) @ self.slack
        return moved
