"""The class API of a distribution: its scores, its sampler and its enumerator."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.evidence.tolerance import Comparison
from stochcheck.laws.common.sampler import whole
from stochcheck.laws.mixture import drivers
from stochcheck.laws.mixture.cases import (
    ALONE,
    COUNTS,
    EDGES,
    ENDS,
    FEW_COUNTS,
    FEW_SETS,
    HETEROGENEOUS,
    LEAST_ROWS,
    models,
    varying,
)
from stochcheck.laws.mixture.data import points, repeated
from stochcheck.laws.mixture.draws import sampler, whole_law
from stochcheck.laws.mixture.functions import comparison, logarithms
from stochcheck.laws.mixture.law import Model, law
from stochcheck.laws.mixture.oracle import Mixture, Scores
from stochcheck.spec import RNG, Choice, Claims, Experiment, Integer, Real, Subject, close, draws, holds, numbers

OBJECT = "mixture_object"
API = "The mixture class API (mixle.stats.latent.heterogeneous_mixture)"

MOST_ENUMERATED = 150
LEAST_ENUMERATED = 1e-12
"""Rarer values are not asked for, since an enumerator may leave off where probabilities no longer add to 1."""


def drive(subject: Subject, driver: Callable[..., Any], *arguments: Any) -> Any:
    return subject.drive(driver, OBJECT, *arguments)


def as_given(right: Mixture, x: Floats) -> Floats | Ints:
    """The class API takes counts as integers."""
    return x.astype(np.int64) if right.counts else x


@law.numerical(
    models(
        [*FEW_SETS, *ALONE, *ENDS],
        0.2,
        EDGES[1:],
        **varying("components", "shape", "scale", "one_weight"),
        least_rows=LEAST_ROWS,
    ),
    OBJECT,
    source=API,
    sharpen=True,
)
def object_scores(subject: Subject, model: Model, least_rows: int) -> Claims:
    """`density`, `log_density`, `component_log_density` and `posterior` are right, in their scalar and their `seq_`
    forms. A component's log-density does not depend on its weight, even if that is 0."""
    right = Mixture.of(model).held_in(subject.precision)
    x, scores = points(right)
    every, few = repeated(len(x), least_rows), np.arange(len(x))[:: -(len(x) // 4 + 1)]
    for driver, rows in ((drivers.seq_scores, every), (drivers.scalar_scores, few)):
        answers = drive(subject, driver, model, as_given(right, x[rows]))
        yield from (score_claim(member, answer, scores[rows], x[rows]) for member, answer in answers.items())


def score_claim(member: str, answer: Any, scores: Scores, x: Floats) -> Comparison:
    """What the method of that name must give."""
    if member == "density":
        # Its scale is the one that the log-density's implies.
        density = np.exp(scores.log_density)
        scale = density * np.maximum(1, np.abs(scores.log_density))
        return close(member, answer, density, scale=scale, conditioning=density * scores.conditioning, at={"x": x})
    if "component" in member:
        # At another component's outliers, one's own log-density may overflow.
        expected = np.where(
            (scores.components > -1e30) | (scores.component_conditioning == 0), scores.components, np.nan
        )
        at = {"x": x[:, None], "component": np.arange(expected.shape[1])}
        return logarithms(member, answer, expected, scores.component_conditioning, **at)
    operation = "mixture_posterior" if "posterior" in member else "mixture_log_density"
    return replace(comparison(operation, answer, scores, x), quantity=member)


@law.numerical(
    models(ALONE, 0.15, components=Integer(1, 4), **varying("shape"), n=Integer(5, 20)),
    OBJECT,
    source=API,
    oracle=False,
)
def object_batches(subject: Subject, model: Model, n: int, layout: int) -> Claims:
    """A seed fixes a sampler's draws bit for bit, however they are asked for: in one batch, one by one, or as
    `sample(3)` and then `sample(2)`."""
    # Layout 0 has seed 0, which careless code takes for none.
    routes = drive(subject, drivers.batches, model, layout and int(subject.chance.integers(2**31)), n)
    batch, *others = (draws(answer, (n,)) for answer in routes.values())
    for route, other in zip(list(routes)[1:], others, strict=True):
        start = int(np.argmax(batch != other))
        expected, observed = (f"{one[start : start + 2].tolist()} from draw {start} on" for one in (batch, other))
        yield holds(np.array_equal(batch, other), f"{route}, against sample(n)", expected, observed)


@law.statistical(
    models(
        # Values beyond the ranges meet the first family, and it is samplers of counts that change method there.
        ("poisson", *ALONE, HETEROGENEOUS, "poisson + binomial", *ENDS),
        0.1,
        components=Choice((2, 3), beyond=[80]),
        **varying("shape"),
    ),
    OBJECT,
    source=API,
    effort=0.3,
)
def object_draws(subject: Subject, model: Model) -> Experiment:
    """The draws of `sampler(seed).sample(n)` follow the mixture's law."""
    made, counts = sampler(subject, model), Mixture.of(model).counts

    def draw(n: int) -> Floats:
        sample = draws(drive(subject, drivers.draws, model, RNG, n), (n,), *made.support)
        return whole(sample) if counts else sample

    # The draws come as a list, which costs more than making them.
    return Experiment(draw, [whole_law(subject, model, 32)], made.cost + 2)


@law.numerical(
    models(
        (*COUNTS, *FEW_COUNTS, "gaussian", *ENDS),
        0.2,
        [{"families": families, "components": 2, "shape": 0.5, "separation": 0.2} for families in FEW_COUNTS],
        shape=Real(0.05, 50, plain=3.0),
        separation=Real(0.2, 20, plain=3.0),
        **varying("one_weight"),
    ),
    OBJECT,
    source=API,
)
def object_enumerator(subject: Subject, model: Model) -> Claims:
    """The enumerator gives each value once, with its log-probability, from the most probable down and leaving none
    out, so that a finite support's mass is 1. With a continuous component it raises."""
    right = Mixture.of(model)
    if not right.counts:
        refused = drive(subject, drivers.refuses_to_enumerate, model)
        yield holds(refused, "the enumerator of a continuous mixture", "an error", "no error")
        return
    top = max(one.near_quantiles(np.array([1 - 1e-15]))[0] for _, one in right.present)
    every = right.scores(np.arange(top + 20))
    every = every[np.argsort(-every.log_density)]
    ranked = every.log_density
    wanted = ranked[ranked > np.log(LEAST_ENUMERATED)][:MOST_ENUMERATED]
    finite = right.support[1] < np.inf and len(wanted) == np.isfinite(ranked).sum()
    pairs = numbers(drive(subject, drivers.enumerated, model, len(wanted) + 5 * int(finite)), None)
    # Values of probability 0 may be listed too, at the end.
    possible = np.flatnonzero(pairs[:, 1] != -np.inf)
    values, stated = pairs[: possible.max(initial=-1) + 1].T
    yield holds(len(set(values.tolist())) == len(values), "the enumerated values", "each value once", values)
    scores = right.scores(values)
    yield logarithms("an enumerated log-probability", stated, scores.log_density, scores.conditioning, value=values)
    yield holds(len(values) == len(wanted), "the number of values enumerated", str(len(wanted)), len(values))
    place = np.arange(len(wanted))
    # Rounding can swap values, so a place may move by as much as any value that belongs in the list, or is in it.
    conditioning = max(scores.conditioning.max(), every.conditioning[place].max())
    yield logarithms("the log-probability at a place in the order", stated, wanted, conditioning, place=place)
