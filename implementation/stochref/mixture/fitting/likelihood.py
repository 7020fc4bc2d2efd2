"""The likelihood of flat mixtures on a summary. Ties, fixed weights and pseudo-counts play no part here."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import Floats

from ..engines import exp
from ..leaf import LeafDistribution, LeafEstimator
from .points import Points

# A component with more of its weight than this on one point is narrower than the bins there.
MOST_ON_A_POINT = 0.3
# What a family raises where it has no estimate, as in a collapse. The search then tries something else.
FAILURES = (ValueError, ArithmeticError)


class Candidate(NamedTuple):
    """A mixture of some of the leaves, scored at the points."""

    slots: Sequence[int]  # which of the estimator's leaves each component is
    leaves: Sequence[LeafDistribution]
    weights: Floats
    scores: Floats  # each component's log-density, in a row
    shares: Floats  # its posterior probability
    log_density: Floats
    value: float  # the log-likelihood


class Likelihood:
    """A method that cannot give a valid leaf or candidate raises one of `FAILURES`."""

    def __init__(self, points: Points, templates: Sequence[LeafDistribution]) -> None:
        self.points, self.templates = points, templates
        self.rows, self.total = points.rows, float(points.rows.sum())
        self.masses = self.rows / self.total
        self.discrete = templates[0].discrete
        encoders = [template.dist_to_encoder() for template in templates]
        encoded = {encoder: encoder.block(points.x, 0) for encoder in set(encoders)}
        self.blocks = [encoded[encoder] for encoder in encoders]
        self.estimators = [LeafEstimator(template) for template in templates]
        pairs = zip(templates, self.blocks, strict=True)
        self.allowed = np.array([block.spread(np, template.supports(np, block)) for template, block in pairs])
        atoms = np.array([template.has_atom for template in templates])
        self.atom = np.flatnonzero((points.x == 0) & atoms.any())  # the point 0, if an atom owns it
        self.allowed[:, self.atom] &= atoms[:, None]
        self.blurred = np.zeros(len(points.x), dtype=bool)  # the points that stand for others

    def pooled(self, begins: NDArray[np.bool_]) -> "Likelihood":
        """On two points for each of these bins, which are cut again where a support ends."""
        points = self.points.pooled(begins | np.append(True, np.diff(self.allowed).any(axis=0)), self.discrete)
        coarse = Likelihood(points, self.templates)
        coarse.blurred = self.points.x[np.searchsorted(self.points.x, points.x)] != points.x
        return coarse

    def score(self, slot: int, leaf: LeafDistribution) -> Floats:
        block = self.blocks[slot]
        scores: Floats = block.spread(np, leaf.score(np, block))
        if len(self.atom) and not leaf.has_atom:
            scores[self.atom] = -math.inf
        return scores

    def candidate(self, slots: Sequence[int], leaves: Sequence[LeafDistribution], weights: Floats) -> Candidate:
        return self.blended(slots, leaves, weights, np.array(list(map(self.score, slots, leaves))))

    def blended(
        self, slots: Sequence[int], leaves: Sequence[LeafDistribution], weights: Floats, scores: Floats
    ) -> Candidate:
        """`candidate` from known scores. All components are done at once, where a mixture takes each in turn."""
        weights = np.maximum(weights / weights.sum(), 1e-100)
        top = scores.max(axis=0)
        shares = exponential(scores - top)
        shares *= weights[:, None]
        shares /= (total := shares.sum(axis=0))
        log_density = np.log(total) + top
        if not math.isfinite(value := float(self.rows @ log_density)):
            raise ValueError("the likelihood is not finite")
        return Candidate(slots, leaves, weights, scores, shares, log_density, value)

    def rescored(self, other: Candidate) -> Candidate:
        return self.candidate(other.slots, other.leaves, other.weights)

    def fitted(self, slot: int, rows: Floats, current: LeafDistribution | None = None) -> Any:
        """The M-step of one leaf."""
        block = self.blocks[slot]
        statistic = self.templates[slot].summarise(np, block, block.pool(rows), current)
        return self.estimators[slot].maximise(statistic, current)

    def estimate(self, slots: Sequence[int], shares: Floats, current: Sequence[Any] = ()) -> Candidate:
        """The M-step, from each component's share of each point."""
        rows = shares * self.rows
        leaves = list(map(self.fitted, slots, rows, current or [None] * len(slots)))
        return self.candidate(slots, leaves, rows.sum(axis=1))

    def step(self, at: Candidate) -> Candidate:
        return self.estimate(at.slots, at.shares, at.leaves)

    def tangents(self, at: Candidate) -> Floats:
        """Roughly, the relative changes of density that the components can make: in weight, place and width.

        A change times this matrix gives its coordinates in an orthonormal basis of those.
        """
        blocks = (self.blocks[slot] for slot in at.slots)
        places = np.array([self.points.x if block.log_x is None else block.log_x for block in blocks])
        centres = (at.shares * places) @ self.masses / (at.shares @ self.masses + 1e-300)
        directions = [at.shares, at.shares * (places - centres[:, None])]
        if not self.discrete:
            directions.append(at.shares * np.where(at.shares > 0, at.scores, 0.0))
        roots = np.sqrt(self.masses)
        return np.asarray(np.linalg.qr((np.concatenate(directions) * roots).T)[0] * roots[:, None])

    def heaviest(self, at: Candidate) -> float:
        """The most of its weight that any component has on one point, other than an atom's."""
        rows = at.shares * self.rows
        totals = rows.sum(axis=1)
        rows[:, self.atom] = 0
        return float((rows.max(axis=1) / (totals + 1e-300)).max())

    def unresolved(self, at: Candidate) -> NDArray[np.bool_]:
        """The components that are too narrow for the bins, and would gain from where the points happen to lie."""
        rows = at.shares * self.rows
        return np.asarray((rows * self.blurred).max(axis=1) > MOST_ON_A_POINT * rows.sum(axis=1))


def exponential(values: Floats) -> Floats:
    """Overwrites `values`."""
    result: Floats = exp(np, values.ravel()).reshape(values.shape)
    return result
