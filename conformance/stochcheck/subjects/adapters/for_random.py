"""The samplers of Python's `random`."""

import math
import random
from typing import Any

import numpy as np

_DRAWS: Any = {
    "gaussian": lambda source, mean, variance: source.gauss(mean, math.sqrt(variance)),
    "lognormal": lambda source, log_mean, log_variance: source.lognormvariate(log_mean, math.sqrt(log_variance)),
    "exponential": lambda source, mean: source.expovariate(1 / mean),
    "gamma": lambda source, shape, scale: source.gammavariate(shape, scale),
    "weibull": lambda source, shape, scale: source.weibullvariate(scale, shape),
    "beta": lambda source, a, b: source.betavariate(a, b),
    # It never sees the scale, and so cannot be blamed for accepting a negative one.
    "pareto": lambda source, shape, scale: source.paretovariate(shape) * (scale if scale > 0 else math.nan),
    # Its angles run from 0 to 2 pi.
    "von_mises": lambda source, kappa: math.remainder(source.vonmisesvariate(0, kappa), math.tau),
}
if hasattr(random, "binomialvariate"):  # From Python 3.12.
    _DRAWS["binomial"] = lambda source, trials, p: source.binomialvariate(trials, p)


def _source(rng: np.random.Generator) -> random.Random:
    return random.Random(int.from_bytes(rng.bytes(16), "little"))


def _sampler(draw: Any) -> Any:
    def sample(*given: Any) -> Any:
        *parameters, n, rng = given
        # `item` refuses a value for each row, which the arithmetic in `random` might broadcast by accident.
        arguments = (_source(rng), *(np.asarray(parameter).item() for parameter in parameters))
        return np.array([draw(*arguments) for _ in range(n)])

    return sample


globals().update({f"{family}_rng": _sampler(draw) for family, draw in _DRAWS.items()})


def categorical_rng(probabilities: Any, n: int, rng: np.random.Generator) -> Any:
    return np.array(_source(rng).choices(range(len(probabilities)), list(map(float, probabilities)), k=n))
