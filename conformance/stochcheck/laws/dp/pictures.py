"""The report's picture of random measures."""

from stochcheck.laws.dp.law import ATOMS, HIGH, LOW, law
from stochcheck.picture import Axis, Panel, Picture, mark
from stochcheck.spec import RNG, Subject, draws, parts

STICKS = 150


@law.picture("dp_random_measure")
def four_draws(subject: Subject) -> Picture:
    return Picture(
        title="Four draws",
        caption=f"""Each draw puts weights on {STICKS} locations from {LOW:g} to {HIGH:g}. At a small alpha a few
            locations should take nearly all the weight, and at a large one many should share it.""",
        panels=[_panel(subject, alpha) for alpha in (1.0, 3.0, 10.0, 30.0)],
    )


def _panel(subject: Subject, alpha: float) -> Panel:
    answer = parts(subject.dp_random_measure(alpha, ATOMS, STICKS, RNG), "locations", "weights")
    locations, weights = (draws(part, (STICKS,)) for part in answer)
    return Panel(
        title=f"alpha = {alpha:g}",
        x=Axis(label="location"),
        y=Axis(label="weight"),
        marks=[mark("stems", "subject", locations, weights)],
    )
