import functools
import random

import numpy as np
import pytest
from scipy import stats

import stochcheck

NEW_STYLE = hasattr(stats, "Binomial")
follows = functools.partial(stochcheck.assert_follows, draws=100_000, seed=1)


def own_sampler(law):
    return law.rvs if hasattr(law, "rvs") else lambda n, rng: law.sample(n, rng=rng)


LAWS = {
    "large offset": lambda: stats.norm(1.7e9, 1),
    "half the mass underflows": lambda: stats.gamma(0.001),
    "most mass rounds to the top": lambda: stats.beta(1, 0.01),
    "most mass rounds to a shifted top": lambda: stats.beta(1, 0.01, loc=-1),
    "a pole inside": lambda: stats.dgamma(0.01, loc=1),
    "half the mass overflows": lambda: stats.pareto(0.001),
    "no mean": lambda: stats.cauchy(),
    "one value": lambda: stats.bernoulli(1),
    "one value, nearly": lambda: stats.poisson(1e-9),
    "a cdf that SciPy has wrong in the far tail": lambda: stats.gamma(1e12),
    "a heavy tail with no cdf": lambda: stats.zipf(1.5),
    "more values than a float has": lambda: stats.randint(0, 2**62),
    "unbounded both ways": lambda: stats.dlaplace(0.01, loc=5),
    "listed values": lambda: stats.rv_discrete(values=([0.1, 0.5, 7], [0.2, 0.3, 0.5])),
}
if NEW_STYLE:
    LAWS |= {"new continuous": lambda: stats.exp(stats.Normal()), "new discrete": lambda: stats.Binomial(n=9, p=0.3)}


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("name", LAWS)
def test_a_correct_sampler_passes(name):
    law = LAWS[name]()
    assert follows(own_sampler(law), law, draws=1_000_000 if "wrong" in name else 100_000).open_suspects == []


@pytest.mark.parametrize(
    ("sampler", "law", "symptom"),
    [
        (lambda n, rng: rng.normal(0, 1.03, n), stats.norm(), "e-value"),
        (lambda n, rng: rng.standard_t(30, n), stats.norm, "e-value"),
        (lambda n, rng: rng.gamma(0.00105, 1, n), stats.gamma(0.001), "e-value"),
        (lambda n, rng: rng.beta(1, 0.011, n), stats.beta(1, 0.01), "e-value"),
        (lambda n, rng: rng.standard_cauchy(n).clip(-100, 100), stats.cauchy(), "e-value"),
        (lambda n, rng: np.sort(rng.normal(size=n)), stats.norm(), "independent"),
        (lambda n, rng: rng.normal(size=n).round(4), stats.norm(), "exact repeats"),
        (lambda n, rng: rng.normal(size=n) * (n > 1), stats.norm(), "few draws"),
        (lambda n, rng: rng.poisson(1e9 + 1500, n), stats.poisson(1e9), "e-value"),
        (lambda n, rng: rng.zipf(1.5, n).clip(1, 10**5), stats.zipf(1.5), "e-value"),
        (lambda n, rng: rng.random(n) < 1e-3, stats.bernoulli(1e-9), "e-value"),
        (lambda n, rng: rng.exponential(size=n) - 1e-4, stats.expon(), "a number from 0 to inf"),
        (lambda n, rng: np.append(rng.normal(size=n - 1), np.inf), stats.norm(), "a finite number"),
        (lambda n, rng: np.append(rng.poisson(3, n - 1), np.nan), stats.poisson(3), "a whole number"),
        (lambda n, rng: rng.poisson(3, n) + 1e-9, stats.poisson(3), "a whole number"),
        (lambda n, rng: rng.geometric(0.5, n) - 1, stats.geom(0.5), "from 1 to inf"),
        (lambda n, rng: rng.choice([0.1, 0.4], n), stats.rv_discrete(values=([0.1, 0.5], [0.5, 0.5])), "law's values"),
        (lambda n, rng: rng.normal(size=(n, 1)), stats.norm(), "shape"),
    ],
)
def test_a_faulty_sampler_fails_with_its_symptom_and_seed(sampler, law, symptom):
    with pytest.raises(AssertionError, match=rf"(?s){symptom}.*seed=1\)"):
        follows(sampler, law)


@pytest.mark.parametrize(
    "sampler",
    [
        lambda n, generator: generator.normal(size=n),
        lambda rng, n: rng.standard_normal(n, dtype=np.float32),
        lambda n: np.random.default_rng().normal(size=n).tolist(),
        lambda rng: rng.normal(),
        np.random.default_rng(1).standard_normal,
        random.Random(1).gauss,
    ],
)
def test_samplers_of_every_usual_signature_are_called_rightly(sampler):
    assert follows(sampler, stats.norm(), draws=20_000).draws >= 20_000


def test_a_lattice_may_be_shifted():
    assert follows(lambda n, rng: rng.poisson(3, n) + 0.1, stats.poisson(3, 0.1)).draws


def test_a_pass_states_what_it_rules_out_and_more_draws_rule_out_more():
    few, many = (follows(stats.norm().rvs, stats.norm(), draws=draws) for draws in (10_000, 1_000_000))
    assert many.estimates[0].rules_out < few.estimates[0].rules_out / 5
    assert "off by at most" in str(many)
    assert many == follows(stats.norm().rvs, stats.norm(), draws=1_000_000)


def test_false_alarms_stay_within_a_level_that_can_be_observed():
    def fails(seed):
        try:
            follows(lambda n, rng: rng.gamma(2, size=n), law, draws=2000, alpha=0.2, seed=seed)
        except AssertionError:
            return True
        return False

    law = stats.gamma(2)
    assert sum(map(fails, range(60))) <= 12


@pytest.mark.parametrize(
    ("law", "options", "cause"),
    [
        (stats.gamma, {}, "give the law its parameters"),
        (stats.gamma(-1), {}, "not valid"),
        (stats.norm([0, 1]), {}, "arrays for parameters"),
        (stats.multivariate_normal(), {}, "univariate SciPy distribution"),
        (stats.norm(1e20, 1), {}, "too narrow"),
        (stats.norm(), {"draws": 10}, "draws must be"),
        (stats.norm(), {"alpha": 2}, "alpha"),
    ],
)
def test_what_cannot_be_judged_is_refused(law, options, cause):
    with pytest.raises(stochcheck.UsageError, match=cause):
        follows(stats.norm().rvs, law, **options)


def test_the_samplers_own_error_is_raised_as_it_is():
    with pytest.raises(ZeroDivisionError):
        follows(lambda n: 1 // 0, stats.norm())
