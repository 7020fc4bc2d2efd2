"""The report's picture of Tweedie draws."""

import numpy as np

from stochcheck.families.tweedie import Tweedie
from stochcheck.laws.tweedie.law import law
from stochcheck.picture import Axis, Panel, Picture, histogram, mark
from stochcheck.spec import RNG, Subject, draws

DRAWS = 50_000
BARS = 40

# A smooth law; jumps of nearly one size, which give several modes; and many zeros, as in insurance claims.
SETTINGS = (Tweedie(3.0, 1.5, 1.3), Tweedie(2.0, 1.0, 1.05), Tweedie(0.5, 2.0, 1.5))


@law.picture("tweedie_rng")
def draws_against_density(subject: Subject) -> Picture:
    return Picture(
        title="Draws against the density",
        caption=f"""{DRAWS:,} draws at each of three settings. The bars should follow the curve, which is the exact
            density. The stem at zero is the share of draws that are exactly 0, and should end in the cross.""",
        panels=[_panel(subject, right) for right in SETTINGS],
    )


def _panel(subject: Subject, right: Tweedie) -> Panel:
    y = draws(subject.tweedie_rng(right.mu, right.phi, right.p, DRAWS, RNG), (DRAWS,))
    end = right.mu + 4 * np.sqrt(right.variance)
    along = np.linspace(0, end, 3 * BARS + 1)[1:]
    return Panel(
        title=f"mu = {right.mu:g}, phi = {right.phi:g}, p = {right.p:g}",
        x=Axis(label="y"),
        y=Axis(label="density; at 0, probability"),
        marks=[
            histogram(y[y != 0], np.linspace(0, end, BARS + 1), DRAWS, "subject", "draws"),
            mark("line", "expected", along, np.exp(right.logpdf(along)), "exact density"),
            mark("stems", "subject", [0], [np.mean(y == 0)], "zeros"),
            mark("crosses", "expected", [0], [np.exp(-right.rate)], "exact P(0)"),
        ],
    )
