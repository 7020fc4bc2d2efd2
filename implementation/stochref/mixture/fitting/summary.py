"""A fit's data as a few thousand points, and the way between the caller's models and candidates on those."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from stochref.arguments import Floats

from ..distribution import HeterogeneousMixtureDistribution as Mixture
from ..errors import UnsupportedRowError
from ..leaf import LeafDistribution
from ..shards import LocalShards
from .em import EM
from .leaves import flattened, is_constrained, nested, templates
from .likelihood import FAILURES, Candidate, Likelihood
from .newton import climb, is_smooth
from .points import Points
from .rounding import without_rounding
from .survey import survey


class Summary:
    """The data is surveyed only when that is first needed."""

    def __init__(self, em: EM) -> None:
        self.em, self.templates = em, templates(em.estimator)
        # Labels have no order, so no point can stand for several of them.
        self.has_labels = any(map(_takes_labels, self.templates))
        self.is_constrained = is_constrained(em.estimator)

    @cached_property
    def _surveyed(self) -> tuple[Points, Floats]:
        return survey(self.em.shards, self.em.estimator.accumulator_factory().make())

    @property
    def points(self) -> Points:
        return self._surveyed[0]

    @cached_property
    def likelihood(self) -> Likelihood:
        points, exact = self._surveyed
        if not self.templates[0].discrete:
            points = without_rounding(points, exact, keep_zero=any(template.has_atom for template in self.templates))
        return Likelihood(points, self.templates)

    @property
    def row_weight(self) -> float:
        return self.em.weight / self.likelihood.total

    @cached_property
    def small_em(self) -> EM:
        """The same EM on the points."""
        x, rows = self.likelihood.points
        encoder = self.em.estimator.accumulator_factory().make().acc_to_encoder()
        return replace(self.em, shards=LocalShards(encoder, x, rows * self.row_weight), engine="numpy")

    def summit(self, model: Mixture) -> Mixture | None:
        """The maximum above `model` on the points, if Newton's method applies and finds one."""
        if not self.is_constrained and is_smooth(self.templates):
            tolerance = self.em.tolerance * self.likelihood.total
            with suppress(*FAILURES):
                return self.model(climb(self.likelihood, self.candidate(model), tolerance, self.em.max_steps), model)
        return None

    def polished(self, model: Mixture) -> Mixture:
        """The maximum above `model` on the points, by whichever method applies."""
        with suppress(UnsupportedRowError):  # the rows will raise it again, with the right number
            model = self.summit(model) or self.small_em.run(model).model
        return model

    def require_no_collapse(self, model: Mixture) -> None:
        """Raise if a leaf lies on values that differ only by rounding. Its own rows need not show that."""
        if not self.templates[0].discrete and self.likelihood.points is not self.points:
            with suppress(UnsupportedRowError):
                self.small_em.step(model)

    def candidate(self, model: Mixture) -> Candidate:
        leaves, weights = zip(*flattened(model), strict=True)
        slots = np.flatnonzero(weights).tolist()
        return self.likelihood.candidate(slots, [leaves[slot] for slot in slots], np.take(weights, slots))

    def model(self, candidate: Candidate, rest: Mixture | None = None) -> Mixture:
        """The leaves that `candidate` lacks come from `rest`, with no weight."""
        leaves = {slot: (leaf, 0.0) for slot, (leaf, _) in enumerate(flattened(rest))} if rest else {}
        leaves |= dict(zip(candidate.slots, zip(candidate.leaves, candidate.weights, strict=True), strict=True))
        model: Mixture = nested(self.em.estimator, (leaves[slot] for slot in sorted(leaves)))[0]
        return model


def _takes_labels(template: LeafDistribution) -> bool:
    no_count = template.dist_to_encoder().block(np.array([0.5]), 0)
    return template.discrete and bool(template.supports(np, no_count).any())
