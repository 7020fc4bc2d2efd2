"""The Gamma function's relatives: Stirling's error, Poisson probabilities and the incomplete Gamma ratios."""

import math

import numpy as np

from stochref.numerics.compiled import helper, inlined, polynomial
from stochref.numerics.elementary import exp, exp_and_complement, log, poisson_deviance

# B(2k) / (2k (2k - 1)); from 8 up, the next term is below 2e-17.
STIRLING_SERIES = (
    *(1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188),
    *(-691 / 360360, 1 / 156, -3617 / 122400, 43867 / 244188),
)
# B(2k) / 2k. The digamma function's asymptotic series is the derivative of Stirling's.
DIGAMMA_SERIES = tuple((2 * j + 1) * term for j, term in enumerate(STIRLING_SERIES))
STIRLING_FROM = 8.0
# (x + 1) (x + 2) ... (x + 7), expanded.
_RISING = (5040.0, 13068.0, 13132.0, 6769.0, 1960.0, 322.0, 28.0, 1.0)


@inlined
def stirling_exponent(x: float) -> float:
    """log(sqrt(2 pi x) (x / e)^x / x!) for x >= STIRLING_FROM."""
    inverse = 1.0 / x
    return -inverse * polynomial(inverse * inverse, STIRLING_SERIES)


@inlined
def stirling_factor(x: float) -> tuple[float, float]:
    """(c, e) with c exp(e) = sqrt(2 pi x) (x / e)^x / x!, for x > 0. The caller has an exp to take anyway."""
    small = x < STIRLING_FROM
    shifted = x + STIRLING_FROM if small else x
    inverse = 1.0 / shifted
    cube = inverse * inverse * inverse
    factor = polynomial(x, _RISING) * cube * cube * inverse
    shift = STIRLING_FROM + (x + 0.5) * log(x * inverse)
    return (factor if small else 1.0), stirling_exponent(shifted) + (shift if small else 0.0)


@inlined
def poisson_probability(count: float, deviance: float) -> float:
    """mean^count exp(-mean) / count! for any real count > 0, from their `poisson_deviance`."""
    factor, exponent = stirling_factor(count) if count < STIRLING_FROM else (1.0, stirling_exponent(count))
    return factor / math.sqrt(2 * math.pi * count) * exp(exponent - deviance)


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


@inlined
def _uniform_expansion(shape: float, deviance: float, excess: float, lead: float, upper: bool) -> float:
    """Temme's expansion, for a large shape and |eta| <= 1, with its coefficients by backward recurrence."""
    root = math.copysign(math.sqrt(deviance), -excess)
    inverse = 1.0 / shape
    eta = root * math.sqrt(2.0 * inverse)
    odd = even = series = 0.0
    last = 15 if shape > 200.0 and abs(eta) < 0.3 else _UNIFORM.size - 2
    order = (last + 2) * inverse
    for n in range(last, 0, -2):
        odd = _UNIFORM[n + 1] + order * odd
        even = _UNIFORM[n] + (order - inverse) * even
        series = series * (eta * eta) + (odd * eta + even)
        order -= 2.0 * inverse
    return 0.5 * math.erfc(root) + lead * series if upper else 0.5 * math.erfc(-root) - lead * series


@inlined
def _near_zero(shape: float, x: float, log_x: float, upper: bool) -> tuple[float, float]:
    """The alternating series, for x < 1. It keeps the upper tail's digits at tiny shapes."""
    rounded = 1.0 + shape
    # The second term puts back what the rounding of 1 + shape took, which matters for tiny shapes alone.
    log_factorial = math.lgamma(rounded) - np.euler_gamma * (shape - (rounded - 1.0))
    lead, complement = exp_and_complement(shape * log_x - log_factorial)
    series, term, n = 0.0, 1.0, 0.0
    while abs(term) > 1e-17:
        n += 1.0
        term *= -x / n
        series += term / (shape + n)
    series *= lead * shape
    return (complement - series if upper else lead + series), shape * lead * exp(-x)


@inlined
def _lower_series(shape: float, x: float, tolerance: float) -> float:
    total = term = 1.0
    while term > tolerance:
        shape += 1.0
        term *= x / shape
        total += term
    return total


@inlined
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
    if x < 1e-200 or (x < 1.0 and shape < 2.0):
        return _near_zero(shape, x, log_x, upper)
    deviance = poisson_deviance(shape, x, excess)
    lead = poisson_probability(shape, deviance)
    if shape >= _UNIFORM_FROM and -1.35 * shape < excess < 0.69 * shape:
        return _uniform_expansion(shape, deviance, excess, lead, upper), shape * lead
    tolerance = max(1e-17, negligible / lead) if lead > 0.0 else 1.0
    if excess > 0.0:
        lower = lead * _lower_series(shape, x, tolerance)
        return (1.0 - lower if upper else lower), shape * lead
    beyond = lead * _upper_fraction(shape, x, tolerance)
    return (beyond if upper else 1.0 - beyond), shape * lead
