"""The Beta family."""

import math
from dataclasses import dataclass

from flint import arb

from stochcheck.families.formula import SHAPE, Formula
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Space


@dataclass(frozen=True)
class Beta(Formula):
    """f(x) = x^(a - 1) (1 - x)^(b - 1) / B(a, b), between 0 and 1."""

    a: float
    b: float

    cases = Space({"a": SHAPE, "b": SHAPE}, examples=[{"b": 5.0}, {"a": 0.5, "b": 0.5}, {"a": 1.0, "b": 1.0}])

    @staticmethod
    def formula(a: arb, b: arb) -> LogDensity:
        constant = a.lgamma() + b.lgamma() - (a + b).lgamma()
        return lambda x: (a - 1) * x.log() + (b - 1) * (1 - x).log() - constant

    @property
    def centre(self) -> float:
        return min(self.a / (self.a + self.b), math.nextafter(1, 0))

    @property
    def spread(self) -> float:
        return math.sqrt(self.a * self.b / (self.a + self.b + 1)) / (self.a + self.b)

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, 1.0

    def special_points(self) -> list[float]:
        """The continued fraction changes sides at the second."""
        return [self.centre, (self.a + 1) / (self.a + self.b + 2)]
