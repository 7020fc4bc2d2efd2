"""Student's t family."""

import math
from dataclasses import dataclass, replace

from flint import arb

from stochcheck.families.formula import POWER, Formula
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Space


@dataclass(frozen=True)
class StudentT(Formula):
    """f(x) is in proportion to (1 + x^2 / df)^(-(df + 1) / 2)."""

    df: float

    least = -math.inf
    cases = Space({"df": replace(POWER, plain=5.0, switches=(1, 2, 30))}, examples=[{}], density=0.5)

    @staticmethod
    def formula(df: arb) -> LogDensity:
        constant = ((df + 1) / 2).lgamma() - (df / 2).lgamma() - (df * arb.pi()).log() / 2
        return lambda x: constant - (df + 1) / 2 * (x * x / df).log1p()

    @property
    def centre(self) -> float:
        return 0.0

    @property
    def spread(self) -> float:
        return math.sqrt(min(self.df, 1))
