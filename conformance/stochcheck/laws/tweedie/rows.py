"""One value of each parameter for each row, as regression users pass them."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.evidence.tolerance import Level
from stochcheck.laws.common.functions import by_row, row_arguments
from stochcheck.laws.common.sampler import CALL_COST, LARGE_CALL_COST, OVERHEAD
from stochcheck.laws.common.univariate import at_each_end, visiting
from stochcheck.laws.tweedie.cases import FEW_ROWS, MANY_ROWS, VARYING, differing_laws
from stochcheck.laws.tweedie.law import FUNCTIONS, law
from stochcheck.spec import RNG, Case, Claims, Experiment, Space, Subject, View, draws
from stochcheck.subjects.faults import Raised

DISTINCT_ROWS = 11
FEW, TRIES_BEFORE_REFUSAL = 5, 20
"""With so few rows, code for scalars may raise on most calls and broadcast by accident, wrongly, on the rest."""


def per_row(
    subject: Subject, operation: str, mu: float, phi: float, p: float, varying: str, rows: int, layout: int
) -> Claims:
    steps = np.random.default_rng(layout).permutation(np.linspace(0, 1, min(rows, DISTINCT_ROWS)))
    return by_row(subject, operation, differing_laws(mu, phi, p, varying, steps), varying, rows, layout)


def per_row_draws(
    subject: Subject, mu: float, phi: float, p: float, varying: str, rows: int, layout: int
) -> Experiment:
    laws = differing_laws(mu, phi, p, varying, np.array([0.0, 0.4, 0.2])[: min(rows, 3)])
    rows = max(len(laws), min(rows, int(LARGE_CALL_COST / (OVERHEAD + laws[-1].rate))))
    order = np.concatenate(
        [np.arange(len(laws)), np.random.default_rng(layout).integers(len(laws), size=rows - len(laws))]
    )
    arguments = (*row_arguments(laws, order, varying), rows, RNG)
    answered_before = False

    def one_call() -> Floats:
        return draws(subject.tweedie_rng(*arguments), (rows,), low=0)

    def among_refusals(calls: int) -> Floats:
        nonlocal answered_before
        answers: list[Floats] = []
        for _ in range(calls if answered_before else max(calls, TRIES_BEFORE_REFUSAL)):
            with suppress(Raised):
                answers.append(one_call())
            if len(answers) == calls:
                break
        if not (answered_before := answered_before or bool(answers)):
            answers.append(one_call())
        return np.reshape(answers, (-1, rows))

    def draw(calls: int) -> Floats:
        return among_refusals(calls) if rows <= FEW else np.array([one_call() for _ in range(calls)])

    def view(index: int) -> View:
        cells = laws[index].partition(subject.precision, 16)
        name = f"rows with the parameters of row {index}"
        return View.of(
            name, cells, cells.shapes(3, stated=index == 0), lambda sample: sample[:, order == index], learn=True
        )

    cost = 4 * CALL_COST + sum(OVERHEAD + laws[index].rate for index in order)
    return Experiment(draw, [view(index) for index in range(len(laws))], cost, rows, rows)


def _declare(cases: Space, suffix: str, level: Level, rows: str) -> None:
    each_way: list[Case] = [{"varying": varying} for varying in VARYING.values]
    lowest = cases.axes["rate"].landmarks()[0]
    each_way += [end | {"layout": 1} for end in at_each_end(cases, "mu", "rate")]
    law.numerical(
        replace(
            visiting(cases, FUNCTIONS, 0.05, each_way),
            # Many libraries refuse a p for each row, so a quick run keeps the plainest form too.
            costly=lambda case: case["varying"] in VARYING.values[1:-1] or case["mu"] != 1 or case["rate"] > 10,
        ),
        *FUNCTIONS,
        name=f"per_row{suffix}",
        statement=f"Given parameters for each of {rows} rows, a function answers as it does row by row, or refuses.",
        level=level,
        may_refuse=True,
        oracle=False,
    )(per_row)
    law.statistical(
        replace(cases, examples=[{"varying": varying, "rate": lowest, "layout": 1} for varying in VARYING.values]),
        "tweedie_rng",
        name=f"per_row_draws{suffix}",
        statement=f"Given parameters for each of {rows} rows, the sampler follows each row's law, or refuses.",
        level=level,
        may_refuse=True,
        effort=0.3,
    )(per_row_draws)


_declare(MANY_ROWS, "", "core", "over a thousand")
_declare(FEW_ROWS, "_few", "strict", "a few")
