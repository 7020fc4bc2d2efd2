"""The report's picture of table counts."""

import numpy as np

from stochcheck.laws.crp.law import law
from stochcheck.laws.crp.oracle import opening_chances
from stochcheck.picture import Axis, Panel, Picture, mark
from stochcheck.spec import RNG, Subject

CUSTOMERS = 1000
RESTAURANTS = 10


@law.picture("crp_rng")
def table_counts(subject: Subject) -> Picture:
    return Picture(
        title="Table counts against the exact curve",
        caption=f"""The number of tables as {CUSTOMERS:,} customers arrive, averaged over {RESTAURANTS} restaurants.
            The average should stay mostly within the band, two standard errors either side of the exact curve.""",
        panels=[_panel(subject, alpha) for alpha in (1.0, 5.0, 20.0)],
    )


def _panel(subject: Subject, alpha: float) -> Panel:
    labels, _ = subject.repeat(RESTAURANTS, "crp_rng", alpha, CUSTOMERS, RNG, parts=("labels", "sizes"))
    seated = np.unique(np.geomspace(1, CUSTOMERS, 25).round()).astype(int)
    tables = [np.mean([len(np.unique(row[:count])) for row in labels.rows(CUSTOMERS)]) for count in seated]
    chances = opening_chances(alpha, 0, CUSTOMERS)
    exact = np.cumsum(chances)[seated - 1]
    margin = 2 * np.sqrt(np.cumsum(chances * (1 - chances))[seated - 1] / RESTAURANTS)
    return Panel(
        title=f"alpha = {alpha:g}",
        x=Axis(label="customers", log=True),
        y=Axis(label="tables"),
        marks=[
            mark("band", "expected", seated, exact + margin, low=exact - margin),
            mark("dots", "subject", seated, tables, "the subject's draws"),
            mark("line", "expected", seated, exact, "exact"),
        ],
    )
