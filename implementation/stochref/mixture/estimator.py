"""The M-step of a mixture."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from stochref.arguments import Floats

from .accumulator import HeterogeneousMixtureAccumulatorFactory, Keys, Value
from .base import Distribution, Estimator, is_first
from .distribution import HeterogeneousMixtureDistribution
from .errors import PSEUDO_COUNT, CollapseError, non_negative, probabilities


class HeterogeneousMixtureEstimator(Estimator):
    """Fits each component with its own estimator, and the weights by the first rule that applies.

    With counts c, their total N and pseudo-count m, the weights are: `fixed_weights`;
    (c + m * suff_stat) / (N + m); (c + m / K) / (N + m); c / N.
    """

    def __init__(
        self,
        estimators: Sequence[Estimator],
        fixed_weights: Any = None,
        suff_stat: Any = None,
        pseudo_count: float | None = None,
        name: str | None = None,
        keys: Keys = (None, None),
    ) -> None:
        self.estimators = list(estimators)
        self.num_components = size = len(self.estimators)
        if not size or not all(isinstance(estimator, Estimator) for estimator in self.estimators):
            raise ValueError("a mixture estimator needs a list of one or more estimators")
        if not isinstance(keys, tuple | list) or len(keys) != 2 or (keys[0] is not None and keys[0] == keys[1]):
            raise ValueError(f"keys must be two different keys, for weights and components, not {keys!r}")
        self.fixed_weights = None if fixed_weights is None else probabilities("fixed_weights", fixed_weights, size)
        self.suff_stat = None if suff_stat is None else probabilities("suff_stat", suff_stat, size)
        self.pseudo_count = None if pseudo_count is None else PSEUDO_COUNT.scalar(pseudo_count)
        self.name, self.keys = name, keys
        self.idle_weights: Floats = np.full(size, 1 / size)  # for a mixture that got no mass at all

    @property
    def penalised(self) -> bool:
        return bool(self.pseudo_count) or any(estimator.penalised for estimator in self.estimators)

    def count_parameters(self, model: Any, tied: set[str] | None = None) -> int:
        if getattr(model, "num_components", None) != self.num_components:
            raise ValueError(f"the estimator is for a mixture of {self.num_components} components")
        tied = set() if tied is None else tied
        free_weights = self.fixed_weights is None and is_first(self.keys[0], tied)
        pairs = zip(self.estimators, model.components, strict=True) if is_first(self.keys[1], tied) else ()
        return (self.num_components - 1) * free_weights + sum(own.count_parameters(part, tied) for own, part in pairs)

    def accumulator_factory(self) -> HeterogeneousMixtureAccumulatorFactory:
        factories = [estimator.accumulator_factory() for estimator in self.estimators]
        return HeterogeneousMixtureAccumulatorFactory(factories, self.num_components, self.keys)

    def estimate(self, nobs: float | None, suff_stat: Value) -> HeterogeneousMixtureDistribution:
        """`nobs` is unused: the statistics carry their own weight."""
        return self.maximise(suff_stat, None)

    def maximise(self, value: Value, previous: Any) -> HeterogeneousMixtureDistribution:
        counts = non_negative("the component counts", value[0], self.num_components)
        before = previous.components if previous else [None] * self.num_components
        negligible = sys.float_info.epsilon * counts.sum()
        components: list[Distribution] = []
        for k, (estimator, statistic, old) in enumerate(zip(self.estimators, value[1], before, strict=True)):
            try:
                components.append(estimator.maximise(statistic, old))
            except CollapseError as error:
                if counts[k] > negligible:
                    raise CollapseError(f"component {k}: {error}") from None
                # A far component's mass underflows in all rows but the nearest. That is no mass, not a collapse.
                components.append(estimator.unchanged(old))
        return HeterogeneousMixtureDistribution(components, self._weights(counts, previous), self.name)

    def unchanged(self, previous: Any) -> Distribution:
        components = [estimator.unchanged(None) for estimator in self.estimators]
        return previous or HeterogeneousMixtureDistribution(components, self.idle_weights, self.name)

    def _weights(self, counts: Floats, previous: Any) -> Any:
        if self.fixed_weights is not None:
            return self.fixed_weights
        if self.pseudo_count:
            target = 1 / self.num_components if self.suff_stat is None else self.suff_stat
            counts = counts + self.pseudo_count * target
        if (total := counts.sum()) > 0:
            return counts / total
        return previous.w if previous else self.idle_weights
