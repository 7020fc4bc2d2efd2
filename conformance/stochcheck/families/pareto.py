"""The Pareto family."""

import math
from dataclasses import dataclass

from flint import arb

from stochcheck.families.formula import POWER, SCALE, Formula
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Space


@dataclass(frozen=True)
class Pareto(Formula):
    """P(X > x) = (scale / x)^shape, from x = scale."""

    shape: float
    scale: float

    cases = Space({"shape": POWER, "scale": SCALE}, examples=[{}])

    @staticmethod
    def formula(shape: arb, scale: arb) -> LogDensity:
        return lambda x: (shape / x).log() + shape * (scale / x).log()

    @property
    def centre(self) -> float:
        return self.scale + self.spread

    @property
    def spread(self) -> float:
        return self.scale / max(self.shape, 1)

    @property
    def support(self) -> tuple[float, float]:
        return self.scale, math.inf
