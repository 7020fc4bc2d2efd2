"""The Dirichlet family. A sum of its members is a Beta variable, and so is a part of that sum as a share of it."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

import numpy as np
from flint import arb, ctx
from scipy.special import betainc, digamma, gammaln

from stochcheck.arrays import Bools, Floats
from stochcheck.evidence.partition import Partition
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.rounding import ROUNDINGS as ULPS
from stochcheck.families.beta import Beta
from stochcheck.families.formula import SHAPE
from stochcheck.families.oracle.curve import sure
from stochcheck.laws.multivariate.cases import APART, FEW, sizes
from stochcheck.laws.multivariate.categorical import picks
from stochcheck.laws.multivariate.declaring import sampler_of, telling, vector_law
from stochcheck.laws.multivariate.vector import (
    BITS,
    ROWS,
    SOME,
    Statistic,
    Vector,
    lighter_sides,
    listed,
    moved,
    subsets,
    sum_of,
    widened,
)
from stochcheck.spec import (
    Abstain,
    Case,
    Claims,
    Direction,
    Experiment,
    Integer,
    Law,
    Layout,
    Real,
    Space,
    Subject,
    close,
    numbers,
)

CELLS = 32
# Samplers change method where every concentration is below 0.1, and for each one that is below 1.
CONCENTRATION = replace(SHAPE, switches=(0.1, 1))
EXTREME = Real(1e-17, 1e17, plain=2.0)


@dataclass(frozen=True, eq=False)
class Dirichlet(Vector):
    """f(x) = Gamma(sum alpha) prod x_i^(alpha_i - 1) / Gamma(alpha_i), for d shares that sum to 1."""

    alpha: Floats

    name = "dirichlet"
    source = "Kotz, Balakrishnan and Johnson, Continuous Multivariate Distributions"
    cases = Space(
        {"d": Integer(2, 50), "usual": CONCENTRATION, "other": CONCENTRATION, "apart": APART, "layout": Layout()},
        examples=[
            {"d": 3, "other": 5.0, "apart": "graded"},
            *({"d": 4, "usual": alpha, "other": alpha} for alpha in (1e-3, 1.0)),
        ],
        few=FEW,
    )
    extreme = replace(cases.but(usual=EXTREME, other=EXTREME), examples=[])
    invalid = {  # noqa: RUF012 (never changed)
        "a negative concentration": {"alpha": np.array([2.0, -0.5, 3.0])},
        "a concentration that is NaN": {"alpha": np.array([2.0, np.nan, 3.0])},
    }

    @classmethod
    def of(cls, case: Case) -> Self:
        return cls(sizes(case, case["usual"], case["other"]))

    def nudged(self, factor: float) -> list[Self]:
        return [replace(self, alpha=self.alpha * by) for by in (np.append(np.ones(self.d - 1), factor), factor)]

    def points(self, precision: Precision, rng: np.random.Generator) -> Floats:
        shapes = np.array([*[self.alpha] * (ROWS - 4), *(np.full(self.d, shape) for shape in (1.0, 0.05))])
        logs = np.log(rng.gamma(shapes + 1)) - rng.exponential(size=shapes.shape) / shapes
        x = np.vstack([np.exp(logs - logs.max(axis=1, keepdims=True)), self.alpha / self.alpha.max(), np.ones(self.d)])
        x = np.maximum(x, 1e3 * precision.tiny)
        return np.asarray(x / x.sum(axis=1, keepdims=True))

    def score(self, x: Floats) -> tuple[Floats, Floats]:
        with ctx.workprec(BITS):
            alpha = [arb(value) for value in self.alpha.tolist()]
            constant = sum(alpha, arb(0)).lgamma() - sum(value.lgamma() for value in alpha)
            logs = [
                sure(constant + sum((a - 1) * arb(share).log() for a, share in zip(alpha, row, strict=True) if a != 1))
                for row in x.tolist()
            ]
        total, log_x, excess = self.alpha.sum(), np.log(np.where(x > 0, x, 1)), np.abs(self.alpha - 1)
        inputs = np.abs(digamma(total) - digamma(self.alpha) + log_x) @ self.alpha + excess.sum()
        # The terms that cancel are larger than that by the logarithm of the total, and each is rounded too.
        terms = abs(gammaln(total)) + np.abs(gammaln(self.alpha)).sum() - log_x @ excess
        return np.array(logs), inputs + terms

    def outside(self, x: Floats) -> list[Floats]:
        return [x / 2, np.full(self.d, 0.75), x + np.append([-1.0, 1.0], np.zeros(self.d - 2)) * (x[0] + 0.01)]

    def support(self, precision: Precision) -> tuple[float, float]:
        return 0.0, 1 + self._blur(precision)

    def total(self, precision: Precision) -> tuple[float, float]:
        return 1.0, self._blur(precision)

    def statistics(self, precision: Precision, rng: np.random.Generator) -> Iterator[Statistic]:
        # Breaking a stick leaves each share right only to the roundings of the whole stick.
        least = (ULPS + self.d) * precision.eps
        parts = subsets(self.d, rng)
        shares = self.shares(parts, least, precision)
        yield from islice(shares, 1)
        yield picks(self.alpha, self._blur(precision), precision, rng)
        yield from shares
        if self.d > 2:
            with suppress(Abstain):
                yield from self._share_within(~parts[SOME], least, precision, rng)

    def shares(self, parts: dict[str, Bools], least: float, precision: Precision) -> Iterator[Statistic]:
        """The sum of each part, which may be off by `least` as well as by its own roundings."""
        for name, side in lighter_sides(self.alpha, parts).items():
            with suppress(Abstain):
                yield self._share(name, sum_of(side), side, ~side, least, precision)

    def _blur(self, precision: Precision) -> float:
        """The relative error of a share. It is divided by a sum of d Gamma variables, perhaps by way of logarithms.
        That of the sum has at most the size of the last two terms, but for a chance of exp(-60)."""
        total = float(self.alpha.sum())
        return precision.eps * (ULPS + self.d + abs(math.log(total)) + 60 / total)

    def _share_within(
        self, whole: Bools, least: float, precision: Precision, rng: np.random.Generator
    ) -> Iterator[Statistic]:
        """One member over a sum that holds it. The rare draws in which the sum is too small to divide by may fall
        anywhere."""
        law = Beta(math.fsum(self.alpha[whole]), math.fsum(self.alpha[~whole]))
        if (smallest := law.near_quantiles(np.array([1e-5])))[0] > 1e3 * least:
            one = np.arange(self.d) == rng.choice(np.flatnonzero(whole))
            side = one if self.alpha[one].sum() <= self.alpha[whole & ~one].sum() else whole & ~one

            def ratio(sample: Floats) -> Floats:
                return sum_of(side)(sample) / np.maximum(sum_of(whole)(sample), precision.tiny)

            found = self._share("shares within a sum", ratio, side, whole & ~side, 4 * least / smallest[0], precision)
            cells = widened(found.cells, law.tails(smallest)[0])
            yield replace(found, cells=cells, note=f"{listed(side)} of{listed(whole)}")

    def _share(
        self, name: str, of: Callable[[Floats], Floats], part: Bools, rest: Bools, least: float, precision: Precision
    ) -> Statistic:
        a, b, blur = math.fsum(self.alpha[part]), math.fsum(self.alpha[rest]), self._blur(precision)
        law, floor = Beta(a, b), max(ULPS * least, self.d * precision.tiny)
        # Where a pole puts most quantiles within rounding of an end, the last three still cut what lies between.
        candidates = np.append(law.candidates(CELLS), [floor, 0.5, 1 - ULPS * (blur + least)]).clip(floor)
        cells = Partition.of(law.tails, candidates, precision, cells=CELLS, rounding=lambda x: blur * x + least)
        cells = widened(cells, 4 * precision.eps * law.tail_conditioning(cells.edges))

        def scaled(own: float, others: float) -> tuple[Floats, Floats]:
            return betainc(own * a, others * b, cells.edges), betainc(others * b, own * a, 1 - cells.edges)

        def directions() -> list[Direction]:
            return [
                moved("their concentration", cells, lambda factor: scaled(factor, 1)),
                moved("the sum of all concentrations", cells, lambda factor: scaled(factor, factor)),
            ]

        return Statistic(name, of, cells, directions, continuous=precision.eps < precision.grain, note=listed(part))


def dirichlet_law() -> Law:
    law, cases = vector_law(Dirichlet), Dirichlet.cases

    @law.numerical(cases.but(density=0.1), "dirichlet_logpdf", may_refuse=True)
    def ends(subject: Subject, **case: Any) -> Claims:
        """Where one share is 0, the density is 0 or its limit. A subject may refuse this by raising, but NaN is
        wrong."""
        right = Dirichlet.of(case)
        x, empty = right.points(subject.precision, subject.chance), subject.chance.integers(right.d)
        x[:, empty] = 0
        x /= x.sum(axis=1, keepdims=True)
        answer = numbers(subject.dirichlet_logpdf(x, right.alpha), (ROWS,))
        if (excess := right.alpha[empty] - 1) and abs(excess) < subject.precision.eps:
            raise Abstain("rounding the concentration could change the limit")
        limits, conditioning = (np.full(ROWS, -excess * np.inf), 0.0) if excess else right.score(x)
        expected = np.where(answer == -np.inf, answer, limits)
        scale = np.maximum(1, np.abs(expected))
        yield close("the log-density at a share of 0", answer, expected, scale=scale, conditioning=conditioning)

    small = cases.but(density=0.25, other=Real(1e-3, 1, plain=0.01))

    @law.statistical(small, "dirichlet_rng", level="strict", effort=0.25)
    def small_shares(subject: Subject, **case: Any) -> Experiment:
        """A minute share is right in relative terms, down to where it underflows. It is not what rounding leaves of
        1."""
        right, rng = Dirichlet.of(case), np.random.default_rng([case["layout"], 2])
        shares = telling(right.shares(subsets(right.d, rng), 0.0, subject.precision))
        return sampler_of(subject, right, case["layout"]).experiment(*(one.view() for one in shares))

    return law
