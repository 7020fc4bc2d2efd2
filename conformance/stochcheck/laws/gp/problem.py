"""Build the arrays of a case."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.evidence.precision import Precision
from stochcheck.laws.gp.oracle import KERNELS, Kernel, Posterior, Regression


@dataclass(frozen=True)
class Problem:
    """A kernel and points, with observations there and targets for the operations that take them."""

    kernel: Kernel
    X: Floats
    y: Floats
    targets: Floats
    noise: float

    @classmethod
    def of(
        cls,
        *,
        kernel: str,
        lengthscale: float,
        variance: float,
        points: int,
        dimensions: int,
        spacing: float,
        layout: int,
        offset: float = 0.0,
        repeats: bool = False,
        gap: float = 0.0,
        noise_ratio: float | None = None,
        targets: int = 1,
        noise: float = 0.0,
        **_: object,
    ) -> "Problem":
        rng = np.random.default_rng(layout)
        # Layout 0 and a few others are regular grids, for which libraries have short cuts.
        if layout % 5 == 0:
            steps, target_steps = _grid(points, targets, dimensions)
        else:
            steps, target_steps = _scatter(points, targets, dimensions, spacing, rng)
        if noise_ratio == 0:  # Scattered points can all but coincide. These are most of a step apart.
            lattice = _grid(points, 1, dimensions)[0]
            steps = rng.permutation(lattice - lattice.mean(axis=0) + rng.uniform(-0.1, 0.1, lattice.shape)).round(3)
            target_steps[2::3] = np.resize(steps, target_steps[2::3].shape)
        if repeats:
            for rows in (steps, target_steps):
                rows[1::3] = rows[:-1:3]
        for rows in (steps, target_steps):
            rows[(len(rows) + 1) // 2 :, 0] += gap / spacing
        origin = offset * (np.arange(dimensions) == 0)
        step = spacing * lengthscale
        decimals = 9 - math.floor(math.log10(step))
        X, at = (origin + np.round(rows * step, decimals) for rows in (steps, target_steps))
        # A smooth signal whose mean is not zero, to three decimals of the kernel's deviation.
        signal = 0.5 + np.cos(spacing * steps.sum(axis=1) / math.sqrt(dimensions) + layout)
        y = math.sqrt(variance) * np.round(signal + math.sqrt(noise / variance) * rng.standard_normal(points), 3)
        if layout == 1:  # The examples' layout has an observation of exactly 0, which code may take for a gap.
            y[1:2] = 0.0
        return cls(Kernel(kernel, lengthscale, variance), X, y, at, noise)

    @property
    def deviation(self) -> float:
        """The natural scale of a mean."""
        return math.sqrt(self.kernel.variance)

    def but(self, **changes: Any) -> "Problem":
        return replace(self, **changes)

    def regression(self, precision: Precision) -> Regression:
        data = Regression(self.kernel, self.X, self.y, self.noise)
        data.require_within(precision)
        return data

    def posterior(self, precision: Precision) -> Posterior:
        return Posterior(self.regression(precision), self.targets)

    def with_other_kernels(self) -> list["Problem"]:
        return [self.but(kernel=replace(self.kernel, name=name)) for name in KERNELS if name != self.kernel.name]

    def arguments(self) -> dict[str, Any]:
        """A value for each parameter name of the law's operations, but n and rng."""
        kernel = self.kernel
        arrays = {"X": self.X, "X1": self.X, "Xtr": self.X, "X2": self.targets, "Xte": self.targets, "ytr": self.y}
        scalars = {"lengthscale": kernel.lengthscale, "variance": kernel.variance, "noise": self.noise}
        return arrays | scalars | {"kernel": kernel.argument}


def _grid(points: int, targets: int, dimensions: int) -> tuple[Floats, Floats]:
    """Points at whole steps. The first target lies a step before them, and the rest between and beyond."""
    side = math.ceil(max(points, targets) ** (1 / dimensions))
    lattice = np.arange(max(points, targets))[:, None] // float(side) ** np.arange(dimensions) % side
    between = lattice[:targets] - 0.5
    between[0] = -1
    return lattice[:points], between


def _scatter(
    points: int, targets: int, dimensions: int, spacing: float, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Points in no order. Targets take turns: up to two lengthscales beyond the points, among them, and on one."""
    half = max(points, targets) ** (1 / dimensions) / 2
    steps, among = (rng.uniform(-half, half, (rows, dimensions)) for rows in (points, targets))
    outside = among[::3, 0]
    outside[:] = np.sign(outside) * (half + rng.uniform(0.3, 2, len(outside)) / spacing)
    on_points = among[2::3][:points]
    # From the last point to the first, for code that leaves out some of the data.
    on_points[:] = steps[np.linspace(points - 1, 0, len(on_points)).astype(int)]
    return steps.round(3), among.round(3)
