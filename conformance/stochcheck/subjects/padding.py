"""For a subject that compiles anew for each shape: make a call's rows up to one of two lengths."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from stochcheck.subjects.answers import numbers

SHORT, LONG = 64, 4096
LONGEST = 1 << 16
"""A longer call is one that a check makes for its very length, so it goes as it is."""


def pieces(arguments: Sequence[Any], positions: Sequence[int]) -> Iterator[tuple[list[Any], int, int]]:
    """Calls that stand for this one, each with its rows and how many of those are wanted. `positions` are those of the
    arguments that may have a value for each row, and the first has the rows or their number."""
    first = arguments[positions[0]]
    size = first if type(first) is int else len(first) if isinstance(first, np.ndarray) and first.ndim == 1 else 0
    length = SHORT if size <= LONG // 8 else LONG
    for start in range(0, size if size <= LONGEST else 0, length):
        # The last row is repeated, which keeps any order.
        rows, padded = np.minimum(start + np.arange(length), size - 1), list(arguments)
        for position in positions:
            if isinstance(value := arguments[position], np.ndarray) and value.shape == (size,):
                padded[position] = value[rows]
        padded[positions[0]] = length if type(first) is int else padded[positions[0]]
        yield padded, length, min(length, size - start)


def joined(call: Callable[[Sequence[Any]], Any], arguments: Sequence[Any], positions: Sequence[int]) -> Any:
    """The answer to the arguments, from padded calls."""
    parts = []
    for padded, length, wanted in pieces(arguments, positions):
        answer = numbers(call(padded), None)
        parts.append(numbers(answer, (length, *answer.shape[1:]))[:wanted])
    return np.concatenate(parts) if parts else call(arguments)
