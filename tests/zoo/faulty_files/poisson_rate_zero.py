"""NaN at a rate of 0, which is how a zero-inflated model is written."""

import numpy as np
from scipy import special

CAUGHT_BY = ["mixture.log_density"]


def mixture_log_density(model, x):
    if any(one["family"] != "poisson" for one in model["components"]):
        raise NotImplementedError("only Poisson components")
    rates, x = np.array([one["rate"] for one in model["components"]]), x[:, None]
    with np.errstate(all="ignore"):
        logs = np.where(x < 0, -np.inf, x * np.log(rates) - rates - special.gammaln(x + 1))
        return np.logaddexp.reduce(logs + np.log(model["weights"]), axis=1)
