"""What must hold of a call, whatever the model: at any size, after any other, and with no harm to its arguments."""

from typing import Any

import numpy as np

from stochcheck.laws.common.operations import NUDGE, require_own_answers, require_unchanged_arguments
from stochcheck.laws.mixture.cases import DOCUMENTED, FEW_SETS, models, varying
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


@law.numerical(
    models(FEW_SETS, 1).only(
        [
            {"operation": operation, "families": families, "components": 3, "layout": 1}
            for operation in OPERATIONS
            for families in ("gaussian", DOCUMENTED, "poisson + binomial")
        ],
        costly=lambda case: case["families"] != "gaussian",
    ),
    *OPERATIONS,
)
def successive_calls(subject: Subject, operation: str, model: Model, layout: int) -> Claims:
    """An answer is right just after a call that differs only in the model's weights, in one of its parameters,
    however slightly, or in the rows."""
    x, weights = sample(Mixture.of(model), 16, False, 0.0, layout)
    reweighted = model | {"weights": model["weights"][::-1]}
    *others, last = model["components"]
    name = [name for name, value in last.items() if isinstance(value, float)][-1]
    nudged = reweighted | {"components": [*others, last | {name: last[name] / NUDGE}]}
    for one, rows in ((model, x), (reweighted, x), (nudged, x), (nudged, np.append(x[1:], x[1]))):
        right = Mixture.of(one).held_in(subject.precision)
        if operation == STEP:
            yield from against_formula(subject, right, rows, weights)
        else:
            yield comparison(operation, subject.call(operation, one, rows), right.scores(rows), rows)


require_own_answers(law, without=["mixture_object"])


def _arguments(model: Model, weighted: bool, layout: int, **_: object) -> dict[str, Any]:
    x, weights = sample(Mixture.of(model), 40, weighted, 0.0, layout)
    return {"model": model, "x": x, "weights": weights, "n": 5, "rng": RNG}


require_unchanged_arguments(
    law, models(("gaussian", DOCUMENTED, "binomial + categorical"), 1, **varying("weighted")), _arguments
)
