"""Stick-breaking faults written from the operations' descriptions alone, without sight of the checks."""

import numpy as np

import stochref
from tests.zoo import fault

_memory = {}


def _weights(breaks):
    left = np.cumprod(1 - breaks, axis=1)
    breaks[:, 1:] *= left[:, :-1]
    return breaks


def _breaks(alpha, uniforms):
    return -np.expm1(np.log1p(-uniforms) / alpha)


@fault("gem_rng", profile="default")
def whole_concentration_takes_one_uniform_too_many(alpha, K, n, rng):
    """Beta(1, alpha) as the least of several uniforms."""
    return stochref.gem_rng(alpha + (alpha in (2, 3, 4, 5)), K, n, rng)


@fault("gem_rng", profile="default")
def uniforms_recycled_after_37_sticks(alpha, K, n, rng):
    return _weights(_breaks(alpha, rng.random((n, min(K, 37)))[:, np.arange(K) % 37]))


@fault("gem_rng", profile="default")
def rows_overlap_by_one_uniform(alpha, K, n, rng):
    """The stride is one short, so a row's last break is the next row's first."""
    uniforms = rng.random((n, K))
    if K > 8:
        uniforms[1:, 0] = uniforms[:-1, -1]
    return _weights(_breaks(alpha, uniforms))


@fault("gem_rng", profile="default")
def square_request_is_transposed(alpha, K, n, rng):
    weights = stochref.gem_rng(alpha, K, n, rng)
    return weights.T if n == K else weights


@fault("gem_rng", profile="default")
def exponential_breaks_at_high_concentration(alpha, K, n, rng):
    if alpha < 20:
        return stochref.gem_rng(alpha, K, n, rng)
    return _weights(np.minimum(rng.exponential(1 / (1 + alpha), (n, K)), 0.999))


@fault("gem_rng", profile="default")
def remainder_lags_at_the_second_block(alpha, K, n, rng):
    """The break at the end of a block of 128 is not taken off the stick."""
    breaks = _breaks(alpha, rng.random((n, K)))
    lost = 1 - breaks[:, 127:128].copy()
    weights = _weights(breaks)
    if K > 128:
        weights[:, 128:] /= np.maximum(lost, 1e-300)
    return weights


@fault("gem_rng", level="strict", profile="default")
def fractional_stick_count_is_truncated(alpha, K, n, rng):
    return stochref.gem_rng(alpha, int(K), n, rng)


@fault("gem_rng", "gem.own_answers")
def weights_returned_in_a_reused_buffer(alpha, K, n, rng):
    out = _memory.setdefault((n, K), np.empty((n, K)))
    out[:] = stochref.gem_rng(alpha, K, n, rng)
    return out
