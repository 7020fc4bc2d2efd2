"""Sequences of calls that must share one process's objects.

This file is loaded in the subject's process on its own, so it imports only NumPy and suits Python 3.8.
"""

from __future__ import annotations

from typing import Any

import numpy as np


def held_and_edited(function: Any, *given: Any) -> dict[str, Any]:
    """An answer before and after another call; and answers to arrays edited in place, and to copies of those."""
    arguments = _copies(given)
    answer = _call(function, arguments, 0)
    returned = _flat(answer)
    _call(function, _others(arguments), 1)
    found: dict[str, Any] = {"returned": returned, "held": _flat(answer), "edits": []}
    for array in filter(_reversible, arguments):
        _call(function, arguments, 0)
        array[:] = _reversed(array)
        edited = _flat(_call(function, arguments, 0))
        found["edits"].append([edited, _flat(_call(function, _copies(arguments), 0))])
    return found


def _call(function: Any, arguments: list[Any], seed: int) -> Any:
    return function(*(np.random.default_rng(seed) if isinstance(a, np.random.Generator) else a for a in arguments))


def _reversible(value: Any) -> bool:
    """Labels are not, since they come in order of first appearance."""
    return isinstance(value, np.ndarray) and value.dtype.kind == "f"


def _reversed(array: Any) -> Any:
    """A covariance stays one only if its columns are reversed with its rows."""
    return (np.flip(array) if np.array_equal(array, array.T) else array[::-1]).copy()


def _copies(arguments: Any) -> list[Any]:
    return [value.copy() if isinstance(value, np.ndarray) else value for value in arguments]


def _others(arguments: list[Any]) -> list[Any]:
    """Arguments of the same sizes that have another answer."""
    others = [_reversed(value) if _reversible(value) else value for value in arguments]
    for position in [i for i, value in enumerate(others) if isinstance(value, float)][:1]:
        others[position] *= 1.25
    return others


def _flat(answer: Any) -> Any:
    """A copy of every number in the answer."""
    if isinstance(answer, dict):
        answer = [answer[key] for key in sorted(answer, key=str)]
    if isinstance(answer, (list, tuple)):
        return np.concatenate([np.zeros(0), *map(_flat, answer)])
    array = np.asarray(answer)
    return array.astype(float).ravel() if array.dtype.kind in "biuf" else np.zeros(0)
