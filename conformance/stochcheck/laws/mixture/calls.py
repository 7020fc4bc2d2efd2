"""What must hold of a call, whatever the model: at any size, after any other, and with no harm to its arguments."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from stochcheck.laws.common.operations import nudge, require_own_answers, require_unchanged_arguments
from stochcheck.laws.mixture.cases import ALONE, DOCUMENTED, FEW_SETS, each_family, models, varying
from stochcheck.laws.mixture.data import sample
from stochcheck.laws.mixture.functions import comparison
from stochcheck.laws.mixture.law import Model, law
from stochcheck.laws.mixture.oracle import Mixture
from stochcheck.laws.mixture.steps import STEP, against_formula, step_claims, stepped
from stochcheck.laws.mixture.symmetries import OPERATIONS
from stochcheck.spec import RNG, Case, Claims, Subject

DISTINCT_ROWS = 150
"""A large call repeats this many rows in a random order, so that the oracle's work stays small."""

LARGE: list[Case] = [
    {"families": "gaussian", "components": 2, "rows": 2**16 + 1001},
    {"families": DOCUMENTED, "components": 3, "rows": 2**13 + 1001, "weighted": True},
    {"families": "poisson + geometric", "components": 2, "rows": 2**13 + 1001},
]
LARGE_STEPS: list[Case] = [
    {"families": "gaussian", "components": 2, "rows": 2**10 + 101, "weighted": True},
    {"families": "gaussian", "components": 2, "rows": 2**14 + 1001, "offset": 1.7e9},
    {"families": "gamma + gaussian", "components": 2, "rows": 2**16 + 1001, "weighted": True},
]


@law.numerical(
    models(FEW_SETS, 1).only(
        [
            {"operation": operation, "weighted": False, "layout": 3} | case
            for operation in OPERATIONS
            for case in LARGE + LARGE_STEPS * (operation == STEP)
        ],
    ),
    *OPERATIONS,
)
def many_rows(subject: Subject, operation: str, model: Model, rows: int, weighted: bool, layout: int) -> Claims:
    """Past the sizes at which code starts to work in blocks, such as 8,192 and 65,536, every row still counts, once
    and in its place."""
    right = Mixture.of(model).held_in(subject.precision)
    x, weights = sample(right, DISTINCT_ROWS, weighted, 0.0, layout)
    # The rows drift, so that blocks differ in their means and cannot be averaged as equals.
    drifting = np.arange(rows) * len(x) // rows + np.random.default_rng(layout).integers(len(x) // 3, size=rows)
    chosen = np.argsort(x)[drifting % len(x)]
    if operation == STEP:
        # Copies of a row differ in weight, for code that gathers equal rows.
        given = weights[chosen] * (1 + weighted * (np.arange(rows) % 3))
        step = right.step(x, np.bincount(chosen, given, minlength=len(x)).astype(float), subject.precision, rows)
        yield from step_claims(stepped(subject, right, step, x[chosen], given), right, step)
    else:
        yield comparison(operation, subject.call(operation, model, x[chosen]), right.scores(x), x, chosen)


SCALES: list[Case] = [{"scale": 1e-3, "shape": 0.05}, {"scale": 1e6, "shape": 300.0}, {"offset": 1.7e9}]
"""A key that is rounded, or held in single precision, confuses calls only at some scales."""


@law.numerical(
    models(FEW_SETS, 1, **varying("shape", "scale", "offset")).only(
        [
            {"operation": operation, "components": 3, "layout": 1} | case
            for operation in OPERATIONS
            for case in [
                *each_family(),
                *({"families": families} for families in (DOCUMENTED, "poisson + binomial")),
                *({"families": "gaussian"} | scale for scale in SCALES),
                *({"families": family} | scale for family in ("gamma", "poisson") for scale in SCALES[:2]),
            ]
        ],
        costly=lambda case: case["families"] != "gaussian",
    ),
    *OPERATIONS,
)
def successive_calls(subject: Subject, operation: str, model: Model, layout: int) -> Claims:
    """An answer is right just after a call that differs only in the model's weights, in one of its parameters,
    however slightly, or in the rows."""
    first = Mixture.of(model).held_in(subject.precision)
    x, weights = sample(first, 16, False, 0.0, layout)
    walk = list(_walk(first, nudge(subject.precision)))
    for right, rows in [*((one, x) for one in walk), (walk[-1], np.append(x[1:], x[1]))]:
        if operation == STEP:
            yield from against_formula(subject, right, rows, weights)
        else:
            yield comparison(operation, subject.call(operation, right.plain(), rows), right.scores(rows), rows)


def _walk(mixture: Mixture, factor: float) -> Iterator[Mixture]:
    """Mixtures of the same families, each one change from the last."""
    yield mixture
    *others, last = mixture.components
    yield Mixture(mixture.weights[::-1], mixture.components)
    yield from (Mixture(mixture.weights[::-1], [*others, moved]) for moved in last.nudged(factor))


require_own_answers(law, without=["mixture_object"])


def _arguments(model: Model, weighted: bool, layout: int, **_: object) -> dict[str, Any]:
    x, weights = sample(Mixture.of(model), 40, weighted, 0.0, layout)
    return {"model": model, "x": x, "weights": weights, "n": 5, "rng": RNG}


require_unchanged_arguments(
    law, models((*ALONE, DOCUMENTED, "binomial + categorical"), 1, **varying("weighted")), _arguments
)
