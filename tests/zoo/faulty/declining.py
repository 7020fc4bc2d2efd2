"""Subjects that decline values which only one check tries, so that the check sees no answer beside them."""

import numpy as np

import stochref
from tests.zoo import fault


@fault("tweedie_ppf", "tweedie.endpoints")
def level_zero_declined(q, mu, phi, p):
    if np.any(q == 0):
        raise NotImplementedError("q must be positive")
    return stochref.tweedie_ppf(q, mu, phi, p)


@fault("mixture_posterior", "mixture.many_rows", profile="default")
def long_data_declined(model, x):
    if len(x) > 5000:
        raise NotImplementedError("too many rows")
    return stochref.mixture_posterior(model, x)
