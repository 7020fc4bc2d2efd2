"""Inputs on which published libraries go wrong, with the right values from 50-digit sums."""

from functools import partial

import numpy as np
import pytest

import stochref
from tests.reference.judging import follows


@pytest.mark.parametrize(
    ("name", "arguments", "right"),
    [
        ("tweedie_cdf", ([2, 400], [2, 400], 1, 1.4), [0.577140042765158, 0.515438547345490]),
        ("tweedie_cdf", (1e-6, 1, 10, 1.999), 0.211992166571654),
        ("tweedie_ppf", (0.2, 1, 10, 1.95), 1.88218659078823e-13),
        ("tweedie_logpdf", (5000, 5000, 0.5, 1.1), -5.25684160790379),
        ("tweedie_logpdf", (20, 20, 1, 1.01), -2.47079998115087),
        ("tweedie_logpdf", (-5, 1, 1, 1.5), -np.inf),
        ("tweedie_logpdf", (13, 13, 1, 1.01), -2.17684796530889),
        ("tweedie_sf", (30, 1, 1, 1.5), 7.1337986158071e-20),
        ("tweedie_logpdf", (0, 3, 1.5, 1.6), -2.58640928985893),
        ("crp_logpmf", ([0, 1], 1e12), -9.999999999995e-13),
        ("dp_expected_clusters", (1e-12, 1), 1),
        ("rbf_kernel", ([[1.7e9]], [[1.7e9 + 10]], 10), 0.606530659712633),
        ("rbf_kernel", (np.int32([[0]]), np.int32([[50_000]]), 5e4), 0.606530659712633),
    ],
)
def test_values(name, arguments, right):
    # The right values have 14 or 15 digits.
    np.testing.assert_allclose(getattr(stochref, name)(*arguments), right, rtol=5e-14)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_prior_at_a_large_variance(rng):
    kernel = partial(stochref.rbf_kernel, variance=1e8)
    draws = stochref.gp_prior_sample(np.linspace(0, 1, 20)[:, None], kernel, 10_000, rng)
    assert follows(draws[:, -1], [-1e4, 1e4], [0.158655253931457, 0.841344746068543])


def test_a_flat_array_is_that_many_points(rng):
    assert stochref.gp_prior_sample(np.linspace(0, 1, 50), stochref.rbf_kernel, 3, rng).shape == (3, 50)


def test_a_column_of_observations():
    X, y = np.arange(4.0), np.array([1.0, -2, 3, 0])
    flat, column = (
        stochref.gp_posterior_sample(X, values, X + 0.5, stochref.rbf_kernel, 4, np.random.default_rng(0))
        for values in (y, y[:, None])
    )
    np.testing.assert_array_equal(column, flat)


def test_two_draws_with_two_means(rng):
    draws = np.array([stochref.tweedie_rng(np.array([0.5, 2]), 2, 1.5, 2, rng) for _ in range(5000)])
    edges = np.array([0, 0.5, 2, 6])
    for column, mu in zip(draws.T, (0.5, 2), strict=True):
        assert follows(column, edges, stochref.tweedie_cdf(edges, mu, 2, 1.5))


def test_second_weights_at_a_small_alpha(rng):
    assert np.mean(stochref.gem_rng(0.01, 2, 200_000, rng)[:, 1] > 0) > 0.999


def test_invalid_parameters(rng):
    with pytest.raises(ValueError, match="1 < p < 2"):
        stochref.tweedie_p0(1, 1, 2.5)
    with pytest.raises(ValueError, match="alpha"):
        stochref.gem_rng(-1, 5, 5, rng)
