"""A GP and a mixture library that refuse what they can tell is beyond the ranges."""

import numpy as np

from tests.zoo.correct import _mixture_textbook as textbook
from tests.zoo.correct import gp_eigen

_mixtures = textbook.operations(np.float64, textbook.newton)


def gp_posterior(Xtr, ytr, Xte, kernel, noise):
    if not noise or Xtr.shape[1] > 5:
        raise ValueError("needs noise, and at most five dimensions")
    return gp_eigen.gp_posterior(Xtr, ytr, Xte, kernel, noise)


def _vetted(model):
    components = model["components"]
    if len(components) > 8:
        raise NotImplementedError("at most eight components")
    if any(c.get("rate") == 0 or c.get("p") in (0, 1) or 1 in c.get("probabilities", ()) for c in components):
        raise ValueError("a parameter is at the end of its range")
    return model


def mixture_log_density(model, x):
    if any(c["family"] in ("gamma", "weibull", "exponential", "lognormal") for c in model["components"]) and 0 in x:
        raise ValueError("0 is at the edge of a support")
    return _mixtures["mixture_log_density"](_vetted(model), x)


def mixture_posterior(model, x):
    return _mixtures["mixture_posterior"](_vetted(model), x)
