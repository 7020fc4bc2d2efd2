"""How long a subject's calls take, so that a slow call can be foreseen and is not taken for a hang."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

NOTICEABLE = 0.02
"""Seconds. A smaller difference between two calls may be the machine's doing."""

DEMONSTRABLY_SLOW = 1 / 200
"""The share of the time limit that an answered call must have taken, for a larger one to be excused as slow."""


class Timing(NamedTuple):
    seconds: float
    size: int


def is_size(parameter: str) -> bool:
    """Whether a parameter says how much to make. Another whole number, such as a binomial's trials, costs nothing."""
    return parameter in ("n", "K", "size") or parameter.startswith("n_")


class Pace:
    """It keeps the quickest call of each size, within a factor of two. Compiling and a busy machine only add time."""

    def __init__(self) -> None:
        self._size_positions: dict[str, list[int]] = {}
        self._quickest: dict[str, dict[int, Timing]] = {}

    def learn(self, parameters: Mapping[str, Iterable[str]]) -> None:
        """Take the names of each operation's parameters."""
        for operation, names in parameters.items():
            self._size_positions[operation] = [index for index, name in enumerate(names) if is_size(name)]

    def size(self, operation: str, arguments: Sequence[Any]) -> int:
        """The product of a call's lengths and counts. Equal ones are taken for the same rows."""
        counts = [arguments[index] for index in self._size_positions.get(operation, ()) if index < len(arguments)]
        extents = {int(count) for count in counts if isinstance(count, int | np.integer)}
        extents |= {len(array) for array in arguments if isinstance(array, np.ndarray) and array.ndim}
        return math.prod(max(1, extent) for extent in extents)

    def answered(self, operation: str, size: int, seconds: float) -> None:
        timings, timing = self._quickest.setdefault(operation, {}), Timing(seconds, size)
        timings[size.bit_length()] = min(timing, timings.get(size.bit_length(), timing))

    def per_call(self, operation: str) -> float:
        return min(self._timings(operation)).seconds

    def per_value(self, operation: str) -> float:
        """The seconds that each unit of size adds, at the largest size that was answered."""
        first, last = min(timings := self._timings(operation)), timings[-1]
        return (last.seconds - first.seconds) / max(1, last.size - first.size)

    def largest_within(self, operation: str, seconds: float) -> float:
        """The size that surely adds no more than this to a call's time, or infinity if size has hardly mattered."""
        first = min(timings := self._timings(operation))
        slower = [one for one in timings if one.size > first.size and one.seconds - first.seconds > NOTICEABLE]
        if timings[-1] not in slower:
            return math.inf
        return first.size + max(seconds * (one.size - first.size) / (one.seconds - first.seconds) for one in slower)

    def explains(self, operation: str, size: int, timeout: float) -> bool:
        """Whether a call that met the time limit was only slow: it is far larger than any that was answered, and
        those were slow enough already, if time grows as the square of size."""
        last = self._timings(operation)[-1]
        added = last.seconds - self.per_call(operation)
        return size >= 2 * last.size and DEMONSTRABLY_SLOW * timeout <= added >= timeout / 2 * (last.size / size) ** 2

    def _timings(self, operation: str) -> list[Timing]:
        return sorted(self._quickest.get(operation, {0: Timing(0.0, 1)}).values(), key=lambda timing: timing.size)
