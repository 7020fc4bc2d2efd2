"""The exponential family."""

from dataclasses import dataclass

from flint import arb

from stochcheck.families.formula import SCALE, Formula
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Space


@dataclass(frozen=True)
class Exponential(Formula):
    """f(x) = exp(-x / mean) / mean."""

    mean: float

    cases = Space({"mean": SCALE}, examples=[{}], density=0.5)

    @staticmethod
    def formula(mean: arb) -> LogDensity:
        return lambda x: -x / mean - mean.log()

    @property
    def centre(self) -> float:
        return self.mean

    @property
    def spread(self) -> float:
        return self.mean
