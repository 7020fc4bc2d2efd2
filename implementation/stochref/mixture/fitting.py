"""EM from start to finish."""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from stochref.arguments import Parameter, as_count

from .accumulator import Value
from .distribution import HeterogeneousMixtureDistribution
from .engines import engine_name
from .errors import CollapseError
from .estimator import HeterogeneousMixtureEstimator
from .shards import Shard, Shards, distribute
from .starts import Ranks

# A fall within this share of (total weight + |log-likelihood|) is rounding.
ROUNDING = 1e-11


@dataclass(frozen=True)
class Fit:
    """The outcome of `fit`, for the start that ended highest."""

    model: HeterogeneousMixtureDistribution
    trace: tuple[float, ...]  # the log-likelihood at the start and after each step; the last is the model's
    stopped: Literal["converged", "max_steps"]
    falls: tuple[int, ...]  # the steps that lowered the log-likelihood by more than rounding
    starts: tuple[float | None, ...] = ()  # where each start ended; None if a component collapsed

    @property
    def log_likelihood(self) -> float:
        return self.trace[-1]


def fit(
    data: Any,
    estimator: HeterogeneousMixtureEstimator,
    *,
    weights: Any = None,
    start: HeterogeneousMixtureDistribution | None = None,
    restarts: int | None = None,
    seed: int | None = 0,
    max_steps: int = 1000,
    tolerance: float = 1e-9,
    engine: Any = np,
    progress: bool = False,
) -> Fit:
    """Fit a mixture by EM, from `start` or a seeded start, and then from `restarts` more seeded starts.

    There are three restarts by default, or none when `start` is given. A run has converged once a step
    changes the log-likelihood by at most `tolerance` per unit of weight. If `data` is a Dask array, its
    chunks stay on their workers and only statistics move.
    """
    if not isinstance(estimator, HeterogeneousMixtureEstimator):
        raise ValueError(f"estimator must be a HeterogeneousMixtureEstimator, got {estimator!r}")
    encoder = estimator.accumulator_factory().make().acc_to_encoder()
    if start is not None and start.dist_to_encoder() != encoder:
        raise ValueError("start must have the estimator's families, in the same order")
    restarts = (0 if start else 3) if restarts is None else as_count("restarts", restarts)
    limits = as_count("max_steps", max_steps), Parameter("tolerance", includes_low=True).scalar(tolerance)
    em = _EM(distribute(encoder, data, weights), estimator, engine_name(engine), *limits)

    starts: list[Callable[[], HeterogeneousMixtureDistribution]] = [lambda: start] if start else []
    if seeds := np.random.default_rng(seed).integers(2**63, size=restarts + 1 - len(starts)).tolist():
        ranks = Ranks.survey(em.shards)
        starts += [partial(em.start, ranks, each) for each in seeds]
    runs: list[Fit | CollapseError] = []
    with _progress_bar(progress, max_steps) as show:
        for number, make_start in enumerate(starts, 1):
            try:
                runs.append(em.run(make_start(), partial(show, f"start {number} of {len(starts)}")))
            except CollapseError as error:
                runs.append(error)
    return _best(runs, estimator.penalised)


def _best(runs: list[Fit | CollapseError], penalised: bool) -> Fit:
    finished = [run for run in runs if isinstance(run, Fit)]
    if not finished:
        raise CollapseError(f"{runs[0]}. No start avoided a collapse; use fewer components or a pseudo-count")
    best = max(finished, key=lambda run: run.log_likelihood)
    # The first step may fall when the start breaks the estimator's ties or fixed weights.
    if not penalised and (unexpected := [step for step in best.falls if step > 1]):
        warnings.warn(f"the log-likelihood fell at steps {unexpected}", RuntimeWarning, stacklevel=3)
    return replace(best, starts=tuple(run.log_likelihood if isinstance(run, Fit) else None for run in runs))


class _EM:
    """Passes over one data set."""

    def __init__(
        self, shards: Shards, estimator: HeterogeneousMixtureEstimator, engine: str, max_steps: int, tolerance: float
    ) -> None:
        self.shards, self.estimator, self.engine = shards, estimator, engine
        self.max_steps, self.tolerance = max_steps, tolerance
        self.weight = math.fsum(shards.map(_total_weight))
        if not 0 < self.weight < math.inf:
            raise ValueError(f"the data's total weight must be positive and finite, got {self.weight}")

    def start(self, ranks: Ranks, seed: int) -> HeterogeneousMixtureDistribution:
        values = self.shards.map(partial(_split, self.estimator, partial(ranks.odds, seed)))
        return self._maximise(values, None)

    def run(self, model: HeterogeneousMixtureDistribution, show: Callable[[int, float], None]) -> Fit:
        trace: list[float] = []
        while True:
            results = self.shards.map(partial(_expect, self.estimator, model, self.engine))
            trace.append(math.fsum(score for _, score in results))
            show(step := len(trace) - 1, trace[-1])
            converged = step > 0 and abs(trace[-1] - trace[-2]) <= self.tolerance * self.weight
            if converged or step == self.max_steps:
                slack = ROUNDING * (self.weight + abs(trace[-1]))
                falls = tuple(at for at, (old, new) in enumerate(pairwise(trace), 1) if new < old - slack)
                return Fit(model, tuple(trace), "converged" if converged else "max_steps", falls)
            model = self._maximise([value for value, _ in results], model)

    def _maximise(self, values: list[Value], previous: Any) -> HeterogeneousMixtureDistribution:
        accumulator = self.estimator.accumulator_factory().make()
        for value in values:
            accumulator.combine(value)
        pools: dict[str, Any] = {}
        accumulator.key_merge(pools)
        accumulator.key_replace(pools)
        return self.estimator.maximise(accumulator.value(), previous)


def _total_weight(shard: Shard) -> float:
    return float(shard.weights.sum())


def _split(estimator: HeterogeneousMixtureEstimator, odds: Any, shard: Shard) -> Value:
    accumulator = estimator.accumulator_factory().make()
    accumulator.seq_split(shard.encoded, shard.weights, odds)
    return accumulator.value()


def _expect(
    estimator: HeterogeneousMixtureEstimator, model: HeterogeneousMixtureDistribution, engine: str, shard: Shard
) -> tuple[Value, float]:
    accumulator = estimator.accumulator_factory().make()
    score = accumulator.scored_update(shard.encoded, shard.weights, model, engine)
    return accumulator.value(), score


@contextmanager
def _progress_bar(wanted: bool, steps: int) -> Iterator[Callable[[str, int, float], None]]:
    if not wanted:
        yield lambda _run, _step, _score: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(*Progress.get_default_columns()[:2], MofNCompleteColumn(), console=Console(stderr=True)) as bar:
        task = bar.add_task("EM", total=steps)
        yield lambda run, step, score: bar.update(
            task, completed=step, description=f"{run}: log-likelihood {score:.8g}"
        )
