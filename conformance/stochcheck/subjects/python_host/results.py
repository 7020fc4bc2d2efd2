"""What a call gave, or raised, as plain data."""

from __future__ import annotations

import contextlib
import re
import reprlib
import traceback
from pathlib import Path
from typing import Any

import numpy as np

LONGEST_TEXT = 2000
DEEPEST = 32
# Compiled libraries, PyTorch among them, report a failed allocation as an ordinary error.
NO_MEMORY = re.compile(r"(cannot|can't|could not|unable to|failed to) allocate|out of memory|bad_alloc", re.IGNORECASE)


def numbers(value: Any) -> Any:
    """The value as an array of real numbers, or None if it is not one."""
    # Any error at all, since the object's own code runs here, and its failure must not pass for a refusal.
    with contextlib.suppress(Exception):
        array = _array(value)
        if array.dtype.kind == "O":
            return np.array([item.__float__() for item in array.flat]).reshape(array.shape)
        if array.dtype.kind in "biuf":
            return array
    return None


def _array(value: Any) -> Any:
    """NumPy cannot read a tensor that tracks gradients or lives on another device, and has no bfloat16."""
    if hasattr(value, "detach"):
        value = value.detach()
    with contextlib.suppress(Exception):
        array = np.asarray(value)
        if array.dtype.kind != "V" or array.dtype.names:  # The formats that JAX adds to NumPy are of kind V.
            return array
    if isinstance(value, (list, tuple)):
        return np.array([_array(item) for item in value])
    return np.array(value.tolist()).reshape(tuple(value.shape))


def plain(value: Any, within: tuple[int, ...] = ()) -> Any:
    """A result as data that can travel. What is not numbers travels as its description."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return value[:LONGEST_TEXT]
    listed = isinstance(value, (list, tuple))
    # A short sequence may hold unlike things, such as a mean and a covariance; a long one is an array if it can be.
    if not isinstance(value, dict) and not (listed and (len(value) <= 8 or not np.isscalar(value[0]))):
        array = numbers(value)
        if array is not None:
            return array
    if len(within) < DEEPEST and id(value) not in within:
        if listed:
            return [plain(item, (*within, id(value))) for item in value]
        if isinstance(value, dict) and "$" not in value:
            return {str(key): plain(item, (*within, id(value))) for key, item in value.items()}
    return reprlib.repr(value)


def gives_single_tensors(function: Any, *arguments: Any) -> bool:
    """A driver: whether a call's result holds a single-precision array of PyTorch or JAX."""
    return _holds_single_tensor(function(*arguments), DEEPEST)


def _holds_single_tensor(value: Any, depth: int) -> bool:
    if isinstance(value, (list, tuple, dict)):
        members = list(value.values() if isinstance(value, dict) else value)
        return depth > 0 and any(_holds_single_tensor(member, depth // 2) for member in members[:8])
    libraries = {kind.__module__.partition(".")[0] for kind in type(value).__mro__}
    return bool(libraries & {"torch", "jax", "jaxlib"}) and "float32" in str(getattr(value, "dtype", ""))


def failure(error: BaseException) -> dict[str, Any]:
    """The reply to a call that raised."""
    message = "".join(traceback.format_exception_only(type(error), error)).strip()[:LONGEST_TEXT]
    kind = "memory" if _out_of_memory(error) else "declined" if isinstance(error, NotImplementedError) else "raised"
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if Path(f.filename).parent != Path(__file__).parent and not _in_import(f.filename)]
    details = {"kind": kind, "message": message, "trace": "".join(traceback.format_list(theirs[-6:]))}
    if isinstance(error, ModuleNotFoundError) and error.name:
        details["missing"] = error.name
    # Half a character, as from an undecodable file name, cannot be written as UTF-8.
    return {"error": {key: text.encode(errors="backslashreplace").decode() for key, text in details.items()}}


def _in_import(file: str) -> bool:
    return file.startswith("<frozen") or Path(file).parent.name == "importlib"


def _out_of_memory(error: BaseException) -> bool:
    if any(isinstance(link, MemoryError) for link in (error, error.__cause__, error.__context__)):
        return True
    return isinstance(error, (RuntimeError, OSError)) and any(
        isinstance(word, str) and NO_MEMORY.search(word) for word in error.args
    )
