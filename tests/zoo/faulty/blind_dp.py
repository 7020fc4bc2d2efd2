"""Dirichlet-process faults written from the operations' descriptions alone, without sight of the checks."""

import numpy as np

import stochref
from tests.zoo import fault

_memory = {}


@fault("dp_random_measure", "dp.equal_atoms")
def equal_atoms_are_nudged_apart(alpha, atoms_rng, K, rng):
    locations, weights = stochref.dp_random_measure(alpha, atoms_rng, K, rng)
    if len(np.unique(locations, axis=0)) < K:
        locations = locations + 1e-3 * rng.standard_normal(np.shape(locations))
    return locations, weights


@fault("dp_random_measure", profile="default")
def long_measures_come_heaviest_first(alpha, atoms_rng, K, rng):
    locations, weights = stochref.dp_random_measure(alpha, atoms_rng, K, rng)
    return locations, np.sort(weights)[::-1] if K > 150 else weights


@fault("dp_random_measure", "dp.own_answers")
def weights_returned_in_a_reused_buffer(alpha, atoms_rng, K, rng):
    out = _memory.setdefault(K, np.empty(K))
    locations, out[:] = stochref.dp_random_measure(alpha, atoms_rng, K, rng)
    return locations, out


@fault("dp_random_measure", profile="default")
def tiny_remainder_goes_to_the_last_atom(alpha, atoms_rng, K, rng):
    locations, weights = stochref.dp_random_measure(alpha, atoms_rng, K, rng)
    if (left := 1 - weights.sum()) < 1e-3:
        weights[-1] += max(left, 0)
    return locations, weights


@fault("dp_expected_clusters", profile="default")
def harmonic_number_by_its_asymptote(alpha, n):
    return np.log(n) + np.euler_gamma if alpha == 1 and n > 100 else stochref.dp_expected_clusters(alpha, n)


@fault("dp_expected_clusters", profile="default")
def full_last_block_is_dropped(alpha, n):
    return stochref.dp_expected_clusters(alpha, n - 256 if n > 256 and n % 256 == 0 else n)
