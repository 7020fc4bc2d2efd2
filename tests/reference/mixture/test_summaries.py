"""Moments, tails, quantiles, information criteria and plain data, against SciPy and mpmath."""

import json
import math
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, stats
from sklearn.mixture import GaussianMixture

import stochref as ref
from stochref import HeterogeneousMixtureDistribution as Mixture
from stochref import HeterogeneousMixtureEstimator as MixtureEstimator
from stochref import mixture_object

from . import laws
from .laws import describe, draws, encode, law, mix, mp
from .test_densities import EXTREME
from .test_one_value import CERTAIN, Named, OnArrays, leaf_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

CASES = [
    (laws.GAUSSIAN, stats.norm(5, 2**0.5)),
    (laws.EXPONENTIAL, stats.expon(0, 2)),
    (laws.GAMMA, stats.gamma(3, 0, 1.5)),
    (law("gamma", shape=0.2, scale=2.0), stats.gamma(0.2, 0, 2)),
    (laws.LOGNORMAL, stats.lognorm(0.3**0.5, 0, np.e)),
    (laws.WEIBULL, stats.weibull_min(2, 0, 3)),
    (law("weibull", shape=12.0, scale=3.0), stats.weibull_min(12, 0, 3)),
    (laws.POISSON, stats.poisson(4)),
    (laws.GEOMETRIC, stats.geom(0.2)),
    (laws.BINOMIAL, stats.binom(30, 0.4)),
    (laws.CATEGORICAL, stats.rv_discrete(values=([0, 2, 3], [0.2, 0.5, 0.3]))()),
]
LEVELS = np.array([1e-12, 0.013, 0.33, 0.5, 0.9, 1 - 1e-12])


@pytest.mark.parametrize(("component", "peer"), CASES, ids=[describe(case[0]) for case in CASES])
def test_each_family_agrees_with_scipy(component, peer):
    leaf, x = leaf_of(component), np.array([-math.inf, -1, 0, 1e-9, 0.5, 1, 2, 2.5, 3, 29, 30, 45, math.inf])
    assert_allclose([leaf.mean(), leaf.variance()], peer.stats(), rtol=1e-12)
    assert_allclose(leaf.cdf(x), peer.cdf(x), rtol=1e-12)
    assert_allclose(leaf.sf(x), peer.sf(x), rtol=1e-12)
    assert_allclose(leaf.quantile(LEVELS), np.where(LEVELS < 0.6, peer.ppf(LEVELS), peer.isf(1 - LEVELS)), rtol=1e-12)
    assert_array_equal(leaf.quantile([0, 1]), peer.support())


def test_the_tweedie_leaf_agrees_with_the_tweedie_functions():
    leaf, atom = leaf_of(laws.TWEEDIE), ref.tweedie_p0(2, 1, 1.5)
    assert (leaf.mean(), leaf.variance()) == (2, 2**1.5)
    assert_allclose(leaf.sf([-1, 0, 3, 200]), ref.tweedie_sf([-1, 0, 3, 200], 2, 1, 1.5), rtol=1e-14)
    levels = [0, atom, atom + 1e-6, *LEVELS, 1]
    assert_allclose(leaf.quantile(levels), ref.tweedie_ppf(levels, 2, 1, 1.5), rtol=1e-9)
    assert leaf.tail_mean(atom / 2) == pytest.approx(2 / (1 - atom / 2), rel=1e-14)


def integral(dist, function, start):
    """Of `function` times the density, from `start` up."""
    edges = [start, *(edge for edge in (0, 1, 10, 100) if edge > start), math.inf]
    parts = (integrate.quad(lambda x: function(x) * dist.density(x), *ends, epsabs=0) for ends in pairwise(edges))
    return sum(part[0] for part in parts)


@pytest.mark.parametrize("model", [*map(mix, laws.CONTINUOUS["components"]), laws.CONTINUOUS])
def test_continuous_summaries_are_integrals_of_the_density(model):
    dist = mixture_object(model)
    assert dist.mean() == dist.tail_mean(0) == pytest.approx(integral(dist, lambda x: x, -math.inf), rel=1e-8)
    assert dist.variance() + dist.mean() ** 2 == pytest.approx(integral(dist, lambda x: x * x, -math.inf), rel=1e-8)
    for q in (0.3, 0.99, 1 - 1e-12):
        x = dist.quantile(q)
        assert_allclose([dist.sf(x), integral(dist, lambda _: 1, x)], 1 - q, rtol=1e-8)
        assert dist.tail_mean(q) == pytest.approx(integral(dist, lambda x: x, x) / (1 - q), rel=1e-8)


SHIFTED = Mixture([ref.BinomialDistribution(0.3, 9, 5), ref.CategoricalDistribution({-2: 0.5, 7.5: 0.5})], [0.6, 0.4])


@pytest.mark.parametrize(
    "dist",
    [
        *map(leaf_of, laws.DISCRETE["components"] + CERTAIN),
        Mixture([mixture_object(laws.DISCRETE), SHIFTED], [0.5, 0.5]),
    ],
)
def test_discrete_summaries_are_sums_over_the_values(dist):
    x = np.arange(-3, 400, 0.5)
    masses = np.exp(dist.seq_log_density(encode(dist, x)))
    above = np.append(masses[:0:-1].cumsum()[::-1], 0)
    assert_allclose([dist.mean(), dist.variance()], [masses @ x, masses @ (x - masses @ x) ** 2], atol=1e-12)
    assert_allclose(dist.cdf(x), masses.cumsum(), rtol=1e-12)
    assert_allclose(dist.sf(x[:200]), above[:200], rtol=1e-12)
    likely = x[masses > 1e-12]
    assert_array_equal(dist.quantile(dist.cdf(likely)), likely)
    assert dist.quantile(0) == x[masses > 0][0]
    for q in LEVELS:
        in_tail = np.clip((1 - q) - above, 0, masses)
        assert dist.tail_mean(q) == pytest.approx(in_tail @ x / (1 - q), rel=1e-12)


def gamma_above(shape, x):
    return mp.gammainc(shape, x, regularized=True)


@pytest.mark.parametrize(
    ("component", "member", "x", "exact"),
    [
        (law("gaussian", mean=1.7e9, variance=4.0), "sf", 1.7e9 + 70, lambda x: mp.ncdf(-35)),
        (law("gamma", shape=1e-9, scale=1.0), "sf", 1e-300, lambda x: gamma_above(1e-9, x)),
        (law("gamma", shape=1e7, scale=0.1), "sf", 1.01e6, lambda x: gamma_above(10**7, x / 0.1)),
        (law("gamma", shape=0.5, scale=1e30), "cdf", 1e-300, lambda x: mp.erf(mp.sqrt(x / 1e30))),
        (
            law("lognormal", log_mean=21.0, log_variance=1e-18),
            "cdf",
            1318815720,
            lambda x: mp.ncdf((mp.log(x) - 21) / mp.sqrt(1e-18)),
        ),
        (law("weibull", shape=1e9, scale=7.0), "sf", 7 + 4e-8, lambda x: mp.exp(-((x / 7) ** 10**9))),
        (law("poisson", rate=1e7), "cdf", 9_900_000, lambda x: gamma_above(x + 1, 10**7)),
        (law("poisson", rate=1e-100), "sf", 1, lambda x: mp.mpf(1e-100) ** 2 / 2),
        (law("geometric", p=1e-15), "cdf", 3, lambda x: 1 - (1 - mp.mpf(1e-15)) ** 3),
        (law("binomial", trials=10**15, p=1e-13), "cdf", 0, lambda x: (1 - mp.mpf(1e-13)) ** 10**15),
        (law("binomial", trials=500, p=0.3), "sf", 499, lambda x: mp.mpf(0.3) ** 500),
    ],
)
def test_far_tails_keep_their_digits(component, member, x, exact):
    assert getattr(leaf_of(component), member)(x) == pytest.approx(float(exact(mp.mpf(x))), rel=1e-11, abs=0)


@pytest.mark.parametrize("shape", [0.008, 0.5, 10.1, 1e9])
def test_weibull_moments_at_any_shape(shape):
    first, second = (mp.gamma(1 + k / mp.mpf(shape)) * mp.mpf(1e-100) ** k for k in (1, 2))
    leaf = ref.WeibullDistribution(shape, 1e-100)
    assert_allclose([leaf.mean(), leaf.variance()], [float(first), float(second - first**2)], rtol=1e-12)


@pytest.mark.parametrize("component", [c for c in EXTREME if c.get("trials", 0) < 10**15][::3], ids=describe)
def test_quantiles_of_extreme_laws_invert_their_tails(component):
    leaf, q = leaf_of(component), np.array([1e-300, 0.3, 1 - 1e-15])
    x, means = leaf.quantile(q), leaf.tail_mean(q)
    assert np.all(leaf.cdf(x) >= q * (1 - 1e-12))
    assert np.all(leaf.cdf(np.nextafter(x, -math.inf)) <= q * (1 + 1e-12))
    assert means[0] == pytest.approx(leaf.mean(), rel=1e-12, abs=1e-160)
    assert np.all(np.isfinite(means) & (means >= x))


def test_levels_that_meet_a_step_or_a_gap():
    assert_array_equal(
        ref.CategoricalDistribution(dict.fromkeys(range(1, 1001), 0.001)).quantile(np.arange(1, 1001) / 1000),
        range(1, 1001),
    )
    assert [ref.BinomialDistribution(0.5, 2 * k + 1).quantile(0.5) for k in (0, 2, 9)] == [0, 2, 9]
    apart = Mixture([ref.GaussianDistribution(0, 1), ref.GaussianDistribution(40, 1)], [0.5, 0.5])
    assert apart.quantile(0.5) == pytest.approx(20, rel=1e-14)
    assert ref.GaussianDistribution(0, 1).quantile(0.5) == 0


def test_moments_under_an_offset_an_overflow_and_a_weight_of_zero():
    near = [ref.GaussianDistribution(1.7e9 + shift, 1) for shift in (0, 2)]
    assert Mixture(near, [0.5, 0.5]).variance() == 2
    huge = ref.LogGaussianDistribution(0, 2000)
    assert Mixture([near[0], huge], [0.5, 0.5]).variance() == huge.tail_mean(0.5) == math.inf
    assert ref.LogGaussianDistribution(700, 1e-5).cdf(1.7976e308) == 1
    assert Mixture([near[0], huge], [1, 0]).variance() == 1


def test_shapes_and_bad_arguments():
    dist = mixture_object(laws.CONTINUOUS)
    for member in (dist.cdf, dist.sf, dist.quantile, dist.tail_mean):
        one = member(0.5)
        assert isinstance(one, float)
        assert_array_equal(member([[0.5], [math.nan]]), [[one], [math.nan]])
        assert_array_equal(member(pd.DataFrame({"x": [0.5, None]}, dtype="Float64")), [one, math.nan])
        assert member([]).shape == (0,)
    with pytest.raises(ValueError, match=r"0 <= q <= 1, got 95"):
        dist.quantile([0.5, 95])


@pytest.mark.parametrize("label", ["2", 2**60 + 1, None])
def test_labels_that_are_not_numbers_have_no_summaries(label):
    dist = ref.CategoricalDistribution({1: 0.5, label: 0.5})
    for call in (dist.mean, dist.variance, lambda: dist.cdf(1), lambda: dist.quantile(0.5), lambda: dist.tail_mean(0)):
        with pytest.raises(ValueError, match=f"need labels that a double can hold, not {label!r}"):
            call()
    assert dist.aic([1, label]) == pytest.approx(2 + 4 * math.log(2))


def test_criteria_agree_with_scikit_learn():
    x = draws(mix(laws.GAUSSIAN, law("gaussian", mean=0.0, variance=1.0)), 200)[:, None]
    peer = GaussianMixture(3, random_state=0).fit(x)
    dist = Mixture(list(map(ref.GaussianDistribution, peer.means_.ravel(), peer.covariances_.ravel())), peer.weights_)
    assert_allclose([dist.aic(x), dist.bic(x)], [peer.aic(x), peer.bic(x)], rtol=1e-13)
    repeats = np.arange(200) % 3
    holed = np.where(repeats > 0, x[:, 0], math.nan)
    assert dist.bic(holed, repeats) == pytest.approx(peer.bic(x.repeat(repeats, axis=0)), rel=1e-13)


def test_only_free_parameters_count():
    def count(dist, estimator=None):
        return dist.aic([2], estimator=estimator) / 2 + dist.log_likelihood([2])

    assert_allclose([count(leaf_of(component)) for component in laws.FAMILIES], [2, 1, 2, 2, 2, 2, 1, 1, 1, 2])
    pair = mixture_object(mix(laws.GAMMA, laws.EXPONENTIAL))
    leaves, twice = pair.estimator().estimators, Mixture([pair, pair], [0.5, 0.5])
    assert count(twice) == pytest.approx(9)
    assert count(pair, MixtureEstimator(leaves, fixed_weights=pair.w)) == pytest.approx(3)
    assert count(twice, MixtureEstimator([MixtureEstimator(leaves, keys=(None, "c"))] * 2)) == pytest.approx(6)
    assert count(Mixture([ref.GammaDistribution(1, 1, keys="g")] * 2, [0.5, 0.5])) == pytest.approx(3)
    with pytest.raises(ValueError, match="the estimator is for the exponential family"):
        count(pair, MixtureEstimator(leaves[::-1]))


@pytest.mark.parametrize("model", [laws.CONTINUOUS, laws.DISCRETE])
def test_plain_data_comes_back_as_it_went_in(model):
    dist = mixture_object(model)
    assert json.loads(json.dumps(dist.to_dict())) == model
    assert dist.components[0].to_dict() == mix(model["components"][0])
    nested = Mixture([dist.components[0], Mixture(dist.components[1:3], [0.25, 0.75])], [0.5, 0.5])
    assert nested.to_dict() == mix(*model["components"][:3], weights=[0.5, 0.125, 0.375])


@pytest.mark.parametrize("labels", [["02134", "2134"], [2**60 + 1, 2**60 + 2], [True, False], [-1, 0.5]])
def test_labels_and_a_least_value_survive_plain_data(labels):
    parts = [ref.CategoricalDistribution(dict(zip(labels, [0.25, 0.75], strict=True))), SHIFTED.components[0]]
    plain = json.loads(json.dumps(Mixture(parts, [0.5, 0.5]).to_dict()))
    assert repr(mixture_object(plain).components) == repr(parts)
    assert_allclose(np.exp(ref.mixture_log_density(plain, labels)), [0.125, 0.375])
    assert ref.mixture_posterior(plain, labels[0]).tolist() == [1, 0]
    assert {repr(draw) for draw in draws(plain, 500) if draw not in range(5, 15)} == set(map(repr, labels))
    assert ref.mixture_em_step(plain, [labels[1], 14])["components"] == [
        law("categorical", probabilities=[0, 1], labels=labels),
        law("binomial", trials=9, p=1, least=5),
    ]


def test_a_users_family_is_told_what_it_lacks():
    with pytest.raises(ValueError, match="OnArrays has no plain form"):
        OnArrays(0, 1).to_dict()
    with pytest.raises(NotImplementedError, match="Named needs a method `tails`"):
        Named(0, 1).cdf(1)
