"""The standard Gaussian, cut off at one end or both."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from flint import arb

from stochcheck.families.formula import Formula
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Choice, Real, Space


@dataclass(frozen=True)
class TruncatedGaussian(Formula):
    """The standard Gaussian law, given that it lies between low and high. Either may be infinite. A case has one
    `edge`, and keeps the values within `width` of it on one `side`, or all on that side."""

    low: float
    high: float

    locations = ("low", "high")
    cases = Space(
        {
            "edge": Real(-30, 30, plain=1.0, spacing="even", switches=(0.5, 5, -5)),
            "width": Real(1e-3, 60, plain=2.0),
            "side": Choice(("above", "below", "all above", "all below")),
        },
        examples=[{}, {"edge": 0.0, "side": "all above"}, {"edge": -1.0}],
    )

    @staticmethod
    def formula(low: arb, high: arb) -> LogDensity:
        if (low + high) < 0 or not low.is_finite():  # By symmetry, so that the two tails do not cancel.
            low, high = -high, -low
        tails = [(end / arb(2).sqrt()).erfc() if end.is_finite() else arb(0) for end in (low, high)]
        constant = ((tails[0] - tails[1]) * (arb.pi() / 2).sqrt()).log()
        return lambda x: -x * x / 2 - constant

    @property
    def centre(self) -> float:
        return min(max(0.0, self.low + self.spread), self.high - self.spread)

    @property
    def spread(self) -> float:
        return min(1 / max(1, self.low, -self.high), (self.high - self.low) / 2)

    @property
    def support(self) -> tuple[float, float]:
        return self.low, self.high

    @classmethod
    def of(cls, case: Mapping[str, Any]) -> Self:
        edge, width = float(case["edge"]), math.inf if case["side"].startswith("all") else case["width"]
        return cls(edge, edge + width) if case["side"].endswith("above") else cls(edge - width, edge)

    def nudged(self, factor: float) -> Iterator[Self]:
        yield (wider := replace(self, low=self.low - self.spread * (factor - 1)))
        yield replace(wider, high=self.high + self.spread * (factor - 1))

    def neighbours(self) -> list[Self]:
        return [other for other in self.nudged(2.0) if other != self]
