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

LOOSE = 1e-3
"""A comparison that has to allow more than this share of the scale is loose: it can fail, but never passes."""

NEAR = 0.01
"""An error of this share of its tolerance is worth following. A smaller one is mere rounding."""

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
    """An element of a comparison that is outside its tolerance."""

    index: tuple[int, ...]
    error: float
    tolerance: float
    size: float
    """The largest error of any such element, as a share of its scale."""


@dataclass(frozen=True)
class Assessment:
    known: int
    """The elements that the oracle has an answer for."""
    tight: int
    """Those whose tolerance is narrow enough to prove something."""
    relative_error: float
    """The largest error among the tight elements and the wrong ones, as a share of the scale."""
    discrepancies: list[Discrepancy]
    """The worst element that is not finite, and the worst that is. These usually have different causes."""
    nearness: float = 0.0
    """The largest error of a tight element as a share of its tolerance, if that is near."""


def assess(comparison: Comparison, level: Level, precision: Precision) -> Assessment:
    observed, expected = comparison.observed, comparison.expected
    with np.errstate(all="ignore"):
        # Most comparisons have one scale, are tight, and are far inside the least tolerance. NaN fails this test.
        if expected.size and not np.ndim(comparison.scale):
            unit = float(np.maximum(comparison.scale, precision.tiny))
            worst, rounding = float(np.abs(observed - expected).max()) / unit, ROUNDINGS * precision.eps
            if (
                worst < NEAR * max(RELATIVE_TOLERANCE[level], rounding)
                and rounding * np.maximum(np.max(comparison.conditioning) / unit, 1) <= LOOSE
                and max(expected.max(), -expected.min()) < 1 / precision.tiny
            ):
                return Assessment(expected.size, expected.size, worst, [])
        # An infinite value is met exactly or not at all, whatever its scale.
        exact = np.isinf(expected)
        scale = np.where(exact, 1.0, np.maximum(comparison.scale, precision.tiny))
        conditioning = np.where(exact, 0.0, comparison.conditioning)
        share = np.maximum(RELATIVE_TOLERANCE[level], ROUNDINGS * precision.eps * np.maximum(conditioning / scale, 1))
        known = exact | (np.abs(expected) < 1 / precision.tiny)
        tight = known & (share <= LOOSE)
        # The bound is of first order. A large error can compound, as it does in the exponential of a logarithm.
        tolerance = scale * np.expm1(share)
        error = np.where(observed == expected, 0.0, np.abs(observed - expected))
        # However wide the tolerance, a finite value cannot be answered with NaN or an infinity.
        lost = known & ~np.isfinite(error) & (exact | (np.abs(expected) + share * scale < 1 / precision.tiny))
        off = known & np.isfinite(error) & (error > tolerance)
        relative = np.where(lost, np.inf, error / scale)
        discrepancies = []
        for wrong, excess in ((lost, lost), (off, error / tolerance)):
            if wrong.any():
                index = tuple(map(int, np.unravel_index(np.argmax(np.where(wrong, excess, 0)), wrong.shape)))
                gap = float(np.where(lost, np.inf, error)[index])
                size = float(np.max(relative, where=wrong, initial=0.0))
                discrepancies.append(Discrepancy(index, gap, float(tolerance[index]), size))
        relative_error = float(np.max(relative, where=tight | off | lost, initial=0.0))
        nearness = float(np.max(error / tolerance, where=tight & np.isfinite(error), initial=0.0))
    return Assessment(int(known.sum()), int(tight.sum()), relative_error, discrepancies, nearness)
