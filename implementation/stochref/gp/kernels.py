"""Stationary kernels. Distances come from differences of coordinates, so an offset costs no digits."""

import functools
import math
from types import FunctionType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stochref.arguments import Floats, Parameter, require_finite, require_room
from stochref.data import as_floats, exact_numbers
from stochref.numerics.compiled import compiled
from stochref.numerics.elementary import exp
from stochref.numerics.threads import spread

LENGTHSCALE = Parameter("lengthscale", 1e-300, 1e300)
VARIANCE = Parameter("variance", 1e-300, 1e300)

# Rows are points. Doubles, except for integers too large for a double to hold, such as nanosecond times.
Points = NDArray[Any]


def as_points(name: str, X: ArrayLike) -> Points:
    """One row per point; a 1-D array is that many points on a line."""
    points = exact_numbers(name, X)
    if points.ndim > 2:
        raise ValueError(f"{name} must have shape (points,) or (points, dimensions), got {points.shape}")
    if points.ndim < 2:
        points = points.reshape(-1, 1)
    require_finite(name, points if points.dtype.kind == "f" else as_floats(name, points))
    return points


def require_same_dimensions(names: str, first: Points, second: Points) -> None:
    if first.shape[1] != second.shape[1]:
        raise ValueError(f"{names} must have the same dimensions, got shapes {first.shape} and {second.shape}")


def _in_two_parts(name: str, points: Points) -> Floats:
    """Each coordinate as a double, and in further columns what rounding took from each."""
    doubles = as_floats(name, points)
    given = points.ravel().tolist()
    rests = [
        x - int(double) if type(x) is int else 0 for x, double in zip(given, doubles.ravel().tolist(), strict=True)
    ]
    if any(float(rest) != rest for rest in rests):
        raise ValueError(f"{name} holds integers of more than 31 digits: subtract an origin from them")
    return np.hstack([doubles, np.array(rests, np.float64).reshape(points.shape)])


@compiled
def _fill_rows(
    start: int,
    stop: int,
    rows: Floats,
    columns: Floats,
    dimensions: int,
    order: int,
    scale: float,
    variance: float,
    out: Floats,
) -> None:
    """`columns` is coordinates by points. `order` is twice the Matérn smoothness, or 0 for the RBF."""
    linear, quadratic = (1.0 if order >= 3 else 0.0), (1 / 3 if order == 5 else 0.0)
    for i in range(start, stop):
        row = out[i]
        for j in range(row.size):
            row[j] = 0.0
        for dimension in range(dimensions):
            x, others = rows[i, dimension], columns[dimension]
            if len(columns) > dimensions:  # the points are `_in_two_parts`
                rest, rests = rows[i, dimensions + dimension], columns[dimensions + dimension]
                for j in range(row.size):
                    difference = ((x - others[j]) + (rest - rests[j])) * scale
                    row[j] += difference * difference
                continue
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
    require_room("the number of pairs of points", len(rows) * len(columns))
    dimensions = rows.shape[1]
    if rows.dtype.kind != "f" or columns.dtype.kind != "f":
        rows, columns = _in_two_parts("X1", rows), _in_two_parts("X2", columns)
    out = np.empty((len(rows), len(columns)))
    columns = np.ascontiguousarray(columns.T)
    spread(_fill_rows, len(out), 3 * out.shape[1], rows, columns, dimensions, order, scale, variance, out)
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
    return isinstance(function, FunctionType) and function in _BUILT_IN
