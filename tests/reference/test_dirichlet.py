"""Stick-breaking, the Chinese restaurant and random measures."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from stochref import crp_logpmf, crp_rng, dp_expected_clusters, dp_random_measure, gem_rng
from tests.reference.exact import mp
from tests.reference.judging import EPSILON, LEVELS, are_independent_uniforms, counts_fit, follows

ALPHAS = [1e-200, 1e-12, 0.05, 1.0, 7.3, 100.0, 1e12, 1e200]


def partitions(customers):
    if not customers:
        return [()]
    return [(*rest, k) for rest in partitions(customers - 1) for k in range(max(rest, default=-1) + 2)]


def ewens(labels, alpha):
    with mp.workdps(450):  # enough for the cancellation at alpha = 1e200
        sizes, alpha = Counter(labels).values(), mp.mpf(alpha)
        tables = len(sizes) * mp.log(alpha) + sum(map(mp.loggamma, sizes))
        return float(tables - mp.log(mp.fprod(alpha + i for i in range(len(labels)))))


@pytest.mark.parametrize(("alpha", "sticks"), [(1.0, 3), (5.0, 7), (100.0, 200), (1e17, 2), (1e5, 9000)])
def test_the_fractions_are_independent_betas(alpha, sticks):
    weights = gem_rng(alpha, sticks, 1_000_000 // sticks, np.random.default_rng(0))
    fractions = weights / (1 - (weights.cumsum(axis=1) - weights))
    u = -np.expm1(alpha * np.log1p(-fractions)).ravel()
    u = u[: u.size // 2 * 2]
    assert follows(u, LEVELS, LEVELS)
    assert are_independent_uniforms(u[::2], u[1::2])


def test_tiny_weights_keep_their_law():
    """At alpha = 0.01 the first weight is mostly 1 to rounding, and the second is nearly what it leaves."""
    alpha = 0.01
    weights = gem_rng(alpha, 2, 500_000, np.random.default_rng(0))
    edges = np.array([1e-250, 1e-100, 1e-30])
    # P(R B <= t) = t^alpha E[B^-alpha] to first order in t, for R ~ Beta(alpha, 1) and B ~ Beta(1, alpha).
    assert follows(weights[:, 1], edges, edges**alpha * np.pi * alpha / np.sin(np.pi * alpha))
    assert weights.min() >= 0
    assert weights.sum(axis=1).max() <= 1 + EPSILON


@pytest.mark.parametrize("alpha", [0.05, 1.5, 20.0])
def test_seatings_have_the_ewens_probabilities(alpha):
    rng = np.random.default_rng(0)
    seen = Counter(tuple(crp_rng(alpha, 4, rng)[0].tolist()) for _ in range(40_000))
    assert set(seen) <= set(partitions(4))
    counts = np.array([seen[labels] for labels in partitions(4)])
    assert counts_fit(counts, np.exp([ewens(labels, alpha) for labels in partitions(4)]))


def test_long_seatings():
    rng = np.random.default_rng(0)
    labels, sizes = crp_rng(30.0, 100_000, rng)
    np.testing.assert_array_equal(sizes, np.bincount(labels))
    assert np.all(np.diff(np.unique(labels, return_index=True)[1]) > 0)
    # The first table grows as in a Pólya urn.
    others = np.array([crp_rng(2.0, 2000, rng)[1][0] - 1 for _ in range(10_000)])
    edges = np.arange(0, 1900, 100)
    assert follows(others, edges, stats.betabinom(1999, 1, 2.0).cdf(edges))
    assert crp_rng(1e-200, 50, rng)[1].tolist() == [50]
    assert crp_rng(1e200, 50, rng)[1].tolist() == [1] * 50


@pytest.mark.parametrize("alpha", ALPHAS)
def test_partition_probabilities_are_right_in_relative_terms(alpha):
    long = crp_rng(4.0, 3000, np.random.default_rng(0))[0].tolist()
    for labels in [*partitions(4)[::2], long, [0] * 40, list(range(40))]:
        assert crp_logpmf(labels, alpha) == pytest.approx(ewens(labels, alpha), rel=4 * EPSILON, abs=0)


def test_a_partition_does_not_depend_on_its_labels():
    expected = pytest.approx(crp_logpmf([0, 1, 0, 2], 2.5), rel=4 * EPSILON)
    for labels in ([5, 0, 5, 2], [10**15, 7, 10**15, 0], np.array([0.0, 1, 0, 2]), np.uint8([0, 1, 0, 2])):
        assert crp_logpmf(labels, 2.5) == expected
    assert crp_logpmf([], 2.5) == crp_logpmf([0], 2.5) == 0


@pytest.mark.parametrize("labels", [[0, -1], [0, 0.5], [0, np.nan], [[0, 1]], ["a"]])
def test_bad_labels_are_refused(labels):
    with pytest.raises(ValueError, match="labels"):
        crp_logpmf(labels, 1.0)


@pytest.mark.parametrize("alpha", ALPHAS)
def test_expected_clusters(alpha):
    for n in (0, 1, 2, 16, 17, 100, 10**4, 10**15):
        with mp.workdps(450 if alpha > 1e20 else 50):
            expected = float(alpha * (mp.digamma(mp.mpf(alpha) + n) - mp.digamma(alpha)))
        assert dp_expected_clusters(alpha, n) == pytest.approx(expected, rel=4 * EPSILON, abs=0)


def test_the_mass_of_a_set_is_beta():
    rng = np.random.default_rng(0)
    measures = [dp_random_measure(2.0, rng.random, 100, rng) for _ in range(10_000)]
    masses = np.array([weights[locations < 0.3].sum() for locations, weights in measures])
    assert follows(masses, stats.beta(0.6, 1.4).ppf(LEVELS), LEVELS)


def test_atoms_may_be_vectors_but_must_number_k():
    rng = np.random.default_rng(0)
    assert dp_random_measure(1.0, lambda count: rng.random((count, 3)), 5, rng)[0].shape == (5, 3)
    with pytest.raises(ValueError, match="atoms_rng"):
        dp_random_measure(1.0, lambda count: rng.random(count + 1), 5, rng)


@pytest.mark.parametrize("alpha", [1e-12, 0.7, 300.0, 1e15])
@pytest.mark.parametrize("sizes", [[127], [128], [129, 3], [5, 100_000, 200]])
def test_large_tables_are_summed_in_closed_form_to_the_last_digits(alpha, sizes):
    exact = mp.mpf(alpha)
    right = len(sizes) * mp.log(exact) + mp.fsum(map(mp.loggamma, sizes))
    right += mp.loggamma(exact) - mp.loggamma(exact + sum(sizes))
    labels = np.repeat(np.arange(len(sizes)), sizes)
    assert crp_logpmf(labels, alpha) == pytest.approx(float(right), rel=2e-15, abs=0)
