"""Values that differ only by rounding."""

import sys

import numpy as np

from stochref.arguments import Floats

from .points import Points

MOST_ROUNDED_VALUES = 32


def without_rounding(points: Points, exact: Floats, keep_zero: bool) -> Points:
    """With each small group of repeated values that differ only by rounding made one value.

    A component on such a group then collapses, as it does on equal values. An honest cluster has many values,
    however narrow it is, or values that are further apart. Only the points in `exact` count as repeats.
    """
    x, gaps = points.x, np.diff(points.x)
    # A value near 0 may be a difference of ordinary ones, and carry their rounding.
    spread = x[3 * len(x) // 4] - x[len(x) // 4]
    size = np.maximum(np.abs(x[1:]), spread)
    # Single precision, or an offset that was taken off later, leaves gaps of a few times a power of two.
    on_grid = (np.frexp(gaps)[0] * 8 % 1 == 0) & (gaps < 1)
    joined = (gaps <= size * np.where(on_grid, 1e-6, 256 * sys.float_info.epsilon)) & (gaps <= 1e-4 * spread)
    if keep_zero:
        joined &= (x[:-1] != 0) & (x[1:] != 0)
    if not joined.any():
        return points
    group = np.append(0, (~joined).cumsum())
    values, rows = np.bincount(group), np.bincount(group, points.rows * np.isin(x, exact))
    rounded = (values > 1) & (values <= MOST_ROUNDED_VALUES) & (rows > values)
    nearest_zero = x[np.lexsort((np.abs(x), group))][values.cumsum() - values]
    return Points.of(np.where(rounded[group], nearest_zero[group], x), points.rows) if rounded.any() else points
