"""exp, log and their relatives, without branches or library calls, so that loops over them vectorise.

Each is within about two ulps. Coefficients are Taylor's, cut where the next term is below 2^-56.
"""

import math
import sys

from stochref.numerics.compiled import bits_of, fma, from_bits, inlined, polynomial

HUGE = sys.float_info.max
SMALLEST = 5e-324
SMALLEST_NORMAL = 2.0**-1022

_LN2 = math.log(2)
_LN2_REST = 2.3190468138462996e-17  # log(2) - _LN2
# Adding this rounds to a whole number and leaves it in the low bits; AVX2 has no such conversion.
_ROUNDER = 1.5 * 2.0**52
_ROUNDER_BITS = 0x4338000000000000
_SQRT_HALF_BITS = 0x3FE6A09E667F3BCD
_EXP_TO_ONE = tuple(1 / math.factorial(k) for k in range(2, 20))
_EXP_TO_HALF_LN2 = _EXP_TO_ONE[:12]
_ATANH_TO_THIRD = tuple(2 / (2 * k + 3) for k in range(17))
_ATANH_TO_SIXTH = _ATANH_TO_THIRD[:10]


@inlined
def _times_power_of_two(x: float, exponent: float) -> float:
    """x * 2^exponent in two steps, so that overflow and gradual underflow come out right."""
    whole = bits_of(exponent + _ROUNDER) - _ROUNDER_BITS
    half = whole >> 1
    return x * from_bits((half + 1023) << 52) * from_bits((whole - half + 1023) << 52)


@inlined
def _reduced_expm1(x: float) -> tuple[float, float]:
    """(f, k) with exp(x) = (1 + f) 2^k."""
    x = min(max(x, -1400.0), 1400.0)
    k = (x * (1 / _LN2) + _ROUNDER) - _ROUNDER
    r = fma(-k, _LN2, x) - k * _LN2_REST
    return r + r * r * polynomial(r, _EXP_TO_HALF_LN2), k


@inlined
def exp(x: float) -> float:
    f, k = _reduced_expm1(x)
    return _times_power_of_two(1.0 + f, k)


@inlined
def exp_and_complement(x: float) -> tuple[float, float]:
    """exp(x) and 1 - exp(x) for x < 700, both right in relative terms."""
    f, k = _reduced_expm1(x)
    scale = _times_power_of_two(1.0, k)
    return scale + scale * f, (1.0 - scale) - scale * f


@inlined
def exp_remainder(x: float) -> float:
    """exp(x) - 1 - x for |x| <= 1."""
    return x * x * polynomial(x, _EXP_TO_ONE)


@inlined
def _reduced_log(x: float) -> tuple[float, float]:
    """(log(f), k) with x = f 2^k and f within a factor sqrt(2) of 1."""
    subnormal = x < SMALLEST_NORMAL
    bits = bits_of(x * (2.0**54 if subnormal else 1.0))
    k = (bits - _SQRT_HALF_BITS) >> 52
    u = from_bits(bits - (k << 52)) - 1.0
    v = u / (2.0 + u)
    exponent = from_bits(k + _ROUNDER_BITS) - (_ROUNDER + 54.0 if subnormal else _ROUNDER)
    return u - v * (u - v * v * polynomial(v * v, _ATANH_TO_SIXTH)), exponent


@inlined
def log(x: float) -> float:
    """For 0 < x < inf."""
    fraction, k = _reduced_log(x)
    return k * _LN2 + (fraction + k * _LN2_REST)


@inlined
def log_ratio(x: float, y: float) -> float:
    """log(x / y), right in relative terms near x = y, and where the quotient is not a double."""
    log_x, k_x = _reduced_log(x)
    log_y, k_y = _reduced_log(y)
    half = 0.5 if x > 1.0 else 1.0  # keeps the sum from overflowing
    v = half * (x - y) / (half * x + half * y)
    near = 2.0 * v + v * v * v * polynomial(v * v, _ATANH_TO_THIRD)
    return near if abs(v) < 1 / 3 else (k_x - k_y) * _LN2 + (log_x - log_y)


@inlined
def power(x: float, s: float) -> float:
    """x^s for 0 < s < 1. Unlike exp(s log x), it loses nothing when log x is large."""
    fraction, k = _reduced_log(x)
    whole = fma(s, k, _ROUNDER) - _ROUNDER
    f, rest = _reduced_expm1(fma(s, k, -whole) * _LN2 + s * fraction)
    return _times_power_of_two(1.0 + f, whole + rest)


@inlined
def poisson_deviance(count: float, mean: float, excess: float) -> float:
    """count log(count / mean) - excess, where excess = count - mean is known better than that difference."""
    v = excess / (count + mean)
    near = excess * v + count * v * v * v * polynomial(v * v, _ATANH_TO_THIRD)
    return near if abs(v) < 1 / 3 else count * log(count / mean) - excess
