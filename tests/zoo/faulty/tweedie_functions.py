import numpy as np
from scipy import special, stats

import stochref
from tests.zoo import fault


@fault("tweedie_params", "tweedie.params", hint="Gamma rate")
def rate_returned_for_scale(mu, phi, p):
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    return rate, shape, 1 / scale


@fault("tweedie_params", "tweedie.params_accuracy", level="strict")
def power_nudged_away_from_two(mu, phi, p):
    return stochref.tweedie_params(mu, phi, p - 1e-9)


@fault("tweedie_mean_var", "tweedie.mean_var", hint="standard deviation")
def deviation_for_variance(mu, phi, p):
    return {"mean": mu, "var": np.sqrt(phi * mu**p)}


@fault("tweedie_mean_var", "tweedie.mean_var_accuracy", level="strict")
def moments_in_single_precision(mu, phi, p):
    return {"mean": mu, "var": float(np.float32(phi * mu**p))}


@fault("tweedie_p0", "tweedie.p0", hint="mu and phi look swapped")
def mean_and_dispersion_swapped(phi, mu, p):
    return stochref.tweedie_p0(mu, phi, p)


@fault("tweedie_p0", "tweedie.p0_accuracy", level="strict")
def atom_clipped_for_safety(mu, phi, p):
    return max(stochref.tweedie_p0(mu, phi, p), 1e-8)


@fault("tweedie_p0", "tweedie.invalid", level="strict")
def power_not_validated(mu, phi, p):
    return np.exp(-(mu ** (2 - p)) / (phi * (2 - p)))


def _series(y, mu, phi, p, terms):
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    n = np.arange(1, terms + 1)
    logs = stats.poisson.logpmf(n, rate) + stats.gamma.logpdf(y[:, None], n * shape, scale=scale)
    return np.where(y == 0, -rate, special.logsumexp(logs, axis=1))


@fault("tweedie_logpdf", "tweedie.logpdf")
def series_cut_inside_its_peak(y, mu, phi, p):
    return _series(y, mu, phi, p, terms=1000)


@fault("tweedie_logpdf", "tweedie.logpdf", "tweedie.integral")
def saddlepoint_for_the_density(y, mu, phi, p):
    with np.errstate(all="ignore"):
        deviance = 2 * (y ** (2 - p) / ((1 - p) * (2 - p)) - y * mu ** (1 - p) / (1 - p) + mu ** (2 - p) / (2 - p))
        return -deviance / (2 * phi) - np.where(y > 0, np.log(2 * np.pi * phi * y**p) / 2, 0)


@fault("tweedie_logpdf", "tweedie.logpdf")
def normaliser_overflows_near_power_one(y, mu, phi, p):
    rate, _, scale = stochref.tweedie_params(mu, phi, p)
    exponent = np.abs(y) / scale + rate
    with np.errstate(all="ignore"):
        return np.where(y > 0, np.log(np.exp(stochref.tweedie_logpdf(y, mu, phi, p) + exponent)) - exponent, -rate)


@fault("tweedie_logpdf", "tweedie.logpdf_accuracy", level="strict")
def power_rounded_to_single_precision(y, mu, phi, p):
    return stochref.tweedie_logpdf(y, mu, phi, np.float32(p).astype(float))


@fault("tweedie_ppf", "tweedie.endpoints")
def quantile_of_one_is_nan(q, mu, phi, p):
    return np.where(q == 1, np.nan, stochref.tweedie_ppf(q, mu, phi, p))


@fault("tweedie_logpdf", "tweedie.below_zero", level="strict")
def negative_values_treated_as_the_atom(y, mu, phi, p):
    return stochref.tweedie_logpdf(np.maximum(y, 0), mu, phi, p)


@fault("tweedie_logpdf", "tweedie.arguments_unchanged")
def rescales_its_input_in_place(y, mu, phi, p):
    y /= mu
    return stochref.tweedie_logpdf(y, 1.0, phi * mu ** (p - 2), p) - np.log(mu) * (y > 0)


@fault("tweedie_logpdf", "tweedie.scaling")
def jacobian_of_the_rescaling_forgotten(y, mu, phi, p):
    return stochref.tweedie_logpdf(y / mu, 1.0, phi * mu ** (p - 2), p)


@fault("tweedie_logpdf", "tweedie.input_forms", level="strict")
def result_takes_the_dtype_of_y(y, mu, phi, p):
    result = np.zeros_like(y)
    result[...] = stochref.tweedie_logpdf(y, mu, phi, p)
    return result


@fault("tweedie_logpdf", "tweedie.extreme", level="strict")
def power_clipped_into_a_safe_range(y, mu, phi, p):
    return stochref.tweedie_logpdf(y, mu, phi, np.clip(p, 1.005, 1.995))


@fault("tweedie_cdf", "tweedie.cdf", "tweedie.complement", "tweedie.round_trip")
def atom_left_out(y, mu, phi, p):
    return np.maximum(stochref.tweedie_cdf(y, mu, phi, p) - stochref.tweedie_p0(mu, phi, p), 0)


@fault("tweedie_cdf", "tweedie.cdf")
def tiny_values_floored(y, mu, phi, p):
    return stochref.tweedie_cdf(np.where(y > 0, np.maximum(y, 1e-10), y), mu, phi, p)


@fault("tweedie_cdf", "tweedie.cdf_accuracy", level="strict")
def quadrature_to_eight_digits(y, mu, phi, p):
    return np.round(stochref.tweedie_cdf(y, mu, phi, p), 8)


@fault("tweedie_cdf", "tweedie.per_row", "tweedie.per_row_few")
def first_rows_rate_used_for_all(y, mu, phi, p):
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    rate = np.ravel(rate)[0]
    mean = rate * shape * scale
    return stochref.tweedie_cdf(y, mean, mean ** (2 - p) / (rate * (2 - p)), p)


@fault("tweedie_sf", "tweedie.sf")
def survival_includes_the_point(y, mu, phi, p):
    return np.where(y <= 0, 1.0, stochref.tweedie_sf(y, mu, phi, p))


@fault("tweedie_sf", "tweedie.sf_accuracy", level="strict")
def survival_in_single_precision(y, mu, phi, p):
    return np.float32(stochref.tweedie_sf(y, mu, phi, p))


@fault("tweedie_sf", "tweedie.far_tails", level="strict")
def survival_as_one_minus_the_cdf(y, mu, phi, p):
    return 1 - stochref.tweedie_cdf(y, mu, phi, p)


@fault("tweedie_ppf", "tweedie.ppf", profile="default")
def root_found_to_an_absolute_tolerance(q, mu, phi, p):
    return np.round(stochref.tweedie_ppf(q, mu, phi, p), 12)


@fault("tweedie_ppf", "tweedie.ppf_accuracy", level="strict")
def root_found_to_nine_digits(q, mu, phi, p):
    return stochref.tweedie_ppf(q, mu, phi, p) * (1 + 3e-9)


@fault("tweedie_ppf", "tweedie.ppf")
def quantile_of_the_positive_part(q, mu, phi, p):
    atom = stochref.tweedie_p0(mu, phi, p)
    return stochref.tweedie_ppf(atom + (1 - atom) * q, mu, phi, p)


@fault("tweedie_cdf", "tweedie.per_row")
def first_mean_serves_every_row_and_a_p_for_each_is_refused(y, mu, phi, p):
    if np.ndim(p):
        raise ValueError("p must be one number")
    return stochref.tweedie_cdf(y, np.ravel(mu)[0], phi, p)


@fault("tweedie_logpdf", "tweedie.many_points", profile="default")
def only_the_first_block_of_terms_is_summed(y, mu, phi, p):
    terms = 30 + mu ** (2 - p) / (phi * (2 - p))
    return stochref.tweedie_logpdf(y, mu, phi, p) * ((np.arange(len(y)) * terms < 2e6) | (len(y) < 100))


@fault("tweedie_logpdf", "tweedie.per_row", profile="default")
def rows_at_high_rates_share_a_mean(y, mu, phi, p):
    return stochref.tweedie_logpdf(y, np.mean(mu) if np.min(mu ** (2 - p) / (phi * (2 - p))) > 500 else mu, phi, p)
