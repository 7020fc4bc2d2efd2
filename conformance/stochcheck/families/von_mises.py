"""The von Mises family."""

import math
from dataclasses import dataclass, replace

from flint import arb

from stochcheck.families.formula import SHAPE, Formula
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Space


@dataclass(frozen=True)
class VonMises(Formula):
    """f(x) = exp(kappa cos x) / (2 pi I0(kappa)), from -pi to pi."""

    kappa: float

    least = -math.pi
    cases = Space({"kappa": replace(SHAPE, switches=(50, 700), beyond=[0.0])}, examples=[{}], density=0.5)

    @staticmethod
    def formula(kappa: arb) -> LogDensity:
        constant = (2 * arb.pi() * kappa.bessel_i(0, scaled=True)).log()
        return lambda x: kappa * (x.cos() - 1) - constant

    @property
    def centre(self) -> float:
        return 0.0

    @property
    def spread(self) -> float:
        return 1 / math.sqrt(1 + self.kappa)

    @property
    def support(self) -> tuple[float, float]:
        return -math.pi, math.pi
