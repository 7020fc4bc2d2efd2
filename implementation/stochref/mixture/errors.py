"""The errors that fitting can raise, and the checks of arguments that the modules share."""

import math
import sys
from typing import Any

import numpy as np

from stochref.arguments import Floats, Parameter, census
from stochref.data import vector as vector

# Probabilities held in single precision miss a total of 1 by about this much.
SUM_TOLERANCE = 1e-6

# A deviation below this share of the mean is what a few roundings make of one value.
ROUNDING_WIDTH = 4 * sys.float_info.epsilon

PSEUDO_COUNT = Parameter("pseudo_count", includes_low=True)


class CollapseError(ValueError):
    """A component's mass sits on one value, up to rounding, where its likelihood has no maximum."""


class UnsupportedRowError(ValueError):
    """A row with positive weight has probability zero, so no estimate can explain it."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(row, cause)
        self.row, self.cause = row, cause

    def __str__(self) -> str:
        return f"row {self.row} has positive weight, but {self.cause}"


def finite(name: str, value: Any) -> float:
    return Parameter(name, -math.inf).scalar(value)


def probability(name: str, value: Any) -> float:
    if not 0 <= (result := finite(name, value)) <= 1:
        raise ValueError(f"{name} must be in the range 0 <= {name} <= 1, got {value}")
    return result


def non_negative(name: str, values: Any, length: int, first_row: int = 0) -> Floats:
    """`values` as `length` finite, non-negative doubles."""
    array = vector(name, values)
    if len(array) != length:
        raise ValueError(f"{name} must have {length} entries, not {len(array)}")
    if census(array, 0.0)[0]:
        at = int(np.argmin((array >= 0) & (array < math.inf)))
        raise ValueError(f"{name} must be finite and non-negative, but entry {first_row + at} is {array[at]}")
    return array


def probabilities(name: str, values: Any, length: int) -> Floats:
    """A copy of `values`, which must sum to 1 within rounding."""
    array = non_negative(name, values, length)
    total = float(array.sum())
    if abs(total - 1) > SUM_TOLERANCE:
        raise ValueError(f"{name} must sum to 1, not {total!r}")
    # A sum that is right to double precision is left alone, so that the values read back as given.
    return array.copy() if abs(total - 1) < 1e-14 else array / total
