"""The Gaussian family."""

import math
from dataclasses import dataclass

from flint import arb

from stochcheck.families.formula import Formula
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Real, Space


@dataclass(frozen=True)
class Gaussian(Formula):
    """f(x) = exp(-(x - mean)^2 / (2 variance)) / sqrt(2 pi variance)."""

    mean: float
    variance: float

    least = -math.inf
    locations = ("mean",)
    cases = Space(
        {"mean": Real(-1e3, 1e3, plain=0.0, spacing="even", switches=(1,)), "variance": Real(1e-12, 1e12, plain=1.0)},
        examples=[{}, {"mean": 1e6}, {"variance": 1e-12}],
    )

    @staticmethod
    def formula(mean: arb, variance: arb) -> LogDensity:
        constant = (2 * arb.pi() * variance).log() / 2
        return lambda x: -(x - mean) * (x - mean) / (2 * variance) - constant

    @property
    def centre(self) -> float:
        return self.mean

    @property
    def spread(self) -> float:
        return math.sqrt(self.variance)
