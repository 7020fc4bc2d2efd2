"""Inputs on which published libraries went wrong."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import stochref as ref
from stochref import mixture_em_step, mixture_object, mixture_posterior

from . import laws
from .laws import draws, encode, gathered, law, mix, numbers

STANDARD = law("gaussian", mean=0.0, variance=1.0)


def test_scalar_update_below_one_support():
    dist = mixture_object(mix(STANDARD, laws.GAMMA))
    accumulator = dist.estimator().accumulator_factory().make()
    accumulator.update(-1, 1.0, dist)
    assert_array_equal(accumulator.value()[0], [1, 0])
    assert_array_equal(gathered(dist, [-1]).value()[0], [1, 0])
    assert_array_equal(dist.posterior(-1), [1, 0])


def test_a_component_of_weight_zero_keeps_its_density():
    dist = mixture_object(mix(STANDARD, law("exponential", mean=1.0), weights=[1, 0]))
    assert_allclose(dist.seq_component_log_density(encode(dist, [1])), [[-1.4189385332046727, -1]], rtol=1e-15)


@pytest.mark.parametrize("pair", [(laws.TWEEDIE, laws.GAMMA), (laws.GEOMETRIC, laws.POISSON)])
def test_batched_draws_of_compound_laws_equal_single_draws(pair):
    dist = mixture_object(mix(*pair))
    assert dist.sampler(1).sample(200) == dist.sampler(1).sample(200, batched=False)


def test_two_families_on_the_same_values_enumerate_them_once():
    model = mix(law("categorical", probabilities=[0.5, 0.5]), law("binomial", trials=1, p=0.5))
    values, scores = zip(*mixture_object(model).enumerator(), strict=True)
    assert sorted(values) == [0, 1]
    assert np.exp(scores).sum() == pytest.approx(1)


def test_mixtures_that_share_a_weight_key_get_pooled_weights():
    dist = mixture_object(mix(STANDARD, law("gaussian", mean=100.0, variance=1.0)))
    estimator = ref.HeterogeneousMixtureEstimator(dist.estimator().estimators, keys=("w", None))
    accumulators = [gathered(dist, x, estimator=estimator) for x in ([0, 1, 99, 100], [0, 1, 2, 3, 99, 100])]
    pools = {}
    for accumulator in accumulators:
        accumulator.key_merge(pools)
    for accumulator, rows, mean in zip(accumulators, (4, 6), (0.5, 1.5), strict=True):
        accumulator.key_replace(pools)
        assert_allclose(numbers(estimator.estimate(rows, accumulator.value()))[:3], [0.6, 0.4, mean])


def test_variance_under_a_large_offset():
    result = mixture_em_step(mix(STANDARD), 1.7e9 + np.arange(4), np.ones(4))
    assert result["components"] == [law("gaussian", mean=1.7e9 + 1.5, variance=1.25)]


def test_responsibilities_where_every_density_underflows():
    assert_array_equal(mixture_posterior(mix(STANDARD, laws.GAUSSIAN), [1e4]), [[0, 1]])


def test_each_label_gets_its_own_draw_and_late_components_count():
    x = draws(mix(*(law("gaussian", mean=100.0 * k, variance=1.0) for k in range(5))), 500)
    assert len(set(x)) == 500
    assert set(np.round(x / 100)) == {0, 1, 2, 3, 4}


def test_sample_weights_are_used():
    assert mixture_em_step(mix(laws.POISSON), [1, 5], [3, 1])["components"] == [law("poisson", rate=2.0)]
