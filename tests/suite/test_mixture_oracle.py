"""The mixture oracle against SciPy, mpmath and a general optimiser; and the reading of a subject's model."""

import json

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special

from stochcheck.engine.cases.generation import generate
from stochcheck.evidence.precision import FLOAT32, FLOAT64
from stochcheck.families.tweedie import Tweedie
from stochcheck.laws.mixture import cases, data
from stochcheck.laws.mixture.answers import read_model
from stochcheck.laws.mixture.continuous import Gamma, Gaussian
from stochcheck.laws.mixture.counts import Binomial, Poisson
from stochcheck.laws.mixture.law import EXAMPLE
from stochcheck.laws.mixture.oracle import FAMILIES, Mixture
from stochcheck.spec import Abstain, WrongAnswer
from tests.zoo.correct import mixture_plain as plain

CORE = cases.models(cases.EVERY_SET, 1, cases.EDGES, **cases.AXES, **cases.DATA)


@pytest.fixture(autouse=True)
def _as_the_engine_runs_checks():
    with np.errstate(all="ignore"):
        yield


def two_of(family, shape=3.0):
    return Mixture.of(cases.build(family, 2, shape=shape, layout=5))


def step_of(mixture, x):
    return mixture.step(np.array(x), np.ones(len(x)), FLOAT64)


@pytest.mark.parametrize("shape", [0.1, 3.0, 80.0, 3000.0])
@pytest.mark.parametrize("family", FAMILIES)
def test_log_densities_agree_with_scipy(family, shape):
    mixture = two_of(family, shape)
    x, _ = data.points(mixture, unsupported=True)
    expected = plain.mixture_log_density(mixture.plain(), x)
    np.testing.assert_allclose(mixture.scores(x).log_density, expected, rtol=1e-10, atol=1e-10)


@pytest.mark.parametrize("families", [*FAMILIES, *cases.ENDS])
def test_eighty_components_and_the_ends_of_parameters_agree_with_scipy(families):
    mixture = Mixture.of(cases.build(families, 80, separation=0.5, layout=5))
    x, scores = data.points(mixture)
    x, scores = x[::40], scores[::40]
    np.testing.assert_allclose(scores.log_density, plain.mixture_log_density(mixture.plain(), x), rtol=1e-10)
    np.testing.assert_allclose(scores.posterior, plain.mixture_posterior(mixture.plain(), x), atol=1e-10)
    assert mixture.partition(FLOAT64, 32).probabilities.max() < (
        0.6 if "(" in families else 0.3 if mixture.counts else 0.06
    )


@pytest.mark.parametrize(("end", "value"), list(zip(cases.AT_ENDS, (0, 0, 6, 1, 1), strict=True)))
def test_a_count_at_the_end_of_its_parameter_has_one_value(end, value):
    mixture, x = Mixture.of(cases.build(end, 1)), np.arange(-1.0, 9)
    assert np.array_equal(mixture.scores(x).log_density, np.where(x == value, 0, -np.inf))
    assert np.array_equal(mixture.tails(x), [x >= value, x < value])
    assert step_of(mixture, [value] * 3).points == [0]


@pytest.mark.parametrize("p", [1.1, 1.5, 1.9])
@pytest.mark.parametrize("rate", [0.05, 20.0, 200.0])
def test_the_short_tweedie_series_is_the_proven_one(rate, p):
    one, x = Tweedie(3.0, 3.0 ** (2 - p) / ((2 - p) * rate), p), np.append(0, np.geomspace(1e-20, 1e5, 200))
    (found, conditioning), right = one.score(x), one.logpdf(x)
    assert np.all(np.abs(found - right) <= 16 * FLOAT64.eps * np.maximum(conditioning, np.abs(right)))


@pytest.mark.parametrize("family", FAMILIES)
def test_cells_hold_the_mass_of_the_density(family):
    mixture = two_of(family)
    cells = mixture.partition(FLOAT64)
    low, high = cells.edges[:-1], cells.edges[1:]
    if mixture.counts:
        masses = [
            np.exp(mixture.scores(np.arange(a + 0.5, b)).log_density).sum() for a, b in zip(low, high, strict=True)
        ]
    else:
        # Cubing the nodes smooths the power of x with which a Tweedie density starts.
        nodes, weights = special.roots_sh_legendre(40)
        x = low[:, None] + (high - low)[:, None] * nodes**3
        masses = (
            np.exp(mixture.scores(x.ravel()).log_density).reshape(x.shape) @ (3 * nodes**2 * weights) * (high - low)
        )
    np.testing.assert_allclose(cells.probabilities[1:-1], masses, rtol=1e-6, atol=1e-9)
    assert cells.probabilities.sum() == pytest.approx(1, abs=1e-14)


@mpmath.workdps(50)
def test_large_parameters_lose_no_digits():
    big, x = mpmath.mpf(10**9), 1_000_020_000
    right = {
        Poisson(1e9): x * mpmath.log(big) - big - mpmath.loggamma(x + 1),
        Gamma(1e9, 1.0): (big - 1) * mpmath.log(x) - x - mpmath.loggamma(big),
        Binomial(2 * 10**9, 0.5): mpmath.log(mpmath.binomial(2 * big, x)) - 2 * big * mpmath.log(2),
    }
    for family, value in right.items():
        assert family.score(np.array([float(x)]))[0][0] == pytest.approx(float(value), rel=1e-11)


@pytest.mark.parametrize(
    "family", ["gaussian", "exponential", "gamma", "lognormal", "poisson", "geometric", "binomial"]
)
def test_an_optimiser_finds_the_same_maximiser(family):
    mixture = two_of(family)
    x, weights = data.sample(mixture, 40, True, 0.0, 3)
    shares = weights * plain.mixture_posterior(mixture.plain(), x)[:, 1]
    found = {name: one.value for name, one in mixture.step(x, weights, FLOAT64).parameters[1].items()}
    start = mixture.components[1].plain()

    def loss(values):
        scores = plain.score(start | dict(zip(found, values, strict=True)), x[shares > 0])
        return -shares[shares > 0] @ np.nan_to_num(scores, nan=-np.inf) / shares.sum()

    best = optimize.minimize(loss, [start[name] for name in found], method="Nelder-Mead", tol=1e-9)
    np.testing.assert_allclose(list(found.values()), best.x, rtol=1e-5)


@mpmath.workdps(50)
@pytest.mark.parametrize("shape", [0.01, 0.5, 30.0, 1e5, 1e7])
def test_the_gamma_shape_is_right_to_its_stated_conditioning(shape):
    mixture = Mixture(np.ones(1), [Gamma(shape, 2.0)])
    x, _ = data.sample(mixture, 30, False, 0.0, 0)
    gap = mpmath.log(mpmath.fsum(x) / len(x)) - mpmath.fsum(map(mpmath.log, x)) / len(x)
    right = mpmath.findroot(lambda k: mpmath.log(k) - mpmath.digamma(k) - gap, (0.5 / gap, 1 / gap), solver="anderson")
    found = step_of(mixture, x).parameters[0]["shape"]
    assert abs(found.value - right) <= FLOAT64.eps * found.conditioning


def test_a_large_offset_costs_the_variance_nothing():
    mixture = Mixture(np.ones(1), [Gaussian(1.7e9, 1.0)])
    found = step_of(mixture, 1.7e9 + np.arange(4)).parameters[0]
    assert (found["mean"].value, found["variance"].value) == (1.7e9 + 1.5, 1.25)
    with pytest.raises(Abstain, match="offset"):
        mixture.held_in(FLOAT32)


@pytest.mark.parametrize(("x", "reason"), [([2.0, 2.0], "collapses"), ([1.0, -1.0], "supports")])
def test_the_oracle_abstains_where_a_step_is_unspecified(x, reason):
    with pytest.raises(Abstain, match=reason):
        step_of(Mixture(np.ones(1), [Gamma(2.0, 1.0)]), x)


def test_generated_models_are_plain_and_valid():
    for case in generate(CORE, 64, [1]):
        model = json.loads(json.dumps(case["model"]))
        mixture = Mixture.of(model)
        assert sum(model["weights"]) == pytest.approx(1, abs=1e-12)
        assert len({one.counts for one in mixture.components}) == 1
        assert read_model(model, mixture, range(len(mixture.weights))).plain() == model


def test_a_given_model_is_left_alone_and_names_the_form():
    case = CORE.complete({"model": EXAMPLE, "weighted": True})
    assert case["model"] == EXAMPLE
    assert CORE.form_of(case) == "exponential + gamma + gaussian, weighted data"


JUNK = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=2) | st.just(np.ones((2, 2))),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["family", "p"]), inner),
    max_leaves=4,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.sampled_from(list(FAMILIES)), JUNK, st.data())
def test_a_malformed_model_is_a_wrong_answer_and_any_other_can_be_scored(family, junk, choices):
    before = two_of(family)
    model = before.plain()
    component = model["components"][1]
    places = [(model, "weights"), (model, "components"), (model["components"], 0), *((component, k) for k in component)]
    holder, key = choices.draw(st.sampled_from(places))
    holder[key] = junk
    try:
        after = read_model(model, before, [0, 1])
    except WrongAnswer:
        return
    assert after.scores(np.array([1.0, 2.0])).log_density.shape == (2,)
