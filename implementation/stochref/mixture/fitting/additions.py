"""Where one more component would raise the likelihood most."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from stochref.arguments import Floats

from ..leaf import LeafDistribution
from .likelihood import FAILURES, Candidate, Likelihood, exponential
from .spikes import chance_gain, log_widths

SHORTEST_RUN = 1 / 40  # as a share of the points


class Addition(NamedTuple):
    kind: int
    leaf: LeafDistribution
    weight: float
    scores: Floats


class Additions:
    """A stock of leaves: each kind, fitted once to runs of points of every length and place."""

    def __init__(self, likelihood: Likelihood, kinds: Iterable[int]) -> None:
        places, stock = np.arange(len(likelihood.rows)), []
        firsts, ends = np.array(_runs(likelihood)).T[:, :, None]
        runs = (firsts <= places) & (places < ends)
        for kind in kinds:
            for rows in (runs & likelihood.allowed[kind]) * likelihood.rows:
                with suppress(*FAILURES):
                    leaf = likelihood.fitted(kind, rows)
                    stock.append((kind, leaf, likelihood.score(kind, leaf), rows))
        self.likelihood = likelihood
        self.kinds, self.leaves, scores, own_rows = zip(*stock, strict=True)
        self.scores, rows = np.array(scores), np.array(own_rows)
        self.masses = rows.sum(axis=1) / likelihood.total
        self.runs = rows / (rows.sum(axis=1)[:, None] + 1e-300)
        self.widths = log_widths(likelihood, np.sign(rows), self.scores)

    def estimates(self, at: Candidate) -> tuple[Floats, Floats]:
        """What each leaf would gain if it were added to `at`, and at what weight."""
        likelihood, masses = self.likelihood, self.likelihood.masses
        ratios = exponential(np.minimum(self.scores - at.log_density, 100.0))
        # The others will make room, so only what they cannot imitate counts against the slope: Rao's score test.
        slope, imitated = ratios @ masses - 1, ratios @ likelihood.tangents(at)
        curvature = 1.001 * (ratios * ratios) @ masses - (imitated * imitated).sum(axis=1)
        weights = np.clip(slope / (curvature + 1e-300), 0.0, self.masses)
        gains = weights * (slope - weights * curvature / 2)
        weights = np.minimum(weights, self.masses / 2)
        # That test underrates rows which nothing explains yet.
        steep = np.flatnonzero(slope > 0.2)
        held_gains, held_weights = _with_others_held(ratios[steep], self.masses[steep] / 2, masses)
        weights[steep] = np.where(held_gains > gains[steep], held_weights, weights[steep])
        gains[steep] = np.maximum(held_gains, gains[steep])
        # A leaf too narrow for the bins gains from where the points happen to lie, but only so much.
        gains[((ratios * (masses * likelihood.blurred)).max(axis=1) > 0.4 * (1 + slope)) & (slope < 10)] = -math.inf
        widths = log_widths(likelihood, at.shares, at.scores)
        around = np.minimum(self.runs @ (widths @ at.shares), widths @ at.weights)
        gains = likelihood.total * gains - chance_gain(likelihood, weights * likelihood.total, around - self.widths)
        return np.where((self.masses > 0) & np.isfinite(gains), gains, -math.inf), np.maximum(weights, self.masses / 10)

    def unlike(self, gains: Floats, weights: Floats) -> Iterator[Addition]:
        """The best addition, then the best of those on other rows, and so on. Overwrites `gains`."""
        while gains[best := int(gains.argmax())] > -math.inf:
            yield Addition(self.kinds[best], self.leaves[best], weights[best], self.scores[best])
            gains[np.sqrt(self.runs * self.runs[best]).sum(axis=1) > 0.6] = -math.inf

    def overlap(self, at: Candidate, k: int) -> Floats:
        """The Bhattacharyya coefficient of each leaf with component k, which is 1 for the same law."""
        own = at.shares[k] * self.likelihood.rows
        inside = own > 1e-4 * own.sum()
        return np.asarray(exponential((self.scores[:, inside] - at.scores[k, inside]) / 2) @ own[inside] / own.sum())


def _with_others_held(ratios: Floats, weights: Floats, masses: Floats) -> tuple[Floats, Floats]:
    """The gains per row and the weights after two EM steps that change nothing but the new weight."""
    for _ in range(2):
        odds = ratios * (weights / (1 - weights))[:, None]
        weights = np.minimum((odds / (1 + odds)) @ masses, 0.9)
    return np.log(ratios * (weights / (1 - weights))[:, None] + 1) @ masses + np.log1p(-weights), weights


def _runs(likelihood: Likelihood) -> list[tuple[int, int]]:
    x, size = likelihood.points.x, len(likelihood.rows)
    runs, length = set(), max(1.0 if likelihood.discrete else 3.0, SHORTEST_RUN * size)
    while length < 2 * size:
        firsts = np.arange(-length / 2, size - length / 2 + 1, length / 2)
        runs |= {(max(round(first), 0), min(round(first + length), size)) for first in firsts.tolist()}
        length *= 2
    # A very narrow cluster or a far one may fall between these runs.
    tightest = {span: int((x[span:] - x[:-span]).argmin()) for span in (4, 8, 16) if span < size}
    runs |= {(first, first + span + 1) for span, first in tightest.items()}
    widest = np.argsort(-np.diff(x), kind="stable")[: 2 * len(likelihood.templates)]
    edges = [0, *np.sort(widest + 1).tolist(), size]
    return sorted(runs | {(first, end) for at, first in enumerate(edges) for end in edges[at + 1 : at + 3]})
