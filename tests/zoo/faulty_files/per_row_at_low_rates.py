"""When most rows have no jump, the others get the scales of the first rows."""

import numpy as np

CAUGHT_BY = ["tweedie.per_row_draws"]


def tweedie_rng(mu, phi, p, n, rng):
    rate, shape, scale = mu ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)
    jumps, shape, scale = rng.poisson(rate, n), np.broadcast_to(shape, n), np.broadcast_to(scale, n)
    rows, y = np.flatnonzero(jumps), np.zeros(n)
    y[rows] = rng.gamma(jumps[rows] * shape[rows], scale[rows] if 2 * len(rows) > n else scale[: len(rows)])
    return y
