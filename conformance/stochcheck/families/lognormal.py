"""The lognormal family."""

import math
from dataclasses import dataclass

import numpy as np
from flint import arb

from stochcheck.families.formula import Formula
from stochcheck.families.gaussian import Gaussian
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Real, Space


@dataclass(frozen=True)
class Lognormal(Formula):
    """log X is Gaussian, with mean log_mean and variance log_variance."""

    log_mean: float
    log_variance: float

    locations = ("log_mean",)
    cases = Space(
        {"log_mean": Real(-14, 14, plain=0.0, spacing="even"), "log_variance": Real(1e-12, 1e3, plain=1.0)},
        examples=[{}],
    )

    @staticmethod
    def formula(log_mean: arb, log_variance: arb) -> LogDensity:
        of_logarithm = Gaussian.formula(log_mean, log_variance)
        return lambda x: of_logarithm(logarithm := x.log()) - logarithm

    @property
    def centre(self) -> float:
        return float(np.exp(self.log_mean))

    @property
    def spread(self) -> float:
        return self.centre * math.sqrt(self.log_variance)
