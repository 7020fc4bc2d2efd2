"""What must hold of a call, whatever the model: at any size, and with no harm to its arguments."""

from dataclasses import replace
from typing import Any

import numpy as np

from stochcheck.laws.common.operations import require_unchanged_arguments
from stochcheck.laws.mixture.cases import DOCUMENTED, FEW_SETS, models, varying
from stochcheck.laws.mixture.data import sample
from stochcheck.laws.mixture.functions import comparison
from stochcheck.laws.mixture.law import Model, law
from stochcheck.laws.mixture.oracle import Mixture
from stochcheck.laws.mixture.steps import STEP, step_claims, stepped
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
    {"families": "gaussian", "components": 2, "rows": 2**14 + 1001, "offset": 1.7e9},
    {"families": "gamma + gaussian", "components": 2, "rows": 2**16 + 1001, "weighted": True},
]


@law.numerical(
    replace(
        models(FEW_SETS, 1),
        axes={},
        examples=[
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
        step = right.step(x, weights * np.bincount(chosen, minlength=len(x)), subject.precision, rows)
        yield from step_claims(stepped(subject, right, step, x[chosen], weights[chosen]), right, step)
    else:
        yield comparison(operation, subject.call(operation, model, x[chosen]), right.scores(x), x, chosen)


def _arguments(model: Model, weighted: bool, layout: int, **_: object) -> dict[str, Any]:
    x, weights = sample(Mixture.of(model), 40, weighted, 0.0, layout)
    return {"model": model, "x": x, "weights": weights, "n": 5, "rng": RNG}


require_unchanged_arguments(
    law, models(("gaussian", DOCUMENTED, "binomial + categorical"), 1, **varying("weighted")), _arguments
)
