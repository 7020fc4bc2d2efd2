"""Check the parameters and sizes that callers pass, and refuse them by name."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stochref.data import as_floats as as_floats
from stochref.numerics.compiled import compiled
from stochref.numerics.elementary import HUGE

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Named once, since `float | int` would build a new union at each test.
NUMBER = (float, int)
# By exact type, which is quicker to test, and leaves out truth values and NumPy's durations.
PLAIN_NUMBERS = frozenset({float, int, np.float64, np.int64, np.int32})
PLAIN_LABELS = PLAIN_NUMBERS | {str, np.str_, bool}
_WHOLE, _REAL = (int, np.integer), (float, np.floating)
_ALWAYS_FITS = 2**27  # bytes


@compiled
def census(values: Floats, least: float) -> tuple[int, int]:
    """How many values are not finite numbers from `least` up, and how many are 0. One pass, where NumPy takes five."""
    outside = zeros = 0
    for i in range(values.size):
        outside += not ((values[i] >= least) & (values[i] <= HUGE))
        zeros += values[i] == 0
    return outside, zeros


def require_finite(name: str, values: Floats) -> None:
    if census(values.ravel(), -HUGE)[0]:
        raise ValueError(f"{name} must be finite and not missing, got {values[~np.isfinite(values)][0]}")


def as_count(name: str, value: Any, least: int = 0) -> int:
    """A whole number; a float such as 1e6 is one too."""
    whole = isinstance(value, _WHOLE) or (isinstance(value, _REAL) and float(value).is_integer())
    if not whole or type(value) is np.timedelta64 or value < least:  # NumPy counts a duration as an integer
        raise ValueError(f"{name} must be a whole number >= {least}, got {value!r}")
    return int(value)


def require_room(name: str, values: int, bytes_each: int = 8) -> None:
    """Refuse a result larger than the machine's memory, which could take minutes to fail or end the process."""
    if values * bytes_each > _ALWAYS_FITS:
        import psutil  # only a large call pays for loading it

        if values > (most := psutil.virtual_memory().total // bytes_each):
            raise ValueError(f"{name} must be at most {most:,}, which would fill this machine's memory")


@dataclass(frozen=True)
class Parameter:
    """A real parameter and its range. The upper end is always open, so infinity is never valid."""

    name: str
    low: float = 0.0
    high: float = math.inf
    includes_low: bool = False

    def scalar(self, value: ArrayLike) -> float:
        if not isinstance(value, NUMBER):
            array = as_floats(self.name, value)
            if array.size != 1:
                raise ValueError(f"{self.name} must be one number, got shape {array.shape}")
            value = array.item()
        if not (self.low < value < self.high or (self.includes_low and value == self.low)):
            relation = "<=" if self.includes_low else "<"
            bounds = f"{self.low:g} {relation} {self.name} < {self.high:g}"
            raise ValueError(f"{self.name} must be in the range {bounds}, got {value}")
        try:
            return float(value)
        except OverflowError:
            raise ValueError(f"{self.name} must fit in a double, got an integer that does not") from None

    def array(self, values: ArrayLike) -> Floats:
        array = as_floats(self.name, values)
        if array.size == 1:
            self.scalar(array.item())
        elif array.size:
            self.scalar(array.min())  # NaN comes through a minimum too
            self.scalar(array.max())
        return array
