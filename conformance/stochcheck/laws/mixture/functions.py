"""The log-density and the posterior against the oracle."""

from typing import Any

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.evidence.tolerance import Comparison
from stochcheck.laws.mixture.cases import AXES, EDGES, EVERY_SET, LOPSIDED, TEXTBOOK, models
from stochcheck.laws.mixture.data import points
from stochcheck.laws.mixture.law import Model, law
from stochcheck.laws.mixture.oracle import Mixture, Scores
from stochcheck.spec import Claims, Subject, close


@law.numerical(
    models(EVERY_SET, 1, EDGES + TEXTBOOK + LOPSIDED, **AXES),
    "mixture_log_density",
    formula="log p(x) = log sum over k of w_k f_k(x)",
    sharpen=True,
)
def log_density(subject: Subject, model: Model) -> Claims:
    """The log-density is the log of the weighted sum of the components' densities, also where they all underflow,
    where supports differ and where a weight is 0. It is -inf where no component has support."""
    yield from against_oracle(subject, "mixture_log_density", model)


@law.numerical(
    models(EVERY_SET, 0.6, EDGES + TEXTBOOK + LOPSIDED, **AXES),
    "mixture_posterior",
    formula="P(k | x) = w_k f_k(x) / p(x)",
    sharpen=True,
)
def posterior(subject: Subject, model: Model) -> Claims:
    """The posterior is each component's share of the density, also where they all underflow. It is 0 for a component
    that has no weight or no support there."""
    yield from against_oracle(subject, "mixture_posterior", model)


def against_oracle(subject: Subject, operation: str, model: Model) -> Claims:
    right = Mixture.of(model).held_in(subject.precision)
    x = points(right, unsupported=operation == "mixture_log_density")
    scores = right.scores(x)
    # Code that squeezes or broadcasts can be right on many rows and wrong on one.
    for rows in (slice(None), slice(1))[: 1 + (len(right.components) <= 2)]:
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
