"""The report's pictures of kernels, priors and posteriors."""

import contextlib

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.laws.gp.law import law
from stochcheck.laws.gp.oracle import Kernel, Posterior, Regression
from stochcheck.picture import Axis, Mark, Panel, Picture, grid, mark
from stochcheck.spec import RNG, Subject, numbers, parts
from stochcheck.subjects.faults import Declined

TITLES = {"rbf": "RBF", "matern52": "Matérn 5/2", "matern32": "Matérn 3/2", "matern12": "Matérn 1/2"}
"""From the smoothest to the roughest."""

END = 6.0
LINE = np.linspace(0, END, 61)[:, None]
PATHS = 3
SIDE = 22
X, F = Axis(label="x"), Axis(label="f(x)")


@law.picture("gp_prior_sample")
def prior_draws(subject: Subject) -> Picture:
    panels = []
    for name, title in TITLES.items():
        with contextlib.suppress(Declined):
            paths = subject.gp_prior_sample(LINE, Kernel(name, 1.0, 1.0).argument, PATHS, RNG)
            band = mark("band", "expected", [0, END], [2, 2], low=[-2, -2])
            panels.append(Panel(title=title, x=X, y=F, marks=[band, *_paths(paths)]))
    return Picture(
        title="Prior draws",
        caption="""Random functions under each kernel. They should be smooth under RBF, rougher as the Matérn order
            falls, and inside the band about 95% of the time.""",
        panels=panels,
    )


@law.picture()
def kernel_matrix(subject: Subject) -> Picture:
    points, panels = np.linspace(0, END, SIDE)[:, None], []
    for name in (name for name in TITLES if subject.offers(f"{name}_kernel")):
        with contextlib.suppress(Declined):
            matrix = numbers(subject.call(f"{name}_kernel", points, points, 1.0, 1.0), (SIDE, SIDE))
            panels.append(Panel(title=TITLES[name], x=X, y=Axis(label="x'"), grid=grid(matrix, 0, END)))
            break
    return Picture(
        title="The kernel matrix",
        caption="The covariance of two points should be 1 on the diagonal and fade evenly away from it.",
        panels=panels,
    )


@law.picture("gp_posterior")
def posterior(subject: Subject) -> Picture:
    kernel, noise = Kernel("rbf", 1.0, 1.0), 0.02
    inputs = np.array([[0.4], [1.0], [1.5], [2.1], [4.4], [5.0]])
    y = np.sin(1.3 * inputs[:, 0])
    mean, covariance = parts(subject.gp_posterior(inputs, y, LINE, kernel.argument, noise), "mean", "covariance")
    mean, reach = numbers(mean, (len(LINE),)), 2 * np.sqrt(np.diag(numbers(covariance, (len(LINE), len(LINE)))))
    right = Posterior(Regression(kernel, inputs, y, noise), LINE)
    exact = [right.mean + side * np.sqrt(np.diag(right.covariance)) for side in (-2, 2)]
    marks = [mark("band", "subject", LINE, mean + reach, "its band", low=mean - reach)]
    if subject.offers("gp_posterior_sample"):
        with contextlib.suppress(Declined):
            marks += _paths(subject.gp_posterior_sample(inputs, y, LINE, kernel.argument, PATHS, RNG, noise))
    marks += [
        *(mark("line", "expected", LINE, edge, "exact") for edge in exact),
        mark("dots", "given", inputs, y, "data"),
    ]
    return Picture(
        title="The posterior",
        caption="""The band, two standard deviations about the mean, should fill the dashed lines. Draws should pass
            near the data.""",
        panels=[Panel(x=X, y=F, marks=marks)],
    )


@law.picture("gp_prior_sample")
def surface(subject: Subject) -> Picture:
    along = np.linspace(0, END, SIDE)
    points = np.stack(np.meshgrid(along, along), axis=-1).reshape(-1, 2)
    heights = numbers(subject.gp_prior_sample(points, Kernel("rbf", 1.0, 1.0).argument, 1, RNG), (1, len(points)))
    shaded = grid(heights.reshape(SIDE, SIDE), 0, END)
    return Picture(
        title="A surface",
        caption="One prior draw in two dimensions. It should show smooth hills and hollows, with no stripes.",
        panels=[Panel(title=TITLES["rbf"], x=Axis(label="x1"), y=Axis(label="x2"), grid=shaded)],
    )


def _paths(answer: Floats) -> list[Mark]:
    return [mark("line", "draw", LINE, path) for path in numbers(answer, (PATHS, len(LINE)))]
