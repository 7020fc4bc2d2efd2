"""The Weibull family."""

from dataclasses import dataclass

from flint import arb

from stochcheck.families.formula import POWER, SCALE, Formula
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Space


@dataclass(frozen=True)
class Weibull(Formula):
    """P(X > x) = exp(-(x / scale)^shape)."""

    shape: float
    scale: float

    cases = Space({"shape": POWER, "scale": SCALE}, examples=[{}])

    @staticmethod
    def formula(shape: arb, scale: arb) -> LogDensity:
        def log_density(x: arb) -> arb:
            exponent = shape * (x / scale).log()
            return (shape / x).log() + exponent - exponent.exp()

        return log_density

    @property
    def centre(self) -> float:
        return self.scale

    @property
    def spread(self) -> float:
        return self.scale / self.shape
