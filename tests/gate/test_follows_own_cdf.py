"""`assert_follows` with a distribution function of the user's own."""

import math

import numpy as np
import pytest
from scipy import stats

from stochcheck import assert_follows
from stochcheck.errors import UsageError

INF = math.inf


def censored(x):
    return 0.3 + 0.7 * (1 - math.exp(-x))


# Each sampler is right when its factor is 1.
LAWS = {
    "normal": (lambda x: (1 + math.erf(x / 2**0.5)) / 2, (-INF, INF), lambda n, rng, k: rng.normal(0, k, n)),
    "far and narrow": (stats.norm(1e6, 1e-3).cdf, (-INF, INF), lambda n, rng, k: rng.normal(1e6, k * 1e-3, n)),
    "tiny": (lambda x: 1 - math.exp(-x * 1e9), (0, INF), lambda n, rng, k: rng.exponential(k * 1e-9, n)),
    "on an interval": (lambda x: x**2, (0, 1), lambda n, rng, k: rng.random(n) ** (k / 2)),
    "heavy": (lambda x: 0.5 + math.atan(x) / math.pi, (-INF, INF), lambda n, rng, k: k * rng.standard_cauchy(n)),
    "counts": (lambda x: 1 - 0.8 ** math.floor(x), (1, INF), lambda n, rng, k: rng.geometric(0.2 * k, n)),
    "a coin": (lambda x: 0.6, (0, 1), lambda n, rng, k: rng.random(n) < 0.4 * k),
    "just below 1": (
        lambda x: 0.3 + 0.7 * x**1e6,
        (0, 1),
        lambda n, rng, k: (rng.random(n) > 0.3 * k) * rng.beta(1e6, 1, n),
    ),
    "no formula at 0": (lambda x: math.exp(-1 / x), (0, INF), lambda n, rng, k: k / rng.exponential(size=n)),
    "an atom": (censored, (0, INF), lambda n, rng, k: (rng.random(n) > 0.3 * k) * rng.exponential(size=n)),
    "atoms off the lattice": (
        lambda x: 0.4 * (x >= 0.1) + 0.6 * (x >= 0.7),
        (0, 1),
        lambda n, rng, k: np.where(rng.random(n) < 0.4 * k, 0.1, 0.7),
    ),
}


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("name", LAWS)
def test_a_right_sampler_passes_and_one_3_percent_off_fails(name, dtype):
    cdf, support, sampler = LAWS[name]

    def judge(factor):
        return assert_follows(
            lambda n, rng: sampler(n, rng, factor).astype(dtype), cdf, support=support, seed=1, draws=400_000
        )

    if (name, dtype) == ("far and narrow", np.float32):
        with pytest.raises(UsageError, match="nothing that draws of float32 could show"):
            judge(1)
        return
    assert judge(1).draws > 400_000
    # Single precision has only some dozens of values for the Beta part, whose slack hides a small error in the atom.
    with pytest.raises(AssertionError, match="does not follow"):
        judge(2 if (name, dtype) == ("just below 1", np.float32) else 1.03)


@pytest.mark.parametrize(
    ("sampler", "words"),
    [
        (lambda n, rng: rng.geometric(0.2, n) + 0.25, "a whole number"),
        (lambda n, rng: rng.geometric(0.2, n) - 1, "from 1"),
    ],
)
def test_a_value_that_the_law_cannot_give_fails_at_once(sampler, words):
    with pytest.raises(AssertionError, match=words):
        assert_follows(sampler, LAWS["counts"][0], support=(1, INF), seed=1)


@pytest.mark.parametrize(
    "cdf", [lambda x: 1 - math.exp(-x), lambda x: min(x * x, 1), stats.norm.pdf, lambda x: math.nan]
)
def test_a_function_that_is_no_distribution_function_is_refused(cdf):
    with pytest.raises(UsageError, match="support="):
        assert_follows(lambda n, rng: rng.random(n), cdf, seed=1)


@pytest.mark.parametrize(
    ("sampler", "cdf"),
    [
        (lambda n, rng: rng.integers(-1, 1, n), lambda x: 0.5 * (x >= -1) + 0.5 * (x >= 1)),
        (lambda n, rng: rng.uniform(0, 3, n), lambda x: min(1, max(0, math.floor(2 * x) / 6))),
        (
            lambda n, rng: np.where(rng.random(n) < 0.3, -5, rng.exponential(size=n)),
            lambda x: censored(x) if x >= 0 else 0,
        ),
    ],
)
def test_draws_in_the_gap_beside_an_atom_fail(sampler, cdf):
    with pytest.raises(AssertionError, match="does not follow"):
        assert_follows(sampler, cdf, seed=1)


def test_a_scipy_law_has_its_own_support():
    with pytest.raises(UsageError, match="knows its own support"):
        assert_follows(lambda n, rng: rng.random(n), stats.uniform(), support=(0, 1))
