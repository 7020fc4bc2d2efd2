import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import stats

import stochref
from stochref import mixture_object, mixture_rng

from . import laws
from .laws import describe, draws, law, mix

CASES = [
    (laws.GAUSSIAN, stats.norm(5, 2**0.5)),
    (laws.EXPONENTIAL, stats.expon(0, 2)),
    (laws.GAMMA, stats.gamma(3, 0, 1.5)),
    (law("gamma", shape=0.05, scale=2.0), stats.gamma(0.05, 0, 2)),
    (laws.LOGNORMAL, stats.lognorm(0.3**0.5, 0, np.e)),
    (laws.WEIBULL, stats.weibull_min(2, 0, 3)),
    *((law("poisson", rate=rate), stats.poisson(rate)) for rate in (0.01, 10.0, 1e6, 1.1e6)),
    *((law("geometric", p=p), stats.geom(p)) for p in (1e-9, 0.2, 0.99)),
    *((law("binomial", trials=n, p=p), stats.binom(n, p)) for n, p in ((1, 0.3), (500, 0.5), (10**7, 0.7))),
    # At these sizes the normal limit is right to 1e-7.
    (law("poisson", rate=1e15), stats.norm(1e15, 1e15**0.5)),
    (law("binomial", trials=4 * 10**14, p=0.5), stats.norm(2e14, 1e7)),
    (laws.CATEGORICAL, stats.rv_discrete(values=(range(4), laws.CATEGORICAL["probabilities"]))),
]


def assert_follows(sample, cdf, rough_quantiles):
    """Binomial tests of the count below each edge; a right sampler fails with probability under 1e-9."""
    edges = np.unique(rough_quantiles)
    counts, law = np.searchsorted(np.sort(sample), edges, side="right"), stats.binom(len(sample), cdf(edges))
    assert np.minimum(law.cdf(counts), law.sf(counts - 1)).min() > 1e-9 / (2 * len(edges))


LEVELS = np.concatenate([[1e-4, 1e-3], np.linspace(0.01, 0.99, 25), [1 - 1e-3, 1 - 1e-4]])


@pytest.mark.parametrize(("component", "reference"), CASES, ids=[describe(case[0]) for case in CASES])
def test_each_family_follows_its_law(component, reference):
    assert_follows(draws(mix(component), 200_000), reference.cdf, reference.ppf(LEVELS))


@pytest.mark.slow
@pytest.mark.parametrize(("component", "reference"), CASES, ids=[describe(case[0]) for case in CASES])
def test_each_family_follows_its_law_far_into_the_tails(component, reference):
    levels = np.concatenate([LEVELS, [1e-7, 1e-6, 1e-5, 1 - 1e-5, 1 - 1e-6, 1 - 1e-7]])
    assert_follows(draws(mix(component), 30_000_000), reference.cdf, reference.ppf(levels))


@pytest.mark.parametrize("parameters", [(2.0, 1.0, 1.5), (50.0, 0.1, 1.1), (1.0, 30.0, 1.95)])
def test_tweedie_follows_its_law(parameters):
    sample = draws(mix(law("tweedie", **dict(zip(("mu", "phi", "p"), parameters, strict=True)))), 200_000)
    edges = np.append(stochref.tweedie_ppf(LEVELS, *parameters), 0)
    assert_follows(sample, lambda y: stochref.tweedie_cdf(y, *parameters), edges)


def test_many_small_calls_follow_the_mixture_and_are_independent():
    model = mix(laws.GAUSSIAN, laws.GAMMA, laws.EXPONENTIAL, weights=[0.3, 0.0, 0.7])
    rng = np.random.default_rng(0)
    sample = np.concatenate([mixture_rng(model, size, rng) for size in [1, 2, 7] * 2000])
    uniform = 0.3 * stats.norm.cdf(sample, 5, 2**0.5) + 0.7 * stats.expon.cdf(sample, 0, 2)
    assert_follows(uniform, stats.uniform.cdf, LEVELS)
    assert_follows(np.abs(uniform[::2] - uniform[1::2]), stats.beta(1, 2).cdf, LEVELS)


def test_the_generator_fixes_the_draws_and_moves_on():
    rng = np.random.default_rng(0)
    first, second = (mixture_rng(laws.CONTINUOUS, 20, rng) for _ in range(2))
    assert_array_equal(first, draws(laws.CONTINUOUS, 20))
    assert not np.array_equal(first, second)
    assert mixture_rng(laws.DISCRETE, 0, rng).shape == (0,)


def test_underflow_stays_inside_the_support():
    for component in (law("gamma", shape=1e-3, scale=1.0), law("weibull", shape=1e-2, scale=1e-100)):
        assert draws(mix(component), 5000).min() > 0


@pytest.mark.parametrize("component", [laws.TWEEDIE] + [case[0] for case in CASES], ids=describe)
def test_batching_changes_no_draw(component):
    dist = mixture_object(mix(component, component, weights=[0.4, 0.6]))
    whole, sampler = dist.sampler(7).sample(300), dist.sampler(7)
    assert whole == dist.sampler(7).sample(300, batched=False)
    assert whole == [*sampler.sample(3), sampler.sample(), *sampler.sample(0), *sampler.sample(296)]
    assert {type(value) for value in whole} == {int if dist.discrete else float}


def test_batching_changes_no_draw_across_chunks_or_nesting():
    inner = mixture_object(laws.CONTINUOUS)
    dist = stochref.HeterogeneousMixtureDistribution([inner, inner.components[2]], [0.7, 0.3])
    sampler = dist.sampler(7)
    assert sampler.sample(20_001) + sampler.sample(19_999) == dist.sampler(7).sample(40_000)
    assert dist.sampler(7).sample(5) != dist.sampler(8).sample(5)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda sampler: pickle.loads(pickle.dumps(sampler))])
def test_a_copy_of_a_sampler_goes_on_from_there_on_its_own(duplicate):
    flat = [mixture_object(laws.CONTINUOUS), mixture_object(laws.DISCRETE)]
    nested = stochref.HeterogeneousMixtureDistribution([flat[0], flat[0]], [0.5, 0.5])
    for dist in (nested, *flat, *flat[0].components, *flat[1].components):
        sampler, expected = dist.sampler(3), dist.sampler(3).sample(60)
        dist.log_density(sampler.sample(20)[0])  # whatever a distribution caches must not stop a copy
        twin = duplicate(sampler)
        assert twin.sample(40) == sampler.sample(40) == expected[20:]


@pytest.mark.parametrize("size", [10**12, 10**30])
def test_a_size_past_memory_is_refused(size):
    dist = mixture_object(laws.CONTINUOUS)
    for sampler in (dist.sampler(0), dist.components[0].sampler(0)):
        for batched in (True, False):
            with pytest.raises(ValueError, match=r"size must be at most .* memory"):
                sampler.sample(size, batched=batched)
    with pytest.raises(ValueError, match=r"n must be at most .* memory"):
        draws(laws.CONTINUOUS, size)
