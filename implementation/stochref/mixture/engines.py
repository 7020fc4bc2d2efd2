"""Array engines. Formulas take the engine's array API namespace as `xp`."""

import importlib
import math
from typing import Any

import numpy as np

from stochref.arguments import Floats
from stochref.numerics import elementary
from stochref.numerics.compiled import compiled

Array = Any  # an array of whichever engine is in use
Namespace = Any

ENGINES = ("numpy", "torch")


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


# Without AVX-512, NumPy takes exp and log of doubles one at a time, and they would be most of an EM step.
# So on NumPy the three elementary functions below are compiled loops that use vector instructions.


def exp(xp: Namespace, values: Array) -> Array:
    """`xp.exp` of a vector, which it may overwrite."""
    if xp is not np:
        return xp.exp(values)
    _exp_in_place(values)
    return values


def log(xp: Namespace, values: Array) -> Array:
    """`xp.log` of a vector that is finite and not negative."""
    if xp is not np:
        return xp.log(values)
    _fill_log(values, out := np.empty(len(values)))
    return out


def log_ratio(xp: Namespace, values: Array, base: float) -> Array:
    """log(values / base) for positive numbers, right in relative terms near 1 and where the ratio overflows."""
    if xp is not np:
        excess = (values - base) / base
        return xp.where((excess > -0.5) & (excess < 1e300), xp.log1p(excess), xp.log(values) - math.log(base))
    _fill_log_ratio(values, base, out := np.empty(len(values)))
    return out


def total(xp: Namespace, values: Array) -> float:
    """`xp.sum` of a vector, without the microseconds that NumPy spends on its options."""
    return float(np.add.reduce(values) if xp is np else xp.sum(values))


@compiled
def _exp_in_place(values: Floats) -> None:
    for i in range(values.size):
        values[i] = elementary.exp(values[i])


@compiled
def _fill_log(values: Floats, out: Floats) -> None:
    for i in range(values.size):
        out[i] = elementary.log(values[i]) if values[i] > 0 else -math.inf


@compiled
def _fill_log_ratio(values: Floats, base: float, out: Floats) -> None:
    for i in range(values.size):
        out[i] = elementary.log_ratio(values[i], base)
