"""Which family goes where, in a mixture of several."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np

from stochref.arguments import Floats

from ..leaf import LeafDistribution
from .likelihood import FAILURES, Candidate, Likelihood, exponential


def kinds_of(templates: Sequence[LeafDistribution]) -> list[int]:
    """For each leaf, the first one that has its family and its fixed parameters."""
    blanks = [(type(leaf), repr(vars(leaf.replace()) | {"name": None, "keys": None})) for leaf in templates]
    return [blanks.index(blank) for blank in blanks]


class Places:
    """Each component of a candidate, fitted again by every kind of leaf."""

    def __init__(self, likelihood: Likelihood, kinds: Sequence[int], at: Candidate) -> None:
        self.likelihood, self.kinds, self.at = likelihood, kinds, at
        self.tangents = likelihood.tangents(at)
        self.refits: dict[tuple[int, int], tuple[LeafDistribution, Floats]] = {}
        for k, slot in enumerate(at.slots):
            self.refits[k, kinds[slot]] = at.leaves[k], at.scores[k]
            for kind in sorted(set(kinds) - {kinds[slot]}):
                rows = at.shares[k] * likelihood.rows * likelihood.allowed[kind]
                with suppress(*FAILURES):
                    # The second round serves the families whose first estimate is only a guess.
                    leaf = likelihood.fitted(kind, rows)
                    leaf = leaf if leaf.maximises else likelihood.fitted(kind, rows, leaf)
                    self.refits[k, kind] = leaf, likelihood.score(kind, leaf)

    def best(self) -> Candidate:
        """With a leaf of its own for each component, chosen so that the losses add up to the least."""
        from scipy.optimize import linear_sum_assignment  # slow to import

        losses = {(k, kind): self._loss({k: kind}) for k, kind in self.refits}
        table = [[losses.get((k, kind), math.inf) for kind in self.kinds] for k in range(len(self.at.slots))]
        return self._candidate(linear_sum_assignment(table)[1].tolist())

    def swaps(self) -> Iterator[Candidate]:
        """With two leaves in each other's place. Those that lose least come first."""
        slots, ranked = self.at.slots, []
        for i, j in combinations(range(len(slots)), 2):
            change = {i: self.kinds[slots[j]], j: self.kinds[slots[i]]}
            if change[i] != change[j] and all(pair in self.refits for pair in change.items()):
                ranked.append((self._loss(change), i, j))
        for _, i, j in sorted(ranked):
            with suppress(*FAILURES):
                yield self._candidate([{i: slots[j], j: slots[i]}.get(k, slot) for k, slot in enumerate(slots)])

    def _loss(self, change: dict[int, int]) -> float:
        """The fall in log-likelihood if these components had these kinds, less what the rest could make up."""
        at = self.at
        ratios = np.maximum(1 - at.shares[list(change)].sum(axis=0), 0.0)
        for k, kind in change.items():
            ratios += at.weights[k] * exponential(np.minimum(self.refits[k, kind][1] - at.log_density, 100.0))
        fall = -self.likelihood.masses @ np.log(ratios + 1e-300)
        made_up = np.square(np.minimum(ratios - 1, 1.0) @ self.tangents).sum() / 2
        return float(fall - min(made_up, 0.9 * abs(fall)))

    def _candidate(self, slots: list[int]) -> Candidate:
        leaves, scores = zip(*(self.refits[k, self.kinds[slot]] for k, slot in enumerate(slots)), strict=True)
        return self.likelihood.blended(slots, leaves, self.at.weights, np.array(scores))
