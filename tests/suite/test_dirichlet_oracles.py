"""The GEM and CRP oracles against second routes."""

from fractions import Fraction
from math import comb

import mpmath as mp
import numpy as np
import pytest
from scipy.stats import betabinom

from stochcheck.evidence.precision import FLOAT32, FLOAT64
from stochcheck.laws.crp import oracle as crp
from stochcheck.laws.gem import oracle as gem


@pytest.mark.parametrize(("alpha", "k"), [(1, 2), (2, 3), (5, 18), (100, 2), (100, 200), (100, 2000)])
def test_a_weights_tail_against_the_binomial_expansion(alpha, k):
    """For whole alpha, E (1 - w exp(G))^alpha on G < -log w is a finite sum of incomplete Gamma integrals."""
    cells = gem.weight_partition(float(alpha), k, FLOAT64)
    with mp.workdps(80):
        for w, above in zip(map(mp.mpf, cells.edges[::9]), cells.above[::9], strict=True):
            depth = -mp.log(w)
            terms = (comb(alpha, j) * (-w) ** j * mp.hyp1f1(k - 1, k, -(alpha - j) * depth) for j in range(alpha + 1))
            right = mp.fsum(terms) * (alpha * depth) ** (k - 1) / mp.factorial(k - 1)
            assert abs(above - right) < 1e-13 + 1e-9 * min(right, 1 - right)


@pytest.mark.parametrize("alpha", [1e-3, 0.01, 0.2, 1e12])
@pytest.mark.parametrize("k", [2, 3])
def test_a_weights_tail_at_extreme_alpha_against_adaptive_quadrature(alpha, k):
    cells = gem.weight_partition(alpha, k, FLOAT64, relative=True)
    with mp.workdps(25):
        for w, below, above in list(zip(cells.edges, cells.below, cells.above, strict=True))[::12]:
            depth = -mp.log(w)
            end = min(alpha * depth, 60)
            right = mp.quad(
                lambda g, depth=depth: g ** (k - 2) * mp.exp(-g + alpha * mp.log1p(-mp.exp(min(g / alpha - depth, 0)))),
                [0, end / 2, end * 0.9, end * 0.99, end],
            )
            assert abs(above - right) < 1e-12 + 1e-8 * min(right, 1 - right)
            assert below + above == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize(("alpha", "sticks"), [(1000.0, 1), (1000.0, 2000), (100.0, 200)])
def test_the_remainder_against_a_poisson_count(alpha, sticks):
    """The remainder is at most r if fewer than K breaks lie above r, and their number is Poisson."""
    cells = gem.remainder_partition(alpha, sticks, FLOAT64)
    with mp.workdps(40):
        for remainder, below in list(zip(cells.edges, cells.below, strict=True))[1::12]:
            mean = -alpha * mp.log(remainder)
            right = mp.fsum(mp.exp(k * mp.log(mean) - mean - mp.loggamma(k + 1)) for k in range(sticks))
            assert abs(below - right) < 1e-15 + 1e-9 * min(right, 1 - right)


@pytest.mark.parametrize(("alpha", "sticks"), [(100.0, 200), (1000.0, 2000)])
def test_any_sticks_uniform_may_be_zero_in_single_precision(alpha, sticks):
    assert gem.remainder_partition(alpha, sticks, FLOAT32).slack.min() >= sticks * 2.0**-24


@pytest.mark.parametrize("alpha", [Fraction(1, 20), Fraction(3), Fraction(100)])
def test_the_table_count_against_exact_stirling_numbers(alpha):
    n, row = 230, [1]
    for i in range(n):
        row = [i * same + fewer for same, fewer in zip([*row, 0], [0, *row], strict=True)]
    weights = [stirling * alpha**k for k, stirling in enumerate(row)]
    total = sum(weights)
    found = crp.new_tables(float(alpha), 0, n)
    np.testing.assert_allclose(found, [float(w / total) for w in weights[: len(found)]], rtol=1e-12, atol=1e-280)
    assert sum(weights[len(found) :]) / total < 1e-40


@pytest.mark.parametrize("alpha", [0.05, 100.0, 1000.0])
def test_the_table_count_keeps_its_mass_and_mean_at_the_largest_size(alpha):
    probabilities = crp.new_tables(alpha, 0, 100_000)
    assert probabilities.sum() == pytest.approx(1, abs=1e-11)
    assert probabilities @ np.arange(len(probabilities)) == pytest.approx(
        crp.opening_chances(alpha, 0, 100_000).sum(), rel=1e-11
    )


@pytest.mark.parametrize("alpha", [0.05, 1.0, 100.0, 1e12])
def test_partition_probabilities_sum_to_the_table_counts(alpha):
    seatings = crp.partitions(6)
    chances = np.exp([crp.log_probability(seating, alpha) for seating in seatings])
    assert len(seatings) == 203
    np.testing.assert_allclose(np.bincount(seatings.max(axis=1) + 1, chances), crp.new_tables(alpha, 0, 6), rtol=1e-12)


@pytest.mark.parametrize("alpha", [0.05, 7.0])
def test_a_customers_company_is_beta_binomial(alpha):
    np.testing.assert_allclose(crp.table_sizes(alpha, 40), betabinom.pmf(np.arange(40), 39, 1, alpha), rtol=1e-11)
