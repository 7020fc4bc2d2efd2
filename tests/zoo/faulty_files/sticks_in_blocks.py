"""The remainder is not carried from one block of 256 sticks to the next, so 1,000 weights sum to 4."""

import numpy as np

CAUGHT_BY = ["gem.truncated"]


def gem_rng(alpha, K, n, rng):
    blocks = [rng.beta(1, alpha, (n, min(256, K - start))) for start in range(0, K, 256)]
    for block in blocks:
        block[:, 1:] *= np.cumprod(1 - block, axis=1)[:, :-1]
    return np.hstack(blocks)
