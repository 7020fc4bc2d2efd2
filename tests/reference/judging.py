"""Judge counts against exact cell probabilities, with a finite-sample bound on false alarms."""

import numpy as np
from scipy import stats

EPSILON = 2.0**-52
# A correct sampler fails one call of `counts_fit` with at most this probability, whatever the seed.
FALSE_ALARM = 1e-9


def counts_fit(counts, probabilities):
    """Exact binomial tests of each cell and of each run of cells from the first, under a union bound."""
    total = counts.sum()
    observed = np.concatenate([counts, counts.cumsum()[:-1]])
    chances = np.concatenate([probabilities, probabilities.cumsum()[:-1]]).clip(0, 1)
    tails = np.minimum(stats.binom.cdf(observed, total, chances), stats.binom.sf(observed - 1, total, chances))
    return tails.min() > FALSE_ALARM / (2 * observed.size)


# Even cells, and cells that halve into both tails.
LEVELS = np.unique(np.concatenate([np.arange(1, 32) / 32, 0.5 ** np.arange(6, 19), 1 - 0.5 ** np.arange(6, 19)]))


def follows(draws, edges, cdf_at_edges):
    """Whether `draws` has this distribution function at these edges."""
    below = np.sort(draws, axis=None).searchsorted(edges, side="right")
    return counts_fit(np.diff(below, prepend=0, append=draws.size), np.diff(cdf_at_edges, prepend=0, append=1))


def is_standard_normal(draws):
    return follows(draws, stats.norm.ppf(LEVELS), LEVELS)


def are_independent_uniforms(first, second):
    cells = np.minimum(first * 8, 7).astype(int) * 8 + np.minimum(second * 8, 7).astype(int)
    return counts_fit(np.bincount(cells.ravel(), minlength=64), np.full(64, 1 / 64))
