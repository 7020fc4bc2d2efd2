"""The Tweedie law with 1 < p < 2: a Poisson number of Gamma jumps, with mean mu and variance phi mu^p."""

from stochref.tweedie.density import tweedie_logpdf
from stochref.tweedie.parameters import tweedie_mean_var, tweedie_p0, tweedie_params
from stochref.tweedie.quantiles import tweedie_ppf
from stochref.tweedie.sampling import tweedie_rng
from stochref.tweedie.tails import tweedie_cdf, tweedie_sf

__all__ = [
    "tweedie_cdf",
    "tweedie_logpdf",
    "tweedie_mean_var",
    "tweedie_p0",
    "tweedie_params",
    "tweedie_ppf",
    "tweedie_rng",
    "tweedie_sf",
]
