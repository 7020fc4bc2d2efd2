"""Kernels, regression and draws of the Gaussian process."""

from functools import partial

import numpy as np
import pytest
from scipy import linalg, stats

from stochref import (
    gp_log_marginal_likelihood,
    gp_posterior,
    gp_posterior_sample,
    gp_prior_sample,
    matern12_kernel,
    matern32_kernel,
    matern52_kernel,
    rbf_kernel,
)
from tests.reference.exact import mp
from tests.reference.judging import EPSILON, are_independent_uniforms, is_standard_normal

PROFILES = {
    rbf_kernel: lambda r: mp.exp(-(r**2) / 2),
    matern12_kernel: lambda r: mp.exp(-r),
    matern32_kernel: lambda r: (1 + mp.sqrt(3) * r) * mp.exp(-mp.sqrt(3) * r),
    matern52_kernel: lambda r: (1 + mp.sqrt(5) * r + 5 * r**2 / 3) * mp.exp(-mp.sqrt(5) * r),
}


def exact_kernel(family, X1, X2, lengthscale, variance):
    def distance(a, b):
        return mp.norm([mp.mpf(u) - v for u, v in zip(a, b, strict=True)]) / lengthscale

    return mp.matrix([[variance * PROFILES[family](distance(a, b)) for b in X2.tolist()] for a in X1.tolist()])


def doubles(matrix):
    return np.array(matrix.tolist(), dtype=float)


def regression(points, dimensions, offset=0.0):
    rng = np.random.default_rng(0)
    train = offset + rng.uniform(0, 10, (points, dimensions))
    train[-1] = train[0]
    return train, rng.normal(size=points), np.vstack([train[:1], offset + rng.uniform(0, 10, (4, dimensions))])


@pytest.mark.parametrize("family", PROFILES)
@pytest.mark.parametrize(("dimensions", "offset"), [(1, 0), (1, 1.7e9), (5, 2024)])
def test_kernels_are_right_in_relative_terms(family, dimensions, offset):
    X, _, T = regression(9, dimensions, offset)
    expected = doubles(exact_kernel(family, X, T, 0.9, 1e10))
    ulps = 4 * (1 - np.log(expected / 1e10))  # exp(-t) inherits the rounding of t
    assert np.all(np.abs(family(X, T, 0.9, 1e10) - expected) <= ulps * EPSILON * expected)
    square = family(X, X, 0.9, 1e10)
    assert np.array_equal(square, square.T)
    assert np.all(square.diagonal() == 1e10)


@pytest.mark.parametrize("family", PROFILES)
def test_kernels_at_extreme_scales(family):
    assert family([0, 1e308], [-1e308, 0], 1e-200).tolist() == [[0, 1], [0, 0]]
    for scale in (1e-250, 1e250):
        assert family([0.0], [scale], scale) == pytest.approx(family([0], [1]), rel=4 * EPSILON)


def test_nanosecond_times_keep_every_digit():
    times = 1_700_000_000_000_000_001 + np.array([0, 3, 10])
    kernel = partial(matern32_kernel, lengthscale=5)
    np.testing.assert_array_equal(kernel(times, times[:2]), kernel([0, 3, 10], [0, 3]))
    assert gp_log_marginal_likelihood(times, [1, 2, 3], kernel) == gp_log_marginal_likelihood(
        [0, 3, 10], [1, 2, 3], kernel
    )


@pytest.mark.parametrize("family", PROFILES)
@pytest.mark.parametrize(
    ("dimensions", "offset", "variance", "share"), [(1, 1.7e9, 1e10, 1e-6), (3, 0, 0.01, 1.0), (2, 2024, 1, 1e-3)]
)
def test_regression_is_within_its_conditioning(family, dimensions, offset, variance, share):
    X, y, T = regression(12, dimensions, offset)
    y, noise, kernel = y * variance**0.5, share * variance, partial(family, lengthscale=3, variance=variance)
    noisy = exact_kernel(family, X, X, 3, variance) + noise * mp.eye(len(X))
    inverse, cross = noisy**-1, exact_kernel(family, X, T, 3, variance)
    solved, weights = inverse * mp.matrix(y), inverse * cross
    # First-order effects of a relative error of 4 ulps in the covariance matrix.
    error = 4 * EPSILON * np.linalg.norm(doubles(noisy), 2)
    size, gains = float(mp.norm(solved)), 1 + np.linalg.norm(doubles(weights), axis=0)

    mean, covariance = gp_posterior(X, y, T, kernel, noise)
    assert np.all(np.abs(mean - doubles(cross.T * solved)[:, 0]) < error * size * gains)
    expected = doubles(exact_kernel(family, T, T, 3, variance) - cross.T * weights)
    assert np.all(np.abs(covariance - expected) < error * np.outer(gains, gains))
    evidence = float(-(mp.fdot(y, solved) + mp.log(mp.det(2 * mp.pi * noisy))) / 2)
    tolerance = error * (size**2 + doubles(inverse).trace()) + 4 * EPSILON * abs(evidence)
    assert gp_log_marginal_likelihood(X, y, kernel, noise) == pytest.approx(evidence, rel=0, abs=tolerance)


def test_a_large_posterior_is_exactly_symmetric_and_right():
    rng = np.random.default_rng(0)
    X, y, T = rng.random((1100, 2)), rng.normal(size=1100), rng.random((333, 2))
    mean, covariance = gp_posterior(X, y, T, matern52_kernel, 0.1)
    weights = np.linalg.solve(matern52_kernel(X, X) + 0.1 * np.eye(len(X)), matern52_kernel(X, T))
    assert np.array_equal(covariance, covariance.T)
    # The condition number is 1e4.
    np.testing.assert_allclose(mean, y @ weights, atol=1e-10, rtol=0)
    np.testing.assert_allclose(covariance, matern52_kernel(T, T) - matern52_kernel(T, X) @ weights, atol=1e-11)


def assert_jointly_normal(draws, mean, covariance):
    white = linalg.solve_triangular(np.linalg.cholesky(covariance), (draws - mean).T, lower=True)
    assert all(is_standard_normal(row) for row in white)
    u = stats.norm.cdf(white)
    assert are_independent_uniforms(u[0], u[-1])
    assert are_independent_uniforms(u[0, ::2], u[0, 1::2])


@pytest.mark.parametrize("variance", [1e-30, 1.0, 1e10])
def test_draws_are_jointly_normal(variance):
    X, y, T = regression(6, 2)
    rng, kernel = np.random.default_rng(0), partial(matern32_kernel, lengthscale=8, variance=variance)
    assert_jointly_normal(gp_prior_sample(T, kernel, 100_000, rng), 0, kernel(T, T))
    y, noise = y * variance**0.5, 0.1 * variance
    draws = gp_posterior_sample(X, y, T, kernel, 100_000, rng, noise)
    assert_jointly_normal(draws, *gp_posterior(X, y, T, kernel, noise))


def test_repeated_inputs_differ_by_a_given_jitter_and_otherwise_by_rounding():
    kernel, rng = partial(rbf_kernel, variance=1e6), np.random.default_rng(0)
    assert is_standard_normal(np.diff(gp_prior_sample([1, 1], kernel, 100_000, rng, jitter=0.5)))
    assert np.diff(gp_prior_sample([1, 1], kernel, 1000, rng)).var() < 8 * EPSILON * 1e6


@pytest.mark.parametrize("variance", [1.0, 1e6, 1e8, 1e12])
@pytest.mark.parametrize("targets", [[1.0], [1.0, 0, 3, 1], [1.0, *np.linspace(-1, 4, 41)]])
def test_draws_at_an_observed_point_vary_as_the_noise_does(variance, targets):
    problem = [0, 1, 3], [0.5, -1, 2], targets, partial(rbf_kernel, variance=variance)
    mean, covariance = gp_posterior(*problem)
    assert covariance[0, 0] == pytest.approx(1e-6, rel=1e-5)
    draws = gp_posterior_sample(*problem, 20_000, np.random.default_rng(0))
    assert all(is_standard_normal(column) for column in ((draws - mean) / np.sqrt(covariance.diagonal())).T[:8])


def test_draws_without_noise_pass_through_the_data():
    draws = gp_posterior_sample([0, 1], [3, 4], [0, 0.5, 1], rbf_kernel, 5, np.random.default_rng(0), noise=0)
    np.testing.assert_allclose(draws[:, ::2], [[3, 4]] * 5, rtol=8 * EPSILON)


@pytest.mark.parametrize("first", [0, 1e-12])
def test_a_small_variance_is_kept_beside_a_large_one(first):
    x = np.array([first, 1e-9, 1, 1e9])
    draws = gp_prior_sample(x, lambda a, b: a @ b.T, 20_000, np.random.default_rng(0))
    assert is_standard_normal(draws[:, 1] / x[1])
    assert np.all(np.abs(draws - np.outer(draws[:, 2], x)) <= 1e-6 * x)


@pytest.mark.parametrize("family", [rbf_kernel, matern52_kernel])
@pytest.mark.parametrize("scatter", [0, 0.1])
def test_regression_is_right_or_refused_at_any_variance(family, scatter):
    rng = np.random.default_rng(0)
    X = rng.random((12, 1))
    y, T = np.sin(3 * X[:, 0]) + scatter * rng.normal(size=12), np.array([X[0], [0.5], [1.5], [3]])
    square, cross = exact_kernel(family, X, X, 1, 1), exact_kernel(family, X, T, 1, 1)
    refusals = []
    for variance in (1, 10**2, 10**4, 10**6, 10**8, 10**10):
        noisy, kernel = variance * square + 1e-6 * mp.eye(12), partial(family, variance=variance)
        inverse = noisy**-1
        weights = inverse * cross * variance
        mean, variances = (
            doubles(weights.T * mp.matrix(y))[:, 0],
            doubles(variance * (1 - cross.T * weights)).diagonal(),
        )
        evidence = float(-(mp.fdot(y, inverse * mp.matrix(y)) + mp.log(mp.det(2 * mp.pi * noisy))) / 2)
        try:
            found = gp_posterior(X, y, T, kernel)
            np.testing.assert_allclose(found[0], mean, rtol=1e-4, atol=1e-4)
            np.testing.assert_allclose(found[1].diagonal(), variances, rtol=0.05, atol=5e-8)
        except ValueError as error:
            refusals.append((variance, str(error)))
        try:
            assert gp_log_marginal_likelihood(X, y, kernel) == pytest.approx(evidence, rel=1e-4, abs=12e-4)
        except ValueError as error:
            refusals.append((variance, str(error)))
    assert all(variance > 100 and message.startswith("noise = 1e-06 ") for variance, message in refusals)


def test_a_singular_covariance_needs_no_jitter():
    rng = np.random.default_rng(0)
    draws = gp_prior_sample([0, 0, 1, 1], rbf_kernel, 100_000, rng, jitter=0)
    assert_jointly_normal(draws[:, 1:3], 0, rbf_kernel([0, 1], [0, 1]))
    # Eigenvalues of a few ulps have square roots near 1e-8.
    assert np.abs(draws[:, 0] - draws[:, 1]).max() < 1e-6
    at_data = gp_posterior_sample([0, 1], [3, 4], [0, 1], rbf_kernel, 5, rng, noise=0, jitter=0)
    np.testing.assert_allclose(at_data, [[3, 4]] * 5, atol=1e-6)


def test_no_points():
    rng, T = np.random.default_rng(0), [0.0, 1.0]
    mean, covariance = gp_posterior([], [], T, rbf_kernel)
    assert mean.tolist() == [0, 0]
    np.testing.assert_array_equal(covariance, rbf_kernel(T, T))
    assert gp_log_marginal_likelihood([], [], rbf_kernel) == 0
    assert rbf_kernel([], T).shape == gp_prior_sample(T, rbf_kernel, 0, rng).shape == (0, 2)
    assert gp_posterior_sample(T, T, [], rbf_kernel, 3, rng).shape == (3, 0)


def test_a_kernel_may_keep_its_matrix():
    kept = rbf_kernel([0, 1, 2], [0, 1, 2])
    before, X = kept.copy(), np.arange(3.0)
    np.testing.assert_array_equal(
        gp_posterior(X, X, X, lambda a, b: kept, 0.1)[1], gp_posterior(X, X, X, rbf_kernel, 0.1)[1]
    )
    np.testing.assert_array_equal(kept, before)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gp_posterior([0, 0], [1, 2], [1], rbf_kernel, 0), "noise"),
        (lambda: gp_posterior([0, 1.6e-8], [1, 2], [1], rbf_kernel, 0), "noise"),
        (lambda: gp_posterior([0, 1], [1, 2, 3], [1], rbf_kernel), "ytr"),
        (lambda: gp_posterior([0, 1], [1, np.nan], [1], rbf_kernel), "ytr"),
        (lambda: gp_posterior([0, np.inf], [1, 2], [1], rbf_kernel), "Xtr"),
        (lambda: gp_posterior([[0, 1]], [1], [1], rbf_kernel), "Xtr and Xte"),
        (lambda: rbf_kernel(np.zeros((2, 2, 2)), [1]), "X1"),
        (lambda: gp_prior_sample([0, 1], lambda a, b: np.eye(3), 1, np.random.default_rng(0)), "kernel"),
        (lambda: gp_prior_sample([0, 1], lambda a, b: 2 - np.eye(2), 1, np.random.default_rng(0)), "kernel"),
        (lambda: gp_prior_sample([0], lambda a, b: [[np.nan]], 1, np.random.default_rng(0)), "kernel"),
    ],
)
def test_bad_data_is_refused_by_name(call, message):
    with pytest.raises(ValueError, match=message):
        call()
