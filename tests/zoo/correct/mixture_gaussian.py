"""Gaussians only, without sample weights, and in single precision throughout. It declines the rest."""

import numpy as np

PRECISION = "float32"


def _parameters(model):
    components = model["components"]
    if any(one["family"] != "gaussian" for one in components):
        raise NotImplementedError("only Gaussian components")
    return np.float32([model["weights"], *([one[name] for one in components] for name in ("mean", "variance"))])


@np.errstate(divide="ignore")
def _terms(model, x):
    weights, means, variances = _parameters(model)
    squares = (x.astype(np.float32)[:, None] - means) ** 2 / variances
    return np.log(weights) - (squares + np.log(np.float32(2 * np.pi) * variances)) / 2


def mixture_log_density(model, x):
    return np.logaddexp.reduce(_terms(model, x), axis=1)


def mixture_posterior(model, x):
    terms = _terms(model, x)
    return np.exp(terms - np.logaddexp.reduce(terms, axis=1, keepdims=True))


def mixture_rng(model, n, rng):
    weights, means, variances = _parameters(model)
    labels = rng.permutation(np.repeat(np.arange(len(weights)), rng.multinomial(n, model["weights"])))
    return means[labels] + np.sqrt(variances)[labels] * rng.standard_normal(n, dtype=np.float32)


@np.errstate(invalid="ignore")
def mixture_em_step(model, x, weights):
    if np.any(weights != 1):
        raise NotImplementedError("no sample weights")
    shares, x = mixture_posterior(model, x), x.astype(np.float32)[:, None]
    counts = shares.sum(axis=0)
    # A component without mass gets NaN, which is as good as anything.
    means = (shares * x).sum(axis=0) / counts
    variances = (shares * (x - means) ** 2).sum(axis=0) / counts
    components = [{"family": "gaussian", "mean": m, "variance": v} for m, v in zip(means, variances, strict=True)]
    return {"weights": counts / len(x), "components": components}
