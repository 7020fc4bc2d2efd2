"""The hypergeometric family."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from flint import arb

from stochcheck.families.formula import COUNT, Formula, choose
from stochcheck.families.oracle.tables import LogDensity
from stochcheck.spec import Case, Real, Space


def _picks(case: Case) -> Case:
    items = case["good"] + case["bad"]
    if not 0 <= (picks := case.get("picks", min(math.ceil(case["share"] * items), items))) <= items:
        raise ValueError(f"picks must be from 0 to good + bad, which is {items}")
    return {"picks": picks}


@dataclass(frozen=True)
class Hypergeometric(Formula):
    """The good items among so many picks, made without replacement: P(X = k) = C(good, k) C(bad, picks - k) /
    C(good + bad, picks). A case picks a `share` of the items."""

    good: int
    bad: int
    picks: int

    counts = True
    cases = Space(
        {"good": COUNT, "bad": COUNT, "share": Real(1e-6, 1 - 1e-6, plain=0.3, spacing="odds", beyond=(0.0, 1.0))},
        examples=[{"good": 7, "bad": 13}, {"good": 300, "bad": 200}],
        derive=_picks,
    )

    @staticmethod
    def formula(good: arb, bad: arb, picks: arb) -> LogDensity:
        constant = choose(good + bad, picks)
        return lambda k: choose(good, k) + choose(bad, picks - k) - constant

    @property
    def centre(self) -> float:
        return self.picks * self.good / max(1, self.good + self.bad)

    @property
    def spread(self) -> float:
        total = self.good + self.bad
        return math.sqrt(self.picks * (total - self.picks) * self.good * self.bad / max(1, total**2 * (total - 1)))

    @property
    def support(self) -> tuple[float, float]:
        return float(max(0, self.picks - self.bad)), float(min(self.picks, self.good))

    def nudged(self, factor: float) -> Iterator[Self]:
        yield (more := replace(self, good=math.ceil(self.good * factor)))
        yield replace(more, bad=math.ceil(self.bad * factor))

    def neighbours(self) -> list[Self]:
        return [
            replace(self, good=2 * self.good),
            replace(self, bad=2 * self.bad),
            replace(self, picks=self.picks // 2),
        ]
