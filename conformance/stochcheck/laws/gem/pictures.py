"""The report's picture of stick weights."""

import numpy as np

from stochcheck.laws.gem.law import law
from stochcheck.laws.gem.oracle import mean_weight
from stochcheck.picture import Axis, Panel, Picture, mark
from stochcheck.spec import RNG, Subject, draws

DRAWS = 2000
STICKS = 20


@law.picture("gem_rng")
def weights_against_expectations(subject: Subject) -> Picture:
    return Picture(
        title="Stick weights against their expectations",
        caption=f"""The average of each of the first {STICKS} weights over {DRAWS:,} draws. Each bar should end close to
            its cross. A larger alpha spreads the weight over more sticks.""",
        panels=[_panel(subject, alpha) for alpha in (1.0, 5.0, 20.0)],
    )


def _panel(subject: Subject, alpha: float) -> Panel:
    weights, sticks = draws(subject.gem_rng(alpha, STICKS, DRAWS, RNG), (DRAWS, STICKS)), np.arange(1, STICKS + 1)
    return Panel(
        title=f"alpha = {alpha:g}",
        x=Axis(label="stick"),
        y=Axis(label="average weight"),
        marks=[
            mark("bars", "subject", sticks, weights.mean(axis=0), "the subject's draws"),
            mark("crosses", "expected", sticks, [mean_weight(alpha, k) for k in sticks.tolist()], "expected"),
        ],
    )
