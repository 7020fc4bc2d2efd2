"""The starts that `fit` makes for itself, each taken to its maximum on the summary."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from stochref.arguments import Floats

from ..distribution import HeterogeneousMixtureDistribution as Mixture
from ..encoding import Block
from .em import EM
from .likelihood import FAILURES, Candidate
from .points import Points
from .search import MARGIN, Search
from .spikes import discount
from .summary import Summary

# Every leaf gets a little of every row, so that none starts on a single value.
LEAST_ODDS = 1e-6
# Moves follow a start that leads so far, and one in this many whatever its place.
IMPROVE_EVERY = 4


class End(NamedTuple):
    """Where a start has ended."""

    model: Mixture
    log_likelihood: float
    merit: float  # the same, less what its spikes gained by chance


def searched(summary: Summary, seeds: list[int]) -> Iterator[End | None]:
    """The end of a start that is grown leaf by leaf, and of one for each further seed; None where one fails."""
    search = Search(summary.likelihood, summary.em.max_steps)
    return (_constrained_ends if summary.is_constrained else _free_ends)(summary, search, seeds)


def _free_ends(summary: Summary, search: Search, seeds: list[int]) -> Iterator[End | None]:
    best = None
    for number, seed in enumerate(seeds):
        end, thorough = None, number % IMPROVE_EVERY == 0
        with suppress(*FAILURES):
            odds = _odds(summary.points, seed, search.coarse.points.x, len(summary.templates))
            peak = search.from_odds(odds.T, None if thorough else best) if number else search.grown()
            if peak.beats(best) or (thorough and best and best.beats(peak)):
                peak = search.improved(peak)
            best = peak if peak.beats(best) else best
            end = End(summary.model(peak.candidate), peak.value * summary.row_weight, peak.merit * summary.row_weight)
        yield end


def _constrained_ends(summary: Summary, search: Search, seeds: list[int]) -> Iterator[End | None]:
    """Only EM with the caller's estimator keeps to the constraints. Its first start is the maximum without them."""
    em, best = summary.small_em, -math.inf
    for number, seed in enumerate(seeds):
        end = None
        with suppress(*FAILURES):
            if number:
                start = seeded(summary, em, seed)
            else:
                start = _reordered(summary, search.improved(search.grown()).candidate)
            run = em.run(start, rival=best)
            chance = discount(summary.likelihood, summary.candidate(run.model)) * summary.row_weight
            end = End(run.model, run.log_likelihood, run.log_likelihood - chance)
            best = max(best, end.merit)
        yield end


def seeded(summary: Summary, em: EM, seed: int) -> Mixture:
    """Each leaf begins with the rows around a random quantile of its own."""
    return em.split(partial(_block_odds, summary.points, seed))


def _reordered(summary: Summary, free: Candidate) -> Mixture:
    """A step from the free maximum, with its clusters dealt to the leaves in the order that suits the constraints."""
    em, likelihood, slots = summary.small_em, summary.likelihood, range(len(free.slots))

    def stepped(shares: Floats) -> tuple[float, Mixture, Floats]:
        model = em.step(summary.model(likelihood.estimate(slots, shares * likelihood.allowed)))
        return em.expect(model)[1], model, shares

    score, model, shares = stepped(likelihood.rescored(free).shares[np.argsort(free.slots)])
    for _ in slots:
        before = score
        for i, j in combinations(slots, 2):
            with suppress(*FAILURES):
                trial = stepped(shares[[{i: j, j: i}.get(k, k) for k in slots]])
                if trial[0] > score + MARGIN * summary.row_weight:
                    score, model, shares = trial
        if score == before:
            break
    return model


def _odds(points: Points, seed: int, x: Floats, leaves: int) -> Floats:
    """For each value and leaf, how near the value is to the leaf's quantile.

    Rows split at random would give all leaves nearly the same statistics, and EM leaves such a saddle slowly.
    """
    rng = np.random.default_rng(seed)
    centres = (rng.permutation(leaves) + rng.random(leaves)) / leaves
    distances = np.subtract.outer(np.interp(x, points.x, points.levels), centres) * leaves
    return np.asarray(np.exp(-8 * distances**2) + LEAST_ODDS)


def _block_odds(points: Points, seed: int, block: Block, leaves: int) -> Floats:
    return np.asarray(block.spread(np, _odds(points, seed, block.x, leaves)))
