"""How this package uses Numba, and the few machine operations that Numba lacks.

Numba's cache watches only the file of the function that it stores. After editing a helper that other files
call, delete the `__pycache__` folders.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Fused multiply-add only. The rest of fast-math would undo compensated sums and the handling of NaN.
_OPTIONS = {"error_model": "numpy", "fastmath": {"contract"}, "no_cfunc_wrapper": True}


def compiled(function: Function, **options: Any) -> Function:
    """An entry point from Python: compiled on first use, cached on disk if possible, run without the GIL."""
    options = _OPTIONS | {"nogil": True} | options
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Numba found no folder that it may write to
        return cast(Function, numba.njit(**options)(function))


def helper(function: Function) -> Function:
    """A function for compiled code to call. It may not allocate, and so need not count references."""
    return cast(Function, register_jitable(_nrt=False, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A helper that is always inlined, so that a loop around it can use vector instructions."""
    return cast(Function, register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(function))


def _reinterpret(source: Any, target: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(target))

    return intrinsic(lambda typing_context, value: (target(source), emit))


def _fused_multiply_add(typing_context: Any, a: Any, b: Any, c: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fma(*arguments)

    return types.float64(types.float64, types.float64, types.float64), emit


def _estrin(typing_context: Any, x: Any, coefficients: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def multiply_add(a: Any, b: Any, c: Any) -> Any:
            return builder.fadd(builder.fmul(a, b, flags=["contract"]), c, flags=["contract"])

        power = arguments[0]
        terms = [builder.extract_value(arguments[1], degree) for degree in range(coefficients.count)]
        while len(terms) > 1:
            paired = [multiply_add(terms[k + 1], power, terms[k]) for k in range(0, len(terms) - 1, 2)]
            terms, power = paired + terms[2 * len(paired) :], builder.fmul(power, power)
        return terms[0]

    return types.float64(types.float64, coefficients), emit


bits_of: Callable[[float], int] = _reinterpret(types.float64, types.int64)
from_bits: Callable[[int], float] = _reinterpret(types.int64, types.float64)
# a * b + c with one rounding.
fma: Callable[[float, float, float], float] = intrinsic(_fused_multiply_add)
# A polynomial from its coefficients, lowest degree first. It is unrolled, since an inner loop would stop
# vectorisation, and in Estrin's order, since Horner's leaves the processor waiting on each step.
polynomial: Callable[[float, tuple[float, ...]], float] = intrinsic(_estrin)
