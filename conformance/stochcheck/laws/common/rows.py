"""Draws with one value of each parameter for each row, as regression users pass them."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.families.family import Family
from stochcheck.laws.common.functions import row_arguments
from stochcheck.laws.common.sampler import CALL_COST, LARGE_CALL_COST, OVERHEAD, whole, within_format
from stochcheck.spec import RNG, Experiment, Subject, View, draws, numbers
from stochcheck.subjects.faults import Raised

FEW, TRIES_BEFORE_REFUSAL = 5, 20
"""With so few rows, code for scalars may raise on most calls and broadcast by accident, wrongly, on the rest."""


def draws_by_row(
    subject: Subject, operation: str, laws: Sequence[Family], varying: str, rows: int, layout: int
) -> Experiment:
    """Each row has one of these laws. `varying` names the parameters that are passed as arrays."""
    rows = max(len(laws), min(rows, int(LARGE_CALL_COST / (OVERHEAD + laws[-1].terms))))
    order = np.concatenate(
        [np.arange(len(laws)), np.random.default_rng(layout).integers(len(laws), size=rows - len(laws))]
    )
    arguments = (*row_arguments(laws, order, varying), rows, RNG)
    lows, highs = zip(*(law.support_in(subject.precision) for law in laws), strict=True)
    overflows, answered_before = any(law.overflows(subject.precision) for law in laws), False

    def one_call() -> Floats:
        answer = numbers(subject.call(operation, *arguments), (rows,), "the draws")
        found = draws(within_format(answer, subject.precision) if overflows else answer, (rows,), min(lows), max(highs))
        return whole(found) if laws[0].counts else found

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

    cost = 4 * CALL_COST + sum(OVERHEAD + laws[index].terms for index in order)
    return Experiment(draw, [view(index) for index in range(len(laws))], cost, rows, rows)
