"""The restaurant a table at a time, in the narrowest integers that hold its labels."""

import math
from collections import Counter

import numpy as np


def crp_rng(alpha, n_customers, rng):
    """The first customer left opens a table, which takes each of the others with one Beta(1, alpha) chance."""
    labels = np.empty(n_customers, np.uint16)
    waiting = np.arange(n_customers)
    sizes = []
    while waiting.size:
        joins = rng.random(waiting.size) < rng.beta(1, alpha)
        joins[0] = True
        labels[waiting[joins]] = len(sizes)
        sizes.append(np.count_nonzero(joins))
        waiting = waiting[~joins]
    return labels.astype(np.min_scalar_type(len(sizes))), np.array(sizes, np.min_scalar_type(max(sizes)))


def crp_logpmf(labels, alpha):
    seated = Counter()
    terms = []
    for earlier, label in enumerate(np.asarray(labels).tolist()):
        terms.append(math.log((seated[label] or alpha) / (alpha + earlier)))
        seated[label] += 1
    return math.fsum(terms)
