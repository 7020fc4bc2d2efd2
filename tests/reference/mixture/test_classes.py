import math
import pickle
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import stochref as ref
from stochref import DensitySemantics, mixture_object
from stochref import HeterogeneousMixtureDistribution as Mixture
from stochref import HeterogeneousMixtureEstimator as MixtureEstimator

from . import laws
from .laws import draws, encode, gathered, law, mix, numbers, stepped

# The Tweedie dispersion comes from differences of likelihoods, good to about 1e-11.
CLOSE = {"rtol": 1e-10}


def nested(model):
    first, second, *others = mixture_object(model).components
    inner = Mixture(others, [1 / len(others)] * len(others))
    return Mixture([first, Mixture([inner, second], [0.75, 0.25])], [0.2, 0.8])


@pytest.fixture(
    params=[(build, model) for build in (mixture_object, nested) for model in (laws.CONTINUOUS, laws.DISCRETE)],
    ids=["continuous", "discrete", "nested continuous", "nested discrete"],
)
def case(request):
    build, model = request.param
    return build(model), draws(model, 60), np.random.default_rng(1).exponential(size=60)


def empty(dist):
    return dist.estimator().accumulator_factory().make()


def estimated(dist, accumulator):
    return numbers(dist.estimator().estimate(None, accumulator.value()))


def test_scalar_forms_are_the_one_row_case(case):
    dist, x, weights = case
    for member in ("log_density", "component_log_density", "posterior"):
        rows = [getattr(dist, member)(value) for value in x]
        assert_allclose(rows, getattr(dist, f"seq_{member}")(encode(dist, x)), rtol=1e-13)
    assert dist.density(x[0]) == pytest.approx(math.exp(dist.log_density(x[0])))
    accumulator = empty(dist)
    for value, weight in zip(x, weights, strict=True):
        accumulator.update(value, weight, dist)
    assert_allclose(estimated(dist, accumulator), numbers(stepped(dist, x, weights)), **CLOSE)


@pytest.mark.parametrize("name", ["numpy", "torch"])
def test_engines_agree(case, name):
    engine = pytest.importorskip(name)
    dist, x, weights = case
    encoded = encode(dist, x)
    for member in ("log_density", "component_log_density", "posterior"):
        result = getattr(dist, f"backend_seq_{member}")(encoded, engine)
        assert type(result).__module__ == name
        assert_allclose(np.asarray(result), getattr(dist, f"seq_{member}")(encoded), rtol=1e-12)
    accumulator = empty(dist)
    accumulator.seq_update_engine(encoded, engine.asarray(weights), dist, engine)
    assert_allclose(estimated(dist, accumulator), numbers(stepped(dist, x, weights)), **CLOSE)


def test_combine_equals_one_pass_in_any_order(case):
    dist, x, weights = case
    a, b, c = (gathered(dist, x[rows], weights[rows]).value() for rows in np.split(np.arange(60), [1, 25]))
    left = empty(dist).combine(a).combine(b).combine(c)
    right = empty(dist).from_value(c).combine(empty(dist).combine(b).combine(pickle.loads(pickle.dumps(a))).value())
    for accumulator in (left, right):
        assert_allclose(estimated(dist, accumulator), numbers(stepped(dist, x, weights)), **CLOSE)


def test_values_are_copies(case):
    dist, x, weights = case
    source = gathered(dist, x, weights)
    value, expected = source.value(), estimated(dist, source)
    target = empty(dist).from_value(value)
    source.update(x[0], 5.0, dist)
    assert_array_equal(numbers(dist.estimator().estimate(None, value)), expected)
    value[0][:] = 0
    assert_array_equal(estimated(dist, target), expected)


def test_a_failed_update_changes_nothing():
    dist = mixture_object(mix(laws.GAMMA, laws.EXPONENTIAL))
    accumulator = gathered(dist, [1.0, 2.0])
    before, x = estimated(dist, accumulator), np.append(np.ones(40_000), -1)
    with pytest.raises(ref.UnsupportedRowError, match="row 40000 "):
        accumulator.seq_update(encode(dist, x), np.ones(len(x)), dist)
    assert_array_equal(estimated(dist, accumulator), before)


@pytest.mark.parametrize("make_rng", [np.random.RandomState, np.random.default_rng])
def test_initialize_forms_agree_and_keep_the_weight(case, make_rng):
    dist, x, weights = case
    whole, by_row, rng = empty(dist), empty(dist), make_rng(3)
    whole.seq_initialize(encode(dist, x), weights, make_rng(3))
    for value, weight in zip(x, weights, strict=True):
        by_row.initialize(value, weight, rng)
    assert_allclose(estimated(dist, by_row), estimated(dist, whole), **CLOSE)
    assert whole.value()[0].sum() == pytest.approx(weights.sum())


@pytest.mark.parametrize(
    ("other", "value"), [(laws.GAUSSIAN, -1), (laws.TWEEDIE, 0), (laws.POISSON, 31), (laws.CATEGORICAL, "a")]
)
def test_initialize_respects_supports(other, value):
    excluded = laws.BINOMIAL if other in laws.DISCRETE["components"] else laws.EXPONENTIAL
    accumulator = empty(mixture_object(mix(excluded, other)))
    accumulator.initialize(value, 2.0, np.random.RandomState(0))
    assert_array_equal(accumulator.value()[0], [0, 2])


def test_encoding_groups_equal_encoders():
    dist = mixture_object(mix(laws.GAUSSIAN, laws.GAMMA, laws.GAUSSIAN))
    tags, groups = encode(dist, [1.0, 2.0])
    assert [members.tolist() for members in tags] == [[0, 2], [1]]
    assert_array_equal(
        dist.components[1].seq_log_density(groups[1]), dist.seq_component_log_density((tags, groups))[:, 1]
    )
    assert empty(dist).acc_to_encoder() == dist.dist_to_encoder() != nested(laws.CONTINUOUS).dist_to_encoder()


@pytest.mark.parametrize("model", [laws.CONTINUOUS, laws.DISCRETE])
def test_nesting_equals_flattening(model):
    deep, rest = nested(model), len(model["components"]) - 2
    flat = mixture_object(mix(*model["components"], weights=[0.2, 0.2] + [0.6 / rest] * rest))
    x = draws(model, 200)
    for _ in range(2):
        assert_allclose(deep.seq_log_density(encode(deep, x)), flat.seq_log_density(encode(flat, x)), **CLOSE)
        deep, flat = stepped(deep, x), stepped(flat, x)


def test_a_nested_mixture_without_mass_stays_as_it_was():
    inner = mixture_object(mix(laws.GAMMA, laws.WEIBULL, weights=[0.1, 0.9]))
    result = stepped(Mixture([ref.GaussianDistribution(0, 1), inner], [0.5, 0.5]), [-1.0, -2.0])
    assert_array_equal(numbers(result), [1, 0, -1.5, 0.25, *numbers(inner)])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0.75, 0.25]),
        ({"suff_stat": [0.1, 0.9]}, [0.75, 0.25]),
        ({"pseudo_count": 4}, [5 / 8, 3 / 8]),
        ({"pseudo_count": 4, "suff_stat": [0.25, 0.75]}, [0.5, 0.5]),
        ({"pseudo_count": 4, "fixed_weights": [0.1, 0.9]}, [0.1, 0.9]),
    ],
)
def test_weight_rules(options, expected):
    dist = Mixture([ref.CategoricalDistribution({label: 1.0}) for label in "ab"], weights=[0.5, 0.5])
    estimator = MixtureEstimator(dist.estimator().estimators, **options)
    assert_allclose(stepped(dist, list("aaba"), estimator=estimator).w, expected)


@pytest.mark.parametrize("component", laws.FAMILIES, ids=laws.describe)
def test_a_heavy_pseudo_count_holds_a_leaf_in_place(component):
    (leaf,) = mixture_object(mix(component)).components
    # Weibull and Tweedie imagine 256 rows, whose tails stop short by about 1%.
    tolerance = 0.02 if component in (laws.WEIBULL, laws.TWEEDIE) else 1e-8
    assert_allclose(numbers(stepped(leaf, [2, 3, 3], estimator=leaf.estimator(1e12))), numbers(leaf), rtol=tolerance)


def tied(*accumulators):
    pools = {}
    for accumulator in accumulators:
        accumulator.key_merge(pools)
    for accumulator in accumulators:
        accumulator.key_replace(pools)
    return accumulators


@pytest.mark.parametrize("keys", [("w", None), (None, "c"), ("w", "c")])
def test_keys_pool_what_they_name(case, keys):
    dist, x, _ = case
    estimator = MixtureEstimator(dist.estimator().estimators, keys=keys)
    halves = x[:30], x[30:]
    accumulators = tied(*(gathered(dist, half, estimator=estimator) for half in halves))
    for accumulator, half in zip(accumulators, halves, strict=True):
        expected = Mixture(stepped(dist, x if keys[1] else half).components, stepped(dist, x if keys[0] else half).w)
        assert_allclose(estimated(dist, accumulator), numbers(expected), **CLOSE)


def test_a_leaf_key_ties_leaves_that_started_apart():
    dist = Mixture([ref.WeibullDistribution(1, 1, keys="w"), ref.WeibullDistribution(3, 5, keys="w")], [0.5, 0.5])
    x = draws(mix(laws.WEIBULL), 200)
    for _ in range(6):
        dist = dist.estimator().estimate(None, tied(gathered(dist, x))[0].value())
        assert dist.components[0] == dist.components[1]
    assert_allclose(numbers(dist.components[0]), numbers(ref.mixture_em_step(mix(laws.WEIBULL), x))[1:], **CLOSE)


@pytest.mark.parametrize("build", [mixture_object, nested])
def test_enumeration_is_descending_and_complete(build):
    dist = build(mix(*laws.DISCRETE["components"], law("poisson", rate=500.0)))
    values, scores = zip(*islice(dist.enumerator(), 400), strict=True)
    everything = dist.seq_log_density(encode(dist, range(2000)))
    assert len(set(values)) == 400
    assert_array_equal(scores, everything[list(values)])
    assert_array_equal(scores, np.sort(everything)[::-1][:400])


def test_enumeration_of_labels_ends_and_skips_zero_weights():
    parts = [ref.CategoricalDistribution({"a": 0.5, 1: 0.25, (2, 3): 0.25}), ref.BinomialDistribution(0.1, 1)]
    pairs = Mixture([*parts, ref.PoissonDistribution(3)], [0.5, 0.5, 0]).enumerator()
    values, scores = zip(*pairs, strict=True)
    assert values == (0, "a", 1, (2, 3))
    assert_allclose(np.exp(scores), [0.45, 0.25, 0.175, 0.125])
    assert set(Mixture(parts, [0.5, 0.5]).sampler(0).sample(200)) == set(values)


def test_a_continuous_mixture_cannot_be_enumerated():
    with pytest.raises(ValueError, match="GaussianDistribution cannot be enumerated"):
        mixture_object(laws.CONTINUOUS).enumerator()


def test_binomial_with_a_least_value():
    shifted, plain = ref.BinomialDistribution(0.4, 30, 5), ref.BinomialDistribution(0.4, 30)
    assert shifted.sampler(0).sample(9) == [value + 5 for value in plain.sampler(0).sample(9)]
    assert [shifted.log_density(value + 5) for value in (-1, 0, 30, 31)] == [
        plain.log_density(v) for v in (-1, 0, 30, 31)
    ]
    assert stepped(shifted, [5, 20], estimator=ref.BinomialEstimator(35, 5)).p == 0.25


@dataclass(frozen=True)
class Bounded(ref.GaussianDistribution):
    semantics: DensitySemantics = DensitySemantics.LOWER_BOUND
    engines = ("numpy",)

    def density_semantics(self):
        return self.semantics


def test_descriptions_combine_those_of_the_components():
    exact, lower = ref.GaussianDistribution(0, 1), Bounded(0, 1)
    upper = lower.replace(semantics=DensitySemantics.UPPER_BOUND)
    pairs = [Mixture(pair, [0.5, 0.5]) for pair in ([exact, exact], [exact, lower], [upper, upper], [lower, upper])]
    assert [pair.density_semantics() for pair in pairs] == list(DensitySemantics)
    assert [pair.compute_capabilities().engine_ready for pair in pairs[:2]] == [("numpy", "torch"), ("numpy",)]
    with pytest.raises(ValueError, match="runs on numpy, not on torch"):
        pairs[1].backend_seq_log_density(encode(pairs[1], [1.0]), "torch")
    first, inner = nested(laws.CONTINUOUS).compute_declaration().children
    assert (first.name, first.parameters, first.support) == ("gaussian", ("mu", "sigma2"), "real")
    assert (inner.parameters, len(inner.children)) == (("w",), 2)
    split = pairs[0].decomposition()
    assert (split.axis, split.num_units, split.reduction, split.engine_axis) == ("component", 2, "logsumexp", None)
