"""Messages as bytes: one line of JSON, then the arrays that it points to. Both sides use this file."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from typing import Any

import numpy as np

VERSION = 1
DTYPES = {"float64": "<f8", "float32": "<f4", "int64": "<i8", "int32": "<i4"}
_NAMES = {np.dtype(code): name for name, code in DTYPES.items()}


def encode(message: dict[str, Any]) -> list[Any]:
    """The buffers to write, in order."""
    arrays: list[Any] = []
    size = 0

    def plain(value: Any) -> Any:
        nonlocal size
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            value = np.array(value)
        if isinstance(value, dict):
            return {str(key): plain(item) for key, item in value.items()}
        if isinstance(value, (list, tuple)):
            return [plain(item) for item in value]
        if not isinstance(value, np.ndarray):
            return value
        if value.dtype not in _NAMES:
            value = value.astype(np.float64)
        pointer = {"$": "array", "dtype": _NAMES[value.dtype], "shape": list(value.shape), "offset": size}
        arrays.append(value.ravel().view(np.uint8).data)
        size += value.nbytes
        return pointer

    header = plain(message)
    header["bytes"] = size
    return [json.dumps(header).encode() + b"\n", *arrays]


def decode(message: Any, payload: Any, special: Callable[[dict[str, Any]], Any]) -> Any:
    """Rebuild a parsed line's value. `special` builds the objects other than arrays that are marked "$"."""
    unclaimed = len(payload)

    def rebuild(value: Any) -> Any:
        nonlocal unclaimed
        if isinstance(value, list):
            return [rebuild(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "$" not in value:
            return {key: rebuild(item) for key, item in value.items()}
        if value["$"] != "array":
            return special(value)
        shape, offset, dtype = value["shape"], value["offset"], np.dtype(DTYPES[value["dtype"]])
        if not (isinstance(shape, list) and len(shape) <= 32 and all(map(_is_count, [*shape, offset]))):
            raise ValueError("an array's shape must be a list of whole numbers from 0, and its offset one such")
        size = math.prod(shape) * dtype.itemsize
        # Counted over all arrays, so that a short reply cannot stand for a vast one.
        unclaimed -= size
        if unclaimed < 0 or offset + size > len(payload):
            raise ValueError(f'its arrays do not fit in the {len(payload)} bytes of "bytes"')
        array = np.frombuffer(payload, dtype, math.prod(shape), offset).reshape(shape)
        return np.require(array, requirements=["ALIGNED", "WRITEABLE"]) if shape else array.item()

    return rebuild(message)


def _is_count(number: Any) -> bool:
    return type(number) is int and 0 <= number < 2**62
