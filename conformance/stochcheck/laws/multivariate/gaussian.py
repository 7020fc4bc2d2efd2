"""The multivariate Gaussian family. A projection of it is Gaussian, and its whitened length has a chi-square law."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from flint import arb, arb_mat, ctx
from scipy.fft import dct
from scipy.special import chdtr, chdtrc, ndtr

from stochcheck.arrays import Floats
from stochcheck.evidence.precision import FLOAT64, Precision
from stochcheck.evidence.rounding import ROUNDINGS as ULPS
from stochcheck.evidence.tolerance import ROUNDINGS
from stochcheck.families.oracle.curve import sure
from stochcheck.laws.gp.normal import Normal
from stochcheck.laws.multivariate.cases import APART, EXTREME_RATIO, FEW, sizes, within
from stochcheck.laws.multivariate.vector import BITS, ROWS, Statistic, Vector, moved, subsets
from stochcheck.spec import Abstain, Case, Choice, Direction, Integer, Layout, Real, Space

SHARP = 0.01
"""A direction is counted in fine cells if rounding can change its variance by no more than this share."""


@dataclass(frozen=True, eq=False)
class MultivariateGaussian(Vector):
    """f(x) = exp(-(x - mean)' covariance^-1 (x - mean) / 2) / sqrt(det(2 pi covariance)). For draws the covariance may
    be singular."""

    mean: Floats
    covariance: Floats

    name = "multivariate_gaussian"
    source = "Kotz, Balakrishnan and Johnson, Continuous Multivariate Distributions"
    # The ratio is that of the least variance to the greatest, and the offset is the mean's size in deviations.
    cases = Space(
        {
            "d": Integer(1, 50),
            "variance": Real(1e-12, 1e12, plain=1.0, beyond=[0.0]),
            "ratio": Real(1e-8, 1, plain=0.3, beyond=[0.0]),
            "apart": APART,
            "structure": Choice(["rotated", "rotated", "scaled", "diagonal"]),
            "offset": Real(1e-3, 1e6, plain=1.0),
            "layout": Layout(),
        },
        examples=[
            {"d": 3, "ratio": 0.1, "apart": "graded"},
            {"d": 2, "offset": 0.0},
            {"d": 50, "apart": "all but one"},
        ],
        few=FEW,
    )
    extreme = replace(
        cases.but(variance=Real(1e-17, 1e17, plain=1.0), ratio=EXTREME_RATIO, offset=Real(1e-17, 1e17, plain=1.0)),
        examples=[],
    )
    invalid = {  # noqa: RUF012 (never changed)
        "a negative variance": {"covariance": np.diag([1.0, -1.0, 1.0])},
        "a correlation above 1": {"covariance": np.array([[1.0, 2.0, 0.0], [2.0, 1.0, 0.0], [0.0, 0.0, 1.0]])},
        "a covariance that is NaN": {"covariance": np.diag([1.0, np.nan, 1.0])},
        "a mean that is NaN": {"mean": np.array([0.0, np.nan, 0.0])},
    }

    @classmethod
    def of(cls, case: Case) -> Self:
        d, rng = case["d"], np.random.default_rng([case["layout"], 1])
        root = np.diag(np.sqrt(sizes(case, 1.0, case["ratio"])))
        if case["structure"] == "rotated":
            axes = np.linalg.qr(rng.normal(size=(d, d)))[0] if case["layout"] else dct(np.eye(d), norm="ortho")
            root = axes @ root
        elif case["structure"] == "scaled":  # Members in different units, each correlated with its neighbours.
            root = root @ np.linalg.cholesky((-0.5) ** np.abs(np.subtract.outer(range(d), range(d))))
        product, mean = root @ root.T, rng.uniform(-1, 1, d) if case["layout"] else np.cos(np.arange(d))
        return cls(
            case["offset"] * math.sqrt(case["variance"] or 1) * mean, case["variance"] * (product + product.T) / 2
        )

    @classmethod
    def density_cases(cls) -> Space:
        """The closed ends have no density."""
        return within(cls.cases)

    def nudged(self, factor: float) -> list[Self]:
        deviations, last = np.sqrt(self.covariance.diagonal()), np.arange(self.d) == self.d - 1
        # The second keeps every variance, and the third every correlation.
        return [
            replace(self, mean=self.mean + (factor - 1) * deviations * last),
            replace(self, covariance=np.where(np.eye(self.d), self.covariance, self.covariance / factor)),
            replace(self, covariance=self.covariance / factor),
        ]

    @property
    def _norm(self) -> float:
        """A root from eigenvalues or singular values is right only to some roundings of this."""
        return float(np.abs(self.covariance).sum(axis=1).max())

    def require_resolved(self, precision: Precision, *, density: bool) -> None:
        least, unit = np.linalg.eigvalsh(self.covariance)[0], ROUNDINGS * self._norm
        # One that even doubles cannot tell from singular is a closed end, where a sampler may refuse.
        if least <= unit * precision.eps and (density or least > unit * FLOAT64.eps):
            raise Abstain(f"in {precision.name} this covariance may not be positive definite")
        if density and (ROUNDINGS * precision.eps * np.abs(self.mean).max()) ** 2 > least:
            raise Abstain(f"{precision.name} cannot tell this law's values apart")

    def points(self, precision: Precision, rng: np.random.Generator) -> Floats:
        deviations = np.array([*[1] * (ROWS - 4), 0, 1e-3, 5, 40])[:, None] * rng.normal(size=(ROWS, self.d))
        return np.asarray(self.mean + deviations @ np.linalg.cholesky(self.covariance).T)

    def score(self, x: Floats) -> tuple[Floats, Floats]:
        with ctx.workprec(BITS):
            covariance = arb_mat(self.covariance.tolist())
            gaps = arb_mat(x.T.tolist()) - arb_mat(np.tile(self.mean, (len(x), 1)).T.tolist())
            solved, constant = covariance.solve(gaps), covariance.det().log() + self.d * (2 * arb.pi()).log()
            squares = gaps.transpose() * solved
            values = [sure(-(squares[row, row] + constant) / 2) for row in range(len(x))]
        slopes = np.array([float(entry) for entry in solved.entries()]).reshape(self.d, -1).T
        # An error E in the covariance C moves the value by (w'Ew - trace(E / C)) / 2, where w holds the slopes.
        of_covariance = self._norm * ((slopes**2).sum(axis=1) + np.sum(1 / np.linalg.eigvalsh(self.covariance))) / 2
        return np.array(values), of_covariance + (np.abs(slopes) * (np.abs(x) + np.abs(self.mean))).sum(axis=1)

    def statistics(self, precision: Precision, rng: np.random.Generator) -> Iterator[Statistic]:
        # With no variance at all, only the rounding of the mean is left.
        leeway = np.eye(self.d) * max(ROUNDINGS * precision.eps * self._norm, precision.tiny**0.5 * (not self._norm))
        drift = self.d * (ULPS * precision.eps) ** 2 * np.diag(self.mean**2 + self.covariance.diagonal())
        right = Normal(self.mean, self.covariance, leeway, leeway, drift, precision)
        white, faint = right.whitened(0, SHARP), right.faint(SHARP)
        if white.size:
            yield from self._projection("whitened projections", white @ rng.normal(size=white.shape[1]), right)
            yield from self._length(white, right)
        if faint.size:
            name = "squared lengths where the covariance has little or no variance"
            yield Statistic(name, lambda sample: self._squares(sample, faint), right.ceiling_cells(faint), ceiling=True)
        directions = {name: chosen.astype(float) for name, chosen in subsets(self.d, rng).items()}
        if white.shape[1] > 1:
            directions["differences of two members"] = np.subtract(*np.eye(self.d)[rng.permutation(self.d)[:2]])
            directions |= {"projections on the longest axis": white[:, 0], "projections on a short axis": white[:, -1]}
        for name, direction in directions.items():
            yield from self._projection(name, direction, right)

    def _projection(self, name: str, direction: Floats, right: Normal) -> Iterator[Statistic]:
        if not right.variance(direction) * SHARP > right.leeway(direction[:, None]):
            return
        unit = direction / math.sqrt(right.variance(direction))
        cells = right.projection_cells(unit)

        def directions() -> list[Direction]:
            def scaled(factor: float) -> tuple[Floats, Floats]:
                return ndtr(cells.edges / math.sqrt(factor)), ndtr(-cells.edges / math.sqrt(factor))

            return [moved("their variance", cells, scaled)]

        # Far from 0 a draw has few digits left, and so repeats itself.
        continuous = math.sqrt(unit @ right.drift @ unit) < right.precision.grain
        yield Statistic(f"{name}, standardised", lambda x: (x - self.mean) @ unit, cells, directions, continuous)

    def _length(self, white: Floats, right: Normal) -> Iterator[Statistic]:
        if np.trace(white.T @ right.drift @ white) < 1:
            cells, freedom = right.length_cells(white), white.shape[1]

            def scaled(factor: float) -> tuple[Floats, Floats]:
                return chdtr(freedom, cells.edges / factor), chdtrc(freedom, cells.edges / factor)

            yield Statistic(
                "whitened squared lengths",
                lambda sample: self._squares(sample, white),
                cells,
                lambda: [moved("the covariance", cells, scaled)],
            )

    def _squares(self, sample: Floats, directions: Floats) -> Floats:
        along = (sample - self.mean) @ directions
        return np.asarray(np.einsum("ij,ij->i", along, along))
