"""The Tweedie family of statsmodels' generalised linear models."""

from typing import Any

import numpy as np
from statsmodels.genmod.families import Tweedie


def tweedie_logpdf(y: np.ndarray, mu: float, phi: float, p: float) -> Any:
    # A model has one fitted mean for each observation.
    y, means = np.broadcast_arrays(y, mu)
    return Tweedie(var_power=p).loglike_obs(y, means, scale=phi)
