"""The log-density and the posterior against the oracle."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.evidence.tolerance import Comparison
from stochcheck.laws.mixture.cases import (
    AXES,
    DOCUMENTED,
    EDGES,
    ENDS,
    EVERY_SET,
    LEAST_ROWS,
    LOPSIDED,
    TEXTBOOK,
    models,
)
from stochcheck.laws.mixture.data import points, repeated
from stochcheck.laws.mixture.law import FUNCTIONS, Model, law
from stochcheck.laws.mixture.oracle import Mixture, Scores
from stochcheck.spec import Choice, Claims, Integer, Real, Subject, close


@law.numerical(
    models([*EVERY_SET, *ENDS], 1, EDGES + TEXTBOOK + LOPSIDED, **AXES, least_rows=LEAST_ROWS),
    "mixture_log_density",
    formula="log p(x) = log sum over k of w_k f_k(x)",
    sharpen=True,
)
def log_density(subject: Subject, model: Model, least_rows: int) -> Claims:
    """The log-density is the log of the weighted sum of the components' densities, also where they all underflow,
    where supports differ and where a weight is 0."""
    yield from against_oracle(subject, "mixture_log_density", model, least_rows)


@law.numerical(
    models([*EVERY_SET, *ENDS], 0.6, EDGES + TEXTBOOK + LOPSIDED, **AXES, least_rows=LEAST_ROWS),
    "mixture_posterior",
    formula="P(k | x) = w_k f_k(x) / p(x)",
    sharpen=True,
)
def posterior(subject: Subject, model: Model, least_rows: int) -> Claims:
    """The posterior is each component's share of the density, also where they all underflow. It is 0 for a component
    that has no weight or no support there."""
    yield from against_oracle(subject, "mixture_posterior", model, least_rows)


FROM_ZERO = ("gamma", "weibull", "exponential", "lognormal", "gaussian + gamma", DOCUMENTED)


@law.numerical(
    models(
        FROM_ZERO,
        0.1,
        [
            case | {"operation": operation}
            for case in [*TEXTBOOK[1:4], *({"families": families, "components": 3} for families in FROM_ZERO)]
            for operation in FUNCTIONS
        ],
        components=Integer(1, 3),
        shape=Real(0.05, 300, plain=3.0),
        operation=Choice(FUNCTIONS),
    ),
    *FUNCTIONS,
    may_refuse=True,
)
def edge_of_support(subject: Subject, operation: str, model: Model) -> Claims:
    """At 0, a density that starts there may count as 0 or as its limit from above. The log-density is never NaN, nor
    is the posterior where the density is positive and finite either way. The other rows are not disturbed."""
    right = Mixture.of(model).held_in(subject.precision)
    x = np.append(0.0, points(right)[0])
    scores = right.scores(x)
    claim = comparison(operation, subject.call(operation, model, x), scores, x)
    # Each component may follow its own convention.
    limits = [one.log_density_towards_zero() for one in right.components]
    choices = np.array(list(product(*zip(scores.components[0], limits, strict=True))))
    terms = np.log(right.weights) + np.maximum(choices, scores.components[0])
    conventions = totals = np.logaddexp.reduce(terms, axis=1, keepdims=True)
    if operation == "mixture_posterior":
        conventions = np.exp(terms - totals) if np.isfinite(totals).all() else np.full_like(terms, np.nan)
    distances = np.where(conventions == claim.observed[0], 0, np.abs(conventions - claim.observed[0])).max(axis=1)
    expected, conditioning = claim.expected.copy(), np.array(claim.conditioning)
    expected[:1] = conventions[np.argmin(distances)]
    conditioning[0] += np.abs(terms[np.isfinite(terms)]).max(initial=0)
    scale = np.maximum(1, np.abs(expected))
    yield replace(claim, expected=expected, scale=scale, conditioning=conditioning)


def against_oracle(subject: Subject, operation: str, model: Model, least_rows: int = 1) -> Claims:
    right = Mixture.of(model).held_in(subject.precision)
    x, scores = points(right)
    # Code that squeezes or broadcasts can be right on many rows and wrong on one.
    for rows in (repeated(len(x), least_rows), np.array([0]))[: 1 + (len(right.components) <= 2)]:
        yield comparison(operation, subject.call(operation, model, x[rows]), scores, x, rows)


def comparison(operation: str, answer: Any, scores: Scores, x: Floats, rows: slice | Ints = slice(None)) -> Comparison:
    """The answer for `x[rows]` against the oracle's, at its natural scale."""
    if operation == "mixture_log_density":
        return logarithms("the log-density", answer, scores.log_density[rows], scores.conditioning[rows], x=x[rows])
    right = scores.posterior[rows]
    at = {"x": x[rows, None], "component": np.arange(right.shape[1])}
    return close("the posterior", answer, right, scale=1, conditioning=right * scores.doubt[rows], at=at)


def logarithms(quantity: str, answer: Any, right: Floats, conditioning: Any, **at: Any) -> Comparison:
    return close(quantity, answer, right, scale=np.maximum(1, np.abs(right)), conditioning=conditioning, at=at)
