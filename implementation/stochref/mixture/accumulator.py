"""The E-step: share each row among the components, and gather their statistics."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import Floats

from .base import Accumulator, AccumulatorFactory, after_atoms, entry_weights, require_support, split_weight
from .distribution import Blend, HeterogeneousMixtureDistribution
from .encoding import Encoding, HeterogeneousMixtureDataEncoder, MixtureBlock
from .engines import Array, Namespace, any_below, dot
from .errors import non_negative
from .leaf import LeafAccumulator, is_ordinary

Keys = tuple[str | None, str | None]
Value = tuple[Floats, tuple[Any, ...]]


class HeterogeneousMixtureAccumulator(Accumulator):
    """Its value is (the weight that each component got, each component's statistic).

    Mixtures that share `keys[0]` pool their counts, and those that share `keys[1]` pool their components'
    statistics, position by position.
    """

    def __init__(self, accumulators: Sequence[Accumulator], keys: Keys = (None, None)) -> None:
        self.accumulators = list(accumulators)
        self.num_components = len(self.accumulators)
        self.weight_key, self.comp_key = keys
        self.comp_counts = np.zeros(self.num_components)

    def value(self) -> Value:
        return self.comp_counts.copy(), tuple(child.value() for child in self.accumulators)

    def from_value(self, x: Value) -> Self:
        counts = non_negative("the component counts", x[0], self.num_components).copy()
        self._set_statistics(x[1])
        self.comp_counts = counts
        return self

    def merge(self, first: Value, second: Value) -> Value:
        return self._add_counts(first[0], second[0]), self._add_statistics(first[1], second[1])

    def mass(self, value: Value) -> float:
        return float(value[0].sum())

    def summarise(self, xp: Namespace, block: MixtureBlock, weights: Array, estimate: Any) -> Value:
        return self._share(xp, block, weights, estimate, self._blend(xp, block, estimate))

    def scored_update(
        self, x: Encoding, weights: Any, estimate: HeterogeneousMixtureDistribution, engine: Any = np
    ) -> float:
        """`seq_update_engine`, which also returns the weighted log-likelihood of `estimate` from that pass."""
        xp = estimate.namespace(engine)
        terms = []

        def summarise(block: MixtureBlock, row_weights: Floats) -> Value:
            weights, block = entry_weights(xp, block, row_weights), block.on(xp)
            blend = self._blend(xp, block, estimate)
            terms.append(dot(xp, weights, xp.where(weights > 0, blend.log_density(xp), 0.0)))
            return self._share(xp, block, weights, estimate, blend)

        self.gather(x, weights, summarise)
        return float(np.sum(terms))

    def initialize(self, x: Any, weight: float, rng: Any) -> None:
        if (leaves := self._leaves) and is_ordinary(x, weight, bool(self._encoder.reads)):
            allowed: Sequence[Any] = [leaf.takes(x) for leaf in leaves]
            if not x:
                allowed = after_atoms(allowed, [leaf.template.has_atom for leaf in leaves], True)
            if any(allowed):
                self._seed(rng)
                self._add_row(x, iter(split_weight(float(weight), self._odds(1, len(leaves)).tolist(), allowed)))
                return
        super().initialize(x, weight, rng)

    @cached_property
    def _leaves(self) -> list[LeafAccumulator]:
        """The leaves, depth first, or none unless all are built in."""
        leaves = []
        for child in self.accumulators:
            if isinstance(child, LeafAccumulator) and child.template.built_in:
                leaves.append(child)
            elif isinstance(child, HeterogeneousMixtureAccumulator) and child._leaves:
                leaves += child._leaves
            else:
                return []
        return leaves

    def _add_row(self, x: Any, shares: Iterator[float]) -> float:
        """Give each leaf its share of a row, and return their sum."""
        masses = []
        for child in self.accumulators:
            if isinstance(child, HeterogeneousMixtureAccumulator):
                mass = child._add_row(x, shares)
            elif mass := next(shares):
                child.add_row(x, mass)  # type: ignore[attr-defined]
            masses.append(mass)
        self.comp_counts = self.comp_counts + masses
        return sum(masses)

    def leaf_supports(self, block: MixtureBlock) -> list[tuple[NDArray[np.bool_], bool]]:
        pairs = zip(self.accumulators, block.parts, strict=True)
        return [leaf for child, part in pairs for leaf in child.leaf_supports(part)]

    def summarise_shares(self, block: MixtureBlock, shares: Iterator[Floats]) -> Value:
        pairs = zip(self.accumulators, block.parts, strict=True)
        return self._with_counts([child.summarise_shares(part, shares) for child, part in pairs])

    def key_merge(self, stats_dict: dict[str, Any]) -> None:
        own = zip((self.weight_key, self.comp_key), self.value(), strict=True)
        for (key, value), add in zip(own, (self._add_counts, self._add_statistics), strict=True):
            if key is not None:
                stats_dict[key] = add(value, stats_dict[key]) if key in stats_dict else value
        for child in self.accumulators:
            child.key_merge(stats_dict)

    def key_replace(self, stats_dict: dict[str, Any]) -> None:
        if self.weight_key in stats_dict:
            self.comp_counts = np.array(self._one_each(stats_dict[self.weight_key]))
        if self.comp_key in stats_dict:
            self._set_statistics(stats_dict[self.comp_key])
        for child in self.accumulators:
            child.key_replace(stats_dict)

    def acc_to_encoder(self) -> HeterogeneousMixtureDataEncoder:
        return self._encoder

    @cached_property
    def _encoder(self) -> HeterogeneousMixtureDataEncoder:
        return HeterogeneousMixtureDataEncoder([child.acc_to_encoder() for child in self.accumulators])

    def _blend(self, xp: Namespace, block: MixtureBlock, estimate: Any) -> Blend:
        if getattr(estimate, "num_components", None) != self.num_components:
            raise ValueError(f"the estimate must be a mixture of {self.num_components} components")
        blend: Blend = estimate.blend(xp, block)
        return blend

    def _share(self, xp: Namespace, block: MixtureBlock, weights: Array, estimate: Any, blend: Blend) -> Value:
        """Give each component its posterior share of the weights. Overwrites the terms of `blend`."""
        _, terms, total = blend
        if any_below(xp, total, 1e-100):
            # Rare: weights / total could overflow, or divide by 0.
            require_support(xp, weights, total > 0)
            terms = {k: term / xp.where(total > 0, total, 1.0) for k, term in terms.items()}
        else:
            weights = weights / total
        statistics = []
        for k, child in enumerate(self.accumulators):
            share = terms[k] if k in terms else xp.zeros_like(total)
            share *= weights
            statistics.append(child.summarise(xp, block.parts[k], share, estimate.components[k]))
        return self._with_counts(statistics)

    def _with_counts(self, statistics: list[Any]) -> Value:
        counts = [child.mass(value) for child, value in zip(self.accumulators, statistics, strict=True)]
        return np.array(counts), tuple(statistics)

    def _add_counts(self, first: Any, second: Any) -> Any:
        return first + np.asarray(self._one_each(second))

    def _add_statistics(self, first: Any, second: Any) -> Any:
        triples = zip(self.accumulators, first, self._one_each(second), strict=True)
        return tuple(child.merge(mine, theirs) for child, mine, theirs in triples)

    def _set_statistics(self, statistics: Sequence[Any]) -> None:
        for child, statistic in zip(self.accumulators, self._one_each(statistics), strict=True):
            child.from_value(statistic)

    def _one_each(self, values: Any) -> Any:
        if len(values) != self.num_components:
            raise ValueError(f"expected statistics for {self.num_components} components, not {len(values)}")
        return values


class HeterogeneousMixtureAccumulatorFactory(AccumulatorFactory):
    def __init__(self, factories: Sequence[AccumulatorFactory], dim: int, keys: Keys = (None, None)) -> None:
        if dim != len(factories):
            raise ValueError(f"dim is {dim}, but there are {len(factories)} factories")
        self.factories, self.dim, self.keys = list(factories), dim, keys

    def make(self) -> HeterogeneousMixtureAccumulator:
        return HeterogeneousMixtureAccumulator([factory.make() for factory in self.factories], self.keys)
