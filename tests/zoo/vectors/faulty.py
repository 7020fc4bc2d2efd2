"""Faulty subjects: each is `plain` with one operation replaced, and names the checks that must fail it."""

import numpy as np
from scipy.special import gammaln, xlogy

from tests.zoo.vectors import plain, unlike

FAULTS = {}
"""By name: the operation, its replacement, and the checks."""

SAMPLERS = ["categorical_rng", "dirichlet_rng", "multinomial_rng", "multivariate_gaussian_rng"]
DENSITIES = ["dirichlet_logpdf", "multinomial_logpmf", "multivariate_gaussian_logpdf"]
FUNCTIONS = [f"categorical_{kind}" for kind in ("logpmf", "pmf", "cdf", "sf")]


def fault(operations, *checks):
    """The function takes the right operation first. In a check's name, * stands for the operation's ending."""

    def declare(function):
        for operation in [operations] if isinstance(operations, str) else operations:
            law, _, ending = operation.rpartition("_")
            ids = [f"{law}.{check.replace('*', ending)}" for check in checks]
            FAULTS[f"{operation}-{function.__name__}"] = operation, function, ids
        return function

    return declare


def subject(name):
    operation, function, _ = FAULTS[name]
    right, memory = getattr(plain, operation), {}
    extra = {"memory": memory} if "memory" in (function.__kwdefaults__ or {}) else {}
    return {operation: lambda *arguments: function(right, *arguments, **extra)}


# Any sampler.


@fault(SAMPLERS, "shape")
def squeezed(right, *arguments):
    return np.squeeze(right(*arguments))


@fault(SAMPLERS, "reproducible")
def own_generator(right, *arguments, memory=None):
    return right(*arguments[:-1], memory.setdefault("rng", np.random.default_rng(0)))


@fault(SAMPLERS, "independence")
def sticky(right, *arguments):
    sample = right(*arguments)
    sample[1::8] = sample[:-1:8]
    return sample


@fault(SAMPLERS, "small_calls")
def sorted_when_few(right, *arguments):
    sample = right(*arguments)
    return sample[np.argsort(sample.reshape(len(sample), -1)[:, -1])] if 0 < len(sample) < 100 else sample


@fault(SAMPLERS, "large_calls")
def block_reused(right, *arguments):
    sample = right(*arguments)
    sample[2**13 :] = sample[:1]
    return sample


@fault(SAMPLERS, "own_answers")
def one_buffer(right, *arguments, memory=None):
    sample = right(*arguments)
    buffer = memory.setdefault(sample.shape, sample)
    buffer[:] = sample
    return buffer


@fault(SAMPLERS, "arguments_unchanged")
def parameter_as_scratch(right, *arguments):
    sample = right(*arguments)
    arguments[-3][:] = 0
    return sample


# Any density.


@fault(DENSITIES + FUNCTIONS, "*")
def slightly_high(right, *arguments):
    return right(*arguments) * (1 + 1e-5)


@fault(DENSITIES + FUNCTIONS, "*_accuracy")
def eight_digits(right, *arguments):
    return right(*arguments) * (1 + 1e-8)


@fault([*DENSITIES, "categorical_cdf"], "batches")
def wrong_alone(right, x, *parameters):
    return right(x, *parameters) + 0.01 * (len(x) == 1)


@fault(DENSITIES, "batches")
@fault("categorical_pmf", "many_points")
def last_block_dropped(right, x, *parameters):
    return np.where(np.arange(len(x)) < 4096, right(x, *parameters), 0.5)


@fault([*DENSITIES, "categorical_logpmf"], "successive_calls")
def cached_by_rounded_key(right, x, *parameters, memory=None):
    key = tuple(float(f"{value:.3g}") for one in parameters for value in np.ravel(one))
    return right(x, *memory.setdefault(key, parameters))


@fault([*DENSITIES, "categorical_pmf"], "input_forms")
def list_reversed(right, x, *parameters):
    return right(np.array(x[::-1]) if isinstance(x, list) else x, *parameters)


@fault([*DENSITIES, "categorical_pmf"], "invalid")
def nan_as_zero(right, x, *parameters):
    return np.zeros(len(x)) if np.isnan(x).any() else right(x, *parameters)


# Categorical.


@fault("categorical_rng", "distribution")
def odds_high(right, probabilities, n, rng):
    weights = probabilities * np.where(np.arange(len(probabilities)) % 2, 1, 1.1)
    return right(weights / weights.sum(), n, rng)


@fault(["categorical_rng", "multinomial_rng"], "distribution")
def zeros_smoothed(right, *arguments):
    *trials, probabilities, n, rng = arguments
    weights = np.where(probabilities > 0, probabilities, 0.01)
    return right(*trials, weights / weights.sum(), n, rng)


@fault(["categorical_rng", "multinomial_rng"], "extreme_draws")
def even_if_minute(right, *arguments):
    *trials, probabilities, n, rng = arguments
    even = np.full(len(probabilities), 1 / len(probabilities))
    return right(*trials, even if probabilities.min() < 1e-11 else probabilities, n, rng)


@fault("categorical_logpmf", "logpmf")
def clamped_at_zero(right, x, probabilities):
    return right(x, np.maximum(probabilities, 1e-300))


@fault("categorical_logpmf", "extreme")
def clamped_at_minute(right, x, probabilities):
    return right(x, np.maximum(probabilities, 1e-12))


@fault("categorical_ppf", "ppf", "ppf_accuracy")
def one_too_low(right, q, probabilities):
    return np.maximum(right(q, probabilities) - 1, 0)


@fault("categorical_sf", "far_tails")
def one_less_the_rest(right, x, probabilities):
    return 1 - plain.categorical_cdf(x, probabilities)


@fault("categorical_pmf", "outside")
def index_wraps(right, x, probabilities):
    return right(x % len(probabilities), probabilities)


# Dirichlet.


@fault("dirichlet_rng", "distribution")
def concentration_high(right, alpha, n, rng):
    return right(1.1 * alpha, n, rng)


@fault("dirichlet_rng", "distribution")
def gammas_underflow(right, alpha, n, rng):
    gammas = rng.gamma(alpha, size=(n, len(alpha))) + 1e-300
    return gammas / gammas.sum(axis=1, keepdims=True)


@fault("dirichlet_rng", "shape")
def guarded_division(right, alpha, n, rng):
    return right(alpha, n, rng) / (1 + 1e-10)


@fault(["dirichlet_rng", "multinomial_rng"], "distribution")
def equal_members_rotated(right, *arguments):
    """Equal members are sorted, and then rotated at random. Each keeps its law, and each row its sum."""
    sample, (weights, n, rng) = right(*arguments), arguments[-3:]
    for value in np.unique(weights):
        tied = np.flatnonzero(weights == value)
        places = (np.arange(len(tied)) + rng.integers(len(tied), size=(n, 1))) % len(tied)
        sample[:, tied] = np.take_along_axis(np.sort(sample[:, tied]), places, axis=1)
    return sample


@fault(["dirichlet_rng", "multinomial_rng"], "distribution")
def middle_members_swapped(right, *arguments):
    sample = right(*arguments)
    sample[:, 1:-1] = sample[:, -2:0:-1]
    return sample


@fault("dirichlet_rng", "small_shares")
def last_is_what_remains(right, alpha, n, rng):
    return unlike.dirichlet_rng(alpha, n, rng)


@fault("dirichlet_rng", "extreme_draws")
@fault("dirichlet_logpdf", "extreme")
def concentration_capped(right, *arguments):
    place = len(arguments) == 2
    return right(*arguments[:place], np.minimum(arguments[place], 1e7), *arguments[place + 1 :])


@fault("dirichlet_logpdf", "ends")
def zero_times_infinity(right, x, alpha):
    with np.errstate(all="ignore"):
        return gammaln(alpha.sum()) - gammaln(alpha).sum() + np.log(x) @ (alpha - 1)


@fault("dirichlet_logpdf", "outside")
def any_sum(right, x, alpha):
    return gammaln(alpha.sum()) - gammaln(alpha).sum() + xlogy(alpha - 1, x).sum(axis=1)


# Multinomial.


@fault("multinomial_rng", "shape")
def independent_binomials(right, trials, probabilities, n, rng):
    return rng.binomial(trials, probabilities, (n, len(probabilities)))


@fault("multinomial_rng", "distribution")
def trials_in_pairs(right, trials, probabilities, n, rng):
    doubled = trials // 20 if trials > 10**4 else 0
    return right(trials - 2 * doubled, probabilities, n, rng) + 2 * right(doubled, probabilities, n, rng)


@fault("multinomial_logpmf", "logpmf")
def zero_times_log_zero(right, x, trials, probabilities):
    with np.errstate(all="ignore"):
        return right(x, trials, probabilities) + 0 * np.log(probabilities).sum()


@fault("multinomial_logpmf", "outside")
def trials_from_the_row(right, x, trials, probabilities):
    return right(x, x.sum(axis=1), probabilities)


@fault("multinomial_logpmf", "extreme")
def trials_in_32_bits(right, x, trials, probabilities):
    return right(x, trials % 2**31, probabilities)


# Multivariate Gaussian.


@fault("multivariate_gaussian_rng", "distribution")
def covariance_high(right, mean, covariance, n, rng):
    return right(mean, 1.05 * covariance, n, rng)


@fault("multivariate_gaussian_rng", "distribution")
def correlations_shrunk(right, mean, covariance, n, rng):
    return right(mean, 0.99 * covariance + 0.01 * np.diag(covariance.diagonal()), n, rng)


@fault("multivariate_gaussian_rng", "distribution")
def jitter_if_singular(right, mean, covariance, n, rng):
    variances = np.linalg.eigvalsh(covariance)
    jitter = 1e-11 * variances[-1] * (variances[0] < 1e-14 * variances[-1])
    return right(mean, covariance + jitter * np.eye(len(mean)), n, rng)


@fault("multivariate_gaussian_rng", "distribution")
def sizes_shared(right, mean, covariance, n, rng):
    """The mean and the covariance are right, but the whitened members have sizes that go together."""
    variances, axes = np.linalg.eigh(covariance)
    white = rng.standard_normal((n, 1)) * rng.choice([-1, 1], (n, len(mean)))
    return mean + white @ (axes * np.sqrt(np.maximum(variances, 0))).T


@fault("multivariate_gaussian_rng", "extreme_draws")
def minute_jitter(right, mean, covariance, n, rng):
    return right(mean, covariance + 1e-16 * np.eye(len(mean)), n, rng)


@fault("multivariate_gaussian_logpdf", "logpdf")
def determinant_overflows(right, x, mean, covariance):
    with np.errstate(all="ignore"):
        return right(x, mean, covariance) + (np.linalg.slogdet(covariance)[1] - np.log(np.linalg.det(covariance))) / 2


@fault("multivariate_gaussian_logpdf", "extreme")
def minute_ridge(right, x, mean, covariance):
    return right(x, mean, covariance + 1e-19 * np.eye(len(mean)))
