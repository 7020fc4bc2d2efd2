"""The special functions behind the families' tails."""

import functools
import math
from typing import Any

import numpy as np

from stochref.arguments import Floats
from stochref.numerics.compiled import compiled
from stochref.numerics.gamma import gamma_tail

# Sums of two such numbers do not overflow.
_FAR = 4e307


@functools.cache
def scipy_special() -> Any:
    """Loaded on first use, since it takes longer to import than all of this package."""
    import scipy.special

    return scipy.special


def gamma_tails(shape: Any, x: Any, log_x: Any, excess: Any) -> Floats:
    """Three rows: both tails of Gamma(shape) at x, and x times the density. SciPy's lose digits at large shapes.

    `log_x` survives where x underflows, and `excess` is shape - x, known better than that difference.
    """
    arguments = np.array(np.broadcast_arrays(shape, x, log_x, excess), np.float64).clip(-_FAR, _FAR)
    _fill_gamma_tails(arguments, out := np.empty((3, arguments.shape[1])))
    return out


@compiled
def _fill_gamma_tails(arguments: Floats, out: Floats) -> None:
    for i in range(out.shape[1]):
        shape, x, log_x, excess = arguments[0, i], arguments[1, i], arguments[2, i], arguments[3, i]
        upper = excess < 0.0
        tail, density = gamma_tail(shape, x, log_x, excess, upper, 0.0)
        other = 1.0 - tail if tail < 0.75 else gamma_tail(shape, x, log_x, excess, not upper, 0.0)[0]
        out[0, i], out[1, i], out[2, i] = (other if upper else tail), (tail if upper else other), density


def normal_tails(z: Floats) -> tuple[Floats, Floats]:
    return scipy_special().ndtr(z), scipy_special().ndtr(-z)


def exponential_tails(t: Floats) -> tuple[Floats, Floats]:
    return -np.expm1(-t), np.exp(-t)


def exp_or_inf(x: float) -> float:
    try:
        return math.exp(x)
    except OverflowError:
        return math.inf
