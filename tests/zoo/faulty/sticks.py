import numpy as np

import stochref
from tests.zoo import fault

GEM, DP = "gem_rng", "dp_random_measure"


def broken(fractions):
    left = np.cumprod(1 - fractions, axis=-1)
    return fractions * np.concatenate([np.ones_like(left[..., :1]), left[..., :-1]], axis=-1)


@fault(GEM, "gem.truncated", "gem.remainder", hint="renormalised")
def renormalised(alpha, K, n, rng):
    weights = stochref.gem_rng(alpha, K, n, rng)
    return weights / weights.sum(axis=1, keepdims=True)


@fault(GEM, "gem.later_weight", "gem.fractions")
def last_stick_takes_the_rest(alpha, K, n, rng):
    fractions = rng.beta(1, alpha, (n, K))
    fractions[:, -1] = 1
    return broken(fractions)


@fault(GEM, "gem.first_weight")
def beta_arguments_swapped(alpha, K, n, rng):
    return broken(rng.beta(alpha, 1, (n, K)))


@fault(GEM, "gem.second_weight")
def remainder_includes_its_own_break(alpha, K, n, rng):
    fractions = rng.beta(1, alpha, (n, K))
    weights = fractions * np.cumprod(1 - fractions, axis=1)
    weights[:, 0] = fractions[:, 0]
    return weights


@fault(GEM, "gem.first_weight", "gem.fractions")
def sorted_by_size(alpha, K, n, rng):
    return -np.sort(-stochref.gem_rng(alpha, K, n, rng), axis=1)


@fault(GEM, "gem.fractions")
def discount_left_over_from_pitman_yor(alpha, K, n, rng):
    return broken(rng.beta(1 - 0.01, alpha + 0.01 * np.arange(1, K + 1), (n, K)))


@fault(GEM, "gem.fractions")
def beta_piles_up_at_one_half_for_small_alpha(alpha, K, n, rng):
    ours, rest = rng.standard_gamma(1, (n, K)), rng.standard_gamma(alpha, (n, K))
    return broken(np.where(rest < 1e-7, 0.5, ours / (ours + rest)))


@fault(GEM, "gem.independent_fractions")
def neighbours_share_a_gamma(alpha, K, n, rng):
    ours, rest = rng.standard_gamma(1, (n, K)), rng.standard_gamma(alpha, (n, 1))
    return broken(ours / (ours + rest))


@fault(GEM, "gem.shape", hint="transposed")
def a_column_for_each_draw(alpha, K, n, rng):
    return stochref.gem_rng(alpha, K, n, rng).T


@fault(GEM, "gem.reproducible")
def sticks_from_the_global_generator(alpha, K, n, rng):
    return broken(np.random.beta(1, alpha, (n, K)))  # noqa: NPY002


@fault(GEM, "gem.independence", "gem.small_calls")
def stratified_uniforms(alpha, K, n, rng):
    uniforms = (np.arange(n)[:, None] + rng.random((n, K))) / n
    return broken(-np.expm1(np.log1p(-uniforms) / alpha))


@fault(GEM, "gem.large_calls")
def last_partial_block_left_empty(alpha, K, n, rng):
    weights = stochref.gem_rng(alpha, K, n, rng)
    if n > 2**13:
        weights[n - n % 2**13 :] = 0
    return weights


@fault(GEM, "gem.extreme", level="strict")
def remainder_cancels_at_small_alpha(alpha, K, n, rng):
    return broken(1 - rng.random((n, K)) ** (1 / alpha))


@fault(GEM, "gem.invalid", level="strict")
def negative_alpha_accepted(alpha, K, n, rng):
    return stochref.gem_rng(abs(alpha), K, n, rng)


def measure(alpha, atoms_rng, K, rng):
    return atoms_rng(K), stochref.gem_rng(alpha, K, 1, rng)[0]


@fault(DP, "dp.shape", "dp.ties", hint="renormalised")
def measure_renormalised(alpha, atoms_rng, K, rng):
    locations, weights = measure(alpha, atoms_rng, K, rng)
    return locations, weights / weights.sum()


@fault(DP, "dp.weights", "dp.set_mass")
def finite_dirichlet_without_dividing_alpha(alpha, atoms_rng, K, rng):
    return atoms_rng(K), rng.dirichlet(np.full(K + 1, alpha))[:K]


@fault(DP, "dp.atoms")
def atoms_sorted_without_their_weights(alpha, atoms_rng, K, rng):
    locations, weights = measure(alpha, atoms_rng, K, rng)
    return np.sort(locations), weights


@fault(DP, "dp.atoms")
def atoms_resampled_with_replacement(alpha, atoms_rng, K, rng):
    locations, weights = measure(alpha, atoms_rng, K, rng)
    return rng.choice(locations, K), weights


@fault(DP, "dp.atoms_independent")
def atoms_and_fractions_from_one_state(alpha, atoms_rng, K, rng):
    state = rng.bit_generator.state
    locations = atoms_rng(K)
    rng.bit_generator.state = state
    return locations, broken(-np.expm1(np.log1p(-rng.random(K)) / alpha))


@fault(DP, "dp.independence")
def atoms_drawn_once_and_remembered(alpha, atoms_rng, K, rng, remembered={}):  # noqa: B006
    locations, weights = measure(alpha, atoms_rng, K, rng)
    return remembered.setdefault(K, locations), weights


@fault(DP, "dp.reproducible")
def measure_from_a_fresh_generator(alpha, atoms_rng, K, rng):
    return measure(alpha, atoms_rng, K, np.random.default_rng())


@fault(DP, "dp.extreme", "dp.invalid", level="strict")
def textbook_measure(alpha, atoms_rng, K, rng):
    return atoms_rng(K), broken(1 - rng.random(K) ** (1 / alpha))


@fault(GEM, "gem.truncated")
def weights_padded_against_zero(alpha, K, n, rng):
    return stochref.gem_rng(alpha, K, n, rng) + 1e-6
