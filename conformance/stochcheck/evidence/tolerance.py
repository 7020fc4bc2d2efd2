"""Judge a computed number against the oracle's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from stochcheck.arrays import Floats
from stochcheck.evidence.precision import Precision

Level: TypeAlias = Literal["core", "strict"]

RELATIVE_TOLERANCE: dict[Level, float] = {"core": 1e-6, "strict": 1e-10}
"""The error allowed, as a share of the quantity's natural scale."""

VACUOUS = 1e-3
"""A comparison that has to allow more than this share of the scale proves nothing, and does not count."""

ROUNDINGS = 64
"""A stable algorithm may lose this many times the error of rounding its inputs and terms once."""


@dataclass(frozen=True)
class Comparison:
    """Observed values against expected ones of the same shape. The oracle abstains with an expected NaN."""

    quantity: str
    observed: Floats
    expected: Floats
    scale: ArrayLike
    conditioning: ArrayLike = 0.0
    """The change in the value, in units of eps, that rounding the inputs and terms once could cause."""
    at: Mapping[str, ArrayLike] = field(default_factory=dict)
    """The inputs that belong to each element, to name the worst one."""


@dataclass(frozen=True)
class Discrepancy:
    """The element of a comparison that is furthest outside its tolerance."""

    index: tuple[int, ...]
    error: float
    tolerance: float


@dataclass(frozen=True)
class Assessment:
    counted: int
    relative_error: float
    """The largest error among the counted elements, as a share of the scale."""
    worst: Discrepancy | None


def assess(comparison: Comparison, level: Level, precision: Precision) -> Assessment:
    observed, expected = comparison.observed, comparison.expected
    with np.errstate(all="ignore"):
        # An infinite value is met exactly or not at all, whatever its scale.
        exact = np.isinf(expected)
        scale = np.where(exact, 1.0, np.maximum(comparison.scale, precision.tiny))
        conditioning = np.where(exact, 0.0, comparison.conditioning)
        tolerance = np.maximum(
            RELATIVE_TOLERANCE[level] * scale, ROUNDINGS * precision.eps * np.maximum(conditioning, scale)
        )
        known = ~np.isnan(expected)
        counts = known & (tolerance <= VACUOUS * scale)
        error = np.where(observed == expected, 0.0, np.abs(observed - expected))
        error = np.where(np.isnan(error), np.inf, error)
        # However wide the tolerance, a finite value cannot be answered with NaN or an infinity.
        counts |= known & np.isinf(error) & (np.abs(expected) + tolerance < 1 / precision.tiny)
        counts &= exact | (np.abs(expected) < 1 / precision.tiny)
        excess = np.where(counts, error / tolerance, 0.0)
        relative_error = float(np.max(error / scale, where=counts, initial=0.0))
    if not np.any(excess > 1):
        return Assessment(int(counts.sum()), relative_error, None)
    index = tuple(int(i) for i in np.unravel_index(np.argmax(excess), excess.shape))
    worst = Discrepancy(index, float(error[index]), float(tolerance[index]))
    return Assessment(int(counts.sum()), relative_error, worst)
