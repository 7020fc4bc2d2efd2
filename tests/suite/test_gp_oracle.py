"""The Gaussian-process oracle against 50-digit arithmetic, and its null against exact laws at the allowance's edge."""

import mpmath
import numpy as np
import pytest
from scipy import integrate, stats

from stochcheck.engine.cases.generation import generate
from stochcheck.evidence.precision import FLOAT32, FLOAT64
from stochcheck.evidence.tolerance import ROUNDINGS
from stochcheck.laws.gp import cases
from stochcheck.laws.gp.normal import JITTER, Normal
from stochcheck.laws.gp.oracle import KERNELS, Kernel, Posterior, Regression
from stochcheck.laws.gp.problem import Problem
from stochcheck.spec import Abstain, Integer

EPS = FLOAT64.eps
SMOOTHNESS = {"matern12": 0.5, "matern32": 1.5, "matern52": 2.5}

# A subject may be off by 64 roundings. The oracle's own error must be a small part of that.
ORACLE_ROUNDINGS = 4

SMALL = cases.POSTERIOR.but(points=Integer(1, 10), targets=Integer(1, 4))
BEYOND = [{"dimensions": 50}, {"noise_ratio": 0.0}, {"gap": 1e3}, {"gap": 1e7}, {"noise_ratio": 0.0, "dimensions": 50}]
FAR_OUT = [
    SMALL.complete({"kernel": kernel, "points": 8, "targets": 4, "layout": layout} | far)
    for layout, kernel in enumerate(KERNELS, 2)
    for far in BEYOND
]
PROBLEMS = [Problem.of(**case) for case in generate(SMALL, 8, [1]) + FAR_OUT]


@pytest.fixture(autouse=True)
def fifty_digits():
    with mpmath.workdps(50):
        yield


def correlation(name, r):
    if name == "rbf":
        return mpmath.exp(-(r**2) / 2)
    # The general Matérn form for a half-integer smoothness, not the three polynomials.
    p, f = int(SMOOTHNESS[name]), mpmath.factorial
    s = mpmath.sqrt(2 * p + 1) * r
    terms = (f(p + i) / (f(i) * f(p - i)) * (2 * s) ** (p - i) for i in range(p + 1))
    return mpmath.exp(-s) * f(p) / f(2 * p) * mpmath.fsum(terms)


def exact_kernel(kernel, X1, X2):
    def value(a, b):
        r = mpmath.norm(mpmath.matrix(a) - mpmath.matrix(b)) / kernel.lengthscale
        return kernel.variance * correlation(kernel.name, r)

    return mpmath.matrix([[value(a, b) for b in X2.tolist()] for a in X1.tolist()])


def floats(matrix):
    return np.array(matrix.tolist(), dtype=float)


def test_the_kernel_at_timestamps_ten_seconds_apart():
    value = Kernel("rbf", 10.0, 1.0)(np.array([[1.7e9]]), np.array([[1.7e9 + 10]]))
    assert value.item() == pytest.approx(0.606530659712633, abs=1e-15)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_oracle_is_well_inside_its_own_bounds(problem):
    kernel, X, targets, y = problem.kernel, problem.X, problem.targets, mpmath.matrix(problem.y.tolist())
    A, cross = exact_kernel(kernel, X, X) + problem.noise * mpmath.eye(len(X)), exact_kernel(kernel, X, targets)
    inverse, found = A**-1, problem.posterior(FLOAT64)
    mean = floats(cross.T * inverse * y).ravel()
    covariance = floats(exact_kernel(kernel, targets, targets) - cross.T * inverse * cross)
    likelihood = -((y.T * inverse * y)[0] + mpmath.log(mpmath.det(2 * mpmath.pi * A))) / 2

    allowed = ORACLE_ROUNDINGS * EPS
    assert np.all(np.abs(kernel(X, targets) - floats(cross)) <= allowed * kernel.variance)
    assert np.all(np.abs(found.mean - mean) <= allowed * found.mean_conditioning)
    assert np.all(np.abs(found.covariance - covariance) <= allowed * found.covariance_conditioning)
    assert abs(found.data.log_marginal_likelihood - likelihood) <= allowed * found.data.likelihood_conditioning
    assert 1 - 1e-12 <= found.data.norm / np.linalg.norm(floats(A), 2) <= 1.5


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_kernel_bound_covers_scaling_before_subtracting(problem):
    kernel, X, targets = problem.kernel, problem.X, problem.targets
    scaled = Kernel(kernel.name, 1.0, kernel.variance)(X / kernel.lengthscale, targets / kernel.lengthscale)
    right, shifts = kernel.with_shifts(X, targets)
    assert np.all(np.abs(scaled - right) <= ROUNDINGS / 4 * EPS * (kernel.variance + shifts))


@pytest.mark.parametrize("name", KERNELS)
def test_a_matrix_of_many_blocks_has_every_row_in_its_place(name):
    kernel, X = Kernel(name, 9.0, 3.0), np.random.default_rng(1).normal(size=(cases.LARGE, 50))
    values, rows = kernel.with_shifts(X, X)[0], [0, 31, 32, 1023, 1024, 1029]
    np.testing.assert_allclose(values[np.ix_(rows, rows)], floats(exact_kernel(kernel, X[rows], X[rows])), rtol=1e-14)
    assert np.array_equal(values, kernel(X, X))
    assert kernel.norm(X) == values.sum(axis=1).max()


def test_the_oracle_abstains_only_in_the_precision_that_cannot_factor_the_data():
    data = Regression(Kernel("rbf", 1.0, 1.0), np.zeros((10, 1)), np.ones(10), 1e-6)
    data.require_within(FLOAT64)
    with pytest.raises(Abstain):
        data.require_within(FLOAT32)


def extreme_laws(problem):
    """The means and covariances of correct samplers that use all the jitter, or leave out as much."""
    jitter, identity = JITTER * problem.kernel.variance, np.eye(len(problem.targets))
    plain = problem.posterior(FLOAT64)
    noisier = Posterior(Regression(problem.kernel, problem.X, problem.y, problem.noise + jitter), problem.targets)
    yield plain.mean, plain.covariance + jitter * (identity + plain.weights.T @ plain.weights)
    yield plain.mean, plain.covariance - jitter * identity
    yield plain.mean, plain.covariance - jitter * np.ones_like(identity)
    yield noisier.mean, noisier.covariance + jitter * identity


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_slack_of_a_projection_reaches_every_allowed_law(problem):
    normal = Normal.posterior(problem.posterior(FLOAT64), problem.targets, FLOAT64)
    for direction in normal.whitened(0, 0.5).T:
        cells = normal.projection_cells(direction)
        for mean, covariance in extreme_laws(problem):
            law = stats.norm(direction @ (mean - normal.mean), np.sqrt(direction @ covariance @ direction))
            assert np.all(np.abs(law.cdf(cells.edges) - cells.below) <= cells.slack)


def test_the_slack_of_a_squared_length_reaches_a_law_with_unequal_jitter_and_a_moved_mean():
    variances, allowance, moved = np.array([1.0, 0.1]), 0.01, 0.1
    normal = Normal(np.zeros(2), np.diag(variances), *[allowance * np.eye(2)] * 2, np.diag([moved**2, 0]), FLOAT64)
    cells = normal.length_cells(normal.whitened(0, 0.5))
    for first, second in (1 + allowance / variances, 1 - allowance / variances):
        for edge, below, slack in list(zip(cells.edges, cells.below, cells.slack, strict=True))[::9]:

            def density(z, edge=edge, first=first, second=second):
                inner = mpmath.fp.erf(np.sqrt(max(edge - z * z, 0) / (2 * second)))
                return inner * mpmath.fp.npdf(z, moved, np.sqrt(first))

            assert abs(integrate.quad(density, -np.sqrt(edge), np.sqrt(edge), epsabs=1e-12)[0] - below) <= slack


def test_a_direction_of_no_variance_may_show_any_jitter_up_to_the_allowance_and_no_more():
    normal = Normal.prior(Kernel("rbf", 1.0, 4.0), np.zeros((2, 1)), np.arange(2), FLOAT64)
    faint = normal.faint(0.5)
    cells = normal.ceiling_cells(faint)

    def within(share):
        below = stats.chi2.cdf(cells.edges / (share * JITTER * 4.0 * np.sum(faint**2)), 1)
        return np.all(np.abs(below - cells.below) <= cells.slack)

    assert [within(share) for share in (1e-9, 0.5, 1, 1.01)] == [True, True, True, False]


def test_the_oracle_abstains_where_rounding_merges_distant_points():
    kernel, timestamps = Kernel("matern32", 10.0, 1.0), np.array([[1.7e9 + 70], [1.7e9 + 190]])
    assert np.ptp(timestamps.astype(np.float32)) == 0
    kernel.require_within(FLOAT64, timestamps)
    with pytest.raises(Abstain, match="cannot resolve"):
        kernel.require_within(FLOAT32, timestamps)
