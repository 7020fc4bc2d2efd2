"""The categorical law. Its draws are single values, so it gets the checks of any univariate family."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, Self

import numpy as np
from flint import arb, ctx

from stochcheck.arrays import Floats
from stochcheck.evidence.partition import BINS, Partition, probability_slack
from stochcheck.evidence.precision import Precision
from stochcheck.families.family import Family
from stochcheck.laws.common import univariate
from stochcheck.laws.common.functions import Functions
from stochcheck.laws.common.operations import require_refusal_of_invalid
from stochcheck.laws.common.sampler import Sampler, require_of_sampler
from stochcheck.laws.multivariate.cases import (
    EXTREME_RATIO,
    INVALID_PROBABILITIES,
    PROBABILITIES,
    normalised,
    probabilities,
    within,
)
from stochcheck.laws.multivariate.vector import BITS, Statistic, moved, widened
from stochcheck.spec import RNG, Case, Direction, Experiment, Integer, Law, Operation, Sample, Space, Subject, View

CASES = replace(
    PROBABILITIES.but(d=Integer(2, 50, beyond=[1, 500])),
    examples=[{"d": 3}, {"d": 6, "ratio": 1.0}, {"ratio": 1e-9, "apart": "first"}],
)


@dataclass(frozen=True, eq=False)
class Categorical(Family):
    """P(X = k) = probabilities[k], for k from 0 to d - 1."""

    probabilities: Floats

    counts = True

    @classmethod
    def of(cls, case: Mapping[str, Any]) -> Self:
        return cls(probabilities(dict(case)))

    @property
    def d(self) -> int:
        return len(self.probabilities)

    @property
    def spread(self) -> float:
        return float(self.probabilities.max() < 1)

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, self.d - 1.0

    @property
    def terms(self) -> float:
        return self.d / 4

    def admits(self, x: Floats) -> Any:
        return (x >= 0) & (x < self.d) & (x == np.floor(x))

    def _score(self, x: Floats) -> tuple[Floats, Floats]:
        chances = self.probabilities[x.astype(int)].tolist()
        with ctx.workprec(BITS):
            logs = np.array([float(arb(chance).log()) if chance else -np.inf for chance in chances])
        return logs, np.full(x.shape, 2.0)  # A rounding of the probability, and one of the total that may divide it.

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        with ctx.workprec(BITS):
            below, above = (
                np.array([float(total) for total in accumulate(self.probabilities[::way].tolist(), initial=arb(0))])
                for way in (1, -1)
            )
        index = np.clip(np.floor(np.nan_to_num(x)) + 1, 0, self.d).astype(int)
        return below[index] / below[-1], above[self.d - index] / below[-1]

    def tail_conditioning(self, x: Floats) -> Floats:
        # A running sum of d terms loses at most d / 2 roundings, so one for every hundred terms leaves room.
        return np.full(x.shape, 2 + self.d / 100)

    def near_quantiles(self, levels: Floats) -> Floats:
        return np.asarray(self.tails(np.arange(self.d - 1.0))[0].searchsorted(levels), dtype=float)

    def levels_of(self, x: Floats, precision: Precision) -> tuple[Floats, Floats]:
        return self.tails(np.ceil(x) - 1)[0], self.tails(x)[0]

    def points(self) -> Floats:
        return np.roll(np.arange(float(self.d)), -int(self.probabilities.argmax()))

    def at_exponents(self, exponents: Floats, side: int) -> Floats:
        x = np.arange(float(self.d))
        tail = self.tails(x)[side > 0]
        far: Floats = x[(tail > 0) & (tail < 1e-3)]
        return far

    def partition(self, precision: Precision, cells: int = BINS) -> Partition:
        edges = np.arange(self.d - 1) + 0.5
        below, above = self.tails(edges)
        # A running sum rounds once for each value. An alias table, or a race, has a step of a uniform for each.
        steps = self.d * (precision.eps + precision.grain)
        return Partition(edges, below, above, probability_slack(np.minimum(below, above), precision) + steps)

    def nudged(self, factor: float) -> Iterator[Self]:
        yield replace(self, probabilities=tilted(self.probabilities, factor))

    def neighbours(self) -> list[Self]:
        return [*self.nudged(2.0), replace(self, probabilities=self.probabilities[::-1].copy())]

    def directions(self, cells: Partition) -> list[Direction]:
        """Single values have their own, since a smooth direction passes over a rare one."""

        def tails(factor: float) -> tuple[Floats, Floats]:
            return Categorical(self.probabilities * np.where(values % 2, 1, factor)).tails(cells.edges)

        values = np.arange(self.d)
        sets = {f"the value {k}": values == k for k in np.argsort(self.probabilities)[:50]}
        sets["values that cannot occur"] = self.probabilities == 0
        shares = [cells.share(name, chosen, stated=False) for name, chosen in sets.items() if chosen.any()]
        return [moved("the odds of an even value", cells, tails), *shares]


def tilted(chances: Floats, factor: float) -> Floats:
    """With the odds of the later half multiplied."""
    return normalised(chances * np.where(2 * np.arange(len(chances)) >= len(chances), factor, 1))


def picks(means: Floats, blur: float, precision: Precision, rng: np.random.Generator) -> Statistic:
    """One member of each draw, picked in proportion to its size. Its place is categorical, so this one view sees
    every member's mean. `blur` is how far rounding may move a sum of members, as a share of their total."""
    right = Categorical(normalised(means))
    cells = right.partition(precision)

    def picked(sample: Floats) -> Floats:
        running = sample.cumsum(axis=1)
        return np.asarray((running[:, :-1] <= rng.random((len(sample), 1)) * running[:, -1:]).sum(axis=1), dtype=float)

    cells = widened(cells, blur)
    return Statistic("members picked by their size", picked, cells, lambda: right.directions(cells)[1:])


def categorical_law() -> Law:
    given, x, q = {"probabilities": np.array([0.2, 0.5, 0.3])}, np.array([0.0, 1.0]), np.array([0.05, 0.5, 0.99])
    returns = {"logpmf": "the log-probability", "pmf": "the probability", "cdf": "P(X <= x)", "sf": "P(X > x)"}
    law = Law(
        "categorical",
        title="Categorical",
        summary=Categorical.__doc__ or "",
        source="Devroye, Non-Uniform Random Variate Generation",
        operations=[
            Operation("categorical_rng", given | {"n": 5, "rng": RNG}, "n draws", ["n"]),
            *(
                Operation(f"categorical_{name}", {"x": x} | given, f"{text} at each x", ["x"])
                for name, text in returns.items()
            ),
            Operation("categorical_ppf", {"q": q} | given, "the least x with P(X <= x) >= q, for each q", ["q"]),
        ],
        forms=(),
        arguments=lambda case: vars(Categorical.of(case)) if "d" in case else {},
        optional=True,
    )
    functions, thin = Functions(law, Categorical, plain_density=True), within(CASES)
    extreme = replace(thin.but(ratio=EXTREME_RATIO, d=Integer(2, 500)), examples=[])
    univariate.require_right_values(functions, CASES.but(density=0.5))
    univariate.require_of_calls(functions, thin, spread=[{"d": 50}], long=[{"d": 50}], density=0.02)
    univariate.require_strictly(functions, thin.but(ratio=EXTREME_RATIO), extreme, whole=thin, outside="outside")
    _require_draws(law, thin, extreme)
    defects = {"x that is NaN": {"x": np.array([np.nan])}, "q above 1": {"q": np.array([1.5])}}
    require_refusal_of_invalid(law, defects | INVALID_PROBABILITIES)
    return law


def _require_draws(law: Law, thin: Space, extreme: Space) -> None:
    def sampler(subject: Subject, **case: Any) -> Sampler:
        return Sampler.of(subject, "categorical_rng", Categorical.of(case))

    def whole_law(subject: Subject, **case: Any) -> Experiment:
        made = sampler(subject, **case)
        directions = Categorical.of(case).directions(cells := made.partition) + cells.shapes(2)
        return made.experiment(View.of("draws", cells, directions, learn=True))

    def weight(case: Case) -> float:
        """Most cases have a rare side, and tell little about the odds. The others get up to five times the draws."""
        even = float(probabilities(case)[::2].sum())
        return 1 + 16 * even * (1 - even)

    sample = Sample("draws", CASES, effort=2.5, weight=weight)
    statement = "Each value is drawn with its probability, however rare, and one of probability 0 is not drawn."
    law.statistical(CASES, "categorical_rng", name="distribution", statement=statement, sample=sample)(whole_law)
    statement = "At valid but extreme parameters the sampler follows the law or refuses."
    law.statistical(
        extreme,
        "categorical_rng",
        name="extreme_draws",
        statement=statement,
        level="strict",
        may_refuse=True,
        effort=0.5,
    )(whole_law)
    require_of_sampler(law, thin, "categorical_rng", sampler, cheap={"d": 4}, effort=0.3)
