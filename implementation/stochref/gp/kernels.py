"""Stationary kernels. Distances come from differences of coordinates, so an offset costs no digits."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stochref.arguments import Floats, Parameter, as_floats, require_finite
from stochref.numerics.compiled import compiled
from stochref.numerics.elementary import exp
from stochref.numerics.threads import spread

LENGTHSCALE = Parameter("lengthscale", 1e-300, 1e300)
VARIANCE = Parameter("variance", 1e-300, 1e300)

# Rows are points. Doubles, except for integers too large for a double to hold, such as nanosecond times.
Points = NDArray[Any]


def as_points(name: str, X: ArrayLike) -> Points:
    """One row per point; a 1-D array is that many points on a line."""
    points = np.asarray(X)
    if points.ndim > 2:
        raise ValueError(f"{name} must have shape (points,) or (points, dimensions), got {points.shape}")
    if points.ndim < 2:
        points = points.reshape(-1, 1)
    if points.dtype.kind in "iu" and points.size and max(int(points.max()), -int(points.min())) > 2**53:
        return points
    points = as_floats(name, points)
    require_finite(name, points)
    return points


def require_same_dimensions(names: str, first: Points, second: Points) -> None:
    if first.shape[1] != second.shape[1]:
        raise ValueError(f"{names} must have the same dimensions, got shapes {first.shape} and {second.shape}")


def _shifted_to_doubles(first: Points, second: Points) -> tuple[Floats, Floats]:
    """Take a common origin off in exact arithmetic, before large integers are rounded."""
    both = np.concatenate([first.astype(object), second.astype(object)])
    origin = np.array([int(coordinate) for coordinate in both[0]], dtype=object)
    shifted = (both - origin).astype(np.float64)
    return shifted[: len(first)], shifted[len(first) :]


@compiled
def _fill_rows(
    start: int,
    stop: int,
    rows: Floats,
    columns: Floats,
    order: int,
    scale: float,
    variance: float,
    out: Floats,
) -> None:
    """`columns` is dimensions by points. `order` is twice the Matérn smoothness, or 0 for the RBF."""
    linear, quadratic = (1.0 if order >= 3 else 0.0), (1 / 3 if order == 5 else 0.0)
    for i in range(start, stop):
        row = out[i]
        for j in range(row.size):
            row[j] = 0.0
        for dimension in range(columns.shape[0]):
            x, others = rows[i, dimension], columns[dimension]
            for j in range(row.size):
                difference = (x - others[j]) * scale
                row[j] += difference * difference
        if order == 0:
            for j in range(row.size):
                row[j] = variance * exp(-0.5 * row[j])
        else:
            for j in range(row.size):
                s = math.sqrt(min(order * row[j], 1e7))  # the cap keeps inf * 0 out
                row[j] = variance * min(1.0, (1.0 + s * (linear + s * quadratic)) * exp(-s))


def _matrix(order: int, X1: ArrayLike, X2: ArrayLike, lengthscale: float, variance: float) -> Floats:
    scale, variance = 1 / LENGTHSCALE.scalar(lengthscale), VARIANCE.scalar(variance)
    rows = as_points("X1", X1)
    columns = rows if X2 is X1 else as_points("X2", X2)
    require_same_dimensions("X1 and X2", rows, columns)
    if rows.dtype.kind != "f" or columns.dtype.kind != "f":
        rows, columns = _shifted_to_doubles(rows, columns)
    out = np.empty((len(rows), len(columns)))
    columns = np.ascontiguousarray(columns.T)
    spread(_fill_rows, len(out), 3 * out.shape[1], rows, columns, order, scale, variance, out)
    return out


def rbf_kernel(X1: ArrayLike, X2: ArrayLike, lengthscale: float = 1.0, variance: float = 1.0) -> Floats:
    """variance exp(-r^2 / 2), where r is the distance in lengthscales."""
    return _matrix(0, X1, X2, lengthscale, variance)


def matern12_kernel(X1: ArrayLike, X2: ArrayLike, lengthscale: float = 1.0, variance: float = 1.0) -> Floats:
    """variance exp(-r), where r is the distance in lengthscales."""
    return _matrix(1, X1, X2, lengthscale, variance)


def matern32_kernel(X1: ArrayLike, X2: ArrayLike, lengthscale: float = 1.0, variance: float = 1.0) -> Floats:
    """variance (1 + s) exp(-s), where s is sqrt(3) times the distance in lengthscales."""
    return _matrix(3, X1, X2, lengthscale, variance)


def matern52_kernel(X1: ArrayLike, X2: ArrayLike, lengthscale: float = 1.0, variance: float = 1.0) -> Floats:
    """variance (1 + s + s^2 / 3) exp(-s), where s is sqrt(5) times the distance in lengthscales."""
    return _matrix(5, X1, X2, lengthscale, variance)


_BUILT_IN = (rbf_kernel, matern12_kernel, matern32_kernel, matern52_kernel)


def is_built_in(kernel: object) -> bool:
    """One of the above, perhaps with its parameters bound: its matrices are fresh and finite."""
    function = kernel.func if isinstance(kernel, functools.partial) else kernel
    return any(function is own for own in _BUILT_IN)
