"""Gaussian processes with zero prior mean: kernels, draws and regression."""

from stochref.gp.kernels import matern12_kernel, matern32_kernel, matern52_kernel, rbf_kernel
from stochref.gp.process import gp_log_marginal_likelihood, gp_posterior, gp_posterior_sample, gp_prior_sample

__all__ = [
    "gp_log_marginal_likelihood",
    "gp_posterior",
    "gp_posterior_sample",
    "gp_prior_sample",
    "matern12_kernel",
    "matern32_kernel",
    "matern52_kernel",
    "rbf_kernel",
]
