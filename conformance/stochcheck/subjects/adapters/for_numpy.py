"""The samplers of NumPy's `Generator`."""

from typing import Any

import numpy as np

SAMPLERS: Any = {
    "gaussian_rng": lambda mean, variance, n, rng: rng.normal(mean, np.sqrt(variance), n),
    "lognormal_rng": lambda log_mean, log_variance, n, rng: rng.lognormal(log_mean, np.sqrt(log_variance), n),
    "exponential_rng": lambda mean, n, rng: rng.exponential(mean, n),
    "gamma_rng": lambda shape, scale, n, rng: rng.gamma(shape, scale, n),
    "weibull_rng": lambda shape, scale, n, rng: _scale(scale) * rng.weibull(shape, n),
    "beta_rng": lambda a, b, n, rng: rng.beta(a, b, n),
    "inverse_gaussian_rng": lambda mean, shape, n, rng: rng.wald(mean, shape, n),
    "student_t_rng": lambda df, n, rng: rng.standard_t(df, n),
    # Its Pareto starts at 0. This is the conversion that its documentation gives.
    "pareto_rng": lambda shape, scale, n, rng: _scale(scale) * (1 + rng.pareto(shape, n)),
    "von_mises_rng": lambda kappa, n, rng: rng.vonmises(0, kappa, n),
    "poisson_rng": lambda rate, n, rng: rng.poisson(rate, n),
    "binomial_rng": lambda trials, p, n, rng: rng.binomial(trials, p, n),
    "negative_binomial_rng": lambda successes, p, n, rng: rng.negative_binomial(successes, p, n),
    "geometric_rng": lambda p, n, rng: rng.geometric(p, n),
    "hypergeometric_rng": lambda good, bad, picks, n, rng: rng.hypergeometric(good, bad, picks, n),
    "categorical_rng": lambda probabilities, n, rng: rng.choice(len(probabilities), n, p=probabilities),
    "dirichlet_rng": lambda alpha, n, rng: rng.dirichlet(alpha, n),
    "multinomial_rng": lambda trials, probabilities, n, rng: rng.multinomial(trials, probabilities, n),
    "multivariate_gaussian_rng": lambda mean, covariance, n, rng: rng.multivariate_normal(mean, covariance, n),
}
globals().update(SAMPLERS)


def _scale(scale: Any) -> Any:
    """NumPy never sees this parameter, and so cannot be blamed for accepting a negative one."""
    return np.where(scale > 0, scale, np.nan)
