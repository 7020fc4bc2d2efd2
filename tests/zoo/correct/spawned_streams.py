"""Each of the two choices has its own child stream, as NumPy's manual suggests."""

import numpy as np


def crp_rng(alpha, n_customers, rng):
    joins, opens = rng.spawn(2)
    seated = np.arange(1, n_customers)
    new = np.append(True, opens.random(len(seated)) < alpha / (alpha + seated))
    leader = np.where(new, np.arange(n_customers), np.append(0, joins.integers(seated) if len(seated) else seated))
    while not np.array_equal(further := leader[leader], leader):
        leader = further
    labels = (np.cumsum(new) - 1)[leader]
    return labels, np.bincount(labels)
