"""Array engines. Formulas take the engine's array API namespace as `xp`."""

import importlib
from typing import Any

import numpy as np

from stochref.arguments import Floats
from stochref.numerics import elementary
from stochref.numerics.compiled import compiled

Array = Any  # an array of whichever engine is in use
Namespace = Any

ENGINES = ("numpy", "torch")

# Without AVX-512, NumPy takes exp and log of doubles one at a time, and they would be most of an EM step.
# Vectors this long go to compiled loops instead; shorter ones do not repay loading them.
COMPILED_FROM = 2048


def namespace(engine: Any) -> Namespace:
    """The array API namespace for a module such as `numpy` or `torch`, or for its name."""
    name = engine if isinstance(engine, str) else getattr(engine, "__name__", None)
    if name in ("numpy", "array_api_compat.numpy"):
        return np
    if name == "torch":
        return importlib.import_module("array_api_compat.torch")
    if not hasattr(engine, "__array_api_version__"):
        raise ValueError(f"engine must be numpy, torch or another array API namespace, not {engine!r}")
    return engine


def to_numpy(array: Array) -> Floats:
    return array if isinstance(array, np.ndarray) else np.from_dlpack(array, device="cpu")


def exp(xp: Namespace, values: Array) -> Array:
    """`xp.exp` of a vector, which it may overwrite."""
    if xp is not np or len(values) < COMPILED_FROM:
        return xp.exp(values)
    _exp_in_place(values)
    return values


def log(xp: Namespace, values: Array) -> Array:
    """`xp.log` of a vector that is finite and not negative, which it may overwrite."""
    if xp is not np or len(values) < COMPILED_FROM:
        return xp.log(values)
    _log_in_place(values)
    return values


@compiled
def _exp_in_place(values: Floats) -> None:
    for i in range(values.size):
        values[i] = elementary.exp(values[i])


@compiled
def _log_in_place(values: Floats) -> None:
    for i in range(values.size):
        values[i] = elementary.log(values[i]) if values[i] > 0 else -np.inf
