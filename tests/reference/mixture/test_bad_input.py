import math

import numpy as np
import pytest

import stochref as ref
from stochref import fit, mixture_em_step, mixture_log_density, mixture_object, mixture_rng

from . import laws
from .laws import gathered, law, mix

PAIR = mix(laws.GAMMA, laws.EXPONENTIAL)
DIST = mixture_object(PAIR)
ESTIMATOR = DIST.estimator()
LEAVES = ESTIMATOR.estimators
RNG = np.random.default_rng(0)


@pytest.mark.parametrize("component", laws.FAMILIES, ids=laws.describe)
@pytest.mark.parametrize("value", [math.nan, math.inf, -1.0, None, "1"])
def test_each_invalid_parameter_is_refused_by_name(component, value):
    for name in component.keys() - {"family"}:
        if value == -1 and component in (laws.GAUSSIAN, laws.LOGNORMAL) and name.endswith("mean"):
            continue
        with pytest.raises(ValueError, match=f"component 1, .*{name}.* must"):
            mixture_object(mix(component, component | {name: value}))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (PAIR | {"weights": [0.5, 0.6]}, "sum to 1"),
        (PAIR | {"weights": [1.5, -0.5]}, "entry 1 is -0.5"),
        (PAIR | {"weights": [math.nan, 1]}, "entry 0 is nan"),
        (PAIR | {"weights": [1]}, "2 entries"),
        ({"weights": [], "components": []}, "at least one"),
        ({"weights": [1]}, "components"),
        ({"weights": [1], "components": None}, "components"),
        (mix(laws.GAMMA, laws.POISSON), "count and continuous"),
        (mix(law("cauchy")), "family must be one of"),
        (mix(law("gamma", shape=1.0, rate=1.0)), "are shape, scale"),
        (mix(law("gamma", shape=1e200, scale=1e200)), "overflows"),
        (mix(law("gaussian", mean=0, variance=0)), "variance"),
        (mix(law("geometric", p=0)), "p must"),
        (mix(law("binomial", trials=3, p=1.5)), "p must"),
        (mix(law("binomial", trials=2.5, p=0.5)), "whole number"),
        (mix(law("binomial", trials=2**60, p=0.5)), "at most"),
        (mix(law("tweedie", mu=1, phi=1, p=2.5)), "p must"),
        (mix(law("categorical", probabilities=[0.5, 0.4])), "sum to 1"),
    ],
)
def test_invalid_models(model, message):
    with pytest.raises(ValueError, match=message):
        mixture_log_density(model, [1.0])


@pytest.mark.parametrize("run", [mixture_em_step, lambda _, x, weights: fit(x, ESTIMATOR, weights=weights)])
@pytest.mark.parametrize(
    ("x", "weights", "message"),
    [
        ([1, math.nan, 2], None, "row 1 of the data is NaN"),
        ([1, 2, -3], None, "row 2 has positive weight, but no component supports"),
        ([-1, math.inf, 3], [0, 1, 1], "row 1 has positive weight"),
        ([1, 2], [1, -1], "entry 1 is -1"),
        ([1, 2], [1, math.inf], "entry 1 is inf"),
        ([1, 2], [1], "2 entries"),
        ([1, 2], [0, 0], "positive"),
        ([], None, "positive"),
        ([[1, 2], [3, 4]], None, "one-dimensional"),
        (["1", "2"], None, "real numbers"),
        ([1j, 2], None, "real numbers"),
    ],
)
def test_invalid_data(run, x, weights, message):
    with pytest.raises(ValueError, match=message):
        run(PAIR, x, weights)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mixture_em_step(mix(laws.POISSON), [3, 2.5, 1, 2.5], [1, 0, 1, 1]), "row 3 "),
        (lambda: mixture_em_step(mix(laws.GAUSSIAN), [1e153, -1e153] * 999), "overflows"),
        (lambda: gathered(ref.GammaDistribution(1, 1), [1, 0]), "row 1 "),
        (lambda: mixture_em_step(mix(law("gamma", shape=0.5, scale=1)), [1, 0]), "row 1 .* gamma family cannot"),
        (lambda: mixture_rng(PAIR, -1, RNG), "n must"),
        (lambda: mixture_rng(mix(law("poisson", rate=1e17)), 1, RNG), "cannot draw"),
        (lambda: mixture_rng(mix(law("geometric", p=1e-30)), 1, RNG), "cannot draw"),
        (lambda: DIST.sampler().sample(2.5), "size must"),
        (lambda: DIST.seq_log_density([1.0, 2.0]), "seq_encode first"),
        (lambda: DIST.seq_log_density(laws.encode(mixture_object(mix(laws.GAMMA)), [1])), "encoded for"),
        (lambda: DIST.seq_log_density(laws.encode(mixture_object(mix(*[laws.GAUSSIAN] * 2)), [1])), "encoded for"),
        (lambda: DIST.backend_seq_log_density(laws.encode(DIST, [1]), "fortran"), "engine must"),
        (lambda: ref.HeterogeneousMixtureDistribution(DIST.components), "as w or as weights"),
        (lambda: ref.HeterogeneousMixtureEstimator(LEAVES, fixed_weights=[1, 1]), "fixed_weights must sum"),
        (lambda: ref.HeterogeneousMixtureEstimator(LEAVES, pseudo_count=-1), "pseudo_count must"),
        (lambda: ref.HeterogeneousMixtureEstimator(LEAVES, keys="ab"), "keys must"),
        (lambda: ref.GaussianEstimator(1.0), "needs a suff_stat"),
        (lambda: gathered(DIST, [1, 2]).combine(gathered(mixture_object(mix(laws.GAMMA)), [1]).value()), "for 2"),
        (lambda: gathered(DIST.components[0], [1]).combine((1.0, 2.0)), "not a statistic of Gamma"),
        (lambda: fit([1, 2], ESTIMATOR, start=mixture_object(mix(laws.GAMMA))), "start must"),
        (lambda: fit([1, 2], DIST), "estimator must"),
    ],
)
def test_misuse(call, message):
    with pytest.raises(ValueError, match=message):
        call()
