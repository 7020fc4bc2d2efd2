"""The arguments that cannot travel as plain data, built on the subject's side."""

from __future__ import annotations

from typing import Any

import numpy as np


class Kernel:
    """A correct kernel, with its parameters in view for libraries that build their own."""

    def __init__(self, name: str, lengthscale: float, variance: float) -> None:
        self.name, self.lengthscale, self.variance = name, lengthscale, variance

    def __call__(self, X1: Any, X2: Any) -> Any:
        left, right = _points(X1), _points(X2)
        # A few rows at a time, whose intermediate values stay in the processor's cache.
        height, values = 1 + (1 << 14) // max(1, len(right)), np.empty((len(left), len(right)))
        for start in range(0, len(left), height):
            values[start : start + height] = self._between(left[start : start + height], right)
        return values

    def _between(self, left: Any, right: Any) -> Any:
        squared = np.zeros((len(left), len(right)))
        for a, b in zip(left.T, np.ascontiguousarray(right.T)):
            # Subtracting first keeps the distance exact at any offset.
            squared += (np.subtract.outer(a, b) / self.lengthscale) ** 2
        if self.name == "rbf":
            return self.variance * np.exp(-squared / 2)
        s = np.sqrt({"matern12": 1, "matern32": 3, "matern52": 5}[self.name] * squared)
        polynomial = 1 if self.name == "matern12" else 1 + s if self.name == "matern32" else 1 + s + s * s / 3
        return self.variance * polynomial * np.exp(-s)

    def __repr__(self) -> str:
        return f"Kernel({self.name!r}, lengthscale={self.lengthscale!r}, variance={self.variance!r})"


def _points(X: Any) -> Any:
    points = np.asarray(X, dtype=np.float64)
    return points.reshape(-1, 1) if points.ndim < 2 else points


def build(marked: dict[str, Any], rng: np.random.Generator) -> Any:
    if marked["$"] == "rng":
        return rng
    if marked["$"] == "kernel":
        return Kernel(marked["name"], marked["lengthscale"], marked["variance"])
    return lambda size: rng.uniform(marked["low"], marked["high"], size)
