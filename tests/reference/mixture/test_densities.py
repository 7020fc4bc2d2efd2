import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from stochref import mixture_log_density, mixture_object, mixture_posterior, tweedie_logpdf

from . import laws
from .laws import describe, draws, encode, exact_log_density, law, mix, mp

EXTREME = [
    law("gaussian", mean=1.7e9, variance=1e-4),
    law("gaussian", mean=0.0, variance=1e-310),
    law("exponential", mean=1e-200),
    *(law("gamma", shape=k, scale=s) for k in (1e-8, 0.3, 20.0, 150.0, 1e5, 3e5, 1e18) for s in (1e-9, 1.7, 1e30)),
    *(law("lognormal", log_mean=m, log_variance=v) for m in (-300.0, 0.0, 21.25) for v in (1e-18, 1e-3, 100.0)),
    *(law("weibull", shape=k, scale=s) for k in (0.05, 20.0, 1e9) for s in (1e-20, 1.0, 1.7e9)),
    *(law("poisson", rate=rate) for rate in (1e-200, 0.3, 15.5, 2e5, 3e5, 1e15)),
    *(law("geometric", p=p) for p in (1e-15, 1 - 1e-15)),
    *(law("binomial", trials=n, p=p) for n in (1, 17, 10**5, 10**15) for p in (1e-14, 0.3, 1 - 1e-9)),
]


@pytest.mark.parametrize("engine", ["numpy", "torch"])
@pytest.mark.parametrize("component", [c for c in laws.FAMILIES if c is not laws.TWEEDIE] + EXTREME, ids=describe)
def test_log_density_matches_sixty_digits(component, engine):
    pytest.importorskip(engine)
    dist = mixture_object(mix(component))
    x = draws(mix(component), 12)
    if component["family"] not in ("categorical", "weibull"):
        x = np.concatenate([x, np.ceil(x / 3) if dist.discrete else x / 3 + x[0]])
    expected = np.array([float(exact_log_density(component, value)) for value in x])
    observed = np.asarray(dist.backend_seq_log_density(encode(dist, x), engine))
    # The short formulas may amplify rounding 512 times, in each of a few terms.
    assert_allclose(observed, expected, rtol=5e-13, atol=5e-13)


def test_mixture_is_the_weighted_sum_of_its_components():
    model = mix(laws.GAUSSIAN, laws.GAMMA, laws.WEIBULL, weights=[0.2, 0.3, 0.5])
    x = np.array([1e-3, 2.0, 7.0, 60.0, 5e3])
    for value, log_density, posterior in zip(
        x, mixture_log_density(model, x), mixture_posterior(model, x), strict=True
    ):
        pairs = zip(model["weights"], model["components"], strict=True)
        terms = [weight * mp.exp(exact_log_density(component, value)) for weight, component in pairs]
        assert log_density == pytest.approx(float(mp.log(sum(terms))), rel=1e-14)
        # A posterior near 1e-300 is the exponential of a difference near 700, with that many ulps of error.
        assert_allclose(posterior, [float(term / sum(terms)) for term in terms], rtol=1e-12, atol=1e-320)


def test_weights_survive_a_far_outlier():
    model = mix(laws.GAUSSIAN, laws.GAUSSIAN, weights=[0.3, 0.7])
    assert_allclose(mixture_posterior(model, [1e12]), [[0.3, 0.7]], rtol=1e-15)


@pytest.mark.parametrize("component", laws.FAMILIES, ids=describe)
def test_values_outside_the_support_have_no_density(component):
    outside = [math.inf, -math.inf]
    if component is not laws.GAUSSIAN:
        outside += [-1.0, -1e300]
    if component in laws.DISCRETE["components"]:
        outside += [2.5, 1e-300]
    outside += {"geometric": [0], "binomial": [31], "categorical": [1, 4], "lognormal": [0]}.get(
        component["family"], []
    )
    assert_array_equal(mixture_log_density(mix(component), outside), -math.inf)
    assert_array_equal(mixture_posterior(mix(component, component), outside), 0.5)


@pytest.mark.parametrize(
    ("component", "certain"),
    [
        (law("binomial", trials=5, p=0.0), 0),
        (law("binomial", trials=5, p=1.0), 5),
        (law("binomial", trials=0, p=0.3), 0),
        (law("geometric", p=1.0), 1),
        (law("poisson", rate=0.0), 0),
    ],
)
def test_certain_outcomes(component, certain):
    values = np.arange(7)
    assert_allclose(mixture_log_density(mix(component), values), np.where(values == certain, 0, -np.inf), atol=1e-15)
    assert_array_equal(draws(mix(component), 50), certain)


@pytest.mark.parametrize("family", ["gamma", "weibull"])
@pytest.mark.parametrize(("shape", "density", "share"), [(0.5, math.inf, 1), (1, 0.5, 0.5), (2, 0.25, 0)])
def test_density_at_zero_is_the_limit(family, shape, density, share):
    model = mix(law(family, shape=shape, scale=2.0), laws.EXPONENTIAL)
    assert mixture_object(model).density(0) == pytest.approx(density)
    assert_allclose(mixture_posterior(model, [0]), [[share, 1 - share]])


def test_an_atom_outweighs_any_density_unless_its_weight_is_zero():
    components = laws.EXPONENTIAL, law("gamma", shape=0.5, scale=1.0), laws.TWEEDIE
    model = mix(*components, weights=[0.5, 0.25, 0.25])
    assert_array_equal(mixture_posterior(model, [0]), [[0, 0, 1]])
    assert mixture_log_density(model, 0) == pytest.approx(math.log(0.25) + tweedie_logpdf(0, 2, 1, 1.5))
    assert mixture_log_density(mix(*components, weights=[1, 0, 0]), 0) == pytest.approx(-math.log(2))


@pytest.mark.parametrize(("model", "rows"), [(laws.CONTINUOUS, 70_000), (laws.DISCRETE, 300_000)])
def test_results_do_not_depend_on_the_blocks(model, rows):
    x = draws(model, rows)
    # The Tweedie series is interpolated on long inputs, to about 1e-14.
    assert_allclose(mixture_log_density(model, x)[::997], mixture_log_density(model, x[::997]), rtol=1e-12)
    assert_allclose(mixture_posterior(model, x)[::997], mixture_posterior(model, x[::997]), rtol=1e-12)


@pytest.mark.parametrize("model", [laws.CONTINUOUS, laws.DISCRETE])
def test_other_shapes_and_types(model):
    x = np.arange(6.0)
    expected = mixture_log_density(model, x)
    frozen = x.copy()
    frozen.flags.writeable = False
    for form in (x.tolist(), x.astype(np.float32), x.astype(np.uint8), x.astype(">f8"), x.repeat(2)[::2], frozen):
        assert_array_equal(mixture_log_density(model, form), expected)
    assert_array_equal(mixture_log_density(model, x.reshape(2, 3)), expected.reshape(2, 3))
    assert mixture_posterior(model, []).shape == (0, len(model["weights"]))
    assert mixture_log_density(model, []).shape == (0,)


@pytest.mark.parametrize("component", [law("gaussian", mean=0.0, variance=2.0), law("poisson", rate=3.0)])
@pytest.mark.parametrize("rows", [1, 50])
def test_an_encoding_outlives_changes_to_its_data(component, rows):
    dist, x = mixture_object({"weights": [1.0], "components": [component]}), np.arange(float(rows))
    encoded = dist.dist_to_encoder().seq_encode(x)
    before = dist.seq_log_density(encoded)
    x += 7
    assert_array_equal(dist.seq_log_density(encoded), before)
