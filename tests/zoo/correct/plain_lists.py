"""Slow, plain Python that returns lists."""

import math
import random


def _python(rng):
    return random.Random(rng.bytes(16))


def _stick(alpha, K, chance):
    left, weights = 1.0, []
    for _ in range(K):
        fraction = chance.betavariate(1, alpha)
        weights.append(left * fraction)
        left *= 1 - fraction
    return weights


def dp_random_measure(alpha, atoms_rng, K, rng):
    return [float(atoms_rng(1)[0]) for _ in range(K)], _stick(alpha, K, _python(rng))


def crp_rng(alpha, n_customers, rng):
    chance, labels, sizes = _python(rng), [], []
    for _ in range(n_customers):
        (table,) = chance.choices(range(len(sizes) + 1), [*sizes, alpha])
        if table == len(sizes):
            sizes.append(0)
        sizes[table] += 1
        labels.append(table)
    return labels, sizes


def crp_logpmf(labels, alpha):
    total, sizes = 0.0, {}
    for seated, table in enumerate(labels):
        total += math.log(sizes.get(table, alpha) / (alpha + seated))
        sizes[table] = sizes.get(table, 0) + 1
    return total


def dp_expected_clusters(alpha, n):
    return sum(alpha / (alpha + i) for i in range(n))
