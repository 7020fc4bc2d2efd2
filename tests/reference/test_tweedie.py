"""The Tweedie functions: accuracy, edges, broadcasting, and the law of the draws."""

import itertools
import tracemalloc

import numpy as np
import pytest
from scipy import stats

from stochref import (
    tweedie_cdf,
    tweedie_logpdf,
    tweedie_mean_var,
    tweedie_p0,
    tweedie_params,
    tweedie_ppf,
    tweedie_rng,
    tweedie_sf,
)
from tests.reference import exact
from tests.reference.judging import EPSILON, LEVELS, are_independent_uniforms, follows

POINTWISE = [tweedie_logpdf, tweedie_cdf, tweedie_sf, tweedie_ppf]
POWERS = [1.01, 1.2, 1.5, 1.8, 1.99]


def laws(powers, rates):
    """Each power with each rate, at means that run through the core range."""
    means = itertools.cycle([1e-3, 0.7, 3.0, 450.0, 2e4, 1e6, 11.0])
    return [
        pytest.param((mu, exact.dispersion(mu, rate, p), p), id=f"p={p}-rate={rate:g}")
        for (p, rate), mu in zip(itertools.product(powers, rates), means, strict=False)
    ]


def spread_of_points(law):
    """From just past the atom to far beyond the 1 - 1e-9 quantile."""
    atom = tweedie_p0(*law)
    y = tweedie_ppf(atom + (1 - atom) * np.array([1e-9, 0.02, 0.4, 0.8, 1 - 1e-9]), *law)
    return np.append(y, 2 * y[-1] - y[-3]).clip(1e-300)


@pytest.mark.parametrize("law", laws(POWERS, [0.01, 1e4]) + laws([1 + 1e-12, 2 - 1e-12], [1e-30, 1e30]))
def test_closed_forms(law):
    rate, shape, scale = map(float, exact.tweedie_params(*law))
    assert tweedie_params(*law) == pytest.approx((rate, shape, scale), rel=4 * EPSILON, abs=0)
    assert tweedie_p0(*law) == pytest.approx(np.exp(-rate), rel=4 * EPSILON, abs=0)
    assert tweedie_mean_var(*law) == pytest.approx({"mean": law[0], "var": rate * shape * (1 + shape) * scale**2})


@pytest.mark.parametrize("law", laws(POWERS, [0.01, 0.8, 7, 39, 300, 1e4]))
def test_log_density_is_near_the_last_digit(law):
    y = spread_of_points(law)
    expected = np.array([exact.tweedie_logpdf(value, *law) for value in y])
    # The result is a sum with -log y in it, and single jumps make ripples whose slope in log y is 1 / (p - 1).
    scale = np.abs(expected) + np.abs(np.log(y)) + 1 / (law[2] - 1)
    assert np.all(np.abs(tweedie_logpdf(y, *law) - expected) < 8 * EPSILON * scale)


def assert_tails_are_right_in_relative_terms(law, y):
    for value, below, above in zip(y, tweedie_cdf(y, *law), tweedie_sf(y, *law), strict=True):
        expected = exact.tweedie_tail(value, *law, upper=bool(above < below))
        ulps = 16 * (1 - np.log(max(expected, 1e-300)))  # a tail of exp(-t) inherits the rounding of t
        assert min(below, above) == pytest.approx(expected, rel=ulps * EPSILON, abs=1e-310)
        assert below + above == pytest.approx(1, abs=2 * EPSILON)


@pytest.mark.parametrize("law", laws(POWERS, [0.01, 0.8, 7, 45]) + laws([1.3, 1.99], [300]))
def test_tails(law):
    assert_tails_are_right_in_relative_terms(law, spread_of_points(law))


@pytest.mark.slow
@pytest.mark.parametrize("law", laws(POWERS, [300, 1e4]))
def test_tails_at_high_rates(law):
    assert_tails_are_right_in_relative_terms(law, spread_of_points(law))


@pytest.mark.parametrize(
    ("y", "law"),
    [(5e-324, (1e6, 1e3, 1.99)), (1e-200, (1, 1, 1.5)), (3.0, (1e-90, 1.0, 1.5)), (7.0, (1, 1e9, 2 - 1e-9))],
)
def test_extreme_points(y, law):
    assert tweedie_logpdf(y, *law) == pytest.approx(exact.tweedie_logpdf(y, *law), rel=1e-13, abs=1e-13)
    assert_tails_are_right_in_relative_terms(law, [y])


@pytest.mark.parametrize("rate", [1e20, 1e60])
def test_a_huge_rate_gives_the_normal_limit(rate):
    law = (1.0, 2 / rate, 1.5)
    deviation = law[1] ** 0.5
    y = 1 + deviation * np.array([-5.0, 0.0, 1.0, 6.0])
    z = (y - 1) / deviation
    # The skewness is about 1e-10, and its effect grows as z^3 / 6.
    assert tweedie_sf(y, *law) == pytest.approx(stats.norm.sf(z), rel=2e-8, abs=0)
    assert tweedie_logpdf(y, *law) == pytest.approx(stats.norm.logpdf(z) - np.log(deviation), abs=2e-8)


def test_everything_is_consistent_over_the_whole_valid_range():
    rng = np.random.default_rng(0)
    q = np.array([1e-300, 1e-20, 1e-5, 0.3, 0.5, 1 - 1e-9, 1 - 2**-53])
    for case in range(300):
        p = [1 + 10 ** rng.uniform(-4, 0), 2 - 10 ** rng.uniform(-15, 0), rng.uniform(1, 2)][case % 3]
        law = (*10 ** (rng.uniform(-1, 1, 2) * rng.choice([3, 12, 99], 2)), p)
        draws = tweedie_rng(*law, 5, rng)
        assert np.isfinite(tweedie_logpdf(draws, *law)).all(), law
        y = np.sort([*draws, 0, 5e-324, 1e-200, law[0], 1e200, 1.7e308])
        assert np.all(tweedie_logpdf(y, *law) < np.inf), law
        assert np.all(np.diff(tweedie_cdf(y, *law), prepend=0, append=1) >= -8 * EPSILON), law
        assert_quantiles_invert_the_cdf(q, law)


def assert_quantiles_invert_the_cdf(q, law):
    """Each q lies between the tails a few ulps either side of its quantile; 3000 ulps is 4 |log 1e-300|."""
    y, slack = tweedie_ppf(q, *law), 1 + 3000 * EPSILON
    left, right = y * (1 - 8 * EPSILON) - 5e-324, y * (1 + 8 * EPSILON) + 5e-324
    assert np.all((tweedie_cdf(left, *law) <= q * slack) & (q <= tweedie_cdf(right, *law) * slack)), law
    assert np.all((tweedie_sf(right, *law) <= (1 - q) * slack) & (1 - q <= tweedie_sf(left, *law) * slack)), law


@pytest.mark.parametrize("law", laws(POWERS, [0.01, 2, 40, 1e4]))
def test_many_points_agree_with_few(law):
    """Many points go through interpolants; a power for each row does not."""
    rng = np.random.default_rng(0)
    n = 200_000 if tweedie_p0(*law) > 0.9 else 20_000
    y, q = np.sort(tweedie_rng(*law, n, rng)), np.sort(rng.random(n))
    some = np.linspace(np.count_nonzero(y == 0), n - 1, 200).astype(int)
    direct = (*law[:2], np.full(some.size, law[2]))
    assert tweedie_logpdf(y, *law)[some] == pytest.approx(tweedie_logpdf(y[some], *direct), rel=1e-14, abs=1e-13)
    for tail in (tweedie_cdf, tweedie_sf):
        assert tail(y, *law)[some] == pytest.approx(tail(y[some], *direct), rel=1e-13, abs=0)
    assert_quantiles_invert_the_cdf(q, law)


def test_endpoints():
    law = (3.0, 1.5, 1.6)
    rate, atom = tweedie_params(*law)[0], tweedie_p0(*law)
    y = [-np.inf, -1e-300, -0.0, 0, np.inf, np.nan]
    np.testing.assert_array_equal(tweedie_logpdf(y, *law), [-np.inf, -np.inf, -rate, -rate, -np.inf, np.nan])
    np.testing.assert_array_equal(tweedie_cdf(y, *law), [0, 0, atom, atom, 1, np.nan])
    np.testing.assert_allclose(tweedie_sf(y, *law), [1, 1, 1 - atom, 1 - atom, 0, np.nan], rtol=EPSILON)
    q = [-0.1, 0, atom / 2, atom, 1, 1.1, np.nan]
    np.testing.assert_array_equal(tweedie_ppf(q, *law), [np.nan, 0, 0, 0, np.inf, np.nan, np.nan])
    assert tweedie_ppf(np.nextafter(atom, 1), *law) > 0
    assert tweedie_sf(0, 1, 2e20, 1.5) == pytest.approx(1e-20, rel=4 * EPSILON, abs=0)


@pytest.mark.parametrize("function", POINTWISE)
def test_arguments_broadcast_and_match_scalar_calls(function):
    first, mu, phi, p = np.array([0, 0.3, 0.9]), np.array([[0.5], [400]]), 0.8, np.array([[[1.05]], [[1.9]]])
    np.testing.assert_array_equal(function(first, mu, phi, p), np.vectorize(function)(first, mu, phi, p))
    assert isinstance(function(0.5, 1, 1, 1.5), float)
    assert function([], 1, 1, 1.5).shape == function(0.5, [], 1, 1.5).shape == (0,)
    with pytest.raises(ValueError, match="shapes"):
        function([0.1, 0.2, 0.3], [1, 2], 1, 1.5)


@pytest.mark.parametrize("function", [tweedie_logpdf, tweedie_cdf])
def test_many_rows_with_their_own_parameters(function):
    rng = np.random.default_rng(0)
    mu, phi = rng.lognormal(2, 2, 5000), rng.lognormal(0, 1, 5000)
    y = tweedie_rng(mu, phi, 1.4, mu.size, rng)
    one_by_one = [function(*row, 1.4) for row in zip(y[::7], mu[::7], phi[::7], strict=True)]
    assert function(y, mu, phi, 1.4)[::7] == pytest.approx(one_by_one, rel=1e-14, abs=1e-14)


def test_a_sum_too_long_is_refused():
    with pytest.raises(ValueError, match="p must be at least"):
        tweedie_cdf(1e12, 1e12, 1, 1 + 1e-10)


def draws_follow(draws, law):
    edges = np.unique(np.append(tweedie_ppf(LEVELS, *law), 0))
    edges = edges[(edges == 0) | (edges > 1e-300)]
    return follows(draws, edges, tweedie_cdf(edges, *law))


@pytest.mark.parametrize("law", laws([1.01, 1.5, 1.7, 1.99], [0.01, 2.6, 29, 31, 1e3]) + laws([1.4], [1e7, 1e18]))
@pytest.mark.parametrize("per_row", [False, True])
def test_draws_follow_the_law(law, per_row):
    n = 500_000
    mu = np.full(n, law[0]) if per_row else law[0]
    assert draws_follow(tweedie_rng(mu, *law[1:], n, np.random.default_rng(0)), law)


@pytest.mark.slow
@pytest.mark.parametrize("law", laws([1.01, 1.5, 1.99], [0.3, 12, 35, 1e3]))
@pytest.mark.parametrize("per_row", [False, True])
def test_very_many_draws_follow_the_law(law, per_row):
    n = 30_000_000
    mu = np.full(n, law[0]) if per_row else law[0]
    assert draws_follow(tweedie_rng(mu, *law[1:], n, np.random.default_rng(0)), law)


def test_small_calls_follow_the_law_and_are_independent():
    law, rng = (5.0, 0.1, 1.5), np.random.default_rng(0)
    draws = np.array([tweedie_rng(*law, 2, rng) for _ in range(20_000)])
    assert draws_follow(draws, law)
    assert not draws_follow(draws * 1.01, law)
    u = tweedie_cdf(draws, *law)
    assert are_independent_uniforms(u[:, 0], u[:, 1])
    assert are_independent_uniforms(u[::2], u[1::2])


def test_rows_are_drawn_from_their_own_laws():
    mu, p = np.array([0.5, 2, 900]), np.array([1.5, 1.9, 1.1])
    draws = tweedie_rng(mu, 2.0, p, (100_000, 3), np.random.default_rng(0))
    assert all(draws_follow(draws[:, k], (mu[k], 2.0, p[k])) for k in range(3))
    with pytest.raises(ValueError, match="broadcast"):
        tweedie_rng(mu, 2.0, 1.5, 1, np.random.default_rng(0))


def test_underflow_does_not_feed_the_atom():
    law = (1.0, 100.0, 1.999)
    assert follows(tweedie_rng(*law, 10**6, np.random.default_rng(0)), [0.0], [tweedie_p0(*law)])


def test_memory_does_not_grow_with_the_rate():
    rng = np.random.default_rng(0)
    tweedie_rng(1e4, 0.1, 1.1, 1, rng)
    tracemalloc.start()
    draws = tweedie_rng(1e4, 0.1, 1.1, 20_000, rng)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * draws.nbytes


@pytest.mark.parametrize(("rate", "p"), [(22, 1.5), (13, 1.9), (30, 1.7), (43, 1.9)])
def test_the_lower_tail_is_exact_where_its_sum_begins_to_stride(rate, p):
    parameters = (1.0, 1 / (rate * (2 - p)), p)
    right = exact.tweedie_tail(0.98, *parameters, upper=False)
    assert tweedie_cdf(0.98, *parameters) == pytest.approx(right, rel=1e-14, abs=0)
