import copy
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize_scalar

from stochref import CollapseError, mixture_em_step, mixture_log_density, mixture_object, mixture_posterior

from . import laws
from .laws import describe, draws, encode, law, mix, mp, numbers, stepped

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def exact_maximiser(component, x, weights):
    x, weights = ([mp.mpf(value) for value in column.tolist()] for column in (x, weights))

    def mean(f):
        return mp.fdot(weights, map(f, x)) / mp.fsum(weights)

    centre = mean(lambda v: v)
    match component["family"]:
        case "gaussian":
            return centre, mean(lambda v: (v - centre) ** 2)
        case "lognormal":
            log_mean = mean(mp.log)
            return log_mean, mean(lambda v: (mp.log(v) - log_mean) ** 2)
        case "gamma":
            gap = mp.log(centre) - mean(mp.log)
            shape = mp.findroot(lambda k: (mp.log(k) - mp.digamma(k)) / gap - 1, (0.5 / gap, 1 / gap), "anderson")
            return shape, centre / shape
        case "weibull":
            log_mean, unit = mean(mp.log), component["shape"]

            def score(k):
                tilted = mean(lambda v: (v / centre) ** k * mp.log(v)) / mean(lambda v: (v / centre) ** k)
                return 1 + k * (log_mean - tilted)

            shape = unit * mp.findroot(lambda s: score(s * unit), (0.9, 1.1), tol=1e-40)
            return shape, centre * mean(lambda v: (v / centre) ** shape) ** (1 / shape)
        case "exponential" | "poisson":
            return (centre,)
        case "geometric":
            return (1 / centre,)
        case "binomial":
            return centre / component["trials"], component["trials"]
        case "categorical":
            return [mean(lambda v, value=value: v == value) for value in sorted(set(x))]


HARD = [
    law("gaussian", mean=1.7e9, variance=1e-6),
    *(law("gamma", shape=k, scale=s) for k in (0.01, 14.0, 300.0, 1e7, 1e18) for s in (1e-9, 1.7)),
    law("lognormal", log_mean=21.25, log_variance=1e-18),
    law("weibull", shape=0.1, scale=1e-5),
    law("weibull", shape=1e9, scale=1.7e9),
    law("poisson", rate=1e12),
    law("binomial", trials=10**12, p=1 - 1e-11),
]


@pytest.mark.parametrize("component", [c for c in laws.FAMILIES if c is not laws.TWEEDIE] + HARD, ids=describe)
def test_one_component_gets_the_exact_maximiser(component):
    x, weights = draws(mix(component), 40), np.random.default_rng(1).exponential(size=40)
    expected = [1, *map(float, exact_maximiser(component, x, weights))]
    # The short formulas may amplify rounding 1,024 times.
    assert_allclose(numbers(mixture_em_step(mix(component), x, weights)), expected, rtol=5e-13)


@pytest.mark.parametrize("component", [c for c in HARD if c["family"] != "weibull"], ids=describe)
def test_row_by_row_updates_keep_their_digits(component):
    dist, x = mixture_object(mix(component)), np.sort(draws(mix(component), 40))
    accumulator = dist.estimator().accumulator_factory().make()
    for value in x:
        accumulator.update(value, 1.0, dist)
    expected = [1, *map(float, exact_maximiser(component, x, np.ones(40)))]
    assert_allclose(numbers(dist.estimator().estimate(None, accumulator.value())), expected, rtol=5e-13)


@pytest.mark.parametrize("model", [laws.CONTINUOUS, laws.DISCRETE])
def test_each_component_is_fitted_to_its_posterior_share(model):
    x, weights = draws(model, 300), np.random.default_rng(1).exponential(size=300)
    shares = weights * mixture_posterior(model, x).T
    result = mixture_em_step(model, x, weights)
    assert_allclose(result["weights"], shares.sum(axis=1) / weights.sum(), rtol=1e-13)
    for before, after, share in zip(model["components"], result["components"], shares, strict=True):
        # The Tweedie dispersion comes from differences of likelihoods, good to about 1e-11.
        assert_allclose(numbers(mix(after)), numbers(mixture_em_step(mix(before), x, share)), rtol=1e-10)


@pytest.mark.parametrize(("p", "rate"), [(1.01, 300), (1.1, 3), (1.5, 0.05), (1.5, 1e4), (1.5, 1e10), (1.99, 2)])
def test_tweedie_step_reaches_the_maximum(p, rate):
    phi = 1 / (rate * (2 - p))
    x = draws(mix(law("tweedie", mu=1.0, phi=phi, p=p)), 3000)
    (fitted,) = mixture_em_step(mix(law("tweedie", mu=3.0, phi=5 * phi, p=p)), x)["components"]

    def cost(log_phi):
        return -mixture_log_density(mix(fitted | {"phi": fitted["phi"] * np.exp(log_phi)}), x).mean()

    assert fitted["mu"] == pytest.approx(x.mean(), rel=1e-13)
    assert fitted["phi"] == pytest.approx(phi, rel=0.25)
    # Binning moves the dispersion by about 1e-5, and the likelihood by the square of that.
    assert cost(0) - minimize_scalar(cost, bounds=(-0.1, 0.1), options={"xatol": 1e-9}).fun < 1e-10


def powers_of_ten(low, high):
    return st.floats(low, high).map(lambda exponent: 10.0**exponent)


WEIBULLS = st.builds(law, st.just("weibull"), shape=powers_of_ten(-1, 1.7), scale=powers_of_ten(-2, 2))
TWEEDIES = st.builds(
    law, st.just("tweedie"), mu=powers_of_ten(-1, 2), phi=powers_of_ten(-2, 0), p=st.floats(1.01, 1.99)
)


@seeded
@given(st.tuples(WEIBULLS, WEIBULLS) | st.tuples(TWEEDIES, TWEEDIES), st.integers(0, 100))
def test_climbing_steps_never_lower_the_likelihood_from_any_start(pair, seed):
    truth, start = map(mix, pair)
    x = draws(truth, 150, seed)
    x = x[np.isfinite(mixture_log_density(start, x))]
    if len(np.unique(x)) < 3:
        return
    dist, trace = mixture_object(start), []
    for _ in range(6):
        trace.append(dist.seq_log_density(encode(dist, x)).mean())
        dist = stepped(dist, x)
    assert np.all(np.diff(trace) >= -1e-10 * (1 + np.abs(trace[1:])))


def test_weibull_statistics_converge_to_the_maximiser_in_a_few_steps():
    x, dist = draws(mix(laws.WEIBULL), 60), mixture_object(mix(law("weibull", shape=0.3, scale=50.0)))
    for _ in range(10):
        dist = stepped(dist, x)
    assert_allclose(numbers(dist)[1:], np.array(exact_maximiser(laws.WEIBULL, x, np.ones(60)), float), rtol=1e-12)


def test_weibull_recovers_from_a_start_far_too_narrow():
    x = np.array([1e-9, 1e-3, 50.0, 175.0, 200.0])
    far, near = (mixture_em_step(mix(law("weibull", shape=shape, scale=175.0)), x) for shape in (3000.0, 0.2))
    assert_allclose(numbers(far), numbers(near), rtol=1e-12)


@pytest.mark.parametrize("model", [laws.CONTINUOUS, laws.DISCRETE])
def test_only_the_ratios_of_positive_weights_matter(model):
    x, repeats = draws(model, 200), np.random.default_rng(1).integers(0, 4, 200)
    expected = numbers(mixture_em_step(model, x.repeat(repeats)))
    junk = np.append(x, [np.nan, -1e300, np.inf, 0.5])
    for factor in (1, 1e-310, 1e307):
        observed = mixture_em_step(model, junk, np.append(repeats, [0, 0, 0, 0]) * factor)
        assert_allclose(numbers(observed), expected, rtol=1e-10)


@pytest.mark.parametrize("component", laws.FAMILIES, ids=describe)
def test_a_component_without_mass_keeps_its_parameters(component):
    model = mix(component, component, weights=[0.0, 1.0])
    result = mixture_em_step(model, draws(model, 50))
    assert result["weights"] == [0, 1]
    assert result["components"][0] == component


def test_mass_that_underflows_in_all_rows_but_one_is_no_collapse():
    far = law("gaussian", mean=40.0, variance=1.0)
    result = mixture_em_step(mix(laws.GAUSSIAN, far), [-10.0, -5.0, 4.0])
    assert result["components"][1] == far
    assert result["weights"][1] < 1e-250


@pytest.mark.parametrize("component", laws.CONTINUOUS["components"], ids=describe)
def test_a_collapse_names_the_component(component):
    x = np.full(7, 0.0 if component is laws.EXPONENTIAL else 1.1)
    with pytest.raises(CollapseError, match=r"component 0: .* collapsed"):
        mixture_em_step(mix(component), x, np.linspace(0.1, 1, 7))


def test_a_width_below_rounding_is_a_collapse_too():
    with pytest.raises(CollapseError, match="cannot resolve"):
        mixture_em_step(mix(laws.GAMMA), [1.1, 2.0], [1, 1e-60])


def test_a_tweedie_that_owns_only_zeros_becomes_an_atom():
    model = mixture_em_step(mix(laws.TWEEDIE, law("gaussian", mean=1e4, variance=1.0)), [0, 0, 9999, 10001])
    assert mixture_object(model).density(0) == pytest.approx(0.5, rel=1e-15)


def test_arguments_come_back_unchanged():
    model, x, weights = copy.deepcopy(laws.CONTINUOUS), draws(laws.CONTINUOUS, 50), np.linspace(0, 3, 50)
    mixture_em_step(model, x, weights)
    assert model == laws.CONTINUOUS
    assert_array_equal(x, draws(model, 50))
    assert_array_equal(weights, np.linspace(0, 3, 50))


@pytest.mark.parametrize("model", [mix(laws.GAUSSIAN, laws.GAMMA, laws.WEIBULL), laws.DISCRETE])
def test_working_memory_does_not_grow_with_the_rows(model):
    dist, peaks = mixture_object(model), []
    for rows in (300_000, 1_500_000):
        encoded, weights = encode(dist, draws(model, rows)), np.ones(rows)
        accumulator = dist.estimator().accumulator_factory().make()
        accumulator.seq_update(encoded, weights, dist)
        tracemalloc.start()
        accumulator.seq_update(encoded, weights, dist)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 120_000  # a tenth of a byte for each added row
