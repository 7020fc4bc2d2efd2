"""The mixture itself: its density, its posterior and its draws."""

import math
from collections.abc import Sequence
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from stochref.arguments import PLAIN_NUMBERS, Floats
from stochref.numerics.elementary import HUGE, SMALLEST

from .base import Distribution, Sampler, map_rows
from .descriptions import Capabilities, Declaration, Decomposition, DensitySemantics
from .encoding import Encoding, HeterogeneousMixtureDataEncoder, MixtureBlock, one_kind
from .engines import Array, Namespace, any_below, columns, exp, log, to_numpy
from .enumerator import HeterogeneousMixtureEnumerator
from .errors import probabilities
from .sampling import Draw, Stream, mixture_drawer

if TYPE_CHECKING:
    from .estimator import HeterogeneousMixtureEstimator
    from .leaf import LeafDistribution


class Blend(NamedTuple):
    """A log-sum-exp in progress: the density is exp(top) * total, and total is the sum of the terms."""

    top: Array
    terms: dict[int, Array]  # by component; those of weight 0 have none
    total: Array

    def log_density(self, xp: Namespace) -> Array:
        result = log(xp, self.total)
        result += self.top
        return result


class HeterogeneousMixtureDistribution(Distribution):
    """The law with density sum_k w[k] * components[k].density(x). Components may be mixtures themselves."""

    def __init__(
        self, components: Sequence[Distribution], w: Any = None, name: str | None = None, weights: Any = None
    ) -> None:
        if (w is None) == (weights is None):
            raise ValueError("give the mixture weights once, as w or as weights")
        self.components = list(components)
        self.num_components = len(self.components)
        for component in self.components:
            if not isinstance(component, Distribution):
                raise ValueError(f"a component must be a distribution, not {component!r}")
        self._discrete = one_kind(component.discrete for component in self.components)
        self.w = probabilities("the mixture weights", weights if w is None else w, self.num_components)
        self.w.flags.writeable = False
        self.name = name
        self.present = {k: weight for k, weight in enumerate(self.w.tolist()) if weight > 0}

    def __repr__(self) -> str:
        return f"HeterogeneousMixtureDistribution({self.components!r}, {self.w.tolist()!r}, name={self.name!r})"

    @property
    def discrete(self) -> bool:
        return self._discrete

    @cached_property
    def has_atom(self) -> bool:
        return any(self.components[k].has_atom for k in self.present)

    def weighted_leaves(self) -> list[tuple[float, "LeafDistribution"]]:
        pairs = zip(self.w.tolist(), self.components, strict=True)
        return [(weight * share, leaf) for weight, part in pairs for share, leaf in part.weighted_leaves()]

    def blend(self, xp: Namespace, block: MixtureBlock) -> Blend:
        if len(getattr(block, "parts", ())) != self.num_components:
            raise ValueError("the data was encoded for a mixture with another number of components")
        scores = {k: self.components[k].score(xp, block.parts[k]) for k in self.present}
        if (zero := block.layout.zero) is None:
            return self.blend_scores(xp, scores)
        # At 0, an atom outweighs any density, and an infinite density outweighs any finite one.
        for k, score in scores.items():
            outweighed = self.has_atom and not self.components[k].has_atom
            scores[k] = xp.where(zero if outweighed else score == math.inf, -math.inf if outweighed else HUGE, score)
        top, terms, total = self.blend_scores(xp, scores)
        return Blend(xp.where(top == HUGE, math.inf, top), terms, total)

    def blend_scores(self, xp: Namespace, scores: dict[int, Array]) -> Blend:
        """Overwrites the components' `scores`."""
        # The floor keeps -inf - -inf from making NaN in a row that nothing supports.
        top = reduce(xp.maximum, scores.values(), xp.asarray(-HUGE, dtype=xp.float64))
        terms = {}
        for k, score in scores.items():
            score -= top
            # The weight comes last: added as a logarithm, it would be lost beside a far outlier's score.
            terms[k] = exp(xp, score)
            terms[k] *= self.present[k]
        first, *others = terms.values()
        return Blend(top, terms, sum(others, first))

    def score(self, xp: Namespace, block: MixtureBlock) -> Array:
        return self.blend(xp, block).log_density(xp)

    def _component_scores(self, xp: Namespace, block: MixtureBlock) -> Array:
        pairs = zip(self.components, block.parts, strict=True)
        return columns(xp, [component.score(xp, part) for component, part in pairs])

    def _posterior(self, xp: Namespace, block: MixtureBlock) -> Array:
        _, terms, total = self.blend(xp, block)
        shares = [terms[k] / total if k in terms else xp.zeros_like(total) for k in range(self.num_components)]
        posterior = columns(xp, shares)
        if not any_below(xp, total, SMALLEST):
            return posterior
        return xp.where((total > 0)[:, None], posterior, xp.asarray(self.w.copy()))

    def component_log_density(self, x: Any) -> Floats:
        """Each component's log-density at `x`, whatever its weight."""
        if type(x) in PLAIN_NUMBERS:  # a label is read by the whole mixture, since a count family would refuse it
            return np.array([component.log_density(x) for component in self.components])
        return to_numpy(self.at_row(x, self._component_scores))

    def posterior(self, x: Any) -> Floats:
        """The probability that `x` came from each component; the weights, if none supports it."""
        return to_numpy(self.at_row(x, self._posterior))

    def seq_component_log_density(self, x: Encoding) -> Floats:
        return to_numpy(map_rows(np, x, self._component_scores))

    def seq_posterior(self, x: Encoding) -> Floats:
        return to_numpy(map_rows(np, x, self._posterior))

    def backend_seq_component_log_density(self, x: Encoding, engine: Any) -> Array:
        return map_rows(self.namespace(engine), x, self._component_scores)

    def backend_seq_posterior(self, x: Encoding, engine: Any) -> Array:
        return map_rows(self.namespace(engine), x, self._posterior)

    def drawer(self, rng: np.random.Generator) -> Draw:
        picker = Stream.seeded(rng)
        drawers = [self.components[k].drawer(rng) for k in self.present]
        return mixture_drawer(picker, list(self.present.values()), drawers)

    def sampler(self, seed: int | None = None) -> "HeterogeneousMixtureSampler":
        return HeterogeneousMixtureSampler(self, seed)

    def estimator(self, pseudo_count: float | None = None) -> "HeterogeneousMixtureEstimator":
        """A `pseudo_count` smooths the weights, and gives each component a pseudo-count of 1/K."""
        from .estimator import HeterogeneousMixtureEstimator  # which builds distributions in turn

        each = None if pseudo_count is None else 1 / self.num_components
        estimators = [component.estimator(each) for component in self.components]
        estimator = HeterogeneousMixtureEstimator(estimators, pseudo_count=pseudo_count, name=self.name)
        estimator.idle_weights = self.w
        return estimator

    def dist_to_encoder(self) -> HeterogeneousMixtureDataEncoder:
        return self._encoder

    @cached_property
    def _encoder(self) -> HeterogeneousMixtureDataEncoder:
        return HeterogeneousMixtureDataEncoder([component.dist_to_encoder() for component in self.components])

    def enumerator(self) -> HeterogeneousMixtureEnumerator:
        return HeterogeneousMixtureEnumerator(self)

    def density_semantics(self) -> DensitySemantics:
        return DensitySemantics.of_sum(self.components[k].density_semantics() for k in self.present)

    def compute_capabilities(self) -> Capabilities:
        first, *others = (component.compute_capabilities().engine_ready for component in self.components)
        return Capabilities(tuple(engine for engine in first if all(engine in ready for ready in others)))

    def compute_declaration(self) -> Declaration:
        children = tuple(component.compute_declaration() for component in self.components)
        return Declaration("heterogeneous_mixture", ("w",), ("component_counts", "components"), "mixture", children)

    def decomposition(self) -> Decomposition:
        return Decomposition(self.num_components)


class HeterogeneousMixtureSampler(Sampler):
    """One stream picks the components, and each component draws from a stream of its own."""
