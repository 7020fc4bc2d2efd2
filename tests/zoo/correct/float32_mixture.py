"""Mixtures of Gaussians and exponentials in single precision, with the data and the model rounded on the way in."""

import numpy as np
from scipy import special

PRECISION = "float32"


def _components(model):
    if {component["family"] for component in model["components"]} - {"gaussian", "exponential"}:
        raise NotImplementedError("only Gaussians and exponentials")
    return [(np.float32(one["mean"]), np.float32(one.get("variance", 0))) for one in model["components"]]


def _joint_logs(model, x):
    x = np.float32(x)
    with np.errstate(divide="ignore"):
        logs = [
            -((x - mean) ** 2 / variance + np.log(2 * np.pi * variance)) / 2
            if variance
            else np.where(x >= 0, -x / mean - np.log(mean), -np.inf)
            for mean, variance in _components(model)
        ]
        return np.stack(logs, axis=1) + np.log(np.float32(model["weights"]))


def mixture_log_density(model, x):
    return special.logsumexp(_joint_logs(model, x), axis=1)


def mixture_posterior(model, x):
    return special.softmax(_joint_logs(model, x), axis=1)


def mixture_rng(model, n, rng):
    means, variances = np.array(_components(model))[rng.choice(len(model["weights"]), n, p=model["weights"])].T
    gaussians = means + np.sqrt(variances) * rng.standard_normal(n, dtype=np.float32)
    return np.where(variances > 0, gaussians, means * rng.standard_exponential(n, dtype=np.float32))
