"""The log-density and the posterior against the oracle."""

from typing import Any

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.evidence.tolerance import Comparison
from stochcheck.laws.mixture.cases import AXES, DOCUMENTED, EDGES, ENDS, EVERY_SET, LOPSIDED, TEXTBOOK, models
from stochcheck.laws.mixture.data import points
from stochcheck.laws.mixture.law import Model, law
from stochcheck.laws.mixture.oracle import Mixture, Scores
from stochcheck.spec import Claims, Integer, Real, Subject, close


@law.numerical(
    models([*EVERY_SET, *ENDS], 1, EDGES + TEXTBOOK + LOPSIDED, **AXES),
    "mixture_log_density",
    formula="log p(x) = log sum over k of w_k f_k(x)",
    sharpen=True,
)
def log_density(subject: Subject, model: Model) -> Claims:
    """The log-density is the log of the weighted sum of the components' densities, also where they all underflow,
    where supports differ and where a weight is 0."""
    yield from against_oracle(subject, "mixture_log_density", model)


@law.numerical(
    models([*EVERY_SET, *ENDS], 0.6, EDGES + TEXTBOOK + LOPSIDED, **AXES),
    "mixture_posterior",
    formula="P(k | x) = w_k f_k(x) / p(x)",
    sharpen=True,
)
def posterior(subject: Subject, model: Model) -> Claims:
    """The posterior is each component's share of the density, also where they all underflow. It is 0 for a component
    that has no weight or no support there."""
    yield from against_oracle(subject, "mixture_posterior", model)


FROM_ZERO = ("gamma", "weibull", "exponential", "lognormal", "gaussian + gamma", DOCUMENTED)


@law.numerical(
    models(FROM_ZERO, 0.1, TEXTBOOK[1:4], components=Integer(1, 3), shape=Real(0.05, 300, plain=3.0)),
    "mixture_log_density",
    may_refuse=True,
)
def edge_of_support(subject: Subject, model: Model) -> Claims:
    """At 0, a density that starts there may count as 0 or as its limit from above. The log-density is never NaN, and
    the other rows are not disturbed."""
    right = Mixture.of(model).held_in(subject.precision)
    x = np.append(0.0, points(right)[0])
    scores = right.scores(x)
    claim = comparison("mixture_log_density", subject.mixture_log_density(model, x), scores, x)
    limits = np.log(right.weights) + [one.log_density_towards_zero() for one in right.components]
    conventions = np.logaddexp(scores.log_density[0], _sums_of_subsets(limits))
    distances = np.where(conventions == claim.observed[0], 0, np.abs(conventions - claim.observed[0]))
    expected = np.append(conventions[np.argmin(distances)], claim.expected[1:])
    yield logarithms("the log-density", claim.observed, expected, scores.conditioning, x=x)


def _sums_of_subsets(logs: Floats) -> Floats:
    """Each component may follow its own convention."""
    sums = np.array([-np.inf])
    for term in logs:
        sums = np.append(sums, np.logaddexp(sums, term))
    return sums


def against_oracle(subject: Subject, operation: str, model: Model) -> Claims:
    right = Mixture.of(model).held_in(subject.precision)
    x, scores = points(right)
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
