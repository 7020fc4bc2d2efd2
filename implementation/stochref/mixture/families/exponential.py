"""The exponential law."""

import math
from dataclasses import dataclass
from typing import Any, Self

from stochref.arguments import Floats, Parameter

from ..closed_form import ClosedFormDistribution, Formula
from ..encoding import Block
from ..engines import Array, Namespace
from ..leaf import FamilyEstimator, require_spread
from ..sampling import Stream
from ..statistics import Total
from ..tails import exponential_tails


@dataclass(frozen=True)
class ExponentialDistribution(ClosedFormDistribution):
    """Mean `beta`."""

    beta: float
    name: str | None = None
    keys: str | None = None

    support = "non_negative"
    no_data = Total()

    def __post_init__(self) -> None:
        self.store(beta=Parameter("the mean beta").scalar(self.beta))

    def formula(self, xp: Namespace) -> Formula:
        beta, peak = self.beta, -math.log(self.beta)
        return lambda x, _: peak - x / beta

    def moments(self) -> tuple[float, float]:
        return self.beta, self.beta * self.beta

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        return exponential_tails(x / self.beta)

    def mean_above(self, x: Floats) -> Floats:
        return (x + self.beta) * self.tails(x)[1]

    def draw(self, stream: Stream, n: int) -> Floats:
        return stream.exponential(self.beta, n)

    def summarise(self, xp: Namespace, block: Block, weights: Array, estimate: Any) -> Total:
        return Total.of(xp, block.x, weights)

    def fitted(self, statistic: Total) -> Self:
        return self.replace(beta=require_spread(statistic.mean, self))

    def prior(self) -> float:
        return self.beta

    def pseudo_statistic(self, prior: float, weight: float, observed: Any) -> Total:
        return Total(weight, weight * prior)


class ExponentialEstimator(FamilyEstimator):
    """`suff_stat` is a mean."""

    standard = ExponentialDistribution(1.0)
