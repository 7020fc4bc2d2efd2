"""The exact laws of partitions, of the number of tables, and of a customer's table size."""

import math

import numpy as np
from scipy.special import gammaln

from stochcheck.arrays import Floats, Ints

BLOCK = 100


def opening_chances(alpha: float, start: int, stop: int) -> Floats:
    """The chance of a new table when `start`, ..., `stop - 1` customers are seated. These events are independent."""
    chances: Floats = alpha / (alpha + np.arange(start, stop))
    return chances


def new_tables(alpha: float, start: int, stop: int) -> Floats:
    """The probability that those customers open 0, 1, 2, ... tables. No term of the convolution is negative."""
    seated = np.arange(start, stop)
    padding = (0, -len(seated) % BLOCK)
    opens = np.pad(alpha / (alpha + seated), padding).reshape(-1, BLOCK)
    joins = np.pad(seated / (alpha + seated), padding, constant_values=1).reshape(-1, BLOCK)
    blocks = np.zeros((len(opens), BLOCK + 1))
    blocks[:, 0] = 1
    for i in range(min(BLOCK, len(seated))):
        opened = blocks[:, :-1] * opens[:, i, None]
        blocks *= joins[:, i, None]
        blocks[:, 1:] += opened
    # By Bernstein's inequality, a count above this has a probability below 1e-40.
    most = min(len(seated), math.ceil(opens.sum() + 14 * math.sqrt(opens.sum()) + 70))
    probabilities = np.ones(1)
    for block in blocks:
        probabilities = np.convolve(probabilities, block)[: most + 1]
    return probabilities


def table_sizes(alpha: float, customers: int) -> Floats:
    """The probability that a given customer has 0, 1, 2, ... others at the table: Beta-binomial(n - 1; 1, alpha)."""
    others = np.arange(customers)
    logs = gammaln(customers - 1 - others + alpha) - gammaln(customers - others)
    probabilities: Floats = np.exp(logs - np.logaddexp.reduce(logs))
    return probabilities


def log_probability(labels: Ints, alpha: float) -> float:
    """Ewens's formula, with alpha^n divided out of the rising factorial so that nothing cancels at large alpha."""
    sizes = np.bincount(labels)
    joined = len(labels) - len(sizes)
    return math.fsum([*gammaln(sizes), -joined * math.log(alpha), *-np.log1p(np.arange(len(labels)) / alpha)])


def partitions(customers: int) -> Ints:
    """Every seating, as labels in order of first appearance, in dictionary order."""
    rows = [[0]]
    for _ in range(customers - 1):
        rows = [[*row, label] for row in rows for label in range(max(row) + 2)]
    return np.array(rows)
