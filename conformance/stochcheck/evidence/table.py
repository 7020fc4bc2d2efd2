"""Cells of known probability, and the directions in which their counts may be off."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from stochcheck.arrays import Bools, Floats, Ints

GENERIC = 0.2
"""The prior weight of a direction that names no parameter, beside 1 for one that does."""

FAR_TAILS = "draws in the far tails"
"""The name of the direction that counts stray draws."""

SUM_TOLERANCE = 1e-6
"""How far from 1 probabilities may sum. Those worked out in single precision are this near."""

RAREST = 1e-30
"""The least probability of a cell, far inside any slack. Draws in a cell of none would have no standard error."""

SCORE_RANGE = 1e60
"""The screen takes a score's fourth power, so its spread must lie within this factor of 1."""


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

    def __post_init__(self) -> None:
        given = np.asarray(self.probabilities, dtype=float)
        object.__setattr__(self, "probabilities", np.where(np.abs(given) < RAREST, RAREST, given))
        object.__setattr__(self, "slack", np.asarray(self.slack, dtype=float))

    @cached_property
    def flaw(self) -> str | None:
        """The mistake in the table, if it has one that could let wrong draws pass."""
        cells, total = len(self.probabilities), self.probabilities.sum()
        if not (abs(total - 1) <= SUM_TOLERANCE and self.probabilities.min() >= -SUM_TOLERANCE):
            found = f"{_range(self.probabilities)} and sum to {total:.9g}"
            return f"its probabilities must be from 0 to 1 and sum to 1, but {found}"
        if self.slack.shape != (cells - 1,):
            return f"it has {cells} cells, so it needs a slack for each of {cells - 1} borders"
        if not (np.isfinite(self.slack) & (self.slack >= 0)).all():
            return f"its slacks must be finite and not negative, but {_range(self.slack)}"
        if cells == 1:  # The law leaves nothing to count, which is no mistake.
            return None
        scores: dict[str, Floats] = {}
        for direction in self.directions:
            name, score = direction.name, np.asarray(direction.score, dtype=float)
            if score.size != cells:
                return f"it has {cells} cells, but the direction {name!r} has {score.size} scores"
            if not np.abs(score).max() < SCORE_RANGE:
                return f"the scores of {name!r} must be finite and below {SCORE_RANGE:g}, but {_range(score)}"
            if not 0 < direction.prior < np.inf:
                return f"the prior weight of {name!r} must be positive, but is {direction.prior}"
            if scores.setdefault(name, score) is not score and not np.array_equal(scores[name], score):
                return f"two of its directions are called {name!r}"
        if not (self._learns or self._varies.any()):
            return f"{'every score is constant' if scores else 'it has no direction'}, and it learns nothing"
        return None

    @cached_property
    def can_fail(self) -> bool:
        """Whether any draws at all could stand out from the slack: all in one cell is as far as they can go."""
        if len(self.probabilities) == 1:
            return False
        beyond = np.abs(self.scores).max(axis=1) > self.leeway(self.scores)
        # What is learned is never as sharp as a direction for that one cell, so it is taken to need twice the room.
        beside = 2 * (np.append(self.slack, 0) + np.insert(self.slack, 0, 0))
        return bool((beyond & self._varies).any() or (self._learns and (1 - self.probabilities > beside).any()))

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

    @property
    def _learns(self) -> bool:
        return self.bins is not None and bool(np.ptp(self.bins))

    @property
    def _varies(self) -> Bools:
        varies: Bools = np.ptp(self.scores, axis=1) > 1 / SCORE_RANGE
        return varies


def _range(values: Floats) -> str:
    if not values.size:
        return "are missing"
    return "include NaN" if np.isnan(values).any() else f"run from {values.min():g} to {values.max():g}"
