"""Laws that floating point, or SciPy itself, finds hard. Each has a right sampler and a wrong twin."""

import functools

import numpy as np
import pytest
from scipy import stats

import stochcheck

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
follows = functools.partial(stochcheck.assert_follows, draws=200_000, seed=1)


def own(law):
    return law.rvs


def turned(law):
    return lambda n, rng: law.rvs(size=n, random_state=rng) % (2 * np.pi)


def below_one(law):
    return lambda n, rng: np.minimum(law.rvs(size=n, random_state=rng), 1 - 2**-53)


def single(law):
    return lambda n, rng: law.rvs(size=n, random_state=rng).astype(np.float32)


def power_of_gamma(law):
    """A generalised normal draw, with no power that could underflow."""
    (beta,) = law.args
    return lambda n, rng: rng.gamma(1 + 1 / beta, size=n) ** (1 / beta) * rng.uniform(-1, 1, n)


def root_of_gamma(law):
    """A chi draw, with no square that could underflow."""
    (df,) = law.args
    return lambda n, rng: np.sqrt(2 * rng.gamma(1 + df / 2, size=n)) * rng.random(n) ** (1 / df)


LAWS = {
    "angles about another centre": (own, stats.vonmises(2, loc=1), stats.vonmises(2, loc=1.03)),
    "angles on another turn": (turned, stats.vonmises(2), stats.vonmises(2.1)),
    "angles with their mode at the cut": (own, stats.wrapcauchy(0.99, loc=-20), stats.wrapcauchy(0.989, loc=-20)),
    "a cdf that raises": (own, stats.levy_stable(1, 1), stats.levy_stable(1, 0.9)),
    "an sf that belies the cdf": (own, stats.levy_stable(1, 1, scale=3), stats.levy_stable(1, 1, 0.3, 3)),
    "a cdf that is flat where the law is not": (power_of_gamma, stats.gennorm(1000), stats.gennorm(100)),
    "a cdf that underflows": (root_of_gamma, stats.chi(0.001), stats.chi(0.0011)),
    "a square that underflows": (own, stats.chi(0.001), stats.chi(0.0011)),
    "a square that overflows": (own, stats.t(0.01), stats.t(0.011)),
    "underflow before scaling": (own, stats.gamma(0.001, scale=1e100), stats.gamma(0.0011, scale=1e100)),
    "overflow before scaling": (own, stats.pareto(0.001, scale=1e-100), stats.pareto(0.0011, scale=1e-100)),
    "narrow and far from 0": (own, stats.norm(1.7e9, 1e-3), stats.norm(1.7e9, 1.03e-3)),
    "narrow in single precision": (single, stats.norm(1e4, 1), stats.norm(1e4 + 0.05, 1)),
    "nearly all within an ulp of 1": (below_one, stats.beta(1e5, 1e-4), stats.beta(1e5, 2e-4)),
    "underflow in single precision": (single, stats.gamma(0.02), stats.gamma(0.021)),
}


@pytest.mark.parametrize("name", LAWS)
def test_the_right_sampler_passes_and_its_twin_fails(name):
    sampler, law, twin = LAWS[name]
    assert follows(sampler(law), law).open_suspects == []
    with pytest.raises(AssertionError, match="e-value"):
        follows(sampler(twin), law)


def test_a_far_tail_that_scipy_has_wrong_is_one_cell():
    law = stats.poisson(1e12)
    assert follows(lambda n, rng: rng.normal(1e12, 1e6, n).round(), law, draws=3_000_000).open_suspects == []
    with pytest.raises(AssertionError, match="e-value"):
        follows(lambda n, rng: rng.normal(1e12, 1.02e6, n).round(), law)


def test_repeats_are_judged_away_from_a_pole():
    def four_digits(n, rng):
        fraction, exponent = np.frexp(rng.gamma(0.01, size=n))
        return np.ldexp(fraction.round(4), exponent)

    with pytest.raises(AssertionError, match="exact repeats"):
        follows(four_digits, stats.gamma(0.01))


def test_a_law_whose_cdf_cannot_be_worked_out_is_refused():
    class Broken(stats.rv_continuous):
        def _cdf(self, x):
            raise OverflowError

    with pytest.raises(stochcheck.UsageError, match="cannot work out this law's distribution function"):
        follows(stats.norm().rvs, Broken())
