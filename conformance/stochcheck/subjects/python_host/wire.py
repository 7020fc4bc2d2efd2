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
    packer = _Packer()
    header = packer.plain(message)
    header["bytes"] = packer.size
    return [json.dumps(header).encode() + b"\n", *packer.arrays]


def packed(message: dict[str, Any]) -> tuple[dict[str, Any], bytearray]:
    """A copy of the message as the other side would read it: the parsed line, and the bytes that follow."""
    line, *arrays = encode(message)
    return json.loads(line), bytearray().join(arrays)


def decode(message: Any, payload: Any, special: Callable[[dict[str, Any]], Any]) -> Any:
    """Rebuild a parsed line's value. `special` builds the objects other than arrays that are marked "$"."""
    return _Unpacker(payload, special).rebuild(message)


# Classes, since a recursive closure is a reference cycle, and would keep each payload until the collector ran.
class _Packer:
    def __init__(self) -> None:
        self.arrays: list[Any] = []
        self.size = 0

    def plain(self, value: Any) -> Any:
        if type(value) in (str, int) or (type(value) is float and math.isfinite(value)):  # Most are, so this is first.
            return value
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            value = np.array(value)
        if isinstance(value, dict):
            return {str(key): self.plain(item) for key, item in value.items()}
        if isinstance(value, (list, tuple)):
            return [self.plain(item) for item in value]
        if not isinstance(value, np.ndarray):
            return value
        if value.dtype not in _NAMES:
            value = value.astype(np.float64)
        pointer = {"$": "array", "dtype": _NAMES[value.dtype], "shape": list(value.shape), "offset": self.size}
        self.arrays.append(value.ravel().view(np.uint8).data)
        self.size += value.nbytes
        return pointer


class _Unpacker:
    def __init__(self, payload: Any, special: Callable[[dict[str, Any]], Any]) -> None:
        self._payload, self._special, self._unclaimed = payload, special, len(payload)

    def rebuild(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.rebuild(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "$" not in value:
            return {key: self.rebuild(item) for key, item in value.items()}
        if value["$"] != "array":
            return self._special(value)
        shape, offset, dtype = value["shape"], value["offset"], np.dtype(DTYPES[value["dtype"]])
        if not (isinstance(shape, list) and len(shape) <= 32 and all(map(_is_count, [*shape, offset]))):
            raise ValueError("an array's shape must be a list of whole numbers from 0, and its offset one such")
        size = math.prod(shape) * dtype.itemsize
        # Counted over all arrays, so that a short reply cannot stand for a vast one.
        self._unclaimed -= size
        if self._unclaimed < 0 or offset + size > len(self._payload):
            raise ValueError(f'its arrays do not fit in the {len(self._payload)} bytes of "bytes"')
        array = np.frombuffer(self._payload, dtype, math.prod(shape), offset).reshape(shape)
        return np.require(array, requirements=["ALIGNED", "WRITEABLE"]) if shape else array.item()


def _is_count(number: Any) -> bool:
    return type(number) is int and 0 <= number < 2**62
