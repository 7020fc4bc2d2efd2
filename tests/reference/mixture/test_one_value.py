"""Calls on one value go round the arrays, and must give what the arrays give."""

import copy
import math
import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import stochref as ref
from stochref import mixture_object

from . import laws
from .laws import describe, encode, law, mix, numbers
from .test_densities import EXTREME

CERTAIN = [law("poisson", rate=0.0), law("geometric", p=1.0), *(law("binomial", trials=30, p=p) for p in (0.0, 1.0))]
ODD_VALUES = [0, -0.0, 1, True, np.int64(30), 31, 2.5, np.float32(0.1), -1, 5e-324, 1e300, -1e300, math.inf, -math.inf]


def leaf_of(component):
    return mixture_object(mix(component)).components[0]


def empty(dist):
    return dist.estimator().accumulator_factory().make()


def estimated(dist, accumulator):
    return numbers(dist.estimator().estimate(None, accumulator.value()))


@pytest.mark.filterwarnings("error")
def test_a_leaf_scores_one_value_as_it_scores_many():
    for component in laws.FAMILIES + EXTREME + CERTAIN:
        leaf = leaf_of(component)
        values = [*leaf.sampler(0).sample(8), *ODD_VALUES]
        singly = [leaf.log_density(value) for value in values]
        assert {type(score) for score in singly} == {float}
        # The short formulas may amplify rounding 512 times, on each side.
        expected = leaf.seq_log_density(encode(leaf, np.array(values, float)))
        assert_allclose(singly, expected, rtol=1e-12, atol=1e-12, err_msg=describe(component))
        with pytest.raises(ValueError, match="NaN"):
            leaf.log_density(math.nan)


@pytest.mark.parametrize("component", laws.FAMILIES, ids=describe)
def test_rows_that_wait_are_all_counted_and_a_bad_one_is_refused_at_once(component):
    leaf, rng = leaf_of(component), np.random.default_rng(0)
    values, weights = leaf.sampler(0).sample(5000), rng.exponential(size=5000)
    singly, whole = empty(leaf), empty(leaf)
    for value, weight in zip(values, weights.tolist(), strict=True):
        singly.initialize(value, weight, rng)
    bad = [(math.nan, 1.0), (values[0], -1.0), (values[0], math.inf)]
    bad += [] if component is laws.CATEGORICAL else [(math.inf, 1.0), ("1", 1.0)]
    bad += [] if component in (laws.CATEGORICAL, laws.GAUSSIAN) else [(-0.5 if not leaf.discrete else 0.5, 1.0)]
    for value, weight in bad:
        with pytest.raises(ValueError, match=r"row 0|must"):
            singly.initialize(value, weight, rng)
    whole.seq_initialize(encode(leaf, values), weights, rng)
    assert_allclose(estimated(leaf, singly), estimated(leaf, whole), rtol=1e-9)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_every_reader_of_an_accumulator_sees_the_rows_that_wait(duplicate):
    accumulator = empty(ref.ExponentialDistribution(1, keys="k"))
    accumulator.initialize(3.0, 2.0, None)
    twin, pools = duplicate(accumulator), {}
    twin.initialize(1.0, 1.0, None)
    accumulator.key_merge(pools)
    assert pools == {"k": (2, 6)}
    assert duplicate(twin).combine(pools["k"]).value() == (5, 13)
    assert twin.from_value(pools["k"]).value() == (2, 6)


def test_a_mixtures_parts_are_current_after_each_row():
    accumulator = empty(mixture_object(laws.CONTINUOUS))
    accumulator.initialize(1.5, 2.0, np.random.RandomState(0))
    assert accumulator.comp_counts.sum() == pytest.approx(2)
    assert_array_equal(accumulator.comp_counts, [child.value().weight for child in accumulator.accumulators])


@dataclass(frozen=True)
class OnArrays(ref.GaussianDistribution):
    """A user's family may count on arrays, and name its parameters as it likes."""

    mu: float
    sigma2: float

    def log_pdf(self, xp, block):
        return xp.full(block.x.shape, -7.0)


@dataclass(frozen=True)
class Named(ref.LeafDistribution):
    mean: float
    shape: float

    support = "real"
    log_pdf = OnArrays.log_pdf
    draw = summarise = fitted = None


def test_a_users_family_keeps_its_own_formula_and_names():
    assert OnArrays(0, 1).log_density(1.0) == OnArrays(0, 1).log_density(0) == -7
    assert Named(2.0, 3.0).replace(shape=1.0).mean == 2
