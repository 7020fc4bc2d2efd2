"""The multinomial family. A sum of its members is a binomial variable."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from flint import arb, ctx
from scipy.special import betainc, digamma

from stochcheck.arrays import Bools, Floats
from stochcheck.evidence.precision import Precision
from stochcheck.families.binomial import Binomial
from stochcheck.families.formula import COUNT
from stochcheck.families.oracle.curve import sure
from stochcheck.laws.multivariate.cases import (
    EXTREME_RATIO,
    INVALID_PROBABILITIES,
    PROBABILITIES,
    probabilities,
    within,
)
from stochcheck.laws.multivariate.categorical import picks, tilted
from stochcheck.laws.multivariate.vector import (
    BITS,
    ROWS,
    Statistic,
    Vector,
    lighter_sides,
    listed,
    moved,
    subsets,
    sum_of,
    widened,
)
from stochcheck.spec import Abstain, Case, Integer

CELLS = 32
ONE_BY_ONE = 10**5
"""Up to this many trials, a sampler may draw each from a uniform of its own."""


@dataclass(frozen=True, eq=False)
class Multinomial(Vector):
    """P(X = x) = trials! prod probabilities_i^x_i / x_i!, for d counts that sum to trials."""

    trials: int
    probabilities: Floats

    name = "multinomial"
    source = "Johnson, Kotz and Balakrishnan, Discrete Multivariate Distributions"
    counts = True
    cases = replace(
        PROBABILITIES.but(trials=COUNT),
        examples=[
            {"d": 3, "trials": 10, "apart": "graded"},
            {"d": 6, "trials": 200, "ratio": 1.0},
            {"trials": 10**8, "ratio": 5e-8},
        ],
    )
    # Doubles hold every count up to 2^53, and no further.
    extreme = replace(within(cases).but(ratio=EXTREME_RATIO, trials=Integer(1, 2**53)), examples=[])
    invalid = INVALID_PROBABILITIES | {"negative trials": {"trials": -10}}

    @classmethod
    def of(cls, case: Case) -> Self:
        return cls(case["trials"], probabilities(case))

    def nudged(self, factor: float) -> list[Self]:
        fewer = replace(self, trials=math.floor(self.trials / factor) or 2)
        return [replace(self, probabilities=tilted(self.probabilities, factor)), fewer]

    def points(self, precision: Precision, rng: np.random.Generator) -> Floats:
        corners = self.trials * np.eye(self.d)[[0, -1]]
        even = rng.multinomial(self.trials, np.full(self.d, 1 / self.d), 2)
        return np.vstack([rng.multinomial(self.trials, self.probabilities, ROWS - 4), even, corners])

    def score(self, x: Floats) -> tuple[Floats, Floats]:
        possible = x @ (self.probabilities == 0) == 0
        with ctx.workprec(BITS):
            logs, constant = [arb(p).log() for p in self.probabilities.tolist()], arb(self.trials + 1).lgamma()
            values = [
                sure(constant + sum(k * log - (arb(k) + 1).lgamma() for k, log in zip(row, logs, strict=True) if k))
                if can
                else -np.inf
                for row, can in zip(x.tolist(), possible, strict=True)
            ]
        slopes = np.log(np.where(self.probabilities > 0, self.probabilities, 1)) - digamma(x + 1)
        # The terms are for the counts, for the number of trials, and for the probabilities.
        return np.array(values), np.abs(x * slopes).sum(axis=1) + self.trials * (digamma(self.trials + 1.0) + 1)

    def outside(self, x: Floats) -> list[Floats]:
        first, second = np.eye(self.d)[:2]
        return [x + first * self.trials, x - np.eye(self.d)[x.argmax()] * x.max(), x + (second - first) * (x[0] + 1)]

    def support(self, precision: Precision) -> tuple[float, float]:
        return 0.0, sum(self.total(precision))

    def total(self, precision: Precision) -> tuple[float, float]:
        # Counts are exact until the format cannot hold them.
        return self.trials, self.d * precision.eps * self.trials * (precision.eps * self.trials > 2)

    def statistics(self, precision: Precision, rng: np.random.Generator) -> Iterator[Statistic]:
        # Each member's probability may be taken from a running sum, or from what that leaves of 1.
        blur = self.d * (precision.eps + precision.grain * (self.trials <= ONE_BY_ONE))
        parts = subsets(self.d, rng) | ({"sums of two members": rng.permutation(self.d) < 2} if self.d > 5 else {})
        for place, (name, side) in enumerate(lighter_sides(self.probabilities, parts).items()):
            with suppress(Abstain):
                yield self._count(name, side, blur, precision)
            if self.trials and not place:
                yield picks(self.probabilities, blur, precision, rng)

    def _count(self, name: str, side: Bools, blur: float, precision: Precision) -> Statistic:
        n, p = self.trials, math.fsum(self.probabilities[side])
        # Two bounds on how far an error in p moves any probability: by the trials that it changes, and Hellinger's.
        angles = np.arcsin(np.sqrt(np.maximum([p - blur, p, p + blur], 0)))
        slack = min(n * blur, math.sqrt(n) * np.diff(angles).max())
        cells = widened(Binomial(n, p).partition(precision, CELLS), slack)

        def scaled(factor: float) -> tuple[Floats, Floats]:
            k = np.floor(cells.edges)
            return betainc(n - k, k + 1, 1 - p * factor), betainc(k + 1, n - k, p * factor)

        return Statistic(
            name, sum_of(side), cells, lambda: [moved("their probability", cells, scaled)], note=listed(side)
        )
