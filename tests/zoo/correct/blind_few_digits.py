"""Answers that use up a tenth of the core tolerance, as those of a service that prints seven digits do."""

import numpy as np

import stochref

ERROR = 1e-7


def tweedie_cdf(y, mu, phi, p):
    return np.round(stochref.tweedie_cdf(y, mu, phi, p) / ERROR) * ERROR


def tweedie_ppf(q, mu, phi, p):
    return stochref.tweedie_ppf(np.maximum(q - ERROR, 0), mu, phi, p)


def mixture_log_density(model, x):
    return stochref.mixture_log_density(model, x) * (1 + ERROR)


def mixture_posterior(model, x):
    return np.round(stochref.mixture_posterior(model, x) / ERROR) * ERROR
