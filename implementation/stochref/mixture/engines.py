"""Array engines. Formulas take the engine's array API namespace as `xp`."""

import importlib
import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import Floats, census
from stochref.numerics import elementary
from stochref.numerics.compiled import compiled, inlined

Array = Any  # an array of whichever engine is in use
Namespace = Any

ENGINES = ("numpy", "torch")


def engine_name(engine: Any) -> str:
    """One of `ENGINES`, given that name, the module, its array API wrapper, or mixle's engine of that name."""
    name = str(getattr(engine, "__name__", None) or getattr(engine, "name", engine)).removeprefix("array_api_compat.")
    if name not in ENGINES:
        raise ValueError(f"engine must be the module {' or '.join(ENGINES)}, or its name, got {engine!r}")
    return name


def namespace(engine: Any) -> Namespace:
    name = engine_name(engine)
    return np if name == "numpy" else importlib.import_module(f"array_api_compat.{name}")


def to_numpy(array: Array) -> NDArray[Any]:
    return array if isinstance(array, np.ndarray) else np.asarray(array.cpu())


# Without AVX-512, NumPy takes exp and log of doubles one at a time, and they would be most of an EM step.
# So on NumPy the functions below are compiled loops that use vector instructions.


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


def power_sums(xp: Namespace, values: Array, weights: Array, centre: float = 0.0) -> tuple[float, float, float]:
    """The weighted sums of the powers 0, 1 and 2 of `values - centre`."""
    if xp is not np:
        weighted = weights * (values - centre)
        return float(xp.sum(weights)), float(xp.sum(weighted)), float(weighted @ (values - centre))
    sums: tuple[float, float, float] = _power_sums(values, weights, centre)
    return sums


def dot(xp: Namespace, weights: Array, values: Array) -> float:
    """`weights @ values`, without BLAS, which would wake its threads for a few microseconds' work."""
    return power_sums(xp, values, weights)[1]


def any_below(xp: Namespace, values: Array, least: float) -> bool:
    """For a vector of finite numbers."""
    return bool(census(values, least)[0] if xp is np else xp.any(values < least))


def columns(xp: Namespace, vectors: list[Array]) -> Array:
    """`xp.stack(vectors, axis=1)`, whose checks in NumPy take longer than a few rows do."""
    matrix = xp.empty((vectors[0].shape[0], len(vectors)), dtype=xp.float64)
    for k, vector in enumerate(vectors):
        matrix[:, k] = vector
    return matrix


@inlined
def _weighted_powers(value: float, weight: float, centre: float) -> tuple[float, float]:
    """In this order, a far value of weight 0 gives 0, where its square would overflow."""
    weighted = weight * (value - centre)
    return weighted, weighted * (value - centre)


# Only the additions may be reordered: the products are compiled apart, under strict rules.
@partial(compiled, fastmath={"reassoc"})
def _power_sums(values: Floats, weights: Floats, centre: float) -> tuple[float, float, float]:
    zeroth = first = second = 0.0
    for i in range(values.size):
        weighted, square = _weighted_powers(values[i], weights[i], centre)
        zeroth += weights[i]
        first += weighted
        second += square
    return zeroth, first, second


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
