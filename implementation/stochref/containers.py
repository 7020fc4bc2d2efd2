"""Turn any container of data into a NumPy array, by position, with NaN for what is missing.

pandas and Polars are recognised only once the caller has imported them, so neither is a dependency.
"""

import math
import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Past this, doubles skip integers.
MOST_EXACT = 2**53

# Named once, since `list | tuple` would build a new union at each test.
LISTS = (list, tuple)
_SCALARS = (float, int, np.generic, str, bytes)


def as_array(name: str, values: Any, exact: bool = False) -> NDArray[Any]:
    """`values` in an array of any dtype. If `exact`, a list of mixed types is not forced into one."""
    if type(values) is np.ndarray or isinstance(values, _SCALARS):
        return np.asarray(values)
    if isinstance(values := listed(name, values), LISTS):
        return _from_list(name, values, exact)
    if hasattr(values, "__dask_graph__"):
        values = values.compute()  # `np.asarray` would drop the masks of its chunks
    if isinstance(values, np.ma.MaskedArray):
        missing = np.ma.getmaskarray(values)
        return _with_gaps(np.asarray(values)[~missing], missing)
    if _is(values, "pandas", "DataFrame"):
        return _from_columns([_from_pandas(column) for _, column in values.items()])
    if _is(values, "pandas", "Series", "Index") or _is(values, "pandas.api.extensions", "ExtensionArray"):
        return _from_pandas(values)
    if _is(values, "polars", "DataFrame"):
        return _from_columns([_from_polars(name, column) for column in values.get_columns()])
    if _is(values, "polars", "Series"):
        return _from_polars(name, values)
    if _is(values, "torch", "Tensor"):
        return np.asarray((values.double() if values.is_floating_point() else values).numpy(force=True))
    return np.asarray(values) if hasattr(values, "__array__") else objects([values]).reshape(())


def listed(name: str, values: Any) -> Any:
    """A list in place of a generator, a range or the like. Anything else comes back as it is."""
    if isinstance(values, LISTS) or hasattr(values, "__array__") or isinstance(values, _SCALARS):
        return values
    if isinstance(values, Mapping | set | frozenset):
        raise ValueError(f"{name} must be a sequence of values, not a {type(values).__name__}")
    return list(values) if isinstance(values, Iterable) else values


def objects(values: Any) -> NDArray[Any]:
    """A list or a one-dimensional array as objects. Tuples stay whole, and times stay times."""
    if not isinstance(values, np.ndarray):
        return np.fromiter(values, object, len(values))
    if values.dtype.kind not in "Mm":
        return values.astype(object)
    # NumPy's nanosecond times equal no `datetime`, and its microsecond times do.
    if np.datetime_data(values.dtype)[0] == "ns":
        coarse = values.astype(f"{values.dtype.kind}8[us]")
        return objects([rounded if rounded == time else time for rounded, time in zip(coarse, values, strict=True)])
    return objects(list(values))


def fits_doubles(array: NDArray[Any]) -> bool:
    """For an array of numbers: whether none is so large that a double might round a whole one."""
    return not array.size or not (
        np.fmax.reduce(array, None) >= MOST_EXACT or np.fmin.reduce(array, None) <= -MOST_EXACT
    )


def _is(values: Any, module: str, *classes: str) -> bool:
    return any(isinstance(values, getattr(sys.modules.get(module), name, ())) for name in classes)


def _from_list(name: str, values: Any, exact: bool) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must have rows of equal length") from None
    if array.ndim > 1 and any(issubclass(kind, np.ma.MaskedArray) for kind in set(map(type, values))):
        return as_array(name, np.ma.stack(values))
    if exact and (array.dtype.kind in "US" or (array.dtype.kind == "f" and not fits_doubles(array))):
        given = np.array(values, dtype=object)
        return array if given.tolist() == array.tolist() else given
    return array


def _with_gaps(present: NDArray[Any], missing: NDArray[np.bool_]) -> NDArray[Any]:
    """Integers become objects beside a NaN, where doubles would round them."""
    if not missing.any():
        return present.reshape(missing.shape)
    array = np.full(missing.shape, math.nan, present.dtype if present.dtype.kind == "f" else object)
    array[~missing] = present if present.dtype.kind == "f" else objects(present)
    return array


def _from_columns(columns: list[NDArray[Any]]) -> NDArray[Any]:
    """One column is a vector: as a matrix, it would broadcast against other vectors."""
    if len(columns) < 2:
        return columns[0] if columns else np.empty(0)
    if not all(column.dtype.kind in "fiub" and fits_doubles(column) for column in columns):
        columns = [objects(column) for column in columns]
    return np.column_stack(columns)


def _from_pandas(column: Any) -> NDArray[Any]:
    if column.dtype == object:  # as in an array of objects, None may be a label
        return np.asarray(column)
    missing = np.asarray(column.isna())
    present = column[~missing] if missing.any() else column
    return _with_gaps(np.array(present.astype(object) if column.dtype.kind in "Mm" else present), missing)


def _from_polars(name: str, column: Any) -> NDArray[Any]:
    present, kind = column.drop_nulls(), column.dtype
    missing = column.is_null().to_numpy()
    # NumPy has no integers of 128 bits.
    if kind.is_float() or str(kind) == "Boolean" or (kind.is_integer() and "128" not in str(kind)):
        return _with_gaps(present.to_numpy(writable=True), missing)
    if (getattr(kind, "time_unit", None) == "ns" or str(kind) == "Time") and (present.to_physical() % 1000).sum():
        raise ValueError(f"{name} holds times finer than Python's microseconds: cast them to integers")
    return _with_gaps(objects(present.to_list()), missing)
