"""Faults for any family, by the check that must catch each, and the kinds that published libraries have had."""

import functools

import numpy as np
from scipy.special import factorial, gammaincc, gammaln, xlogy

from tests.zoo.families._laws import LAWS, OPERATIONS


def moved(parameters, size):
    """The first parameter is too small by this share, and a count by one at least."""
    first, *rest = parameters
    if np.asarray(first).dtype.kind == "i":
        return (np.maximum(first - np.ceil(size * first).astype(int), 0), *rest)
    return (first - size * np.abs(first), *rest)


def off_by(size, when=lambda x, *parameters: True):
    return lambda right: lambda x, *given: right(x, *(moved(given, size) if when(x, *given) else given))


def draws_off_by(size, when=lambda n, *parameters: True):
    def spoil(right):
        def draws(*given):
            *parameters, n, rng = given
            if right is OPERATIONS["hypergeometric_rng"] and when(n, *parameters):
                return right(*parameters[:2], *moved(parameters[2:], size), n, rng)
            return right(*(moved(parameters, size) if when(n, *parameters) else parameters), n, rng)

        return draws

    return spoil


def after(change):
    return lambda right: lambda *given: change(np.array(right(*given), dtype=float), *given)


def is_extreme(_, *parameters):
    return any(0 < abs(value) < 1e-10 or 2e8 < abs(value) < np.inf for value in parameters)


def remembering(right):
    kept = {}
    return lambda x, *given: kept.setdefault((x.tobytes(), *(f"{value:.3g}" for value in given)), right(x, *given))


def one_buffer(right):
    buffers = functools.cache(np.empty)
    return lambda x, *given: np.positive(right(x, *given), out=buffers(x.shape))


def sorting_its_input(right):
    return lambda x, *given: (right(x, *given), x.sort())[0]


def first_row_only(right):
    return lambda *given: right(given[0], *(np.ravel(value)[0] for value in given[1:]))


def first_rows_draws(right):
    return lambda *given: right(*(np.ravel(value)[0] for value in given[:-2]), *given[-2:])


def unseeded(right):
    return lambda *given: right(*given[:-1], np.random.default_rng())


def signs_dropped(right):
    return lambda x, *given: np.nan_to_num(right(x, *given), nan=0.5)


GENERIC = {
    **{kind: (kind, off_by(1e-3)) for kind in ("logpdf", "logpmf", "pdf", "pmf", "cdf", "sf")},
    "ppf": ("ppf", off_by(0.03)),
    **{f"{kind}_accuracy": (kind, after(lambda y, *_: y * (1 + 1e-8))) for kind in ("logpdf", "logpmf", "pdf", "pmf")},
    **{f"{kind}_accuracy": (kind, after(lambda y, *_: y.round(8))) for kind in ("cdf", "sf")},
    "ppf_accuracy": ("ppf", lambda right: lambda q, *given: right(np.clip(q, 1e-7, 1 - 1e-7), *given)),
    "ends": ("ppf", after(lambda y, q, *_: np.where(q == 0, np.nan, y))),
    "batches": ("cdf", after(lambda y, *_: np.maximum.accumulate(y))),
    "many_points": ("cdf", after(lambda y, *_: np.resize(y[:4096], y.shape))),
    "successive_calls": ("cdf", remembering),
    "own_answers": ("cdf", one_buffer),
    "arguments_unchanged": ("cdf", sorting_its_input),
    "far_tails": ("sf", after(lambda y, *_: 1 - (1 - y))),
    "outside": ("cdf", after(lambda y, *_: np.where(y == 0, 1.0, y))),
    "extreme": ("cdf", after(lambda y, *given: 1 - y if is_extreme(*given) else y)),
    "input_forms": ("cdf", after(lambda y, *_: y.T if y.ndim == 2 else y)),
    "invalid": ("cdf", signs_dropped),
    "per_row": ("cdf", first_row_only),
    "distribution": ("rng", draws_off_by(0.05)),
    "extreme_draws": ("rng", after(lambda y, *given: y * np.nan if is_extreme(0, *given[:-2]) else y)),
    "shape": ("rng", after(lambda y, *_: y[:256])),
    "reproducible": ("rng", unseeded),
    "independence": ("rng", after(lambda y, *_: np.sort(y))),
    "small_calls": ("rng", after(lambda y, *_: np.sort(y) if len(y) < 100 else y)),
    "large_calls": ("rng", after(lambda y, *_: np.resize(y[:30_000], y.shape) if len(y) > 60_000 else y)),
    "per_row_draws": ("rng", first_rows_draws),
}
"""A check's name -> the operation's ending, and how to spoil it."""


def binomial_as_poisson(trials, p, n, rng):
    near = np.ndim(p) == 0 and trials > 1000 and p < 0.1
    return rng.poisson(trials * p, n) if near else rng.binomial(trials, p, n)


def beta_from_gammas(a, b, n, rng):
    first, second = rng.gamma(a, size=n), rng.gamma(b, size=n)
    return first / (first + second)


def beta_with_a_spike(a, b, n, rng):
    first, second = (np.maximum(rng.gamma(shape, size=n), 1e-308) for shape in (a, b))
    return first / (first + second)


def poisson_by_products_in_single(rate, n, rng):
    """The loop counts the products that exceed exp(-rate), less one. Rounded, that bound is 1 at a tiny rate."""
    return rng.poisson(rate, n) - (np.float32(np.exp(-rate)) == 1)


def poisson_too_wide(rate, n, rng):
    return np.round(rate + (rng.poisson(rate, n) - rate) * (1.012 if rate >= 1e6 else 1))


def poisson_by_factorials(x, rate):
    return np.where(x < 171, rate**x * np.exp(-rate) / factorial(x), OPERATIONS["poisson_pmf"](x, rate))


def poisson_terms_cancel(x, rate):
    return xlogy(x, rate) - rate - gammaln(x + 1)


def gamma_between_methods(x, shape, scale):
    return np.where((x / scale > shape) & (x / scale < shape + 1), np.nan, OPERATIONS["gamma_cdf"](x, shape, scale))


def inverse_gaussian_by_the_smaller_root(mean, shape, n, rng):
    w = mean * rng.standard_normal(n) ** 2
    x = mean + mean / (2 * shape) * (w - np.sqrt(4 * shape * w + w * w))
    return np.where(rng.random(n) <= mean / (mean + x), x, mean * mean / x)


def binomial_with_q_rounded(trials, p, n, rng):
    return rng.binomial(trials, 1 - (1 - p), n)


def poisson_tail_without_floor(x, rate):
    return np.where(x < 0, 0, gammaincc(np.maximum(x, 0) + 1, rate))


def binomial_with_the_first_rows_trials(trials, p, n, rng):
    return rng.binomial(np.ravel(trials)[0], p, n)


def gamma_sized_by_its_shape(shape, scale, n, rng):
    return rng.gamma(shape) * scale if np.ndim(scale) else rng.gamma(shape, scale, n)


FIELD = {
    poisson_tail_without_floor: "poisson.outside",
    binomial_with_the_first_rows_trials: "binomial.per_row_draws",
    gamma_sized_by_its_shape: "gamma.per_row_draws",
    binomial_as_poisson: "binomial.distribution",
    beta_from_gammas: "beta.distribution",
    beta_with_a_spike: "beta.distribution",
    poisson_by_products_in_single: "poisson.distribution",
    poisson_too_wide: "poisson.distribution",
    poisson_by_factorials: "poisson.pmf",
    poisson_terms_cancel: "poisson.extreme",
    gamma_between_methods: "gamma.cdf",
    inverse_gaussian_by_the_smaller_root: "inverse_gaussian.distribution",
    binomial_with_q_rounded: "binomial.extreme_draws",
}

FAMILIES = list(LAWS)
