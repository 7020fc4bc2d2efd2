"""One value of each parameter for each row, as regression users pass them."""

from dataclasses import replace

import numpy as np

from stochcheck.evidence.tolerance import Level
from stochcheck.laws.common.functions import by_row
from stochcheck.laws.common.rows import draws_by_row
from stochcheck.laws.common.univariate import at_each_end, visiting
from stochcheck.laws.tweedie.cases import FEW_ROWS, MANY_ROWS, VARYING, differing_laws
from stochcheck.laws.tweedie.law import FUNCTIONS, law
from stochcheck.spec import Case, Claims, Experiment, Space, Subject

DISTINCT_ROWS = 11


def per_row(
    subject: Subject, operation: str, mu: float, phi: float, p: float, varying: str, rows: int, layout: int
) -> Claims:
    steps = np.random.default_rng(layout).permutation(np.linspace(0, 1, min(rows, DISTINCT_ROWS)))
    return by_row(subject, operation, differing_laws(mu, phi, p, varying, steps), varying, rows, layout)


def per_row_draws(
    subject: Subject, mu: float, phi: float, p: float, varying: str, rows: int, layout: int
) -> Experiment:
    laws = differing_laws(mu, phi, p, varying, np.array([0.0, 0.4, 0.2])[: min(rows, 3)])
    return draws_by_row(subject, "tweedie_rng", laws, varying, rows, layout)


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
