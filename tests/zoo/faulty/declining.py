"""Subjects that decline values which only one check tries, so that the check sees no answer beside them."""

import numpy as np

import stochref
from tests.zoo import fault


@fault("tweedie_logpdf", "tweedie.endpoints")
def negative_values_declined(y, mu, phi, p):
    if np.any(y < 0):
        raise NotImplementedError("y must not be negative")
    return stochref.tweedie_logpdf(y, mu, phi, p)


@fault("mixture_posterior", "mixture.many_rows", profile="default")
def long_data_declined(model, x):
    if len(x) > 5000:
        raise NotImplementedError("too many rows")
    return stochref.mixture_posterior(model, x)
