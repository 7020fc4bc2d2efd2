"""All the rows, summarised as a few thousand weighted points.

Every row counts, so no rare cluster is missed as it could be in a subsample. The bins depend only on the
values and their weights, and not on their order or their shards.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import Floats
from stochref.numerics.elementary import SMALLEST

from ..encoding import Block, blocks
from ..errors import UnsupportedRowError
from ..quadrature import bin_sums, two_points
from ..shards import Shard, Shards
from .leaves import leaf_blocks
from .points import Points

EXACT_ROWS = 3000  # up to here the points are the distinct values themselves
FIRST_BINS, BINS = 256, 1024
MAX_PASSES = 8
# The rows of a table of bins. The first four are `bin_sums`.
WEIGHT, LOW, HIGH = 0, 4, 5


@np.errstate(all="ignore")
def survey(shards: Shards, accumulator: Any) -> tuple[Points, Floats]:
    """The points, and the values of those whose rows all have exactly that value."""
    outlines = np.concatenate(shards.map(partial(_outlines, accumulator)))
    low, least_positive, high = outlines[:, 0].min(), outlines[:, 1].min(), outlines[:, 2].max()
    unit = _row_weight(outlines[:, 3:])
    if shards.rows <= EXACT_ROWS:
        x, weights = np.concatenate([pair for pairs in shards.map(_all_rows) for pair in pairs], axis=1)
        return Points.of(x, weights / unit), x
    supports = {leaf.support for leaf in leaf_blocks(accumulator.acc_to_encoder().block(np.ones(1), 0))}
    edges = [np.array([low, np.nextafter(high, math.inf)]), _cuts(np.array([low]), np.array([high]), [FIRST_BINS])]
    if supports != {"real"} and high > 0:
        # Zero is a case of its own, and these laws are smooth in log x, not in x.
        doublings = np.arange(math.log2(least_positive), math.log2(high), 0.5)
        edges += [np.array([0.0, SMALLEST]), 2 ** doublings[1:]]
    x, weights, exact = _refine(shards, np.unique(np.concatenate(edges)), unit)
    return Points.of(np.rint(x) if "discrete" in supports else x, weights), exact


def _refine(shards: Shards, edges: Floats, unit: float) -> tuple[Floats, Floats, Floats]:
    """Cut every bin into pieces, and go on cutting the pieces that get far more than their share."""
    expected = np.full(len(edges), -math.inf)
    for number in range(MAX_PASSES):
        tables = np.array(shards.map(partial(_tabulate, edges, unit)))
        sums, low, high = tables[:, :LOW].sum(axis=0), tables[:, LOW].min(axis=0), tables[:, HIGH].max(axis=0)
        sums[1:] = _rounded(sums[1:] / sums[WEIGHT]) * (weights := _rounded(sums[WEIGHT]))
        sums[WEIGHT] = weights
        lumpy = (low < high) & ((weights > 2 * expected[:-1] + 10) | _stands_out(weights, np.diff(edges)))
        if not lumpy.any() or number == MAX_PASSES - 1:
            break
        pieces = np.maximum(weights / weights.sum() * BINS, 32 if number else 4).astype(np.intp)
        expected[:-1] = np.where(lumpy, weights / pieces, math.inf)
        ends = low[lumpy], np.nextafter(high[lumpy], math.inf)
        finer = np.unique(np.concatenate([edges, *ends, _cuts(low[lumpy], high[lumpy], pieces[lumpy])]))
        edges, expected = finer, expected[np.searchsorted(edges, finer, "right") - 1]
    filled = weights > 0
    offsets, masses = two_points(sums[:, filled])
    x = edges[:-1][filled] + offsets * np.diff(edges)[filled]
    return np.clip(x, low[filled], high[filled]).ravel(), masses.ravel(), low[low == high]


def _stands_out(rows: Floats, widths: Floats) -> NDArray[np.bool_]:
    """The bins with clearly more rows than the density on either side would give them."""
    filled, beside = np.flatnonzero(rows), np.full(len(rows), math.inf)
    density = rows[filled] / widths[filled]
    beside[filled[1:-1]] = np.maximum(density[:-2], density[2:]) * widths[filled[1:-1]]
    return np.asarray(rows > beside + 4 * np.sqrt(beside) + 5)


def _cuts(low: Floats, high: Floats, pieces: Any) -> Floats:
    """The edges that cut each range into that many equal pieces."""
    owner = np.repeat(np.arange(len(low)), pieces)
    share = (np.arange(len(owner)) - np.searchsorted(owner, owner)) / np.take(pieces, owner)
    return np.asarray(np.clip(low[owner] * (1 - share) + high[owner] * share, low[owner], high[owner]))


def _rounded(sums: Floats) -> Floats:
    """Without the last bits, which depend on the shards. The search could turn those into a different path."""
    fraction, exponent = np.frexp(sums)
    return np.asarray(np.ldexp(fraction.astype(np.float32).astype(np.float64), exponent))


def _row_weight(outlines: Floats) -> float:
    """The weight that counts as one row: the common divisor of whole weights, or else the typical weight."""
    totals, typical, divisors = outlines.T
    if divisors.all():
        return float(np.gcd.reduce(divisors.astype(np.int64)))
    return float(_rounded(typical @ (totals / totals.sum())))


def _weighted_blocks(shard: Shard) -> Iterator[tuple[Any, Floats, int]]:
    start = 0
    for block in blocks(shard.encoded):
        rows = block.layout.rows
        if (weights := shard.weights[start : start + rows]).any():
            yield block, weights, start
        start += rows


def _entries(block: Any, row_weights: Floats) -> tuple[Floats, Floats]:
    """The values that have weight, and that weight."""
    # A narrower support has replaced some of the values.
    widest: Block = min(leaf_blocks(block), key=lambda leaf: (leaf.support != "real", leaf.support == "positive"))
    weights = widest.pool(row_weights)
    return (widest.x, weights) if weights.all() else (widest.x[weights > 0], weights[weights > 0])


def _all_rows(shard: Shard) -> list[tuple[Floats, Floats]]:
    return [_entries(block, weights) for block, weights, _ in _weighted_blocks(shard)]


def _outlines(accumulator: Any, shard: Shard) -> Floats:
    """For each block, the range of its values and what `_row_weight` needs. Refuses a row that nothing supports."""
    outlines = []
    for block, weights, start in _weighted_blocks(shard):
        supported = np.any([inside for inside, _ in accumulator.leaf_supports(block)], axis=0)
        if not supported.all() and (strays := ~block.layout.spread(np, supported) & (weights > 0)).any():
            raise UnsupportedRowError(start + int(strays.argmax()), "no component supports its value")
        x, _ = _entries(block, weights)
        total, largest = weights.sum(), weights.max()
        distinct = weights[:1] if weights.min() == largest else weights
        whole = largest < 2**53 and not (distinct % 1).any()
        divisor = np.gcd.reduce(distinct.astype(np.int64)) if whole else 0
        typical = (weights * (weights / total)).sum()
        outlines.append((x.min(), np.where(x > 0, x, math.inf).min(), x.max(), total, typical, divisor))
    return np.array(outlines).reshape(-1, 6)


@np.errstate(all="ignore")
def _tabulate(edges: Floats, unit: float, shard: Shard) -> Floats:
    """For each bin, the sums of powers of the place within it, and its least and greatest value."""
    table, widths = np.zeros((6, len(edges) - 1)), np.diff(edges)
    table[LOW], table[HIGH] = math.inf, -math.inf
    for block, row_weights, _ in _weighted_blocks(shard):
        x, weights = _entries(block, row_weights)
        if weights.min() == weights.max():
            x = np.sort(x)
        else:
            order = x.argsort()
            x, weights = x[order], weights[order]
        bounds = np.searchsorted(x, edges)
        bins = np.flatnonzero(sizes := np.diff(bounds))
        firsts, sizes = bounds[bins], sizes[bins]
        table[:LOW, bins] += bin_sums(x, weights / unit, firsts, edges[bins], widths[bins])
        table[LOW, bins] = np.minimum(table[LOW, bins], x[firsts])
        table[HIGH, bins] = np.maximum(table[HIGH, bins], x[firsts + sizes - 1])
    return table
