"""Models for the tests, and their log-densities from the textbook formulas at 60 digits."""

import mpmath
import numpy as np

from stochref import mixture_object, mixture_rng

mp = mpmath.mp.clone()
mp.dps = 60


def law(family, **parameters):
    return {"family": family, **parameters}


def mix(*components, weights=None):
    return {"weights": weights or [1 / len(components)] * len(components), "components": list(components)}


GAUSSIAN = law("gaussian", mean=5.0, variance=2.0)
EXPONENTIAL = law("exponential", mean=2.0)
GAMMA = law("gamma", shape=3.0, scale=1.5)
LOGNORMAL = law("lognormal", log_mean=1.0, log_variance=0.3)
WEIBULL = law("weibull", shape=2.0, scale=3.0)
TWEEDIE = law("tweedie", mu=2.0, phi=1.0, p=1.5)
POISSON = law("poisson", rate=4.0)
GEOMETRIC = law("geometric", p=0.2)
BINOMIAL = law("binomial", trials=30, p=0.4)
CATEGORICAL = law("categorical", probabilities=[0.2, 0.0, 0.5, 0.3])

CONTINUOUS = mix(GAUSSIAN, EXPONENTIAL, GAMMA, LOGNORMAL, WEIBULL, TWEEDIE)
DISCRETE = mix(POISSON, GEOMETRIC, BINOMIAL, CATEGORICAL)
FAMILIES = CONTINUOUS["components"] + DISCRETE["components"]


def describe(component):
    return "-".join(str(value) for value in component.values())


def draws(model, n, seed=0):
    return mixture_rng(model, n, np.random.default_rng(seed))


def encode(dist, data):
    return dist.dist_to_encoder().seq_encode(data)


def gathered(dist, data, weights=None, estimator=None):
    """An accumulator after one E-step."""
    accumulator = (estimator or dist.estimator()).accumulator_factory().make()
    accumulator.seq_update(encode(dist, data), np.ones(len(data)) if weights is None else weights, dist)
    return accumulator


def stepped(dist, data, weights=None, estimator=None):
    estimator = estimator or dist.estimator()
    return estimator.estimate(None, gathered(dist, data, weights, estimator).value())


def numbers(dist):
    """Every parameter of a distribution or a plain model, of ours or of mixle's, in one vector."""
    if isinstance(dist, dict):
        return numbers(mixture_object(dist))
    if hasattr(dist, "components"):
        return np.concatenate([dist.w, *map(numbers, dist.components)])
    if hasattr(dist, "pmap"):
        return np.array([share for _, share in sorted(dist.pmap.items()) if share > 0])
    names = ("mu", "sigma2", "beta", "k", "theta", "shape", "scale", "phi", "lam", "p", "n")
    return np.array([getattr(dist, name) for name in names if name in vars(dist)], dtype=float)


def exact_log_density(component, x):
    """For every family but Tweedie, at a point inside the support."""
    x = mp.mpf(float(x))
    if component["family"] == "categorical":
        return mp.log(component["probabilities"][int(x)])
    match component["family"], *(mp.mpf(value) for value in list(component.values())[1:]):
        case "gaussian", mean, variance:
            return -((x - mean) ** 2) / (2 * variance) - mp.log(2 * mp.pi * variance) / 2
        case "lognormal", mean, variance:
            return -((mp.log(x) - mean) ** 2) / (2 * variance) - mp.log(2 * mp.pi * variance * x * x) / 2
        case "exponential", mean:
            return -x / mean - mp.log(mean)
        case "gamma", shape, scale:
            return (shape - 1) * mp.log(x) - x / scale - shape * mp.log(scale) - mp.loggamma(shape)
        case "weibull", shape, scale:
            return mp.log(shape / x) + shape * mp.log(x / scale) - (x / scale) ** shape
        case "poisson", rate:
            return x * mp.log(rate) - rate - mp.loggamma(x + 1)
        case "geometric", p:
            return mp.log(p) + (x - 1) * mp.log1p(-p)
        case "binomial", trials, p:
            return mp.log(mp.binomial(trials, x)) + x * mp.log(p) + (trials - x) * mp.log1p(-p)
