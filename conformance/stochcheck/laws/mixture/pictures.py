"""The report's picture of a mixture being fitted."""

import contextlib

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.laws.mixture.answers import read_model
from stochcheck.laws.mixture.law import Model, law
from stochcheck.laws.mixture.oracle import Mixture
from stochcheck.picture import Axis, Panel, Picture, histogram, mark
from stochcheck.spec import Subject
from stochcheck.subjects.faults import Declined

STEPS = 20
END = 20.0
X, DENSITY = Axis(label="x"), Axis(label="density")

# A subject that declines the first start's families may take the second's.
STARTS: tuple[list[dict[str, object]], ...] = (
    [
        {"family": "exponential", "mean": 3.0},
        {"family": "gamma", "shape": 6.0, "scale": 1.3},
        {"family": "gaussian", "mean": 11.0, "variance": 9.0},
    ],
    [{"family": "gaussian", "mean": mean, "variance": 6.0} for mean in (3.0, 8.0, 11.0)],
)


@law.picture("mixture_em_step")
def fit(subject: Subject) -> Picture:
    chance, panels = subject.chance, list[Panel]()
    x = np.concatenate([chance.exponential(1.5, 600), chance.gamma(16, 0.4, 800), chance.normal(14, 1.3, 600)])
    for components in STARTS:
        with contextlib.suppress(Declined):
            panels = panels or _panels(subject, {"weights": [1 / 3] * 3, "components": components}, x)
    return Picture(
        title="A fit and its EM trace",
        caption=f"""{STEPS} of the subject's EM steps, from a poor start. The fit should come to follow the data,
            and the log-likelihood should never fall.""",
        panels=panels,
    )


def _panels(subject: Subject, start: Model, x: Floats) -> list[Panel]:
    fits = [Mixture.of(start)]
    for _ in range(STEPS):
        answer = subject.mixture_em_step(fits[-1].plain(), x, np.ones(len(x)))
        fits.append(read_model(answer, fits[-1], range(len(start["components"]))))
    along, data = np.linspace(0, END, 101)[1:], histogram(x, np.linspace(0, END, 41), len(x), "given", "data")
    first, last = fits[0].scores(along), fits[-1].scores(along)
    components = [mark("line", "draw", along, part) for part in (np.exp(last.components) * fits[-1].weights).T]
    whole = mark("line", "given", along, np.exp(last.log_density), "the subject's fit")
    steps, trace = range(len(fits)), [one.scores(x).log_density.mean() for one in fits]
    before = mark("line", "given", along, np.exp(first.log_density), "start")
    families = ", ".join(dict.fromkeys(one["family"] for one in start["components"]))
    return [
        Panel(title=f"Start: {families}", x=X, y=DENSITY, marks=[data, before]),
        Panel(title="The fit and its components", x=X, y=DENSITY, marks=[data, *components, whole]),
        Panel(
            title="The trace",
            x=Axis(label="step"),
            y=Axis(label="mean log-likelihood"),
            marks=[mark("line", "subject", steps, trace), mark("dots", "subject", steps, trace)],
        ),
    ]
