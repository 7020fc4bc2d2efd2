"""The Gamma family."""

import math
from dataclasses import dataclass

from flint import arb

from stochcheck.families.formula import SCALE, SHAPE, Formula
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Space


@dataclass(frozen=True)
class Gamma(Formula):
    """f(x) = x^(shape - 1) exp(-x / scale) / (Gamma(shape) scale^shape)."""

    shape: float
    scale: float

    cases = Space({"shape": SHAPE, "scale": SCALE}, examples=[{}])

    @staticmethod
    def formula(shape: arb, scale: arb) -> LogDensity:
        constant = shape.lgamma() + shape * scale.log()
        return lambda x: (shape - 1) * x.log() - x / scale - constant

    @property
    def centre(self) -> float:
        return self.shape * self.scale

    @property
    def spread(self) -> float:
        return math.sqrt(self.shape) * self.scale

    def special_points(self) -> list[float]:
        """A series gives way to a continued fraction at the shape, or just above it."""
        return [self.scale * x for x in (self.shape, self.shape + 0.5, self.shape + 1, 1.0)]
