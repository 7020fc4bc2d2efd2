"""The oracle against sums in 40 digits, and against values known from 50-digit sums."""

import mpmath as mp
import numpy as np
import pytest

from stochcheck.evidence.precision import FLOAT64
from stochcheck.families.tweedie import Tweedie


def exact_terms(y, mu, phi, p):
    mu, phi, p, y = map(mp.mpf, (mu, phi, p, y))
    rate, shape, scale = mu ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)
    centre = float(rate * (y / mu) ** (2 - p))
    jumps = range(max(1, int(centre - 11 * centre**0.5 - 20)), int(centre + 11 * centre**0.5 + 30))
    return rate, y / scale, [(mp.exp(n * mp.log(rate) - rate - mp.loggamma(n + 1)), n * shape) for n in jumps]


def at_rate(mu, rate, p):
    return Tweedie(mu, mu ** (2 - p) / (rate * (2 - p)), p)


@pytest.mark.parametrize("p", [1.01, 1.5, 1.99])
@pytest.mark.parametrize(("mu", "rate"), [(1e6, 1e-3), (1e-3, 0.01), (3, 2.6), (1e6, 150), (40, 1e4), (1e-3, 1e5)])
def test_log_density_over_the_core_range(mu, rate, p):
    law = at_rate(mu, rate, p)
    y = law.points()
    y = y[y > 0][:: 7 if rate < 1e5 else 12]
    with mp.workdps(40):
        for point, ours in zip(y, law.logpdf(y), strict=True):
            _, x, terms = exact_terms(point, law.mu, law.phi, p)
            right = mp.log(mp.fsum(w * mp.exp(k * mp.log(x) - x - mp.loggamma(k)) for w, k in terms) / point)
            assert abs(ours - right) < 1e-11 * max(1, abs(right))


@pytest.mark.parametrize(
    ("rate", "p"),
    [(1e-3, 1.01), (1e-3, 1.5), (1e-3, 1.99), (0.01, 1.01), (0.01, 1.99), (2.6, 1.6), (20, 1.05), (200, 1.8)],
)
def test_tails_in_relative_terms(rate, p):
    law = at_rate(3.0, rate, p)
    exponents = np.array([0.002, 5, 100])
    y = np.concatenate([law.at_exponents(exponents, -1), law.at_exponents(exponents, +1)])
    with mp.workdps(40):
        for point, below, above in zip(y, *law.tails(y), strict=True):
            exact_rate, x, terms = exact_terms(point, law.mu, law.phi, p)
            if point < law.mu:
                right = mp.exp(-exact_rate) + mp.fsum(w * mp.gammainc(k, 0, x, regularized=True) for w, k in terms)
                assert abs(below / right - 1) < 1e-10
            else:
                assert abs(above / mp.fsum(w * mp.gammainc(k, x, regularized=True) for w, k in terms) - 1) < 1e-10


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize(("rate", "p"), [(1e4, 1.01), (1e5, 1.06), (1e5, 1.5), (1e5, 1.99)])
def test_tails_at_the_largest_rates_are_the_integral_of_the_density(rate, p, side):
    law = at_rate(5.0, rate, p)
    nodes, weights = np.polynomial.legendre.leggauss(200)
    for start in law.mu + side * np.sqrt(law.variance) * np.array([0.3, 3, 6, 20]):
        reach = 5 * np.sqrt(law.variance)
        area = reach * weights @ np.exp(law.logpdf(start + side * reach * (1 + nodes)))
        assert law.tails(np.array([start]))[side > 0] == pytest.approx(area, rel=1e-8, abs=0)


@pytest.mark.parametrize(
    ("function", "y", "parameters", "right"),
    [
        ("cdf", 400, (400, 1, 1.4), 0.515438547345490),
        ("cdf", 1e-6, (1, 10, 1.999), 0.211992166571654),
        ("cdf", 1.88218659078823e-13, (1, 10, 1.95), 0.2),
        ("sf", 30, (1, 1, 1.5), 7.1337986158071e-20),
        ("logpdf", 5000, (5000, 0.5, 1.1), -5.25684160790379),
        ("logpdf", 20, (20, 1, 1.01), -2.47079998115087),
        ("logpdf", 0, (3, 1.5, 1.6), -2.58640928985893),
        ("logpdf", -5, (1, 1, 1.5), -np.inf),
    ],
)
def test_known_values(function, y, parameters, right):
    law, y = Tweedie(*parameters), np.array([float(y)])
    ours = law.logpdf(y) if function == "logpdf" else law.tails(y)[function == "sf"]
    assert ours[0] == pytest.approx(right, rel=1e-11, abs=0)


def test_it_abstains_where_the_incomplete_gamma_function_is_unreliable():
    assert np.isnan(at_rate(1.0, 1e5, 1.01).tails(np.array([1.0]))).all()


@pytest.mark.parametrize("p", [1.01, 1.3, 1.7, 1.99])
@pytest.mark.parametrize("rate", [1e-3, 0.01, 1, 30, 1000, 1e4])
def test_cells_reach_far_into_the_upper_tail(rate, p):
    cells = at_rate(7.0, rate, p).partition(FLOAT64)
    assert cells.probabilities.sum() == pytest.approx(1, abs=1e-12)
    assert cells.probabilities[-1] < 2.0**-20
