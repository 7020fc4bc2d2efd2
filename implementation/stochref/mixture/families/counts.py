"""The Poisson, geometric and binomial laws, each fitted through its mean."""

import heapq
import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from stochref.arguments import Floats, Integers, Parameter, as_count
from stochref.numerics.elementary import HUGE

from ..base import Enumeration
from ..closed_form import ClosedFormDistribution, Formula
from ..encoding import Block
from ..engines import Array, Namespace, dot
from ..errors import probability
from ..leaf import FamilyEstimator, LeafEstimator
from ..sampling import Stream, Table
from ..special import log_peak, log_peaks, log_poisson_ratio, split
from ..statistics import Statistic, Total
from ..tails import exponential_tails, gamma_tails, scipy_special

ENUMERATION_BATCH = 64
MAX_TRIALS = 2**53  # past this, doubles skip integers
MAX_TABULATED_VARIANCE = 1e6
MAX_SAMPLED_RATE = 4e15  # draws stay below 2**53
MIN_SAMPLED_GEOMETRIC_P = 1e-17  # draws stay within 64 bits


class CountDistribution(ClosedFormDistribution):
    """A law on whole numbers with one mode."""

    support = "discrete"
    no_data: ClassVar[Statistic] = Total()

    @property
    @abstractmethod
    def mode(self) -> int: ...

    def supports(self, xp: Namespace, block: Block) -> Array:
        inside, (least, most) = super().supports(xp, block), self.support_range
        if least > 0:
            inside &= block.x >= least
        if most < HUGE:
            inside &= block.x <= most
        return inside

    def summarise(self, xp: Namespace, block: Block, weights: Array, estimate: Any) -> Statistic:
        return Total.of(xp, block.x, weights)

    def extremes(self) -> tuple[float, float]:
        mean, variance = self.moments()
        return super().extremes() if variance else (mean, mean)

    def count_parameters(self) -> int:
        return 1

    def enumerator(self) -> Enumeration:
        sides = self._walk(self.mode, 1), self._walk(self.mode - 1, -1)
        return heapq.merge(*sides, key=lambda pair: -pair[1])

    def _walk(self, start: int, step: int) -> Iterator[tuple[int, float]]:
        for first in count(start, step * ENUMERATION_BATCH):
            values = range(first, first + step * ENUMERATION_BATCH, step)
            scores = self.seq_log_density(self.dist_to_encoder().seq_encode(values))
            for value, score in zip(values, scores.tolist(), strict=True):
                if score == -math.inf:
                    return
                yield value, score


@dataclass(frozen=True)
class PoissonDistribution(CountDistribution):
    """Rate `lam`. A rate of 0 always gives 0."""

    lam: float
    name: str | None = None
    keys: str | None = None

    def __post_init__(self) -> None:
        self.store(lam=Parameter("the rate lam", includes_low=True).scalar(self.lam))

    @property
    def mode(self) -> int:
        return math.floor(self.lam)

    def formula(self, xp: Namespace) -> Formula:
        rate = self.lam
        return lambda x, peak: peak + log_poisson_ratio(xp, x, rate)

    def moments(self) -> tuple[float, float]:
        return self.lam, self.lam

    def _gamma_tails(self, x: Floats) -> Floats:
        """The count exceeds x if the next event after that many comes before the time `lam`."""
        return gamma_tails(np.floor(x) + 1, self.lam, np.log(self.lam), (np.floor(x) - self.lam) + 1)

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        above, below, _ = self._gamma_tails(x)
        return below, above

    def mean_above(self, x: Floats) -> Floats:
        above, _, density = self._gamma_tails(x)
        return np.asarray(self.lam * above + density)

    def draw(self, stream: Stream, n: int) -> Integers:
        if self.lam <= MAX_TABULATED_VARIANCE:
            return stream.lookup(_table(self, self.lam), n)
        if self.lam > MAX_SAMPLED_RATE:
            raise ValueError(f"cannot draw at a rate above {MAX_SAMPLED_RATE:g}, got {self.lam:g}")
        return stream.poisson(self.lam, n)

    def fitted(self, statistic: Total) -> Self:
        return self.replace(lam=statistic.mean)

    def prior(self) -> float:
        return self.lam

    def pseudo_statistic(self, prior: float, weight: float, observed: Any) -> Total:
        return Total(weight, weight * prior)


@dataclass(frozen=True)
class GeometricDistribution(CountDistribution):
    """The number of trials up to and including the first success, each with probability `p`."""

    p: float
    name: str | None = None
    keys: str | None = None

    def __post_init__(self) -> None:
        self.store(p=Parameter("p").scalar(probability("p", self.p)))

    @property
    def mode(self) -> int:
        return 1

    @property
    def support_range(self) -> tuple[float, float]:
        return 1.0, HUGE

    def formula(self, xp: Namespace) -> Formula:
        if self.p == 1:
            return lambda x, _: xp.where(x == 1, xp.zeros_like(x), -math.inf)
        success, failure = math.log(self.p), math.log1p(-self.p)
        return lambda x, _: xp.where(x >= 1, success + (x - 1) * failure, -math.inf)

    def moments(self) -> tuple[float, float]:
        return 1 / self.p, (1 - self.p) / self.p / self.p

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        return exponential_tails(-np.floor(x) * np.log1p(-self.p))

    def mean_above(self, x: Floats) -> Floats:
        return np.asarray((np.floor(x) + 1 / self.p) * self.tails(x)[1])

    def draw(self, stream: Stream, n: int) -> Integers:
        if self.p < MIN_SAMPLED_GEOMETRIC_P:
            raise ValueError(f"cannot draw at a geometric p below {MIN_SAMPLED_GEOMETRIC_P:g}, got {self.p:g}")
        return stream.exponential(-1 / math.log1p(-self.p) if self.p < 1 else 0.0, n).astype(np.int64) + 1

    def fitted(self, statistic: Total) -> Self:
        return self.replace(p=min(statistic.weight / statistic.total, 1.0))

    def prior(self) -> float:
        return self.p

    def pseudo_statistic(self, prior: float, weight: float, observed: Any) -> Total:
        """The pseudo-count is a number of trials, of which a share `prior` succeed."""
        return Total(weight * prior, weight)


class Outcomes(NamedTuple):
    """Failures are counted too, so that p is exactly 1 where there are none."""

    weight: float = 0.0
    successes: float = 0.0
    failures: float = 0.0

    def merged(self, other: "Outcomes") -> "Outcomes":
        return Outcomes(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


@dataclass(frozen=True)
class BinomialDistribution(CountDistribution):
    """`min_val` plus the successes in `n` trials of probability `p`. Fitting changes only `p`."""

    p: float
    n: int
    min_val: int | None = None
    name: str | None = None
    keys: str | None = None

    no_data = Outcomes()

    def __post_init__(self) -> None:
        self.store(p=probability("p", self.p), n=as_count("the number of trials n", self.n))
        if as_count("min_val", self.min_val or 0) + self.n > MAX_TRIALS:
            raise ValueError(f"the number of trials n must be at most 2**53, got {self.n}")

    @property
    def _least(self) -> int:
        return int(self.min_val or 0)

    @property
    def mode(self) -> int:
        return self._least + min(math.floor((self.n + 1) * self.p), self.n)

    @cached_property
    def _expected(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """The expected numbers of successes and of failures."""
        successes = self.n * Fraction(self.p)
        return split(successes), split(self.n - successes)

    @property
    def support_range(self) -> tuple[float, float]:
        return float(self._least), float(self._least + self.n)

    def formula(self, xp: Namespace) -> Formula:
        n, least, total_peak, expected = self.n, self._least, log_peak(self.n), self._expected

        def log_pdf(x: Array, peak: Array) -> Array:
            # Successes and failures are independent Poisson counts, given that their sum is n.
            successes = x - least
            failures = n - successes
            scores = (log_peaks(xp, successes, n) if least else peak) + log_peaks(xp, failures, n) - total_peak
            scores += log_poisson_ratio(xp, successes, *expected[0])
            scores += log_poisson_ratio(xp, failures, *expected[1])
            return xp.where((successes >= 0) & (failures >= 0), scores, -math.inf)

        return log_pdf

    def moments(self) -> tuple[float, float]:
        return self._least + self.n * self.p, self.n * self.p * (1 - self.p)

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        return _binomial_tails(np.floor(x) - self._least, self.n, self.p)

    def mean_above(self, x: Floats) -> Floats:
        others = _binomial_tails(np.floor(x) - self._least - 1, self.n - 1, self.p)[1]  # given one success
        return self._least * self.tails(x)[1] + self.n * self.p * others

    def draw(self, stream: Stream, n: int) -> Integers:
        if (variance := self.n * self.p * (1 - self.p)) <= MAX_TABULATED_VARIANCE:
            return stream.lookup(_table(self, variance), n)
        return stream.binomial(self.n, self.p, n) + self._least

    def summarise(self, xp: Namespace, block: Block, weights: Array, estimate: Any) -> Outcomes:
        successes = block.x - self._least
        return Outcomes(*Total.of(xp, successes, weights), dot(xp, weights, self.n - successes))

    def fitted(self, statistic: Outcomes) -> Self:
        trials = statistic.successes + statistic.failures
        return self.replace(p=statistic.successes / trials) if trials else self

    def prior(self) -> float:
        return self.n * self.p

    def pseudo_statistic(self, prior: float, weight: float, observed: Any) -> Outcomes:
        return Outcomes(weight, weight * prior, weight * (self.n - prior))


def _binomial_tails(successes: Floats, n: int, p: float) -> tuple[Floats, Floats]:
    special, between = scipy_special(), (successes >= 0) & (successes < n)
    arguments = np.where(between, successes + 1, 1.0), np.where(between, n - successes, 1.0), p
    below = np.where(between, special.betaincc(*arguments), successes >= n)
    return below, np.where(between, special.betainc(*arguments), successes < n)


@lru_cache(maxsize=64)
def _table(law: CountDistribution, variance: float) -> Table:
    """The values near the mode of a Poisson or binomial law. By Bernstein's bound, the rest have under 1e-20."""
    reach = int(10 * math.sqrt(variance)) + 35
    values = np.arange(law.mode - reach, law.mode + reach + 1)
    return Table.of(values, np.exp(law.seq_log_density(law.dist_to_encoder().seq_encode(values))))


class PoissonEstimator(FamilyEstimator):
    """`suff_stat` is a rate."""

    standard = PoissonDistribution(1.0)


class GeometricEstimator(FamilyEstimator):
    """`suff_stat` is a probability of success."""

    standard = GeometricDistribution(0.5)


class BinomialEstimator(LeafEstimator):
    """For values from `min_val` to `max_val`. `suff_stat` is a mean number of successes."""

    def __init__(
        self,
        max_val: int,
        min_val: int | None = 0,
        pseudo_count: float | None = None,
        suff_stat: float | None = None,
        name: str | None = None,
        keys: str | None = None,
    ) -> None:
        trials = as_count("max_val", max_val) - (min_val or 0)
        super().__init__(BinomialDistribution(0.5, trials, min_val or None, name, keys), pseudo_count, suff_stat)
