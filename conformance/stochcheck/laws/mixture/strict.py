"""Extreme parameters, other forms of input, rows that nothing supports, and invalid models."""

from dataclasses import replace
from typing import Any

import numpy as np

from stochcheck.evidence.precision import FLOAT32
from stochcheck.laws.common.forms import FORMS, in_form, precision_of
from stochcheck.laws.common.operations import require_refusal_of_invalid, unless_nan
from stochcheck.laws.mixture.cases import (
    CONTINUOUS,
    COUNTS,
    DATA,
    EVERY_SET,
    FEW_COUNTS,
    FEW_SETS,
    HETEROGENEOUS,
    WEIGHTS,
    models,
    varying,
)
from stochcheck.laws.mixture.data import points, sample
from stochcheck.laws.mixture.draws import DRAW, sampler, whole_law
from stochcheck.laws.mixture.functions import against_oracle, comparison
from stochcheck.laws.mixture.law import FUNCTIONS, MODEL, Model, X, law
from stochcheck.laws.mixture.oracle import Mixture
from stochcheck.laws.mixture.steps import STEP, against_formula, step_claims, stepped
from stochcheck.laws.mixture.symmetries import OPERATIONS
from stochcheck.spec import Case, Choice, Claims, Experiment, Real, Subject, numbers
from stochcheck.spec.space import Axis

EXTREME: dict[str, Axis] = {
    "shape": Real(1e-2, 1e5, plain=3.0),
    "separation": Real(1e-6, 100, plain=3.0),
    "scale": Real(1e-50, 1e50, plain=1.0),
    "offset": Choice((0.0, 0.0, 1e11)),
    "one_weight": Choice(list(WEIGHTS)),
}

FAR_SCALES: list[Case] = [{"families": "gaussian", "components": 2, "scale": scale} for scale in (1e-50, 1e-12, 1e50)]

ROW_FORMS = ("list", "column", "int64", "int32", "float32")


@law.numerical(
    models(
        EVERY_SET,
        1.5,
        [case | {"operation": operation} for case in FAR_SCALES for operation in OPERATIONS],
        **EXTREME,
        **DATA,
        row_weight=Real(1e-100, 1e100, plain=1.0),
        operation=Choice(OPERATIONS),
    ),
    *OPERATIONS,
    level="strict",
    may_refuse=True,
)
def extreme(
    subject: Subject,
    operation: str,
    model: Model,
    rows: int,
    weighted: bool,
    outlier: float,
    layout: int,
    row_weight: float,
) -> Claims:
    """At valid but extreme parameters, scales and weights, every function gives a right answer or refuses."""
    if operation != STEP:
        yield from against_oracle(subject, operation, model)
        return
    before = Mixture.of(model).held_in(subject.precision)
    x, weights = sample(before, rows, weighted, outlier, layout)
    heavy = weighted and subject.precision is not FLOAT32
    yield from against_formula(subject, before, x, weights * (row_weight if heavy else 1))


@law.statistical(models(FEW_SETS, 0.3, FAR_SCALES, **EXTREME), DRAW, level="strict", may_refuse=True, effort=0.5)
def extreme_draws(subject: Subject, model: Model) -> Experiment:
    """At valid but extreme parameters the sampler follows the law or refuses."""
    return sampler(subject, model).experiment(whole_law(subject, model, 32))


@law.numerical(
    models(
        ("gaussian", "gaussian", HETEROGENEOUS, "poisson + geometric"),
        0.4,
        [{"form": form, "operation": operation} for form in ROW_FORMS for operation in OPERATIONS],
        # Whole numbers resolve data on this scale, and their squares overflow 32 bits.
        scale=Real(2e4, 1e6, plain=1e5),
        shape=Real(1, 50, plain=3.0),
        form=Choice(ROW_FORMS),
        operation=Choice(OPERATIONS),
    ),
    *OPERATIONS,
    level="strict",
    may_refuse=True,
)
def input_forms(subject: Subject, operation: str, model: Model, form: str, layout: int) -> Claims:
    """Given its rows as a list, a column, integers or single precision, a function answers rightly or refuses. A
    column's answer may keep the extra axis, and single precision in allows single precision out."""
    right = Mixture.of(model)
    x = np.ceil(sample(right, 30, False, 0.0, layout)[0]).astype(np.float32).astype(float)
    if operation == STEP:
        ones = np.ones(len(x))
        step = right.step(x, ones, precision_of(form, subject))
        after = stepped(subject, right, step, FORMS[form](x), ones if form == "column" else FORMS[form](ones))
        claims = list(step_claims(after, right, step))
    else:
        answer = numbers(subject.call(operation, model, FORMS[form](x)), None)
        kept_axis = form == "column" and answer.ndim == 2 + (operation == "mixture_posterior") and answer.shape[1] == 1
        claims = [comparison(operation, answer[:, 0] if kept_axis else answer, right.scores(x), x)]
    return in_form(form, subject, claims)


@law.numerical(
    models(
        (*CONTINUOUS[1:], *COUNTS, "exponential + weibull", "lognormal + tweedie", *FEW_COUNTS),
        0.4,
        [{"families": family, "operation": operation} for family in COUNTS for operation in FUNCTIONS],
        **varying("shape", "separation", "one_weight"),
        operation=Choice(FUNCTIONS),
    ),
    *FUNCTIONS,
    level="strict",
    may_refuse=True,
)
def unsupported_rows(subject: Subject, operation: str, model: Model) -> Claims:
    """A row that no component supports, such as a fraction among counts, has log-density -inf, or is refused by
    raising or by NaN. It does not disturb the other rows."""
    right = Mixture.of(model).held_in(subject.precision)
    # Code that refuses a fraction may still answer for a count outside the support, so each gets a call.
    for strays in ([], [1.5]) if right.counts else ([-2.0],):
        x = np.append(points(right, unsupported=True)[0], strays)
        scores = right.scores(x)
        unsupported = scores.log_density == -np.inf
        claim = unless_nan(comparison(operation, subject.call(operation, model, x), scores, x), unsupported)
        if operation == "mixture_posterior":  # There it has no right value.
            claim = replace(claim, expected=np.where(unsupported[:, None], np.nan, claim.expected))
        yield claim


def _with(weights: tuple[float, ...] = (0.4, 0.6), **second: Any) -> dict[str, Model]:
    """The example model with other weights, or another second component."""
    first, usual = MODEL["model"]["components"]
    return {"model": {"weights": list(weights), "components": [first, second or usual]}}


def _alone(**component: Any) -> dict[str, Any]:
    return {"model": {"weights": [1.0], "components": [component]}, "x": np.array([1.0, 1, 2, 1, 2, 2])}


require_refusal_of_invalid(
    law,
    {
        "a negative weight": _with((1.3, -0.3)),
        "a weight that is NaN": _with((0.4, np.nan)),
        "weights that sum to 0": _with((0.0, 0.0)),
        "more weights than components": _with((0.2, 0.3, 0.5)),
        "fewer weights than components": _with((1.0,)),
        "a negative variance": _with(family="gaussian", mean=6.0, variance=-3.0),
        "a negative exponential mean": _with(family="exponential", mean=-2.0),
        "a negative Gamma shape": _with(family="gamma", shape=-1.5, scale=2.0),
        "an unknown family": _with(family="gaussain", mean=6.0, variance=3.0),
        "a negative Poisson rate": _alone(family="poisson", rate=-2.0),
        "a geometric p above 1": _alone(family="geometric", p=1.5),
        "a binomial p above 1": _alone(family="binomial", trials=4, p=1.5),
        "a negative categorical probability": _alone(family="categorical", probabilities=[-0.2, 0.7, 0.5]),
        "a row that is NaN": {"x": np.append(X["x"][1:], np.nan), "only": [*FUNCTIONS, STEP]},
        "a negative row weight": {"weights": np.array([1.0, 1, -0.2, 1, 1, 1])},
        "fewer row weights than rows": {"weights": np.ones(5)},
    },
)
