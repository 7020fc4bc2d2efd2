"""The geometric family."""

import math
from dataclasses import dataclass, replace

from flint import arb

from stochcheck.families.formula import Formula, probability
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Space


@dataclass(frozen=True)
class Geometric(Formula):
    """The trials up to the first success: P(X = k) = (1 - p)^(k - 1) p, from k = 1."""

    p: float

    counts = True
    least = 1.0
    cases = Space({"p": replace(probability(1.0), switches=(1 / 3,))}, examples=[{}], density=0.5)

    @staticmethod
    def formula(p: arb) -> LogDensity:
        log_p, log_q = p.log(), (-p).log1p()
        return lambda k: log_p + (k - 1) * log_q

    @property
    def centre(self) -> float:
        return 1 / self.p

    @property
    def spread(self) -> float:
        return math.sqrt(1 - self.p) / self.p
