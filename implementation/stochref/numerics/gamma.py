"""The Gamma function's relatives: Stirling's error, Poisson probabilities and the incomplete Gamma ratios."""

import math

import numpy as np

from stochref.numerics.compiled import helper, inlined, polynomial
from stochref.numerics.elementary import exp, log, poisson_deviance

# B(2k) / (2k (2k - 1)); from 8 up, the next term is below 2e-17.
_STIRLING = (
    *(1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188),
    *(-691 / 360360, 1 / 156, -3617 / 122400, 43867 / 244188),
)
_STIRLING_FROM = 8.0
# (x + 1) (x + 2) ... (x + 7), expanded.
_RISING = (5040.0, 13068.0, 13132.0, 6769.0, 1960.0, 322.0, 28.0, 1.0)


@inlined
def stirling_factor(x: float) -> tuple[float, float]:
    """(c, e) with c exp(e) = sqrt(2 pi x) (x / e)^x / x!, for x > 0. The caller has an exp to take anyway."""
    small = x < _STIRLING_FROM
    shifted = x + _STIRLING_FROM if small else x
    inverse = 1.0 / shifted
    exponent = -inverse * polynomial(inverse * inverse, _STIRLING)
    cube = inverse * inverse * inverse
    factor = polynomial(x, _RISING) * cube * cube * inverse
    shift = _STIRLING_FROM + (x + 0.5) * log(x * inverse)
    return (factor if small else 1.0), exponent + (shift if small else 0.0)


@helper
def poisson_probability(count: float, mean: float, excess: float) -> float:
    """mean^count exp(-mean) / count! for any real count > 0, with excess = count - mean."""
    factor, exponent = stirling_factor(count)
    return factor / math.sqrt(2 * math.pi * count) * exp(exponent - poisson_deviance(count, mean, excess))


def _uniform_coefficients(terms: int) -> list[float]:
    """Taylor coefficients of eta / u in eta, where eta^2 / 2 = u - log(1 + u)."""
    u = [0.0, 1.0]
    for k in range(2, terms + 1):
        u.append((u[k - 1] - sum(j * u[j] * u[k + 1 - j] for j in range(2, k))) / (k + 1))
    inverse = [1.0]
    for k in range(1, terms):
        inverse.append(-sum(u[j + 1] * inverse[k - j] for j in range(1, k + 1)))
    return inverse


_UNIFORM = np.array(_uniform_coefficients(29))
_UNIFORM_FROM = 12.0


@helper
def _uniform_expansion(shape: float, deviance: float, excess: float, upper: bool) -> float:
    """Temme's expansion, for a large shape and |eta| <= 1, with its coefficients by backward recurrence."""
    root = math.copysign(math.sqrt(deviance), -excess)
    inverse = 1.0 / shape
    eta = root * math.sqrt(2.0 * inverse)
    odd = even = series = 0.0
    for n in range(_UNIFORM.size - 2, 0, -2):
        odd = _UNIFORM[n + 1] + (n + 2) * inverse * odd
        even = _UNIFORM[n] + (n + 1) * inverse * even
        series = series * (eta * eta) + (odd * eta + even)
    correction = exp(-deviance) / math.sqrt(2 * math.pi * shape) * series / (1.0 + odd * inverse)
    return 0.5 * math.erfc(root) + correction if upper else 0.5 * math.erfc(-root) - correction


@helper
def _near_zero(shape: float, x: float, log_x: float, upper: bool) -> float:
    """The alternating series, for x < 1. It keeps the upper tail's digits at tiny shapes."""
    rounded = 1.0 + shape
    # The second term puts back what the rounding of 1 + shape took, which matters for tiny shapes alone.
    log_factorial = math.lgamma(rounded) - np.euler_gamma * (shape - (rounded - 1.0))
    log_lead = shape * log_x - log_factorial
    series, term, n = 0.0, 1.0, 0.0
    while abs(term) > 1e-17:
        n += 1.0
        term *= -x / n
        series += term / (shape + n)
    lead = exp(log_lead)
    return -math.expm1(log_lead) - lead * shape * series if upper else lead * (1.0 + shape * series)


@helper
def _lower_series(shape: float, x: float, tolerance: float) -> float:
    total = term = 1.0
    while term > tolerance:
        shape += 1.0
        term *= x / shape
        total += term
    return total


@helper
def _upper_fraction(shape: float, x: float, tolerance: float) -> float:
    """Legendre's continued fraction, summed as the series of its convergents' differences."""
    denominator = x + 1.0 - shape
    total = term = ratio = 1.0 / denominator
    n = 0.0
    while abs(term) > tolerance * total:
        n += 1.0
        denominator += 2.0
        carried = n * (n - shape) * ratio
        ratio = 1.0 / (denominator - carried)
        term *= carried * ratio
        total += term
    return shape * total


@helper
def gamma_tail(
    shape: float, x: float, log_x: float, excess: float, upper: bool, negligible: float
) -> tuple[float, float]:
    """One tail of Gamma(shape) at x, right in relative terms, and x times the density there.

    `log_x` survives where x underflows, `excess` is shape - x, and an absolute error of `negligible` is fine.
    """
    if x < 1e-200:
        lower = _near_zero(shape, x, log_x, False)
        return _near_zero(shape, x, log_x, upper), shape * lower
    lead = poisson_probability(shape, x, excess)
    if x < 1.0 and shape < 1.0:
        return _near_zero(shape, x, log_x, upper), shape * lead
    if shape >= _UNIFORM_FROM and -1.35 * shape < excess < 0.69 * shape:
        return _uniform_expansion(shape, poisson_deviance(shape, x, excess), excess, upper), shape * lead
    tolerance = max(1e-17, negligible / lead) if lead > 0.0 else 1.0
    if excess > 0.0:
        lower = lead * _lower_series(shape, x, tolerance)
        return (1.0 - lower if upper else lower), shape * lead
    beyond = lead * _upper_fraction(shape, x, tolerance)
    return (beyond if upper else 1.0 - beyond), shape * lead
