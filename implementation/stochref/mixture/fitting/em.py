"""EM with the caller's estimator, in passes over shards."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, Literal

from stochref.arguments import Floats

from ..accumulator import Value
from ..base import Estimator
from ..distribution import HeterogeneousMixtureDistribution as Mixture
from ..encoding import Block
from ..estimator import HeterogeneousMixtureEstimator
from ..shards import Shard, Shards

# A fall within this share of (total weight + |log-likelihood|) is rounding.
ROUNDING = 1e-11
# A run that is still climbing tries a leap at this step, and again whenever the count has doubled.
FIRST_LEAP = 8

Odds = Callable[[Block, int], Floats]
Show = Callable[[int, float], None]  # takes the step and the log-likelihood


@dataclass(frozen=True)
class Fit:
    """The outcome of `fit`, for the start that ended highest."""

    model: Any  # a mixture, or a leaf if the estimator was a leaf's
    trace: tuple[float, ...]  # the log-likelihood before the first step on the rows, and after each
    stopped: Literal["converged", "max_steps"]
    falls: tuple[int, ...]  # the steps that lowered the log-likelihood by more than rounding
    estimator: Estimator = field(compare=False, repr=False)
    weight: float  # of all the rows
    starts: tuple[float | None, ...] = ()  # where each start ended; None if in a collapse or on a spike

    @property
    def log_likelihood(self) -> float:
        return self.trace[-1]

    @property
    def aic(self) -> float:
        return 2 * self.estimator.count_parameters(self.model) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return math.log(self.weight) * self.estimator.count_parameters(self.model) - 2 * self.log_likelihood


@dataclass(frozen=True)
class EM:
    """The steps of one estimator on one data set."""

    shards: Shards
    estimator: HeterogeneousMixtureEstimator
    engine: str
    max_steps: int
    tolerance: float

    @cached_property
    def weight(self) -> float:
        return math.fsum(self.shards.map(_total_weight))

    def run(
        self,
        model: Mixture,
        leap: Callable[[Mixture], Mixture | None] = lambda _model: None,
        show: Show = lambda _step, _score: None,
        rival: float = -math.inf,
    ) -> Fit:
        """A model that `leap` offers takes the place of a step, if it is higher.

        The run gives up once all its remaining steps, each as long as the last, would not reach `rival`.
        """
        values, score = self.expect(model)
        trace, next_leap = [score], FIRST_LEAP
        while True:
            show(step := len(trace) - 1, score)
            change = abs(score - trace[-2]) if step else math.inf
            converged = change <= self.tolerance * self.weight
            if converged or step == self.max_steps or score + change * (self.max_steps - step) < rival:
                slack = ROUNDING * (self.weight + abs(score))
                falls = tuple(at for at, (old, new) in enumerate(pairwise(trace), 1) if new < old - slack)
                return Fit(
                    model, tuple(trace), "converged" if converged else "max_steps", falls, self.estimator, self.weight
                )
            model = self.maximise(values, model)
            values, score = self.expect(model)
            if step == next_leap:
                next_leap *= 2
                if (far := leap(model)) and (there := self.expect(far))[1] > score:
                    model, (values, score) = far, there
            trace.append(score)

    def split(self, odds: Odds) -> Mixture:
        """The estimate from rows that are split over the leaves by `odds`."""
        return self.maximise(self.shards.map(partial(_split, self.estimator, odds)), None)

    def step(self, model: Mixture) -> Mixture:
        return self.maximise(self.expect(model)[0], model)

    def expect(self, model: Mixture) -> tuple[list[Value], float]:
        """Each shard's statistics, and the log-likelihood."""
        results = self.shards.map(partial(_expect, self.estimator, model, self.engine))
        return [value for value, _ in results], math.fsum(score for _, score in results)

    def maximise(self, values: list[Value], previous: Mixture | None) -> Mixture:
        accumulator = self.estimator.accumulator_factory().make()
        for value in values:
            accumulator.combine(value)
        pools: dict[str, Any] = {}
        accumulator.key_merge(pools)
        accumulator.key_replace(pools)
        return self.estimator.maximise(accumulator.value(), previous)


def _total_weight(shard: Shard) -> float:
    return float(shard.weights.sum())


def _split(estimator: HeterogeneousMixtureEstimator, odds: Odds, shard: Shard) -> Value:
    accumulator = estimator.accumulator_factory().make()
    accumulator.seq_split(shard.encoded, shard.weights, odds)
    return accumulator.value()


def _expect(estimator: HeterogeneousMixtureEstimator, model: Mixture, engine: str, shard: Shard) -> tuple[Value, float]:
    accumulator = estimator.accumulator_factory().make()
    score = accumulator.scored_update(shard.encoded, shard.weights, model, engine)
    return accumulator.value(), score
