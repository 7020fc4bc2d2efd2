"""The categorical law, over any hashable values."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import PLAIN_LABELS, Floats
from stochref.numerics.elementary import HUGE

from ..base import Enumeration
from ..encoding import Block, LeafEncoder, Reads, as_number
from ..engines import Array, Namespace, to_numpy
from ..errors import probabilities
from ..leaf import LeafDistribution, LeafEstimator
from ..sampling import Stream, Table

ENCODER, ENCODER_WITH_NONE = LeafEncoder("discrete", Reads.LABELS), LeafEncoder("discrete", Reads.LABELS_AND_NONE)


class Tally(NamedTuple):
    """The weight of each value that has any."""

    weight: float
    counts: Mapping[Hashable, float]

    def merged(self, other: "Tally") -> "Tally":
        counts = dict(self.counts)
        for value, weight in other.counts.items():
            counts[value] = counts.get(value, 0.0) + weight
        return Tally(self.weight + other.weight, counts)


@dataclass(frozen=True)
class CategoricalDistribution(LeafDistribution):
    """`pmap` maps each value to its probability."""

    pmap: Mapping[Any, float]
    default_value: float = 0.0
    name: str | None = None
    keys: str | None = None

    support = "discrete"
    no_data = Tally(0.0, {})

    def __post_init__(self) -> None:
        if not isinstance(self.pmap, Mapping):
            raise ValueError(f"pmap must map values to probabilities, got {self.pmap!r}")
        if self.default_value != 0:
            raise ValueError("default_value must be 0: a probability for every other value would not sum to 1")
        checked = probabilities("the probabilities", list(self.pmap.values()), len(self.pmap))
        self.store(pmap=dict(zip(self.pmap, checked.tolist(), strict=True)))

    @cached_property
    def _table(self) -> Table:
        whole = all(type(value) is int and abs(value) < 2**63 for value in self.pmap)
        values = np.fromiter(self.pmap, dtype=np.int64 if whole else object)
        return Table.of(values, np.array(list(self.pmap.values())))

    def dist_to_encoder(self) -> LeafEncoder:
        return ENCODER_WITH_NONE if None in self.pmap else ENCODER

    def supports(self, xp: Namespace, block: Block) -> Array:
        return xp.ones(block.x.shape, dtype=xp.bool)

    @cached_property
    def _logs(self) -> dict[Any, float]:
        return {label: math.log(share) for label, share in self.pmap.items() if share > 0}

    def log_density(self, x: Any) -> float:
        if self.built_in and type(x) in PLAIN_LABELS and x == x:
            return self._logs.get(x, -math.inf)
        return super().log_density(x)

    def score(self, xp: Namespace, block: Block) -> Array:
        return self.log_pdf(xp, self.own(block))  # a value need not be a count

    def log_pdf(self, xp: Namespace, block: Block) -> Array:
        return xp.asarray([self._logs.get(label, -math.inf) for label in block.labels.tolist()], dtype=xp.float64)

    @property
    def support_range(self) -> tuple[float, float]:
        return -HUGE, HUGE

    @cached_property
    def _ordered(self) -> tuple[Floats, Floats]:
        """The labels that can occur, as ascending numbers, and their probabilities."""
        numbers = np.array([as_number(label) for label in self._logs])
        for label, number in zip(self._logs, numbers.tolist(), strict=True):
            if not math.isfinite(number) or (isinstance(label, Integral) and int(label) != number):
                raise ValueError(f"moments, tails and quantiles need labels that a double can hold, not {label!r}")
        order = numbers.argsort()
        return numbers[order], np.array([self.pmap[label] for label in self._logs])[order]

    def moments(self) -> tuple[float, float]:
        values, shares = self._ordered
        mean = math.fsum(shares * values)
        return mean, math.fsum(shares * (values - mean) ** 2)

    def extremes(self) -> tuple[float, float]:
        return float(self._ordered[0][0]), float(self._ordered[0][-1])

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        values, shares = self._ordered
        passed = values.searchsorted(x, side="right")
        return _running_sums(shares)[passed], _running_sums(shares[::-1])[len(values) - passed]

    def mean_above(self, x: Floats) -> Floats:
        values, shares = self._ordered
        return _running_sums((shares * values)[::-1])[len(values) - values.searchsorted(x, side="right")]

    def count_parameters(self) -> int:
        return len(self._logs) - 1

    def draw(self, stream: Stream, n: int) -> NDArray[Any]:
        return stream.lookup(self._table, n)

    def enumerator(self) -> Enumeration:
        return iter(sorted(self._logs.items(), key=lambda pair: -pair[1]))

    def summarise(self, xp: Namespace, block: Block, weights: Array, estimate: Any) -> Tally:
        pairs = zip(block.labels.tolist(), to_numpy(weights).tolist(), strict=True)
        counts = {label: weight for label, weight in pairs if weight > 0}
        return Tally(math.fsum(counts.values()), counts)

    def fitted(self, statistic: Tally) -> Self:
        shares = {value: weight / statistic.weight for value, weight in statistic.counts.items()}
        return self.replace(pmap=shares)

    def prior(self) -> Mapping[Any, float]:
        return self.pmap

    def pseudo_statistic(self, prior: Mapping[Any, float], weight: float, observed: Tally) -> Tally:
        if not prior:
            prior = {value: 1 / len(observed.counts) for value in observed.counts}
        return Tally(weight * math.fsum(prior.values()), {value: weight * share for value, share in prior.items()})


def _running_sums(terms: Floats) -> Floats:
    """From 0 on, with extra digits, so that the CDF of many labels still meets a level such as 0.37."""
    return np.append(0.0, terms.cumsum(dtype=np.longdouble)).astype(np.float64)


class CategoricalEstimator(LeafEstimator):
    """`suff_stat` maps values to probabilities. Without it, a pseudo-count is spread over the values seen."""

    def __init__(
        self,
        pseudo_count: float | None = None,
        suff_stat: Mapping[Any, float] | None = None,
        default_value: bool = False,
        name: str | None = None,
        keys: str | None = None,
    ) -> None:
        template = CategoricalDistribution(suff_stat or {0: 1.0}, default_value, name, keys)
        super().__init__(template, pseudo_count, suff_stat or {})
