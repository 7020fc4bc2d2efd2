import numpy as np

import stochref
from tests.zoo import fault

RNG = "tweedie_rng"


def compound(rate, shape, scale, n, rng):
    return rng.gamma(rng.poisson(rate, n) * shape, scale)


def right(mu, phi, p, n, rng):
    return compound(*stochref.tweedie_params(mu, phi, p), n, rng)


@fault(RNG, "tweedie.mean", "tweedie.distribution")
def mean_two_percent_high(mu, phi, p, n, rng):
    return right(1.02 * mu, phi, p, n, rng)


@fault(RNG, "tweedie.mean", hint="used as a rate")
def scale_used_as_rate(mu, phi, p, n, rng):
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    return compound(rate, shape, 1 / scale, n, rng)


@fault(RNG, "tweedie.variance", "tweedie.convolution")
def shape_and_scale_swapped(mu, phi, p, n, rng):
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    return compound(rate, scale, shape, n, rng)


@fault(RNG, "tweedie.variance")
def one_jump_times_the_count(mu, phi, p, n, rng):
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    return rng.poisson(rate, n) * rng.gamma(shape, scale, n)


@fault(RNG, "tweedie.zero_mass")
def zeros_nudged_to_allow_a_logarithm(mu, phi, p, n, rng):
    return np.maximum(right(mu, phi, p, n, rng), 1e-300)


@fault(RNG, "tweedie.distribution")
def gamma_with_the_same_two_moments_at_high_rates(mu, phi, p, n, rng):
    if stochref.tweedie_params(mu, phi, p)[0] < 8:
        return right(mu, phi, p, n, rng)
    return rng.gamma(mu ** (2 - p) / phi, phi * mu ** (p - 1), n)


@fault(RNG, "tweedie.mean", profile="default")
def poisson_biased_for_rates_six_to_ten(mu, phi, p, n, rng):
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    return compound(rate - 0.15 * (6 <= rate < 10), shape, scale, n, rng)


@fault(RNG, "tweedie.shape")
def single_draw_squeezed(mu, phi, p, n, rng):
    return right(mu, phi, p, n, rng).squeeze()


@fault(RNG, "tweedie.reproducible")
def ignores_the_generator(mu, phi, p, n, rng):
    return right(mu, phi, p, n, np.random.default_rng())


@fault(RNG, "tweedie.independence")
def antithetic_counts(mu, phi, p, n, rng):
    from scipy.stats import poisson

    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    half = rng.random((n + 1) // 2)
    return rng.gamma(poisson.ppf(np.concatenate([half, 1 - half])[:n], rate) * shape, scale)


@fault(RNG, "tweedie.small_calls")
def last_draw_never_filled(mu, phi, p, n, rng):
    return np.append(right(mu, phi, p, n - 1, rng), 0.0)


@fault(RNG, "tweedie.small_calls")
def generator_copied_and_not_advanced(mu, phi, p, n, rng):
    state = rng.bit_generator.state
    draws = right(mu, phi, p, n, rng)
    rng.bit_generator.state = state
    return draws


@fault(RNG, "tweedie.large_calls")
def every_chunk_seeded_alike(mu, phi, p, n, rng):
    seed, chunk = rng.integers(2**63), 50_000
    return np.concatenate(
        [right(mu, phi, p, chunk if n > chunk else n, np.random.default_rng(seed)) for _ in range(0, n, chunk)]
    )[:n]


@fault(RNG, "tweedie.per_row_draws")
def row_scales_recycled_over_the_jumps(mu, phi, p, n, rng):
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    counts = rng.poisson(rate, n)
    jumps = rng.gamma(np.resize(shape, counts.sum()), np.resize(scale, counts.sum()))
    return np.bincount(np.repeat(np.arange(n), counts), jumps, n)


@fault(RNG, "tweedie.per_row_draws_few", level="strict")
def row_scales_broadcast_by_accident(mu, phi, p, n, rng):
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    counts = rng.poisson(rate, n)
    jumps = scale * rng.standard_gamma(shape, counts.sum())
    return np.bincount(np.repeat(np.arange(n), counts), jumps, n)


@fault(RNG, "tweedie.extreme_draws", level="strict")
def counts_stored_in_sixteen_bits(mu, phi, p, n, rng):
    rate, shape, scale = stochref.tweedie_params(mu, phi, p)
    return rng.gamma(rng.poisson(rate, n).astype(np.uint16) * shape, scale)
