"""Spikes: narrow components on a few rows that lie close together by chance.

Every sample has such rows, and a spike on them can have a higher likelihood than a true but faint component.
So the search compares maxima by their likelihood less what their spikes could have gained by chance.
"""

import math

import numpy as np

from stochref.arguments import Floats

from .likelihood import Candidate, Likelihood


def discount(likelihood: Likelihood, at: Candidate) -> float:
    """How much of the log-likelihood is put down to chance."""
    rows, total = at.weights * likelihood.total, 0.0
    if len(rows) == 1 or not (suspects := _suspicion(likelihood, rows)).any():
        return total
    widths = log_widths(likelihood, at.shares, at.scores)
    for k in np.flatnonzero(suspects):
        others = np.arange(len(rows)) != k
        # The others' log-densities at this one's peak, in rows.
        heights = at.scores[others, (at.shares[k] * likelihood.rows).argmax()] + np.log(rows[others])
        beside = widths[others][heights.argmax()]
        if heights.max() + beside > -2:  # beyond the reach of the others' rows, a cluster is no accident
            usual = np.average(widths[others], weights=rows[others])  # the one beside may be too wide itself
            total += float(chance_gain(likelihood, rows[k], min(beside, usual) - widths[k]))
    return total


def log_widths(likelihood: Likelihood, shares: Floats, scores: Floats) -> Floats:
    """Each component's entropy, which in every family is the logarithm of a width."""
    rows = shares * likelihood.rows
    return np.asarray(-(rows * np.where(rows > 0, scores, 0.0)).sum(axis=1) / (rows.sum(axis=1) + 1e-300))


def chance_gain(likelihood: Likelihood, rows: Floats, log_ratio: Floats) -> Floats:
    """For components with these rows, whose surroundings are wider by these ratios.

    The fewer its rows, the less narrow a component may be. The tightest chance cluster of m rows among n raises
    the log-likelihood by log n times m / (m - 1) and a few more, so a cluster that gains more than that is kept.
    """
    excess = log_ratio - np.log(np.clip(0.8 * rows, 3.0, 8.0))
    most = math.log(likelihood.total) * (1 + 1 / np.maximum(rows - 1, 1)) + 5
    return np.asarray(np.clip(8 * excess, 0.0, most * _suspicion(likelihood, rows)))


def _suspicion(likelihood: Likelihood, rows: Floats) -> Floats:
    """From 1 for few rows down to 0 for three times as many. Counts have no spikes: a probability is at most 1."""
    few = max(8.0, math.sqrt(likelihood.total) / 2)
    return np.asarray(np.clip(1.5 - rows / few / 2, 0.0, 0.0 if likelihood.discrete else 1.0))
