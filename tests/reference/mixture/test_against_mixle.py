"""One program, written for the documented API, gives the same numbers on stochref and on mixle."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose

import stochref

from .laws import numbers

mixle = pytest.importorskip("mixle.stats")


def continuous(lib):
    leaves = [lib.GaussianDistribution(5.0, 2.0), lib.ExponentialDistribution(2.0), lib.GammaDistribution(3.0, 1.5)]
    return lib.HeterogeneousMixtureDistribution([*leaves, lib.LogGaussianDistribution(1.0, 0.3)], [0.1, 0.2, 0.3, 0.4])


def counts(lib):
    leaves = [lib.PoissonDistribution(4.0), lib.GeometricDistribution(0.2), lib.BinomialDistribution(0.4, 60)]
    return lib.HeterogeneousMixtureDistribution(leaves, weights=[0.3, 0.3, 0.4])


def labels(lib):
    leaves = [lib.CategoricalDistribution({"a": 0.7, "b": 0.3}), lib.CategoricalDistribution({"b": 0.4, "c": 0.6})]
    return lib.HeterogeneousMixtureDistribution(leaves, [0.45, 0.55])


def nested(lib):
    return lib.HeterogeneousMixtureDistribution([continuous(lib), lib.GaussianDistribution(9.0, 1.0)], [0.7, 0.3])


def without_sufficient_statistics(lib):
    leaves = [lib.WeibullDistribution(2.0, 3.0), lib.TweedieDistribution(2.0, 1.0, 1.5)]
    return lib.HeterogeneousMixtureDistribution(leaves, [0.5, 0.5])


def scores(dist, data):
    encoded = dist.dist_to_encoder().seq_encode(data)
    return [
        dist.seq_log_density(encoded),
        dist.seq_component_log_density(encoded),
        dist.seq_posterior(encoded),
        dist.density(data[0]),
        dist.log_density(data[1]),
        dist.component_log_density(data[2]),
        dist.posterior(data[3]),
    ]


def three_steps(dist, data, make_estimator):
    estimator, weights = make_estimator(dist), np.linspace(0.5, 2, len(data))
    for _ in range(3):
        factory = estimator.accumulator_factory()
        bulk, first = factory.make(), factory.make()
        bulk.seq_update(bulk.acc_to_encoder().seq_encode(data[1:]), weights[1:], dist)
        first.update(data[0], weights[0], dist)
        dist = estimator.estimate(None, factory.make().from_value(bulk.value()).combine(first.value()).value())
    return numbers(dist)


def with_options(**options):
    def make(dist):
        plain, shares = dist.estimator(), np.arange(1.0, len(dist.w) + 1)
        chosen = {name: shares / shares.sum() if value == "shares" else value for name, value in options.items()}
        return type(plain)(plain.estimators, **chosen)

    return make


ESTIMATORS = {
    "plain": lambda dist: dist.estimator(),
    "pseudo-count": lambda dist: dist.estimator(pseudo_count=3.0),
    "fixed weights": with_options(fixed_weights="shares"),
    "prior weights": with_options(suff_stat="shares", pseudo_count=20.0),
}


@pytest.mark.parametrize("build", [continuous, counts, labels, nested, without_sufficient_statistics])
def test_scores_agree(build):
    data = [value for value in build(stochref).sampler(1).sample(200) if value != 0]
    for ours, theirs in zip(scores(build(stochref), data), scores(build(mixle), data), strict=True):
        assert_allclose(ours, theirs, rtol=1e-11)


@pytest.mark.parametrize("make_estimator", ESTIMATORS.values(), ids=ESTIMATORS)
@pytest.mark.parametrize("build", [continuous, counts, labels, nested])
def test_em_steps_agree(build, make_estimator):
    data = build(stochref).sampler(1).sample(200)
    ours, theirs = (three_steps(build(lib), data, make_estimator) for lib in (stochref, mixle))
    assert_allclose(ours, theirs, rtol=1e-7)  # mixle solves for the Gamma shape to 1e-8


@pytest.mark.parametrize("build", [counts, labels])
def test_enumerations_agree(build):
    ours, theirs = (dict(islice(build(lib).enumerator(), 50)) for lib in (stochref, mixle))
    assert list(ours) == list(theirs)
    assert ours == pytest.approx(theirs, rel=1e-12)


@pytest.mark.parametrize("name", ["NUMPY_ENGINE", "FUSED_NUMPY_ENGINE", "TorchEngine"])
def test_mixles_engines_serve_on_both(name):
    engine = getattr(pytest.importorskip("mixle.engines"), name)
    engine, data = engine() if name == "TorchEngine" else engine, continuous(stochref).sampler(1).sample(50)

    def run(dist):
        encoded, estimator = dist.dist_to_encoder().seq_encode(data), dist.estimator()
        accumulator = estimator.accumulator_factory().make()
        accumulator.seq_update_engine(encoded, np.ones(len(data)), dist, engine)
        scores = engine.to_numpy(dist.backend_seq_log_density(encoded, engine))
        return np.append(scores, numbers(estimator.estimate(None, accumulator.value())))

    assert_allclose(run(continuous(stochref)), run(continuous(mixle)), rtol=1e-7)


@pytest.mark.parametrize("build", [continuous, counts])
def test_the_summaries_of_leaves_agree(build):
    ours, theirs = (
        [[leaf.mean(), leaf.variance(), leaf.cdf(3), leaf.quantile(0.9)] for leaf in build(lib).components]
        for lib in (stochref, mixle)
    )
    assert_allclose(ours, theirs, rtol=1e-10)


@pytest.mark.parametrize(
    "program",
    [
        lambda lib: lib.HeterogeneousMixtureDistribution(
            [lib.PoissonDistribution(2.0), lib.GaussianDistribution(0.0, 1.0)], [0.5, 0.5]
        ),
        lambda lib: lib.CategoricalDistribution({"a": 1, "b": 3}),
        lambda lib: lib.CategoricalDistribution({"a": 1.0}, 0.1),
        lambda lib: lib.PoissonDistribution(2.0).log_density("a"),
        lambda lib: lib.PoissonEstimator(1.0),
        lambda lib: lib.GaussianEstimator((1.0, 2.0), (0.0, 1.0)),
        lambda lib: lib.BinomialEstimator(),
    ],
)
def test_what_the_manual_lists_as_refused_runs_only_on_mixle(program):
    program(mixle)
    with pytest.raises((ValueError, TypeError)):
        program(stochref)
