"""The Chinese restaurant process: seatings, their probabilities, and the expected number of tables."""

import math

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import Floats, Integers, as_count, require_finite, require_room
from stochref.containers import as_array
from stochref.data import as_floats, column, exact_numbers
from stochref.dirichlet.sticks import ALPHA
from stochref.numerics.compiled import compiled, helper
from stochref.numerics.gamma import DIGAMMA_SERIES
from stochref.numerics.streams import draw_seeds, new_stream, seed_stream, uniform

# From 16 up, the digamma function's eighth term is below 1e-18.
_DIGAMMA = DIGAMMA_SERIES[:7]
_DIGAMMA_FROM = 16
# From this many at a table, three terms of Stirling's series are exact in doubles.
_ONE_BY_ONE = 64
_WHOLE_LABELS = "labels must be whole numbers >= 0"


@compiled
def _seat(seeds: Floats, alpha: float, labels: Integers) -> Integers:
    """Joining a uniformly chosen earlier customer is joining a table in proportion to its size."""
    stream = new_stream()
    seed_stream(stream, seeds, 0)
    tables = 0
    for i in range(labels.size):
        choice = uniform(stream) * (i + alpha)
        if choice < i:
            labels[i] = labels[int(choice)]
        else:
            labels[i] = tables
            tables += 1
    sizes = np.zeros(tables, np.int64)
    for i in range(labels.size):
        sizes[labels[i]] += 1
    return sizes


def crp_rng(alpha: float, n_customers: int, rng: np.random.Generator) -> tuple[Integers, Integers]:
    """Each customer's table, numbered from 0 in order of first appearance, and the size of each table."""
    alpha = ALPHA.scalar(alpha)
    require_room("n_customers", size := as_count("n_customers", n_customers))
    labels = np.empty(size, np.int64)
    return labels, _seat(draw_seeds(rng, 1), alpha, labels)


def _as_labels(labels: ArrayLike) -> Integers:
    labels = as_array("labels", labels, exact=True)
    if labels.ndim != 1:
        labels = column("labels", labels)
    if labels.dtype.kind in "ib":
        return np.ascontiguousarray(labels, np.int64)
    require_finite("labels", doubles := as_floats("labels", labels))
    if np.any(doubles != np.abs(np.floor(doubles))):
        raise ValueError(_WHOLE_LABELS)
    return np.unique(exact_numbers("labels", labels), return_inverse=True)[1]


@compiled
def _table_sizes(labels: Integers) -> Integers:
    """The size of each table, with zeros for unused labels. Empty if the labels are too sparse to count so."""
    bits = 0
    for i in range(labels.size):
        bits |= labels[i]
    if bits < 0:
        raise ValueError(_WHOLE_LABELS)
    if bits > 4 * labels.size:
        return np.empty(0, np.int64)
    # Neighbours often share a table. On separate counters, one increment need not wait for the last.
    lanes = 4 if 16 * bits < labels.size else 1
    counts = np.zeros(lanes * (bits + 1), np.int64)
    for i in range(labels.size):
        counts[np.uint64(labels[i] * lanes + (i & (lanes - 1)))] += 1
    sizes = np.zeros(bits + 1, np.int64)
    for table in range(bits + 1):
        for lane in range(lanes):
            sizes[table] += counts[table * lanes + lane]
    return sizes


@helper
def _stirling_gap(x: float, rivals: float) -> float:
    """The remainder of Stirling's series at x + rivals, less that at x, with their difference factored out."""
    a, b = 1 / x, 1 / (x + rivals)
    square, product = a * a + b * b, a * b
    series = 1 / 12 - (square + product) / 360 + (square * (square + product) - product * product) / 1260
    return -rivals * b * a * series


@helper
def _late_arrivals(size: float, rivals: float) -> float:
    """The sum of log1p(rivals / seated) over seated from _ONE_BY_ONE up to `size`, in constant time."""
    ends = (size - 0.5) * math.log1p(rivals / size) - (_ONE_BY_ONE - 0.5) * math.log1p(rivals / _ONE_BY_ONE)
    remainders = _stirling_gap(size, rivals) - _stirling_gap(float(_ONE_BY_ONE), rivals)
    return ends + rivals * math.log1p((size - _ONE_BY_ONE) / (_ONE_BY_ONE + rivals)) + remainders


@helper
def _arrivals(size: int, rivals: float) -> float:
    """The sum of log1p(rivals / seated) over seated from 1 up to `size`."""
    early = size if size < 2 * _ONE_BY_ONE else _ONE_BY_ONE
    total = _late_arrivals(float(size), rivals) if early < size else 0.0
    # One logarithm serves a product of many factors. It is held less 1, which keeps the digits of small rivals.
    excess = 0.0
    for seated in range(1, early):
        ratio = rivals / seated
        if excess * ratio > 1e300:
            total, excess = total + math.log1p(excess), 0.0
        excess = ratio + excess + ratio * excess
    return total + math.log1p(excess)


@compiled
def _log_probability(sizes: Integers, alpha: float) -> float:
    """Seat the tables one after another. Every term has the same sign, so nothing cancels."""
    total = lost = before = 0.0
    for size in sizes:
        if size:
            opening = math.log1p(before / alpha) if before < 1e100 * alpha else math.log(before) - math.log(alpha)
            term = opening + _arrivals(size, alpha + before) - lost  # Kahan's summation
            lost = ((total + term) - total) - term
            total += term
            before += size
    return 0.0 - total


def crp_logpmf(labels: ArrayLike, alpha: float) -> float:
    """The log-probability of the partition that `labels` describes, whatever the tables are numbered."""
    labels = _as_labels(labels)
    sizes = _table_sizes(labels)
    return _log_probability(sizes if sizes.size else np.unique(labels, return_counts=True)[1], ALPHA.scalar(alpha))


def _digamma_minus_log(x: float) -> float:
    return -0.5 / x - sum(coefficient * x ** (-2 * k) for k, coefficient in enumerate(_DIGAMMA, 1))


def dp_expected_clusters(alpha: float, n: int) -> float:
    """The expected number of tables after n customers, the sum of alpha / (alpha + i) for i < n."""
    alpha, n = ALPHA.scalar(alpha), as_count("n", n)
    terms = [alpha / (alpha + i) for i in range(min(n, _DIGAMMA_FROM))]
    if n > _DIGAMMA_FROM:
        start = alpha + _DIGAMMA_FROM
        terms.append(alpha * math.log1p((n - _DIGAMMA_FROM) / start))
        terms.append(alpha * (_digamma_minus_log(alpha + n) - _digamma_minus_log(start)))
    return math.fsum(terms)
