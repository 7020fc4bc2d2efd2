"""Restaurant faults written from the operations' descriptions alone, without sight of the checks."""

import numpy as np
from scipy.special import gammaln

import stochref
from tests.zoo import fault

_memory = {}


def _seat(opens, follows):
    """Each customer opens a table or sits with the earlier customer whom they follow."""
    parent = np.where(opens, np.arange(len(opens)), follows)
    while not np.array_equal(above := parent[parent], parent):
        parent = above
    labels = (np.cumsum(opens) - 1)[parent]
    return labels, np.bincount(labels)


def _opens(alpha, n, rng):
    return rng.random(n) * (alpha + np.arange(n)) < alpha


@fault("crp_rng", profile="default")
def follows_only_the_last_1024(alpha, n, rng):
    seated = np.arange(n)
    return _seat(_opens(alpha, n, rng), seated - 1 - (rng.random(n) * np.minimum(seated, 1024)).astype(int))


@fault("crp_rng", profile="default")
def never_follows_the_last_customer(alpha, n, rng):
    return _seat(_opens(alpha, n, rng), (rng.random(n) * np.maximum(np.arange(n) - 1, 0)).astype(int))


@fault("crp_rng", profile="default")
def late_customers_are_grouped_by_table(alpha, n, rng):
    """In a large room, the second half is drawn as counts and never shuffled."""
    labels, sizes = stochref.crp_rng(alpha, n, rng)
    if n > 2000:
        labels[n // 2 :] = np.sort(labels[n // 2 :])
    return labels, sizes


@fault("crp_rng", profile="default")
def openings_by_systematic_sampling(alpha, n, rng):
    """Each customer opens a table with the right chance, but one uniform decides for all after the 50th."""
    opens = _opens(alpha, n, rng)
    expected = np.cumsum(alpha / (alpha + np.arange(n))) + rng.random()
    opens[50:] = np.diff(np.floor(expected))[49:] > 0
    return _seat(opens, (rng.random(n) * np.arange(n)).astype(int))


@fault("crp_rng", profile="default")
def unit_concentration_shortcut_is_off_by_one(alpha, n, rng):
    return stochref.crp_rng(1.1 if alpha == 1 else alpha, n, rng)


@fault("crp_rng", profile="default")
def room_holds_256_tables(alpha, n, rng):
    opens = _opens(alpha, n, rng)
    return _seat(opens & (np.cumsum(opens) <= 256), (rng.random(n) * np.arange(n)).astype(int))


@fault("crp_logpmf", profile="default")
def equal_tables_are_counted_once(labels, alpha):
    """The sizes go through a set, which loses a repeat among the large tables."""
    sizes = np.unique(labels, return_counts=True)[1]
    large = sizes[sizes > 20]
    return stochref.crp_logpmf(labels, alpha) - gammaln(large).sum() + gammaln(np.unique(large)).sum()


@fault("crp_logpmf", "crp.successive_calls")
def normaliser_cached_on_the_length(labels, alpha):
    """A scan over alpha for one partition keeps the first alpha's normaliser."""
    together = np.zeros(len(labels), int)
    right = stochref.crp_logpmf(together, alpha) - np.log(alpha)
    if _memory.get("labels") != (key := np.asarray(labels).tobytes()) or len(labels) < 12:
        _memory.update(labels=key, normaliser=right)
    return stochref.crp_logpmf(labels, alpha) - right + _memory["normaliser"]


@fault("crp_rng", "crp.own_answers")
def labels_returned_in_a_reused_buffer(alpha, n, rng):
    out = _memory.setdefault(n, np.empty(n, int))
    out[:], sizes = stochref.crp_rng(alpha, n, rng)
    return out, sizes
