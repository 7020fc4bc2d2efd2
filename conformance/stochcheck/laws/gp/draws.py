"""The joint normal law of prior and posterior draws."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import chdtr, chdtrc

from stochcheck.arrays import Floats, Ints
from stochcheck.laws.common.dependence import SIDE, disjoint_pairs, pair_view
from stochcheck.laws.common.sampler import Sampler, require_of_sampler
from stochcheck.laws.gp import cases
from stochcheck.laws.gp.law import law
from stochcheck.laws.gp.normal import STANDARD, Normal, chi_square
from stochcheck.laws.gp.oracle import Posterior
from stochcheck.laws.gp.problem import Problem
from stochcheck.spec import RNG, Abstain, Average, Case, Direction, Effect, Experiment, Partition, Space, Subject, View

# Directions are grouped by their leeway: the share of their variance that jitter and rounding may change. Only
# groups of one name are pooled over cases, so a loose group never blunts a sharp one.
SHARP, FAIR, LOOSE = 2e-4, 1e-2, 0.5
BANDS = {"main": (0.0, SHARP), "minor": (SHARP, FAIR), "slight": (FAIR, LOOSE)}

DRAW_COST = 2.0
"""What a draw costs beyond its values, mostly in judging it."""

PRIOR_CALL_COST, POSTERIOR_CALL_COST = 1500.0, 3000.0
"""Every call builds and factorises its covariance."""

MOST_SEEN = 64
"""Of a longer draw, only this many positions are judged. They are jointly normal too."""

SEAMS = (128, 256, 500, 512, 1000, 1024)
"""Where code that works in blocks starts a new one."""

PILOT_VALUES = 1 << 14
"""The size of the sample that chooses where to look. It is never counted."""

SHAPES = STANDARD.shapes(4)
SHAPES_AND_TAILS = STANDARD.shapes(stated=True) + STANDARD.tail_sets()


@dataclass(frozen=True)
class Process:
    """A subject's sampler at one case, and the law that its draws must follow at the positions `seen`."""

    sampler: Sampler
    normal: Normal
    seen: Ints
    prior_variance: float
    hidden: int
    """The values of a large data set, which a sampler may draw too, to correct a prior draw by them."""

    @classmethod
    def of(cls, subject: Subject, operation: str, problem: Problem) -> "Process":
        kernel, X, prior = problem.kernel, problem.X, operation == "gp_prior_sample"
        size = len(X if prior else problem.targets)
        seen = _positions(X if prior else problem.targets)
        if prior:
            normal = Normal.prior(kernel, X, seen, subject.precision)
        else:
            right = Posterior(problem.regression(subject.precision), problem.targets[seen])
            normal = Normal.posterior(right, problem.targets, subject.precision)

        def arguments(n: int, of: Problem = problem) -> tuple[Any, ...]:
            if prior:
                return of.X, of.kernel.argument, n, RNG
            return of.X, of.y, of.targets, of.kernel.argument, n, RNG, of.noise

        def neighbours(n: int) -> list[tuple[Any, ...]]:
            changes: dict[str, Any] = {"lengthscale": kernel.lengthscale / 4, "variance": 4 * kernel.variance}
            others = [problem.but(kernel=replace(kernel, **{name: value})) for name, value in changes.items()]
            names = ("X",) if prior else ("X", "y", "targets", "noise")
            others += [problem.but(**{name: 4 * getattr(problem, name)}) for name in names]
            return [arguments(n, other) for other in others + problem.with_other_kernels()]

        return cls(
            Sampler(
                subject,
                operation,
                arguments,
                lambda: STANDARD,
                cost=DRAW_COST + size,
                call_cost=PRIOR_CALL_COST + size**2 if prior else POSTERIOR_CALL_COST + (len(X) + size) ** 2,
                shape=(size,),
                neighbours=neighbours,
            ),
            normal,
            seen,
            kernel.variance,
            hidden=0 if prior or len(X) <= MOST_SEEN else len(X),
        )

    @property
    def is_large(self) -> bool:
        return max(self.hidden, self.sampler.width) > MOST_SEEN

    def along(self, directions: Floats, sample: Floats) -> Floats:
        """The centred draws along each direction: (directions, draws)."""
        seen = sample if sample.shape[1] == len(self.seen) else sample[:, self.seen]
        projected: Floats = directions.T @ (seen - self.normal.mean).T
        return projected

    def experiment(self, directions: Floats, views: list[View]) -> Experiment:
        """The views count what `along` gives."""
        made = self.sampler
        return Experiment(
            lambda n: self.along(directions, made.draw(n)), views, made.cost + self.hidden, made.width + self.hidden
        )


def _positions(X: Floats) -> Ints:
    """Both sides of each seam and some positions all along, each with the nearest other point.

    Without the neighbours, those of a large case would lie too far apart to show a covariance.
    """
    if len(X) <= MOST_SEEN:
        return np.arange(len(X))
    seams = [position for seam in SEAMS if seam < len(X) for position in (seam - 1, seam)]
    chosen = np.append(seams, np.linspace(0, len(X) - 1, MOST_SEEN // 2 - len(seams))).round().astype(int)
    distances = cdist(X[chosen], X)
    return np.union1d(chosen, np.where(distances > 0, distances, np.inf).argmin(axis=1))


def variances(process: Process) -> Experiment:
    normal, groups, views = process.normal, list[Floats](), []

    def squared_length(directions: Floats) -> Callable[[Floats], Floats]:
        start = sum(group.shape[1] for group in groups)
        groups.append(directions)
        return partial(_squared_length, slice(start, start + directions.shape[1]))

    for band, limits in BANDS.items():
        if freedom := (white := normal.whitened(*limits)).shape[1]:
            length = squared_length(white)
            average = Average(
                f"the variance along the {band} directions, as a ratio", 1.0, partial(_per_direction, length, freedom)
            )
            effect = Effect("variance, as a ratio to its right value") if band == "main" else None
            score = Direction("variance", _variance_score(freedom), effect=effect, average=average)
            views.append(
                View.of(f"squared lengths along the {band} directions", normal.length_cells(white), [score], length)
            )
    if (faint := normal.faint(LOOSE)).size:
        cells = normal.ceiling_cells(faint)
        excess = [
            Direction(name, (np.arange(4) > depth).astype(float))
            for depth, name in enumerate(("excess jitter", "outliers", "strays"))
        ]
        views.append(
            View.of("squared lengths along directions of almost no variance", cells, excess, squared_length(faint))
        )
    if process.is_large and normal.whitened(0, FAIR).size:
        # The checks of independence leave out large sizes, which are costly. Here their draws are at hand.
        side = normal.projection_cells(groups[0][:, 0]).coarsened(2)
        views += pair_view("successive draws", side, side, lambda s: disjoint_pairs(side.locate(s[0]), 1))
        views += pair_view(
            "a call's halves", side, side, lambda s: disjoint_pairs(side.locate(s[0]), max(1, len(s[0]) // 2))
        )
    loose = not normal.whitened(0, FAIR).size and normal.excess.diagonal().min() > 1e-3 * process.prior_variance
    return replace(process.experiment(np.hstack(groups), views), loose=loose)


def joint_law(process: Process) -> Experiment:
    normal = process.normal
    white = normal.whitened(0, FAIR)
    if not (freedom := white.shape[1]):
        raise Abstain("jitter and rounding may change every direction's variance by over 1%")
    named = _telling_directions(process, white)
    views = [
        View.of(
            f"standardised {name}",
            normal.projection_cells(direction),
            SHAPES if row else SHAPES_AND_TAILS,
            partial(_row, freedom + row),
            learn=not row,
        )
        for row, (name, direction) in enumerate(named.items())
    ]
    length = partial(_squared_length, slice(freedom))
    views.append(
        View.of(
            "squared lengths of whitened draws", normal.length_cells(white), _length_shapes(freedom), length, learn=True
        )
    )
    if freedom > 1:
        first, second = (_coarse(normal, white[:, column], normal.leeway(white[:, :2])) for column in (0, 1))
        views += pair_view(
            "the two widest directions", first, second, lambda s: (first.locate(s[0]), second.locate(s[1]))
        )
    return process.experiment(np.column_stack([white, *named.values()]), views)


def _telling_directions(process: Process, white: Floats) -> dict[str, Floats]:
    """Directions of variance 1 along which faults tend to show, without those that have too much leeway."""
    normal = process.normal
    positions = np.eye(len(normal.mean))
    found = {"values at the first point": positions[0], "values along the widest direction": white[:, 0]}
    if len(positions) > 1:
        found |= {"values at the last point": positions[-1], "sums over the points": positions.sum(axis=0)}
    if normal.mean.any():
        found["values along the mean"] = white @ (white.T @ normal.mean)
    if white.shape[1] > 1:
        # Any error in the mean or covariance, at whichever points, is largest along one of these.
        pilot = process.along(white, process.sampler.draw(PILOT_VALUES // process.sampler.width))
        pilot = np.clip(np.nan_to_num(pilot), -1e100, 1e100)
        axes = np.linalg.eigh(pilot @ pilot.T)[1]
        found["values where a trial sample's mean was furthest out"] = white @ pilot.mean(axis=1)
        found["values where a trial sample was widest"] = white @ axes[:, -1]
        found["values where a trial sample was narrowest"] = white @ axes[:, 0]
    return {
        name: direction / np.sqrt(variance)
        for name, direction in found.items()
        if normal.leeway(direction[:, None]) < 2 * FAIR * (variance := normal.variance(direction))
    }


def _coarse(normal: Normal, direction: Floats, leeway: float) -> Partition:
    """Cells for one of a pair. A correlation of up to the leeway moves a quadrant's probability by less than that."""
    cells = normal.projection_cells(direction).coarsened(SIDE)
    return replace(cells, slack=cells.slack + leeway / 4)


def _row(row: int, projected: Floats) -> Floats:
    values: Floats = projected[row]
    return values


def _squared_length(rows: slice, projected: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->j", projected[rows], projected[rows])
    return squares


def _per_direction(length: Callable[[Floats], Floats], freedom: int, projected: Floats) -> Floats:
    return length(projected) / freedom


@cache
def _variance_score(freedom: int) -> Floats:
    def scaled(factor: float) -> Callable[[Floats], tuple[Floats, Floats]]:
        return lambda x: (chdtr(freedom, x / factor), chdtrc(freedom, x / factor))

    return chi_square(freedom).parameter("variance", scaled).score


@cache
def _length_shapes(freedom: int) -> list[Direction]:
    return chi_square(freedom).shapes(4) + chi_square(freedom).tail_sets(stated=False)


def _summarised(operation: str, subject: Subject, **case: Any) -> Sampler:
    """The sampler, with each draw summed up by a blend of its sharpest whitened directions."""
    process = Process.of(subject, operation, Problem.of(**case))
    normal = process.normal
    white = next((found for limits in BANDS.values() if (found := normal.whitened(*limits)).size), None)
    if white is None:
        raise Abstain("jitter and rounding may account for most of the variance")
    blend = white.sum(axis=1) / np.sqrt(white.shape[1])
    return replace(
        process.sampler,
        law=lambda: normal.projection_cells(blend),
        summary=lambda sample: process.along(blend, sample),
        # A difference of single-precision values lies on a coarser lattice than the test for repeats allows.
        continuous=subject.precision.eps < subject.precision.grain,
    )


def _declare(name: str, formula: str, whole: Space, ordinary: Space, *large: Case) -> None:
    operation = f"gp_{name}_sample"

    @law.statistical(
        cases.with_examples(whole.but(density=0.7), cases.SINGULAR, cases.HUNDREDS, cases.AIRY_YEARS, *large),
        operation,
        formula=formula,
        name=f"{name}_variance",
        statement=f"""Along the eigenvectors of the {name} covariance, draws have its eigenvalues as their variances.
            Where an eigenvalue is nearly zero, they show no more than the allowed jitter. At large sizes, the draws of
            a call are also independent of each other.""",
    )
    def variance(subject: Subject, **case: Any) -> Experiment:
        return variances(Process.of(subject, operation, Problem.of(**case)))

    @law.statistical(
        whole.but(density=0.45),
        operation,
        formula=formula,
        name=f"{name}_distribution",
        effort=0.7,
        statement=f"""Draws are jointly normal with the {name} mean and covariance: single values, combinations of
            them, pairs of directions and whitened lengths follow their laws far into the tails.""",
    )
    def distribution(subject: Subject, **case: Any) -> Experiment:
        return joint_law(Process.of(subject, operation, Problem.of(**case)))

    cheap = {axis: 8 for axis in ("points", "targets") if axis in ordinary.axes}
    scaled = cases.at_every_scale(ordinary)
    require_of_sampler(law, scaled, operation, partial(_summarised, operation), cheap, prefix=f"{name}_")


_declare("prior", "f ~ N(0, K)", cases.PRIOR, cases.ORDINARY_PRIOR, cases.MANY_POINTS, cases.AIRY_POINTS)
_declare(
    "posterior",
    "f ~ N(K*' A^-1 y, K** - K*' A^-1 K*)",
    cases.POSTERIOR,
    cases.ORDINARY,
    cases.MANY_TARGETS,
    cases.SPARSE_POINTS,
    cases.AIRY_POINTS,
    cases.AIRY_TARGETS,
)
