"""The binomial family."""

import math
from dataclasses import dataclass, replace
from typing import Self

from flint import arb

from stochcheck.families.formula import COUNT, Formula, choose, probability
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Space


@dataclass(frozen=True)
class Binomial(Formula):
    """P(X = k) = C(trials, k) p^k (1 - p)^(trials - k)."""

    trials: int
    p: float

    counts = True
    fixed = ("trials",)
    cases = Space(
        {"trials": COUNT, "p": probability(0.0, 1.0)},
        # Samplers change method where the mean of the rarer outcome is about 10 or 30.
        examples=[
            {"trials": n, "p": p} for n, p in ((10, 0.3), (100, 0.09), (100, 0.68), (1000, 0.025), (10**8, 5e-8))
        ],
    )

    @staticmethod
    def formula(trials: arb, p: arb) -> LogDensity:
        log_p, log_q = p.log(), (-p).log1p()
        return lambda k: choose(trials, k) + k * log_p + (trials - k) * log_q

    @property
    def centre(self) -> float:
        return self.trials * self.p

    @property
    def spread(self) -> float:
        return math.sqrt(self.trials * self.p * (1 - self.p))

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, self.trials

    def neighbours(self) -> list[Self]:
        return [replace(self, trials=2 * self.trials), replace(self, p=self.p / 2)]
