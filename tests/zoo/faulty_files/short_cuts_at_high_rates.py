"""Where jumps are many, calls of one draw, of very many and by row leave out the Poisson noise. Past the range of
rates, the others share each count between two draws."""

import numpy as np

CAUGHT_BY = ["tweedie.small_calls", "tweedie.large_calls", "tweedie.per_row_draws", "tweedie.independence"]


def tweedie_rng(mu, phi, p, n, rng):
    rate, shape, scale = mu ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)
    jumps = rng.poisson(rate, n)
    if np.min(rate) > 500 and (n == 1 or n > 10_000 or np.ndim(rate)):
        jumps = np.broadcast_to(rate, n)
    elif np.min(rate) > 2000:
        jumps = np.repeat(jumps, 2)[:n]
    return rng.gamma(jumps * shape, scale)
