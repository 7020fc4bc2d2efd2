"""The inverse Gaussian family."""

import math
from dataclasses import dataclass

from flint import arb

from stochcheck.families.formula import SCALE, SHAPE, Formula
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Space


@dataclass(frozen=True)
class InverseGaussian(Formula):
    """f(x) = sqrt(shape / (2 pi x^3)) exp(-shape (x - mean)^2 / (2 mean^2 x))."""

    mean: float
    shape: float

    cases = Space({"mean": SCALE, "shape": SHAPE}, examples=[{}])

    @staticmethod
    def formula(mean: arb, shape: arb) -> LogDensity:
        constant, factor = (shape / (2 * arb.pi())).log() / 2, shape / (2 * mean * mean)
        return lambda x: constant - 1.5 * x.log() - factor * (x - mean) * (x - mean) / x

    @property
    def centre(self) -> float:
        return min(self.mean, self.shape)

    @property
    def spread(self) -> float:
        return self.centre * math.sqrt(self.centre / self.shape)
