"""`fit` reaches the maximum that the data has, and not one that chance has made."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

import stochref as ref
from stochref import HeterogeneousMixtureEstimator as MixtureEstimator
from stochref import fit, mixture_log_density, mixture_object
from stochref.mixture.fitting import derivatives
from stochref.mixture.fitting.coordinates import MOVES
from stochref.mixture.fitting.likelihood import Likelihood
from stochref.mixture.fitting.points import Points

from .laws import draws, law, mix, numbers


def normal(mean, deviation=1.0):
    return law("gaussian", mean=mean, variance=deviation**2)


def gaussians(count, **options):
    return MixtureEstimator([ref.GaussianEstimator() for _ in range(count)], **options)


def clusters(seed, *groups):
    """Rows for each (mean, deviation, count), in random order."""
    rng = np.random.default_rng(seed)
    return rng.permutation(np.concatenate([rng.normal(*group) for group in groups]))


def means(result):
    return sorted(leaf.mu for leaf in result.model.components)


@pytest.mark.parametrize("seed", range(8))
def test_small_clusters_beside_a_large_one(seed):
    x = clusters(seed, (0, 1, 1600), (10, 1, 200), (20, 1, 200))
    assert_allclose(means(fit(x, gaussians(3))), [0, 10, 20], atol=0.5)


UNEQUAL = {
    "gamma": [law("gamma", shape=100.0, scale=scale) for scale in (0.01, 0.03, 0.09)],
    "lognormal": [law("lognormal", log_mean=mean, log_variance=1.0) for mean in (-20.0, 0.0, 20.0)],
    "weibull": [law("weibull", shape=10.0, scale=scale) for scale in (1.0, 3.0, 9.0)],
    "exponential": [law("exponential", mean=mean) for mean in (1.0, 1e3, 1e6)],
    "tweedie": [law("tweedie", mu=mu, phi=0.3, p=1.4) for mu in (0.5, 30.0, 150.0)],
    "poisson": [law("poisson", rate=rate) for rate in (2.0, 40.0, 120.0)],
    "large counts": [law("poisson", rate=1e9 + shift) for shift in (0, 3e5, 6e5)],
    "geometric": [law("geometric", p=p) for p in (0.5, 1e-3, 1e-6)],
    "binomial": [law("binomial", trials=200, p=p) for p in (0.1, 0.5, 0.9)],
    "skews": [law("weibull", shape=9.0, scale=30.0), law("lognormal", log_mean=2.0, log_variance=0.1), normal(-9.0)],
    "counts": [law("binomial", trials=50, p=0.9), law("geometric", p=0.4), law("poisson", rate=100.0)],
}


@pytest.mark.parametrize("large", [0, 2])
@pytest.mark.parametrize("components", UNEQUAL.values(), ids=UNEQUAL)
def test_every_family_finds_its_place_under_unequal_weights(components, large):
    truth = mix(*components, weights=[0.9 if k == large else 0.05 for k in range(3)])
    x, weights = draws(truth, 4000), np.random.default_rng(1).exponential(size=4000)
    result = fit(x, mixture_object(truth).estimator(), weights=weights)
    assert result.log_likelihood > weights @ mixture_log_density(truth, x)


@pytest.mark.parametrize("seed", range(3))
def test_overlapping_components_reach_a_maximum_above_em_from_the_truth(seed):
    truth = mix(normal(0, 2), normal(3, 0.6), normal(5, 1.5), normal(7, 0.5), weights=[0.05, 0.8, 0.1, 0.05])
    x, dist = draws(truth, 30_000, seed), mixture_object(truth)
    result = fit(x, gaussians(4))
    assert result.stopped == "converged"
    assert result.log_likelihood > fit(x, dist.estimator(), start=dist).log_likelihood - 1


@pytest.mark.parametrize(
    "groups",
    [[(40, 1, 5)], [(1e6, 1, 20), (1e6 + 20, 1, 20)], [(0.3, 1e-7, 300)]],
    ids=["five far rows", "two clusters very far out", "a narrow cluster within"],
)
def test_rare_clusters_among_many_rows(groups):
    result = fit(clusters(0, (0, 1, 100_000), *groups), gaussians(1 + len(groups)))
    assert_allclose(np.sort(result.model.w)[:-1] * 100_000, [rows for _, _, rows in groups], rtol=0.02)


def test_a_faint_component_wins_over_a_higher_spike():
    start, leads = mixture_object(mix(normal(0.5, 1.3), normal(0.5001, 1e-4))), []
    for seed in range(8):
        x = np.append(clusters(seed, (0, 1, 300), (2, 1, 100)), [0.5, 0.5001, 0.5002])
        spike, result = fit(x, gaussians(2), start=start), fit(x, gaussians(2))
        assert spike.model.w.min() * len(x) < 4 < result.model.w.min() * len(x)
        leads.append(spike.log_likelihood - result.log_likelihood)
    assert max(leads) > 1


def test_surplus_components_seldom_become_spikes():
    fits = [fit(clusters(seed, (0, 1, 1000)), gaussians(3)) for seed in range(20)]
    assert sum(min(leaf.sigma2 for leaf in result.model.components) < 0.05**2 for result in fits) <= 4


@dataclass(frozen=True)
class OwnFamily(ref.GaussianDistribution):
    """Newton's method knows nothing of it."""


@pytest.mark.parametrize(
    "estimator",
    [
        gaussians(3, fixed_weights=[0.05, 0.8, 0.15]),
        gaussians(3, pseudo_count=1.0),
        mixture_object(mix(normal(20), normal(0), normal(10))).estimator(1.0),
        MixtureEstimator([OwnFamily(0, 1).estimator()] * 3),
    ],
    ids=["fixed weights", "smoothed weights", "pseudo-counts", "a family of one's own"],
)
def test_constraints_do_not_hide_small_clusters(estimator):
    model = fit(clusters(0, (0, 1, 4000), (10, 1, 750), (20, 1, 250)), estimator).model
    by_weight = [model.components[k] for k in np.argsort(-model.w)]
    assert_allclose([(leaf.mu, leaf.sigma2) for leaf in by_weight], [(0, 1), (10, 1), (20, 1)], atol=0.4)


def test_the_closed_form_derivatives_equal_the_differences():
    dist = mixture_object(mix(normal(0, 2), normal(1, 0.5), weights=[0.3, 0.7]))
    likelihood = Likelihood(Points.of(clusters(0, (0.5, 1, 50)), np.ones(50)), dist.components)
    at, move = likelihood.candidate([0, 1], dist.components, dist.w), MOVES[ref.GaussianDistribution][1]
    first, second = derivatives._by_differences(likelihood, at, (2, 2), [move, move])
    closed_first, closed_second = derivatives._of_gaussians(likelihood, at)
    assert_allclose(closed_first, first, atol=1e-4)
    assert_allclose(closed_second, second, atol=2e-3)


@pytest.mark.parametrize(("p", "rate"), [(1.05, 1), (1.3, 0.1), (1.6, 2), (1.9, 5)])
def test_the_tweedie_power_is_estimated(p, rate):
    phi = 1 / (rate * (2 - p))
    x = draws(mix(law("tweedie", mu=1.0, phi=phi, p=p)), 3500)
    result = fit(x * 1e4, ref.TweedieEstimator(p=None))
    bounds = [(phi / 2, phi * 2), (1.01, 1.99)]
    best = minimize(lambda v: -ref.tweedie_logpdf(x, x.mean(), *v).sum(), [phi, p], method="Nelder-Mead", bounds=bounds)
    assert type(result.model) is ref.TweedieDistribution
    assert_allclose(numbers(result.model), [1e4 * x.mean(), best.x[0] * 1e4 ** (2 - best.x[1]), best.x[1]], rtol=2e-3)


def test_the_power_is_estimated_in_a_mixture_by_plain_steps_too():
    truth = mix(law("tweedie", mu=1.0, phi=1.0, p=1.25), normal(15))
    x, estimator = draws(truth, 2000), MixtureEstimator([ref.TweedieEstimator(p=None), ref.GaussianEstimator()])
    start = mixture_object(mix(law("tweedie", mu=2.0, phi=2.0, p=1.7), normal(14)))
    result, plain = fit(x, estimator), fit(x, estimator, start=start, max_steps=7)
    assert plain.falls == ()
    assert result.model.components[0].p == pytest.approx(1.25, abs=0.07)
    assert plain.model.components[0].p == pytest.approx(result.model.components[0].p, abs=1e-3)


def test_the_power_stays_in_its_range_and_takes_a_pseudo_count():
    counts = np.random.default_rng(0).poisson(3, 500)
    assert fit(counts, ref.TweedieEstimator(p=None)).model.p == pytest.approx(1.01)
    pulled = fit([0, 1, 2.5], ref.TweedieEstimator(None, 1e4, (2.0, 1.0, 1.7)), restarts=0).model
    assert_allclose(numbers(pulled), [2, 1, 1.7], rtol=0.02)
    with pytest.raises(ValueError, match=r"must be \(mu, phi, p\)"):
        fit([0, 1, 2.5], ref.TweedieEstimator(None, 1.0, (2.0, 1.0)))


def test_the_criteria_count_the_parameters_that_were_fitted():
    x = draws(mix(law("tweedie", mu=1.0, phi=1.0, p=1.25)), 500)
    cases = [(ref.TweedieEstimator(1.25), 2), (ref.TweedieEstimator(p=None), 3), (gaussians(1), 2)]
    cases.append((MixtureEstimator([ref.TweedieEstimator(p=None), ref.GammaEstimator()], fixed_weights=[0.9, 0.1]), 5))
    for estimator, parameters in cases:
        result = fit(x, estimator, weights=np.full(500, 2.0))
        deviance = -4 * mixture_log_density(result.model.to_dict(), x).sum()
        assert (result.aic, result.bic) == pytest.approx(
            (deviance + 2 * parameters, deviance + np.log(1000) * parameters)
        )


def test_a_tweedie_with_no_rows_is_an_ordinary_law():
    estimator = ref.TweedieEstimator(p=None)
    assert estimator.estimate(None, estimator.make().value()) == ref.TweedieDistribution(1.0, 1.0, 1.5)
