"""Search a summary for the highest maximum: add the components one by one, then move and swap them."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from stochref.arguments import Floats

from .additions import Addition, Additions
from .likelihood import FAILURES, Candidate, Likelihood
from .newton import climb
from .places import Places, kinds_of
from .spikes import discount, log_widths

BINS_PER_LEAF = 12
MARGIN = 0.05  # of log-likelihood, by which one maximum must beat another
# How many of each move are tried, from the most promising down.
REMOVALS, ADDITIONS, OTHER_KINDS, SWAPS = 6, 3, 2, 15


class Effort(NamedTuple):
    tolerance: float  # of log-likelihood
    steps: int


FULL, ROUGH, BRIEF = Effort(0.02, 100), Effort(0.3, 8), Effort(0.3, 4)


class Peak(NamedTuple):
    """Where a climb has ended."""

    candidate: Candidate  # on the coarse points
    value: float  # its log-likelihood on the fine ones
    merit: float  # the same, less what its spikes gained by chance

    def beats(self, other: "Peak | None") -> bool:
        return other is None or self.merit > other.merit + MARGIN


class Search:
    """Climbs run on a few hundred coarse points, and their ends are compared on the fine ones."""

    def __init__(self, fine: Likelihood, max_steps: int) -> None:
        self.fine, self.max_steps = fine, max_steps
        self.begins = fine.points.bins(BINS_PER_LEAF * (len(fine.templates) + 2))
        self.coarse = fine.pooled(self.begins)
        self.kinds = kinds_of(fine.templates)
        self.is_mixed = any(self.kinds)

    @cached_property
    def additions(self) -> Additions:
        return Additions(self.coarse, sorted(set(self.kinds)))

    def grown(self) -> Peak:
        """Begin with as few leaves as support the data, and add the others where each gains most."""
        allowed = self.coarse.allowed
        slots: list[int] = []
        for _ in self.kinds:
            if (bare := ~allowed[slots].any(axis=0)).any():
                slots.append(int((allowed @ (bare * self.coarse.rows)).argmax()))
        at = self.coarse.estimate(slots, allowed[slots] / allowed[slots].sum(axis=0))
        while missing := len(self.kinds) - len(at.slots):
            at = self._larger(at, ROUGH if missing > 1 else FULL)
        return self._peak(at)

    def from_odds(self, odds: Floats, rival: Peak | None) -> Peak:
        """Begin with each point split over all the leaves."""
        odds = odds * self.coarse.allowed
        return self._peak(self._placed(self.coarse.estimate(range(len(odds)), odds / odds.sum(axis=0))), rival)

    def improved(self, best: Peak) -> Peak:
        """Take a move that leads higher, until there is none."""
        for _ in range(10 * len(self.kinds)):
            for move in self._moves(best.candidate):
                with suppress(*FAILURES):
                    if (found := self._peak(move, best)).beats(best):
                        best = found
                        break
            else:
                break
        return best

    def _peak(self, start: Candidate, rival: Peak | None = None) -> Peak:
        end = self._climb(start, FULL, rival)
        fine = self.fine.rescored(end)
        return Peak(end, fine.value, fine.value - discount(self.fine, fine))

    def _climb(self, at: Candidate, effort: Effort, rival: Peak | None = None) -> Candidate:
        """On the coarse points, and on the fine ones under any component that gets too narrow for those."""
        likelihood, begins = self.coarse, self.begins
        while True:
            bar = likelihood.rescored(rival.candidate).value - (rival.value - rival.merit) if rival else -math.inf
            at = climb(likelihood, at, effort.tolerance, min(effort.steps, self.max_steps), bar)
            rows = at.shares[likelihood.unresolved(at)] * likelihood.rows
            if not len(rows):
                return at if likelihood is self.coarse else self.coarse.rescored(at)
            reached = likelihood.points.x[(rows > 0.003 * rows.sum(axis=1, keepdims=True)).any(axis=0)]
            owner = begins.cumsum()
            begins = begins | np.isin(owner, owner[np.searchsorted(self.fine.points.x, reached)])
            likelihood = self.fine.pooled(begins)
            at = likelihood.rescored(at)

    def _larger(self, at: Candidate, effort: Effort) -> Candidate:
        for start in self._with_another(at, *self.additions.estimates(at), count=12):
            with suppress(*FAILURES):
                return self._climb(start, effort)
        raise ValueError("every further component collapses")

    def _moves(self, at: Candidate) -> Iterator[Candidate]:
        """Starts near `at` from which a climb may end higher, the likeliest first."""
        if len(at.slots) == 1:
            return
        swaps = islice(Places(self.coarse, self.kinds, at).swaps() if self.is_mixed else (), SWAPS)
        yield from islice(swaps, 3)
        # A component can gain elsewhere only about as much as a further one would.
        affordable = 30 + 4 * max(self.additions.estimates(at)[0].max(), 0.0)
        for k, rest in self._removals(at)[:REMOVALS]:
            with suppress(*FAILURES):
                if at.value - rest.value < 30 * affordable:  # the others may yet make up most of the loss
                    rest = self._climb(rest, BRIEF)
                if at.value - rest.value < affordable:
                    yield from self._elsewhere(at, k, rest, ADDITIONS)
        # A wide component may cover for several others. Given time, another would only take over its task.
        widest = int(log_widths(self.coarse, at.shares, at.scores).argmax())
        with suppress(*FAILURES):
            yield from self._elsewhere(at, widest, self._without(at, widest), 1)
        yield from swaps

    def _removals(self, at: Candidate) -> list[tuple[int, Candidate]]:
        """Without each component in turn, its rows merged into the others. The least missed come first."""
        found = []
        for k in range(len(at.slots)):
            with suppress(*FAILURES):
                found.append((k, self.coarse.step(self._without(at, k))))
        return sorted(found, key=lambda pair: discount(self.coarse, pair[1]) - pair[1].value)

    def _without(self, at: Candidate, k: int) -> Candidate:
        keep = [j for j in range(len(at.slots)) if j != k]
        slots, leaves = [at.slots[j] for j in keep], [at.leaves[j] for j in keep]
        return self.coarse.blended(slots, leaves, at.weights[keep], at.scores[keep])

    def _elsewhere(self, at: Candidate, k: int, rest: Candidate, count: int) -> Iterator[Candidate]:
        """`rest` with another component, but not where component k of `at` was."""
        gains, weights = self.additions.estimates(rest)
        gains[self.additions.overlap(at, k) > 0.9] = -math.inf
        return self._with_another(rest, gains, weights, count)

    def _with_another(self, at: Candidate, gains: Floats, weights: Floats, count: int) -> Iterator[Candidate]:
        """With the best additions of a kind that is left, and then of a kind that another leaf must give up."""
        free = {self.kinds[slot]: slot for slot in range(len(self.kinds)) if slot not in at.slots}
        is_free = np.isin(self.additions.kinds, list(free))
        for wanted, most in ((is_free, count), (~is_free, OTHER_KINDS)):
            for addition in islice(self.additions.unlike(np.where(wanted, gains, -math.inf), weights), most):
                with suppress(*FAILURES):
                    yield self._placed(self._added(at, free.get(addition.kind, addition.kind), addition))

    def _added(self, at: Candidate, slot: int, addition: Addition) -> Candidate:
        weights = np.append(at.weights * (1 - addition.weight), addition.weight)
        scores = np.vstack([at.scores, addition.scores])
        return self.coarse.blended([*at.slots, slot], [*at.leaves, addition.leaf], weights, scores)

    def _placed(self, at: Candidate) -> Candidate:
        """With each family where it fits best, once the components have roughly settled."""
        return Places(self.coarse, self.kinds, self._climb(at, BRIEF)).best() if self.is_mixed else at
