"""The negative binomial family."""

import math
from dataclasses import dataclass

from flint import arb

from stochcheck.families.formula import SHAPE, Formula, probability
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Space


@dataclass(frozen=True)
class NegativeBinomial(Formula):
    """The failures before so many successes, which need not be a whole number:
    P(X = k) = C(k + successes - 1, k) p^successes (1 - p)^k."""

    successes: float
    p: float

    counts = True
    cases = Space({"successes": SHAPE, "p": probability(1.0)}, examples=[{}])

    @staticmethod
    def formula(successes: arb, p: arb) -> LogDensity:
        constant, log_q = successes * p.log() - successes.lgamma(), (-p).log1p()
        return lambda k: constant + (k + successes).lgamma() - (k + 1).lgamma() + k * log_q

    @property
    def centre(self) -> float:
        return self.successes * (1 - self.p) / self.p

    @property
    def spread(self) -> float:
        return math.sqrt(self.successes * (1 - self.p)) / self.p
