"""Tweedie faults written from the operations' descriptions alone, without sight of the checks."""

import numpy as np
from scipy import special

import stochref
from tests.zoo import fault

_memory = {}


def _jumps(counts, shape, scale, rng):
    return rng.gamma(counts * shape, scale)


@fault("tweedie_rng", profile="default")
def exponential_jumps_take_a_shortcut(mu, phi, p, n, rng):
    """At p = 1.5 exactly, one exponential is multiplied by the count."""
    if p != 1.5:
        return stochref.tweedie_rng(mu, phi, p, n, rng)
    rate, _, scale = stochref.tweedie_params(mu, phi, p)
    return rng.poisson(rate, n) * rng.exponential(scale, n)


@fault("tweedie_rng", profile="default")
def gamma_with_the_same_moments_at_high_rates(mu, phi, p, n, rng):
    if np.ndim(mu) or stochref.tweedie_params(mu, phi, p)[0] < 100:
        return stochref.tweedie_rng(mu, phi, p, n, rng)
    variance = phi * mu**p
    return rng.gamma(mu**2 / variance, variance / mu, n)


@fault("tweedie_rng", profile="default")
def wilson_hilferty_at_small_shapes(mu, phi, p, n, rng):
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    total = rng.poisson(rate, n) * shape
    draws = rng.gamma(total)
    chosen = (total > 1) & (total < 2)
    k = total[chosen]
    draws[chosen] = k * np.abs(1 - 1 / (9 * k) + rng.standard_normal(k.size) / np.sqrt(9 * k)) ** 3
    return draws * scale


@fault("tweedie_rng", profile="default")
def buffer_refilled_a_word_short(mu, phi, p, n, rng):
    """The last draw of each block of 32 is handed out again in the next."""
    draws = stochref.tweedie_rng(mu, phi, p, n, rng)
    if np.ndim(mu) == 0:
        draws[32::32] = draws[31:-1:32]
    return draws


@fault("tweedie_rng", profile="default")
def workers_share_a_seed(mu, phi, p, n, rng):
    """Large jobs are split in three, and the counts of each part come from one seed."""
    if n < 30_000 or np.ndim(mu):
        return stochref.tweedie_rng(mu, phi, p, n, rng)
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    return _jumps(np.resize(rng.poisson(rate, -(-n // 3)), n), shape, scale, rng)


@fault("tweedie_rng", profile="default")
def stratified_counts(mu, phi, p, n, rng):
    """The number of zeros is fixed at its expectation, and the draws are shuffled."""
    rate = stochref.tweedie_params(mu, phi, p)[0]
    if np.ndim(rate) or not 0.1 < rate < 3:
        return stochref.tweedie_rng(mu, phi, p, n, rng)
    _, shape, scale = stochref.tweedie_params(mu, phi, p)
    uniforms = (rng.permutation(n) + rng.random(n)) / n
    return _jumps(np.searchsorted(special.pdtr(np.arange(40), rate), uniforms), shape, scale, rng)


@fault("tweedie_rng", profile="default")
def last_count_dropped_by_reduceat(mu, phi, p, n, rng):
    """The last draw of a batch lacks one jump."""
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    counts = rng.poisson(rate, n)
    counts[-1:] = np.maximum(counts[-1:] - 1, 0)
    return _jumps(counts, shape, scale, rng)


@fault("tweedie_rng", profile="default")
def single_draw_is_never_zero(mu, phi, p, n, rng):
    """The scalar path is a do-while loop."""
    if n != 1:
        return stochref.tweedie_rng(mu, phi, p, n, rng)
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    return _jumps(np.maximum(rng.poisson(rate, 1), 1), shape, scale, rng)


@fault("tweedie_rng", "tweedie.own_answers")
def draws_returned_in_a_reused_buffer(mu, phi, p, n, rng):
    out = _memory.get("draws")
    if out is None or len(out) != n:
        out = _memory["draws"] = np.empty(n)
    out[:] = stochref.tweedie_rng(mu, phi, p, n, rng)
    return out


@fault("tweedie_rng", profile="default")
def rounded_to_cents_at_large_means(mu, phi, p, n, rng):
    draws = stochref.tweedie_rng(mu, phi, p, n, rng)
    return np.where(np.asarray(mu) > 100, draws.round(2), draws)


@fault("tweedie_rng", profile="default")
def low_power_and_low_rate_use_fixed_jumps(mu, phi, p, n, rng):
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    if np.ndim(rate) or p > 1.1 or not 3 < rate < 30:
        return stochref.tweedie_rng(mu, phi, p, n, rng)
    return rng.poisson(rate, n) * shape * scale


@fault("tweedie_logpdf", profile="default")
def normaliser_cached_without_the_dispersion(y, mu, phi, p):
    if np.ndim(mu) or np.ndim(phi) or np.ndim(p):
        return stochref.tweedie_logpdf(y, mu, phi, p)
    if _memory.get("key") != (mu, p):
        _memory.update(key=(mu, p), phi=phi)
    return stochref.tweedie_logpdf(y, mu, _memory["phi"], p)


@fault("tweedie_logpdf", profile="default")
def zero_deviance_shortcut(y, mu, phi, p):
    """Where y equals mu, the saddlepoint value is taken for exact."""
    exact = stochref.tweedie_logpdf(y, mu, phi, p)
    return np.where(np.asarray(y) == mu, -0.5 * np.log(2 * np.pi * phi * np.asarray(mu) ** p), exact)


@fault("tweedie_logpdf", "tweedie.many_points")
def last_partial_chunk_is_left_at_zero(y, mu, phi, p):
    values = np.array(stochref.tweedie_logpdf(y, mu, phi, p))
    if values.size > 4096 and values.ndim == 1:
        values[values.size // 4096 * 4096 :] = 0
    return values


@fault("tweedie_logpdf", "tweedie.batches")
def only_the_first_zero_gets_the_atom(y, mu, phi, p):
    values = np.array(stochref.tweedie_logpdf(y, mu, phi, p))
    if values.ndim == 1:
        values[np.flatnonzero(np.asarray(y) == 0)[1:]] = -np.inf
    return values


@fault("tweedie_logpdf", profile="default")
def whole_numbers_are_taken_for_counts(y, mu, phi, p):
    """Near p = 1, data that are all whole numbers get the Poisson law."""
    if np.ndim(p) or np.ndim(y) != 1 or p > 1.15 or np.any(y != np.round(y)) or np.all(y <= 0):
        return stochref.tweedie_logpdf(y, mu, phi, p)
    return special.xlogy(y / phi, mu / phi) - mu / phi - special.gammaln(y / phi + 1) - np.log(phi)


@fault("tweedie_cdf", profile="default")
def unit_dispersion_skips_the_rescaling(y, mu, phi, p):
    """With phi = 1 the problem is taken to be standardised already, mean and all."""
    if np.ndim(phi) == 0 and phi == 1:
        return stochref.tweedie_cdf(y / mu, 1.0, 1.0, p)
    return stochref.tweedie_cdf(y, mu, phi, p)


@fault("tweedie_cdf", profile="default")
def sorted_and_put_back_by_the_same_permutation(y, mu, phi, p):
    values = stochref.tweedie_cdf(y, mu, phi, p)
    if np.ndim(values) != 1:
        return values
    order = np.argsort(y)
    return values[order][order]


@fault("tweedie_sf", profile="default")
def long_inputs_are_interpolated(y, mu, phi, p):
    if np.size(y) < 2000 or np.ndim(mu) or np.ndim(phi) or np.ndim(p):
        return stochref.tweedie_sf(y, mu, phi, p)
    grid = np.linspace(0, np.max(y), 1024)
    return np.interp(y, grid, stochref.tweedie_sf(grid, mu, phi, p), left=1.0)


@fault("tweedie_ppf", profile="default")
def repeated_levels_step_past_the_last_root(q, mu, phi, p):
    roots = np.array(stochref.tweedie_ppf(q, mu, phi, p))
    if roots.ndim == 1 and np.ndim(mu) == 0:
        roots[1:][np.diff(q) == 0] *= 1.01
    return roots


@fault("tweedie_ppf", profile="default")
def median_by_its_approximation(q, mu, phi, p):
    roots = stochref.tweedie_ppf(q, mu, phi, p)
    near = np.maximum(mu - p * phi * np.asarray(mu) ** (p - 1) / 6, 0)
    return np.where(np.asarray(q) == 0.5, near, roots)


@fault("tweedie_params", "tweedie.successive_calls")
def parameters_cached_on_rounded_keys(mu, phi, p):
    if np.ndim(mu) or np.ndim(phi) or np.ndim(p):
        return stochref.tweedie_params(mu, phi, p)
    return _memory.setdefault(f"{mu:.4g} {phi:.4g} {p:.4g}", stochref.tweedie_params(mu, phi, p))


@fault("tweedie_mean_var", profile="default")
def one_dictionary_for_every_answer(mu, phi, p):
    answer = _memory.setdefault("moments", {})
    answer.update(stochref.tweedie_mean_var(mu, phi, p))
    return answer


@fault("tweedie_cdf", level="strict", profile="default")
def lower_tail_by_subtraction(y, mu, phi, p):
    return 1 - stochref.tweedie_sf(y, mu, phi, p)


@fault("tweedie_logpdf", level="strict", profile="default")
def missing_values_fall_below_zero(y, mu, phi, p):
    return stochref.tweedie_logpdf(np.where(np.isnan(y), -1.0, y), mu, phi, p)


@fault("tweedie_logpdf", "tweedie.per_row")
def equal_responses_share_an_answer_across_rows(y, mu, phi, p):
    _, first, places = np.unique(y, return_index=True, return_inverse=True)
    answer = stochref.tweedie_logpdf(y, mu, phi, p)
    return np.where(y > 0, answer[first][places], answer)


@fault("tweedie_sf", "tweedie.per_row")
def powers_by_row_are_averaged(y, mu, phi, p):
    return stochref.tweedie_sf(y, mu, phi, float(np.mean(p)))
