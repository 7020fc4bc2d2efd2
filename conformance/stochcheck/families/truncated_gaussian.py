"""The standard Gaussian, cut off at one end or both."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from flint import arb

from stochcheck.families.formula import Formula
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Case, Choice, Real, Space


def _ends(case: Case) -> Case:
    """A case leaves out an end that is infinite. Where it gives an end itself, that says all."""
    if "low" in case or "high" in case:
        if not case.get("low", -math.inf) < case.get("high", math.inf):
            raise ValueError("low must be below high")
        return {}
    edge, width = float(case["edge"]), case["width"]
    ends: dict[str, Case] = {"above": {"low": edge, "high": edge + width}, "below": {"low": edge - width, "high": edge}}
    return (ends | {"all above": {"low": edge}, "all below": {"high": edge}, "everywhere": {}})[case["side"]]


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
            "side": Choice(("above", "below", "all above", "all below", "everywhere")),
        },
        examples=[{}, {"edge": 0.0, "side": "all above"}, {"edge": -1.0}],
        derive=_ends,
    )

    @staticmethod
    def formula(low: arb, high: arb) -> LogDensity:
        # By symmetry, so that the two tails do not cancel.
        ends = (-high, -low) if float(low) < -float(high) else (low, high)
        tails = [(end / arb(2).sqrt()).erfc() if end.is_finite() else arb(2 * (float(end) < 0)) for end in ends]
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
        return cls(float(case.get("low", -math.inf)), float(case.get("high", math.inf)))

    def nudged(self, factor: float) -> Iterator[Self]:
        yield (wider := replace(self, low=self.low - self.spread * (factor - 1)))
        yield replace(wider, high=self.high + self.spread * (factor - 1))

    def neighbours(self) -> list[Self]:
        wider = replace(self, low=self.low - self.spread), replace(self, high=self.high + self.spread)
        return [other for other in wider if other != self]
