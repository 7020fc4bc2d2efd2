"""The one door for data: read what a caller passes as numbers or as labels, or refuse it by name."""

import datetime
import math
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stochref.containers import LISTS, MOST_EXACT, as_array, fits_doubles, listed, objects

_TIMES = (np.datetime64, np.timedelta64, datetime.date, datetime.time, datetime.timedelta)
# What pandas and NumPy put for a missing value, by name since pandas may not be installed.
_MISSING = ("NAType", "NaTType", "MaskedConstant")
_TRUTHS = (bool, np.bool_)


def as_floats(name: str, values: Any) -> NDArray[np.float64]:
    """`values` as contiguous, writable doubles: the one array type that compiled code is built for."""
    if type(values) is not np.ndarray:
        # A result has no mask, so it could not go on leaving those entries out.
        if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
            raise ValueError(f"{name} has masked entries: drop them, or fill them in")
        values = as_array(name, values)
    array: NDArray[Any] = values if values.dtype.kind in "fiub" else _doubles(name, values)
    return array.astype(np.float64, order="C", copy=not array.flags.writeable)


def vector(name: str, values: Any) -> NDArray[np.float64]:
    """`values` as a one-dimensional array of doubles; a column counts as one."""
    array = values if type(values) is np.ndarray else as_array(name, values)
    if array.dtype.kind not in "fiub":
        array = _doubles(name, array)
    return (array if array.ndim == 1 else column(name, array)).astype(np.float64, copy=False)


def exact_numbers(name: str, values: Any) -> NDArray[Any]:
    """Like `as_floats`, but if there are integers that a double would round, all integers stay integers."""
    array = values if type(values) is np.ndarray else as_array(name, values, exact=True)
    if (kind := array.dtype.kind) in "iu" and not fits_doubles(array):
        return array
    doubles = as_floats(name, array)
    if (kind != "O" and array.itemsize <= 8) or fits_doubles(doubles):
        return doubles
    numbers = [_unrounded(*pair) for pair in zip(array.flat, doubles.ravel().tolist(), strict=True)]
    if numbers == doubles.ravel().tolist():
        return doubles
    small = all(type(number) is int and abs(number) < 2**63 for number in numbers)
    return np.array(numbers, np.int64 if small else object).reshape(array.shape)


def as_labels(name: str, values: Any, none_is_label: bool) -> NDArray[Any]:
    """A vector of hashable values as they were given: objects, unless they are numbers that doubles hold."""
    values = listed(name, values)
    array = objects(values) if isinstance(values, LISTS) else column(name, as_array(name, values))
    if array.dtype == object:
        kinds = set(map(type, array))
        if kinds in ({int}, {float}, {np.int64}, {np.float64}):
            narrow = np.array(array.tolist())
            return narrow if narrow.dtype != object and fits_doubles(narrow) else array
        return _checked_labels(name, array, kinds, none_is_label)
    held = fits_doubles(array) if array.dtype.kind in "iu" else array.dtype.kind in "fb" and array.itemsize <= 8
    return array if held else objects(array)


def column(name: str, array: NDArray[Any]) -> NDArray[Any]:
    """A vector or a matrix of one column, as a vector."""
    if array.ndim != 1 and array.shape[1:] != (1,):
        raise ValueError(f"{name} must be one-dimensional or one column, not of shape {array.shape}")
    return array.reshape(-1)


def _unrounded(given: Any, double: float) -> int | float:
    if not double.is_integer():
        return double
    return int(double if abs(double) < MOST_EXACT else given)


def _missing_kinds(kinds: Collection[type], none_is_missing: bool) -> set[type]:
    return {kind for kind in kinds if kind.__name__ in _MISSING or (none_is_missing and kind is type(None))}


def _with_nan(array: NDArray[Any], missing: set[type]) -> NDArray[Any]:
    if not missing:
        return array
    return objects([math.nan if type(value) in missing else value for value in array.flat]).reshape(array.shape)


def _doubles(name: str, array: NDArray[Any]) -> NDArray[np.float64]:
    """Objects as doubles. The types come first, since NumPy would read numbers out of strings and times."""
    kinds = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    missing = _missing_kinds(kinds, none_is_missing=True)
    for kind in sorted(kinds - missing, key=str):
        if issubclass(kind, _TIMES):
            raise ValueError(
                f"{name} must hold real numbers, not {kind.__name__}: "
                "divide durations, or times less an origin, by the unit that you mean"
            )
        if issubclass(kind, str | bytes | np.void | np.complexfloating) or not hasattr(kind, "__float__"):
            raise ValueError(f"{name} must hold real numbers, not {kind.__name__.rstrip('_')}")
    try:
        return _with_nan(array, missing).astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold real numbers that fit in a double: {error}") from None


def _checked_labels(name: str, labels: NDArray[Any], kinds: set[type], none_is_label: bool) -> NDArray[Any]:
    missing = _missing_kinds(kinds, not none_is_label)
    labels = _with_nan(labels, missing)
    # The rows of a column, or the elements of a tensor, which would be told apart by identity.
    boxes = {k for k in kinds - missing if k is list or (hasattr(k, "__array__") and not issubclass(k, np.generic))}
    if boxes:
        rows = [_unboxed(name, label) if type(label) in boxes else label for label in labels]
        return as_labels(name, rows, none_is_label)
    try:
        set(labels)
    except TypeError as error:
        raise ValueError(f"{name} must hold hashable values: {error}") from None
    if len(kinds) > 1 and not kinds.isdisjoint(_TRUTHS):
        truths = {label for label in labels if isinstance(label, _TRUTHS)}
        for label in labels:
            if label in truths and not isinstance(label, _TRUTHS):
                raise ValueError(
                    f"{name} holds both {bool(label)} and {label!r}, which are one key in a dict: rename one of them"
                )
    return labels


def _unboxed(name: str, row: Any) -> Any:
    values = row if isinstance(row, list) else objects(as_array(name, row).reshape(-1))
    if len(values) != 1:
        raise ValueError(f"{name} must be one-dimensional or one column, but has a row of {len(values)} values")
    return values[0]
