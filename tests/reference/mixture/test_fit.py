from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose

import stochref as ref
from stochref import HeterogeneousMixtureEstimator as MixtureEstimator
from stochref import fit, mixture_log_density, mixture_object

from . import laws
from .laws import describe, draws, encode, law, mix, numbers, stepped

APART = mix(laws.EXPONENTIAL, law("gaussian", mean=15.0, variance=2.0), weights=[0.3, 0.7])
TWO_GAUSSIANS = MixtureEstimator([ref.GaussianEstimator(), ref.GaussianEstimator()])


@pytest.mark.parametrize(
    "truth",
    [
        APART,
        mix(*(law("gaussian", mean=1.7e9 + shift, variance=1.0) for shift in (0, 6, 12))),
        mix(laws.WEIBULL, law("gamma", shape=200.0, scale=0.1), law("lognormal", log_mean=4.0, log_variance=0.02)),
        mix(laws.TWEEDIE, law("gamma", shape=50.0, scale=0.5)),
        mix(laws.GEOMETRIC, law("poisson", rate=30.0), law("binomial", trials=100, p=0.7)),
    ],
)
def test_seeded_starts_reach_at_least_the_true_model(truth):
    x = draws(truth, 1500)
    result = fit(x, mixture_object(truth).estimator(), max_steps=200)
    assert (result.stopped, result.falls, len(result.starts)) == ("converged", (), 4)
    assert result.log_likelihood == max(result.starts) > mixture_log_density(truth, x).sum()
    assert result.log_likelihood == pytest.approx(result.model.seq_log_density(encode(result.model, x)).sum())


def test_a_given_start_takes_plain_steps():
    dist, x = mixture_object(APART), draws(APART, 100)
    result = fit(x, dist.estimator(), start=dist, max_steps=2, tolerance=0)
    assert (result.stopped, len(result.trace), len(result.starts)) == ("max_steps", 3, 1)
    assert_allclose(numbers(result.model), numbers(stepped(stepped(dist, x), x)), rtol=1e-14)


def test_a_slow_climb_from_a_given_start_leaps_and_never_falls():
    truth = mix(
        *(law("gaussian", mean=1.5 * k, variance=1.0) for k in range(3)), laws.GAMMA, weights=[0.4, 0.3, 0.3, 0]
    )
    dist, x = mixture_object(truth), draws(truth, 5000)
    result, plain = fit(x, dist.estimator(), start=dist), dist
    for _ in range(100):
        plain = stepped(plain, x)
    assert (result.stopped, result.falls) == ("converged", ())
    assert len(result.trace) < 40
    assert result.log_likelihood > plain.seq_log_density(encode(plain, x)).sum()
    assert (result.model.w[3], result.model.components[3]) == (0, dist.components[3])


@pytest.mark.parametrize("component", laws.FAMILIES, ids=describe)
def test_a_single_family_is_fitted_without_a_mixture(component):
    (leaf,), x = mixture_object(mix(component)).components, draws(mix(component), 4000)
    expected = numbers(ref.mixture_em_step(mix(component), x))[1:]
    for start in (None, leaf):
        result = fit(x, leaf.estimator(), start=start)
        assert type(result.model) is type(leaf)
        assert_allclose(numbers(result.model), expected, rtol=1e-6)


def test_the_seed_fixes_the_starts():
    x = draws(APART, 100)
    first, again, other = (fit(x, TWO_GAUSSIANS, seed=seed, max_steps=1).starts for seed in (1, 1, 2))
    assert first == again != other


def test_weights_equal_repeated_rows_and_units_do_not_matter():
    x, repeats = draws(APART, 200), np.random.default_rng(0).integers(0, 4, 200)
    expected = fit(x.repeat(repeats), TWO_GAUSSIANS)
    weighted = fit(np.where(repeats > 0, x, np.nan), TWO_GAUSSIANS, weights=repeats)
    assert_allclose(weighted.starts, expected.starts, rtol=1e-12)
    rescaled = fit(x * 1e-50, TWO_GAUSSIANS, weights=repeats * 1e6, restarts=0)
    assert_allclose(rescaled.model.w, fit(x, TWO_GAUSSIANS, weights=repeats, restarts=0).model.w, rtol=1e-9)


def test_a_few_weighted_rows_among_many_are_found():
    weights = np.zeros(10_000)
    weights[1:4] = 1
    result = fit(np.arange(10_000), MixtureEstimator([ref.GaussianEstimator()]), weights=weights)
    assert_allclose(numbers(result.model), [1, 2, 2 / 3])


def test_keys_and_nesting_apply():
    halves = [MixtureEstimator([ref.ExponentialEstimator(keys="e"), ref.GaussianEstimator()]) for _ in range(2)]
    first, second = fit(draws(APART, 500), MixtureEstimator(halves), restarts=0, max_steps=5).model.components
    assert first.components[0] == second.components[0]
    assert first.components[1] != second.components[1]


def test_names_stay_with_their_estimators():
    names, x = ["a", "b", "c"], draws(APART, 300)
    estimators = [ref.GaussianEstimator(name="a"), ref.GammaEstimator(name="b"), ref.GaussianEstimator(name="c")]
    for max_steps in (0, 100):
        model = fit(x, MixtureEstimator(estimators, name="all"), max_steps=max_steps).model
        assert [leaf.name for leaf in (model, *model.components)] == ["all", *names]


def test_labels_can_be_fitted():
    result = fit(list("abacab"), MixtureEstimator([ref.CategoricalEstimator()]))
    assert result.model.components[0].pmap == pytest.approx({"a": 3 / 6, "b": 2 / 6, "c": 1 / 6})


def test_torch_gives_the_same_fit():
    torch = pytest.importorskip("torch")
    x, estimator = draws(APART, 40_000), mixture_object(APART).estimator()
    on_torch = fit(torch.asarray(x), estimator, restarts=0, max_steps=5, engine=torch)
    assert_allclose(on_torch.trace, fit(x, estimator, restarts=0, max_steps=5).trace, rtol=1e-13)


@dataclass(frozen=True)
class Drifting(ref.GaussianDistribution):
    """Its M-step is wrong: the mean always ends one past where it was."""

    def summarise(self, xp, block, weights, estimate):
        return super().summarise(xp, block, weights, estimate)._replace(mean=estimate.mu + 1)


def test_a_fall_is_reported_and_the_last_model_returned():
    dist = ref.HeterogeneousMixtureDistribution([Drifting(-1, 1)], [1])
    with pytest.warns(RuntimeWarning, match=r"fell at steps \[2, 3\]"):
        result = fit([-1, 1], dist.estimator(), start=dist, max_steps=3)
    assert result.falls == (2, 3)
    assert result.model.components[0].mu == 2


@pytest.mark.parametrize("component", [laws.GAUSSIAN, laws.GAMMA, laws.LOGNORMAL, laws.WEIBULL], ids=laws.describe)
def test_a_collapse_is_an_error_and_a_pseudo_count_its_remedy(component):
    dist = mixture_object(mix(laws.EXPONENTIAL, component))
    x = np.append(draws(mix(laws.EXPONENTIAL), 30), [4.7] * 30)
    with pytest.raises(ref.CollapseError, match=r"component 1.* collapsed.* pseudo-count"):
        fit(x, dist.estimator(), start=dist)
    assert fit(x, dist.estimator(1.0), start=dist).stopped == "converged"


def test_a_collapsed_start_is_listed_and_passed_over():
    x = draws(APART, 200)
    spike = mixture_object(mix(law("gaussian", mean=x[0], variance=1e-20), laws.GAUSSIAN))
    result = fit(x, TWO_GAUSSIANS, start=spike, restarts=1)
    assert result.starts == (None, result.log_likelihood)


def test_progress_is_shown_only_on_request(capsys):
    x = draws(APART, 50)
    fit(x, TWO_GAUSSIANS, max_steps=2)
    assert capsys.readouterr() == ("", "")
    fit(x, TWO_GAUSSIANS, max_steps=2, progress=True)
    assert " of 4: log-likelihood -" in capsys.readouterr().err
