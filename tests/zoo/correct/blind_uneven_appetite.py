"""Draws that are right, but take their randomness and hand back their arrays in unusual ways."""

import numpy as np


def _own_generator(rng):
    return np.random.Generator(np.random.Philox(int.from_bytes(rng.bytes(16), "little")))


def tweedie_rng(mu, phi, p, n, rng):
    """Sorted, shuffled again, and returned as a read-only view that runs backwards."""
    if np.ndim(mu) or np.ndim(phi) or np.ndim(p):
        raise NotImplementedError("one value per row")
    own = _own_generator(rng)
    counts = np.sort(own.poisson(mu ** (2 - p) / (phi * (2 - p)), n))
    draws = own.permutation(own.gamma(counts * (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)))[::-1]
    draws.flags.writeable = False
    return draws


def gem_rng(alpha, K, n, rng):
    """The gaps of a Poisson process on a logarithmic scale, in column order: no row is a prefix of a longer call's."""
    gaps = _own_generator(rng).exponential(1 / alpha, (K, n))
    return (np.exp(gaps - gaps.cumsum(axis=0)) * -np.expm1(-gaps)).T


def dp_random_measure(alpha, atoms_rng, K, rng):
    """Exchangeable atoms may be handed out in any fixed order."""
    return atoms_rng(K)[::-1], gem_rng(alpha, K, 1, rng)[0]
