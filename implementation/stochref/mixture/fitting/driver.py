"""`fit` itself: its arguments, its starts, and the choice among them."""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from stochref.arguments import Parameter, as_count

from ..base import Distribution, Estimator
from ..distribution import HeterogeneousMixtureDistribution as Mixture
from ..engines import engine_name
from ..errors import CollapseError
from ..estimator import HeterogeneousMixtureEstimator
from ..shards import distribute
from .em import EM, FIRST_LEAP, Fit, Show
from .piles import collapse_on_a_pile
from .search import MARGIN
from .starts import End, searched, seeded
from .summary import Summary

# How a start has ended: on the rows, in a collapse there, or on the summary at this log-likelihood or at none.
Outcome = Fit | CollapseError | float | None


def fit(
    data: Any,
    estimator: Estimator,
    *,
    weights: Any = None,
    start: Distribution | None = None,
    restarts: int | None = None,
    seed: int | None = 0,
    max_steps: int = 1000,
    tolerance: float = 1e-9,
    engine: Any = np,
    progress: bool = False,
) -> Fit:
    """Fit a mixture or a single family by maximum likelihood, from a first start and `restarts` more.

    The first start is `start`, or else the result of a search. There are three restarts by default, or none when
    `start` is given. A run has converged once a step changes the log-likelihood by at most `tolerance` per unit
    of weight. If `data` is a Dask array, its chunks stay on their workers and only statistics move.
    """
    if not isinstance(estimator, Estimator):
        raise ValueError(f"estimator must be an estimator, such as GammaEstimator(), got {estimator!r}")
    encoder = estimator.accumulator_factory().make().acc_to_encoder()
    if start is not None and not (isinstance(start, Distribution) and start.dist_to_encoder() == encoder):
        raise ValueError("start must be a distribution with the estimator's families, in the same order")
    restarts = (0 if start else 3) if restarts is None else as_count("restarts", restarts)
    limits = as_count("max_steps", max_steps), Parameter("tolerance", includes_low=True).scalar(tolerance)
    mixture = estimator
    if not isinstance(mixture, HeterogeneousMixtureEstimator):
        mixture, start = HeterogeneousMixtureEstimator([estimator]), start and Mixture([start], [1.0])
    shards = distribute(mixture.accumulator_factory().make().acc_to_encoder(), data, weights)
    em = EM(shards, mixture, engine_name(engine), *limits)
    if not 0 < em.weight < math.inf:
        raise ValueError(f"the data's total weight must be positive and finite, got {em.weight}")

    summary = Summary(em)
    outcomes: list[Outcome] = []
    with _progress_bar(progress, max_steps) as show, np.errstate(all="ignore"):
        shows: list[Show] = [partial(show, f"start {number + 1} of {restarts + 1}") for number in range(restarts + 1)]
        if isinstance(start, Mixture):
            outcomes.append(_run(summary, lambda: start, shows.pop(0)))
        if shows:
            seeds = np.random.default_rng(seed).integers(2**63, size=len(shows)).tolist()
            # Plain EM is the last resort. Where that fails too, its error names the component or the row.
            outcomes += _searched(summary, seeds, shows) or [
                _run(summary, partial(seeded, summary, em, each), show) for each, show in zip(seeds, shows, strict=True)
            ]
    result = _best(outcomes, mixture.penalised)
    return result if mixture is estimator else replace(result, model=result.model.components[0], estimator=estimator)


def _searched(summary: Summary, seeds: list[int], shows: list[Show]) -> list[Outcome]:
    """An outcome for each seed, or none at all. Only the best start is taken from the summary to the rows."""
    if summary.has_labels:
        return []
    if error := collapse_on_a_pile(summary, seeds):
        return [error] * len(seeds)
    ends: dict[int, End] = {}
    for number, end in enumerate(searched(summary, seeds)):
        if end:
            ends[number] = end
            shows[number](0, end.log_likelihood)
    while ends:
        best = ends.pop(chosen := max(ends, key=lambda number: ends[number].merit))
        if isinstance(run := _run(summary, partial(summary.polished, best.model), shows[chosen]), Fit):
            outcomes: dict[int, Outcome] = {chosen: run}
            for number, end in ends.items():
                # An end that is higher than the best has lost for its spikes.
                if end.log_likelihood < best.log_likelihood + MARGIN * summary.row_weight:
                    outcomes[number] = min(end.log_likelihood, run.log_likelihood)
            return [outcomes.get(number) for number in range(len(seeds))]
    return []


def _run(summary: Summary, start: Callable[[], Mixture], show: Show) -> Outcome:
    try:
        run = summary.em.run(start(), summary.summit, show)
        if run.stopped == "converged" or len(run.trace) > FIRST_LEAP:  # a few steps alone do not repay a survey
            summary.require_no_collapse(run.model)
    except CollapseError as error:
        return error
    return run


def _best(outcomes: list[Outcome], penalised: bool) -> Fit:
    finished = [run for run in outcomes if isinstance(run, Fit)]
    if not finished:
        raise CollapseError(f"{outcomes[0]}. No start gave a sound fit; use fewer components or a pseudo-count")
    best = max(finished, key=lambda run: run.log_likelihood)
    # The first step may fall when the start breaks the estimator's ties or fixed weights.
    if not penalised and (unexpected := [step for step in best.falls if step > 1]):
        warnings.warn(f"the log-likelihood fell at steps {unexpected}", RuntimeWarning, stacklevel=3)
    ends = (outcome.log_likelihood if isinstance(outcome, Fit) else outcome for outcome in outcomes)
    return replace(best, starts=tuple(None if isinstance(end, CollapseError) else end for end in ends))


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
