"""jax.random and jax.scipy.stats, in JAX's default precision."""

from typing import Any

import jax
import numpy as np
from jax import numpy as jnp
from jax import random
from jax.scipy import stats

PRECISION = "float64" if jax.config.jax_enable_x64 else "float32"
FEW_SHAPES = True

# Most of its samplers are of the standard law, and leave the location and the scale to their caller.
_SAMPLERS: Any = {
    "gaussian": lambda key, size, mean, variance: mean + jnp.sqrt(variance) * random.normal(key, size),
    "lognormal": lambda key, size, mean, variance: jnp.exp(mean) * random.lognormal(key, jnp.sqrt(variance), size),
    "exponential": lambda key, size, mean: _scale(mean) * random.exponential(key, size),
    "gamma": lambda key, size, shape, scale: _scale(scale) * random.gamma(key, shape, size),
    "weibull": lambda key, size, shape, scale: random.weibull_min(key, scale, shape, size),
    "beta": lambda key, size, a, b: random.beta(key, a, b, size),
    "inverse_gaussian": lambda key, size, mean, shape: _scale(shape) * random.wald(key, mean / shape, size),
    "student_t": lambda key, size, df: random.t(key, df, size),
    "pareto": lambda key, size, shape, scale: _scale(scale) * random.pareto(key, shape, size),
    "truncated_gaussian": lambda key, size, low, high: random.truncated_normal(key, low, high, size),
    "poisson": lambda key, size, rate: random.poisson(key, rate, size),
    "binomial": lambda key, size, trials, p: random.binomial(key, trials, p, size),
    "geometric": lambda key, size, p: random.geometric(key, p, size),
    "categorical": lambda key, size, probabilities: random.categorical(key, jnp.log(probabilities), shape=size),
    "dirichlet": lambda key, size, alpha: random.dirichlet(key, alpha, size),
    "multinomial": lambda key, size, trials, p: random.multinomial(key, trials, p, shape=(*size, len(p))),
    "multivariate_gaussian": lambda key, size, mean, matrix: random.multivariate_normal(key, mean, matrix, size),
}
# Each family's module, and its arguments: the shapes, then the location and the scale.
_FUNCTIONS: Any = {
    "gaussian": (stats.norm, lambda mean, variance: (mean, jnp.sqrt(variance))),
    "exponential": (stats.expon, lambda mean: (0, mean)),
    "gamma": (stats.gamma, lambda shape, scale: (shape, 0, scale)),
    "beta": (stats.beta, lambda a, b: (a, b)),
    "student_t": (stats.t, lambda df: (df,)),
    "pareto": (stats.pareto, lambda shape, scale: (shape, 0, scale)),
    "truncated_gaussian": (stats.truncnorm, lambda low, high: (low, high)),
    "von_mises": (stats.vonmises, lambda kappa: (kappa,)),
    "poisson": (stats.poisson, lambda rate: (rate,)),
    "binomial": (stats.binom, lambda trials, p: (trials, p)),
    "negative_binomial": (stats.nbinom, lambda successes, p: (successes, p)),
    "geometric": (stats.geom, lambda p: (p,)),
}
_METHODS = ("logpdf", "pdf", "logpmf", "pmf", "cdf", "sf", "ppf")


def _scale(scale: Any) -> Any:
    """JAX never sees this parameter, and so cannot be blamed for accepting a negative one."""
    return jnp.where(scale > 0, scale, jnp.nan)


def _reals(values: Any) -> Any:
    """Of one type, so that a whole number is not compiled for apart, nor held to 32 bits."""
    return [np.asarray(value, dtype=PRECISION) for value in values]


def _sampler(draw: Any) -> Any:
    def sample(words: Any, n: int, *parameters: Any) -> Any:
        return draw(random.wrap_key_data(words, impl="threefry2x32"), (n,), *parameters)

    compiled = jax.jit(sample, static_argnums=1)
    return lambda *given: compiled(given[-1].integers(2**32, size=2, dtype=np.uint32), given[-2], *_reals(given[:-2]))


def _function(method: Any, arguments: Any = lambda *same: same) -> Any:
    compiled = jax.jit(lambda x, *parameters: method(x, *arguments(*parameters)))
    return lambda *given: compiled(*_reals(given))


globals().update({f"{family}_rng": _sampler(draw) for family, draw in _SAMPLERS.items()})
for _family, (_law, _arguments) in _FUNCTIONS.items():
    globals().update({f"{_family}_{m}": _function(getattr(_law, m), _arguments) for m in _METHODS if hasattr(_law, m)})

multivariate_gaussian_logpdf = _function(stats.multivariate_normal.logpdf)
# This one takes a column for each point, and the next takes one point, of integers.
dirichlet_logpdf = _function(lambda x, alpha: stats.dirichlet.logpdf(x.T, alpha))
_multinomial = jax.jit(jax.vmap(stats.multinomial.logpmf, (0, None, None)))


def multinomial_logpmf(x: np.ndarray, trials: int, probabilities: Any) -> Any:
    if not np.array_equal(counts := x.astype(PRECISION.replace("float", "int")), x):
        raise ValueError("JAX takes counts only as integers")
    return _multinomial(counts, trials, *_reals([probabilities]))
