"""Views that see dependence: the joint cells of pairs, the balance of a call, and exact repeats."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import fft
from scipy.special import bdtr

from stochcheck.arrays import Bools, Floats, Ints
from stochcheck.evidence.partition import probability_slack
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.rounding import ROUNDINGS
from stochcheck.evidence.table import GENERIC
from stochcheck.spec import Direction, Effect, Partition, Table, View

SIDE = 8
"""Cells along each side of a pair's table. A joint cell's number must fit in a byte."""


def pair_view(
    name: str, first: Partition, second: Partition, cells: Callable[[Any], tuple[Ints, Ints]], *, stated: bool = False
) -> list[View]:
    """Independent pairs, given as each member's cell. The view counts nothing if a member hardly ever varies."""
    shape = len(first.probabilities), len(second.probabilities)
    (left, left_spread), (right, right_spread) = _contrasts(first), _contrasts(second)
    if not (left.any() and right.any()):
        return [_blank(name)]
    directions = [
        Direction(
            "correlation",
            np.outer(left, right).ravel(),
            effect=Effect(f"correlation of {name}", 0.0) if stated else None,
        ),
        Direction("correlated spread", np.outer(left_spread, right_spread).ravel(), 2 * GENERIC),
        Direction("spread after level", np.outer(left, right_spread).ravel(), GENERIC),
        Direction("level after spread", np.outer(left_spread, right).ravel(), GENERIC),
    ]
    if shape[0] == shape[1]:
        # Centred in each member, so that an error in the common law is not taken for dependence.
        agreement = (np.eye(shape[0]) - first.probabilities[:, None]).T @ (
            np.eye(shape[0]) - second.probabilities[:, None]
        )
        directions.append(Direction("agreement", agreement.ravel(), 2 * GENERIC))
    probabilities = np.outer(first.probabilities, second.probabilities).ravel()
    # In row order a cumulative probability is F(i - 1) + (F(i) - F(i - 1)) G(j).
    slack = np.full(probabilities.size - 1, 2 * first.slack.max() + second.slack.max())

    def count(sample: Any) -> Ints:
        rows, columns = cells(sample)
        return np.bincount((rows * shape[1] + columns).ravel(), minlength=probabilities.size)

    def describe(chosen: Bools) -> str:
        grid = chosen.reshape(shape)
        example = f"one {first.describe(np.arange(shape[0]) == 0)}, the other {second.describe(grid[0])}"
        return f"{chosen.sum()} of their {chosen.size} joint cells" + (f", such as {example}" if grid[0].any() else "")

    table = Table(probabilities, slack, directions)
    return [View(name, table, count, describe) if table.flaw or table.can_fail else _blank(name)]


def _blank(name: str) -> View:
    """A view of one cell. An experiment that has only these abstains, where one with no views is a mistake."""
    return View(name, Table(np.ones(1), np.zeros(0), []), lambda _: np.zeros(1, dtype=int), lambda _: "nothing")


def disjoint_pairs(cells: Ints, lag: int, skip: int = 0) -> tuple[Ints, Ints]:
    """Pairs that lie `lag` apart along the first axis, with no member used twice."""
    blocks = (len(cells) - skip) // (2 * lag)
    paired = cells[skip : skip + blocks * 2 * lag].reshape(blocks, 2, lag, *cells.shape[1:])
    return paired[:, 0], paired[:, 1]


def suspect_lag_view(name: str, coarse: Partition, cells: Callable[[Any], Ints]) -> list[View]:
    """Pairs at whichever lag is most correlated in the first sample.

    Some lag always stands out there, so that sample is counted only if its lag stands out further than chance would
    put any. It then helps to name a suspect, and as ever the evidence comes from later samples.
    """
    lag = 0

    def pairs(sample: Any) -> tuple[Ints, Ints]:
        nonlocal lag
        sequence, counted = cells(sample), True
        if not lag:
            lag, counted = _strongest_lag(sequence)
            counted &= bool(len(sequence) * (1 - coarse.probabilities.max()) ** 2 > 2000)  # or it is far from normal
        return disjoint_pairs(sequence if counted else sequence[:0], lag)

    return pair_view(name, coarse, coarse, pairs)


def _strongest_lag(sequence: Ints) -> tuple[int, bool]:
    lags = np.arange(1, len(sequence) // 2 + 1)
    if not len(lags):
        return 1, False
    size, centred = fft.next_fast_len(len(sequence) + len(lags), real=True), sequence - np.float32(sequence.mean())
    products = fft.irfft(np.abs(fft.rfft(centred.astype(np.float32), size)) ** 2, size)
    squares = products[lags] ** 2 / (len(sequence) - lags)
    # The largest of so many squared normal scores is about 2 log(lags). This much more is passed once in 1e4 times.
    bar = (2 * np.log(len(lags)) + 16) * (products[0] / len(sequence)) ** 2
    return int(lags[np.argmax(squares)]), bool(squares.max() > bar)


def balance_view(
    name: str, partition: Partition, precision: Precision, n: int, values: Callable[[Any], Floats]
) -> list[View]:
    """How many of a call's n values lie below the middle of their law. `values` gives a row for each call.

    Draws that are centred or stratified vary too little in this, and draws that share a term too much, though each
    pair of them looks independent. If every draw's chance is within s of p, the count lies stochastically between
    the binomials of p - s and p + s.
    """
    halves = partition.coarsened(2)
    if not (len(halves.edges) and 0.05 < (chance := float(halves.below[0])) < 0.95):
        return []
    counts = np.unique(np.floor(n * chance + np.sqrt(n * chance * (1 - chance)) * np.arange(-2.25, 2.5, 0.5)))
    counts = counts[(counts >= 0) & (counts < n)]
    below, *extremes = (bdtr(counts, n, np.clip(chance + side * halves.slack[0], 0, 1)) for side in (0, -1, 1))
    slack = np.abs(np.array(extremes) - below).max(axis=0) + probability_slack(below, precision)
    cells = Partition(counts + 0.5, below, 1 - below, slack)
    view = View.of(name, cells, cells.shapes(2)[1:], lambda sample: np.sum(values(sample) <= halves.edges[0], axis=1))
    return [view] if view.table.can_fail else []


def repeats_view(
    name: str, partition: Partition, precision: Precision, values: Callable[[Any], Floats], most: int
) -> list[View]:
    """How many of a sample's first `most` values equal an earlier one.

    Correct code repeats itself too. If no single value has more than probability q, the chance that the next
    repeats one of fewer than `most` is below `most` q, whatever came before. Atoms and outer cells are left out, so
    that is divided by the chance of being counted at all.
    """
    edges, masses = partition.edges, partition.probabilities[1:-1]
    spacing = precision.eps * np.maximum(np.abs(edges[:-1]), np.abs(edges[1:]))
    # Of a cell's mass, one representable value takes at most 16 times its even share, or 16 of the generator's steps.
    heaviest = 16 * np.maximum(masses * spacing / np.diff(edges), precision.grain)
    smooth = (most * heaviest < 0.25) & ~_lumpy(partition, precision, heaviest)
    if not smooth.any() or (chance := most * float(heaviest[smooth].max() / masses[smooth].sum())) > 0.5:
        return []

    def count(sample: Any) -> Ints:
        ordered = np.sort(values(sample).ravel()[:most])
        ends = ordered.searchsorted(edges, side="right")
        repeated = np.concatenate([[0, 0], np.cumsum(ordered[1:] == ordered[:-1])])
        repeats = np.diff(repeated[ends])[smooth].sum()
        return np.array([np.diff(ends)[smooth].sum() - repeats, repeats])

    # Any chance from 0 to the bound is right.
    table = Table(
        np.array([1 - chance / 2, chance / 2]),
        np.array([chance / 2]),
        [Direction("exact repeats", np.array([0.0, 1.0]))],
    )
    return [View(name, table, count, lambda cells: "exact repeats" if cells[1] else "distinct values")]


def _lumpy(partition: Partition, precision: Precision, supposed: Floats) -> Bools:
    """The inner cells in which an atom, a pole or underflow may give one value more than the `supposed` mass."""
    edges, widths = partition.edges, np.diff(partition.edges)
    underflow = (edges[:-1] < 0) & (edges[1:] >= 0) & (widths < 1e3 * precision.tiny)
    # What was measured is the mass of 16 values or more.
    measured = False if partition.heaviest is None else partition.heaviest[1:-1] > ROUNDINGS * supposed
    # A cell that towers over its neighbours may hide a pole that no candidate came near.
    density = np.pad(partition.probabilities[1:-1] / widths, 1, constant_values=np.inf)
    own, beside = density[1:-1], np.array([density[:-2], density[2:]])
    lumpy: Bools = underflow | measured | ((own >= beside.max(axis=0)) & (own > 4 * beside.min(axis=0)))
    return lumpy


def _contrasts(partition: Partition) -> tuple[Floats, Floats]:
    """Two scores, for level and spread, with mean 0, variance 1 and no correlation. The second may vanish."""
    found: list[Floats] = []
    weights = partition.probabilities
    for raw in partition.components[:2]:
        score = raw - raw @ weights - sum((raw * earlier) @ weights * earlier for earlier in found)
        size = np.sqrt(score**2 @ weights)
        found.append(score / size if size > 1e-6 else np.zeros_like(score))
    return found[0], found[1]
