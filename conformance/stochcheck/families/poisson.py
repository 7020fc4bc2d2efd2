"""The Poisson family."""

import math
from dataclasses import dataclass

from flint import arb

from stochcheck.families.formula import Formula
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Real, Space


@dataclass(frozen=True)
class Poisson(Formula):
    """P(X = k) = rate^k exp(-rate) / k!."""

    rate: float

    counts = True
    # Samplers change method near 10 and 30. k! overflows from 171, and exp(-rate) underflows at 745.
    cases = Space({"rate": Real(1e-9, 1e8, plain=3.0, switches=(10, 30, 150, 745), beyond=[0.0])}, examples=[{}])

    @staticmethod
    def formula(rate: arb) -> LogDensity:
        log_rate = rate.log()
        return lambda k: k * log_rate - rate - (k + 1).lgamma()

    @property
    def centre(self) -> float:
        return self.rate

    @property
    def spread(self) -> float:
        return math.sqrt(self.rate)
