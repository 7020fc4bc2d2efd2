"""The base class of the families, and the one accumulator and estimator that serve them all."""

import dataclasses
import inspect
import math
from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import PLAIN_LABELS, PLAIN_NUMBERS, Floats
from stochref.containers import objects
from stochref.numerics.elementary import HUGE, SMALLEST

from .base import Accumulator, AccumulatorFactory, Distribution, Enumeration, Estimator, is_first, require_support
from .descriptions import Capabilities, Declaration
from .encoding import LEAF_ENCODERS, LEAST_VALUE, Block, LeafEncoder, Support
from .engines import ENGINES, Array, Namespace
from .errors import PSEUDO_COUNT, CollapseError
from .sampling import Draw, Stream
from .statistics import Statistic

# A family with no sufficient statistic imagines its pseudo-count as rows at these quantiles.
PSEUDO_QUANTILES = (np.arange(256) + 0.5) / 256

MOST_WAITING = 8192
# Up to this size, no product of a value and a weight in a statistic can overflow.
ORDINARY = 1e100


class LeafDistribution(Distribution):
    """A family. Subclass it as a dataclass of its parameters, with `log_pdf`, `draw`, `summarise`, `fitted`."""

    name: str | None = None
    keys: str | None = None

    support: ClassVar[Support]
    no_data: ClassVar[Statistic]  # the statistic of no rows
    engines: ClassVar[tuple[str, ...]] = ENGINES
    maximises: ClassVar[bool] = True  # False if `fitted` only climbs, so that repeating it gains more
    built_in: ClassVar[bool]  # others, even subclasses of ours, are promised that their methods see only arrays

    def __init_subclass__(cls) -> None:
        cls.built_in = cls.__module__.startswith("stochref.")
        # A dataclass would take an inherited method, such as `mean`, for the default of a parameter of that name.
        for name in inspect.get_annotations(cls):
            if name not in vars(cls) and inspect.isfunction(getattr(cls, name, None)):
                setattr(cls, name, dataclasses.field())

    @abstractmethod
    def log_pdf(self, xp: Namespace, block: Block) -> Array:
        """A new array with the log-density at `block.x`, whose entries all lie in the support."""

    @abstractmethod
    def draw(self, stream: Stream, n: int) -> NDArray[Any]:
        """The next n draws."""

    @abstractmethod
    def summarise(self, xp: Namespace, block: Block, weights: Array, estimate: Any) -> Statistic:
        """The statistic of weighted entries. `estimate` is the current fit, or None at the start."""

    @abstractmethod
    def fitted(self, statistic: Any) -> Self:
        """The member of the family that suits a statistic of positive weight best."""

    def prior(self) -> Any:
        """This law as the `suff_stat` of an estimator, which `pseudo_statistic` reads."""
        raise NotImplementedError(f"{type(self).__name__} takes no pseudo-count")

    def pseudo_statistic(self, prior: Any, weight: float, observed: Any) -> Statistic:
        """The statistic of imagined rows, to be merged with the `observed` one."""
        raise NotImplementedError(f"{type(self).__name__} takes no pseudo-count")

    def moments(self) -> tuple[float, float]:
        """The mean and the variance."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `moments` for this")

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        """P(X <= x) and P(X > x), each right in relative terms, for x within `support_range`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `tails` for this")

    def mean_above(self, x: Floats) -> Floats:
        """The part of the mean that comes from values above x, for x within `support_range`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `mean_above` for this")

    def extremes(self) -> tuple[float, float]:
        """The ends of this law's own support."""
        least, most = self.support_range
        open_ends = {-HUGE: -math.inf, SMALLEST: 0.0, HUGE: math.inf}
        return open_ends.get(least, least), open_ends.get(most, most)

    def count_parameters(self) -> int:
        """How many parameters `fitted` sets."""
        return len(self.compute_declaration().parameters)

    def weighted_leaves(self) -> list[tuple[float, "LeafDistribution"]]:
        return [(1.0, self)]

    def summarise_evenly(self, rows: Floats, weight: float, estimate: Any) -> Any:
        """The statistic of a few `rows` that share `weight` equally."""
        block = self.dist_to_encoder().block(rows, 0)
        return self.summarise(np, block, np.full(len(rows), weight / len(rows)), estimate)

    @property
    def support_range(self) -> tuple[float, float]:
        """The least and the greatest number that some member of the family supports."""
        return LEAST_VALUE.get(self.support, 0.0), HUGE

    def supports(self, xp: Namespace, block: Block) -> Array:
        """The entries that some member of the family supports."""
        return xp.ones(block.x.shape, dtype=xp.bool) if block.outside is None else block.outside == 0

    def replace(self, **parameters: Any) -> Self:
        """The same law with other parameters."""
        return dataclasses.replace(self, **parameters)  # type: ignore[type-var]

    def store(self, **checked: Any) -> None:
        """Set fields from `__post_init__`, which a frozen dataclass otherwise forbids."""
        vars(self).update(checked)

    @property
    def family(self) -> str:
        return type(self).__name__.removesuffix("Distribution").lower()

    @property
    def is_spike(self) -> bool:
        """Whether the law is so narrow that rounding its parameters would move it off its data."""
        return False

    @property
    def discrete(self) -> bool:
        return self.support == "discrete"

    def own(self, block: Block) -> Block:
        """`block`, if it was encoded for this family's support. Any other would give wrong numbers."""
        if getattr(block, "support", None) != self.support:
            raise ValueError(f"the data was encoded for another support than that of the {self.family} family")
        return block

    def score(self, xp: Namespace, block: Block) -> Array:
        scores = self.log_pdf(xp, self.own(block))
        if block.outside is not None:
            scores += block.outside
        return scores

    def drawer(self, rng: np.random.Generator) -> Draw:
        return partial(self.draw, Stream.seeded(rng))

    def dist_to_encoder(self) -> LeafEncoder:
        return LEAF_ENCODERS[self.support]

    def estimator(self, pseudo_count: float | None = None) -> "LeafEstimator":
        """With a `pseudo_count`, the estimate is pulled towards this law as by that many rows."""
        return LeafEstimator(self, pseudo_count, None if pseudo_count is None else self.prior())

    def enumerator(self) -> Enumeration:
        raise ValueError(f"the values of {type(self).__name__} cannot be enumerated")

    def compute_capabilities(self) -> Capabilities:
        return Capabilities(self.engines)

    def compute_declaration(self) -> Declaration:
        fields = (field.name for field in dataclasses.fields(self))  # type: ignore[arg-type]
        parameters = tuple(name for name in fields if name not in ("name", "keys"))
        return Declaration(self.family, parameters, self.no_data._fields, self.support)


def require_spread(spread: float, leaf: LeafDistribution) -> float:
    """`spread`, unless it shows that the likelihood has no maximum."""
    if not spread > 1e-307:
        raise CollapseError(f"the {leaf.family} component has collapsed: all its weight lies on one value")
    if spread == math.inf:
        raise ValueError(f"the spread of the {leaf.family} component overflows; rescale the data")
    return spread


def is_ordinary(x: Any, weight: Any, labels: bool) -> bool:
    """Whether a row needs no reading and can raise no error later, so that it may go round the arrays."""
    if type(weight) not in PLAIN_NUMBERS or not 0.0 <= weight <= ORDINARY:
        return False
    return bool(-ORDINARY <= x <= ORDINARY) if type(x) in PLAIN_NUMBERS else labels and type(x) in PLAIN_LABELS


class LeafAccumulator(Accumulator):
    """Its value is the family's statistic, which is immutable."""

    def __init__(self, template: LeafDistribution) -> None:
        self.template = template
        self._statistic = template.no_data
        # Single rows from `initialize` wait here, each value followed by its weight, to be summarised together.
        self._waiting: list[Any] = []

    def __getstate__(self) -> dict[str, Any]:
        """So that a shallow copy does not share the waiting rows."""
        return vars(self) | {"_waiting": self._waiting.copy()}

    def value(self) -> Statistic:
        if self._waiting:
            self._summarise_waiting()
        return self._statistic

    def from_value(self, x: Statistic) -> Self:
        self._statistic, self._waiting = self._checked(x), []
        return self

    def takes(self, x: Any) -> bool:
        """Whether a built-in family supports a value that `is_ordinary`."""
        least, most, discrete, labels = self._takes
        return labels or (not isinstance(x, str) and least <= x <= most and not (discrete and x % 1))

    @cached_property
    def _takes(self) -> tuple[float, float, bool, bool]:
        return *self.template.support_range, self.template.discrete, bool(self.acc_to_encoder().reads)

    @cached_property
    def _least_float(self) -> float:
        """From here up, ordinary floats are supported without further ado."""
        template = self.template
        return max(template.support_range[0], -ORDINARY) if template.built_in and not template.discrete else math.inf

    def initialize(self, x: Any, weight: float, rng: Any) -> None:
        if type(x) is type(weight) is float and self._least_float <= x <= ORDINARY and 0.0 < weight <= ORDINARY:
            waiting = self._waiting  # `add_row`, less the call, which would be a quarter of the time
            waiting += x, weight
            if len(waiting) > MOST_WAITING:
                self._summarise_waiting()
        elif self.template.built_in and is_ordinary(x, weight, self._takes[3]) and self.takes(x):
            self.add_row(x, float(weight))
        else:
            super().initialize(x, weight, rng)

    def add_row(self, x: Any, weight: float) -> None:
        """Add an ordinary value that the family takes."""
        waiting = self._waiting
        waiting += x, weight
        if len(waiting) > MOST_WAITING:
            self._summarise_waiting()

    @np.errstate(all="ignore")
    def _summarise_waiting(self) -> None:
        encoder, rows = self.acc_to_encoder(), self._waiting[::2]
        block = encoder.block(objects(rows) if encoder.reads else np.fromiter(rows, np.float64), 0)
        weights = block.pool(np.fromiter(self._waiting[1::2], np.float64))
        self.from_value(self._statistic.merged(self.template.summarise(np, block, weights, None)))

    def merge(self, first: Statistic, second: Statistic) -> Statistic:
        return first.merged(self._checked(second))

    def mass(self, value: Statistic) -> float:
        return value.weight

    def summarise(self, xp: Namespace, block: Block, weights: Array, estimate: Any) -> Statistic:
        if self.template.own(block).outside is not None or block.labels is not None:
            cause = f"the {self.template.family} family cannot be fitted to its value"
            require_support(xp, weights, self.template.supports(xp, block), cause)
        return self.template.summarise(xp, block, weights, estimate)

    def leaf_supports(self, block: Block) -> list[tuple[NDArray[np.bool_], bool]]:
        return [(self.template.supports(np, self.template.own(block)), self.template.has_atom)]

    def summarise_shares(self, block: Block, shares: Iterator[Floats]) -> Statistic:
        return self.template.summarise(np, block, next(shares), None)

    def key_merge(self, stats_dict: dict[str, Any]) -> None:
        if (key := self.template.keys) is not None:
            stats_dict[key] = self.merge(self.value(), stats_dict.get(key, self.template.no_data))

    def key_replace(self, stats_dict: dict[str, Any]) -> None:
        if self.template.keys in stats_dict:
            self.from_value(stats_dict[self.template.keys])

    def acc_to_encoder(self) -> LeafEncoder:
        return self.template.dist_to_encoder()

    def _checked(self, value: Statistic) -> Statistic:
        if type(value) is not type(self._statistic):
            raise ValueError(f"{value!r} is not a statistic of {type(self.template).__name__}")
        return value


class LeafEstimator(Estimator, AccumulatorFactory):
    """Fits the family of `template`, which also gives the name, the key and the fixed parameters."""

    def __init__(self, template: LeafDistribution, pseudo_count: Any = None, suff_stat: Any = None) -> None:
        if isinstance(pseudo_count, tuple) and len(set(pseudo_count)) == 1:
            pseudo_count = pseudo_count[0]  # one count per parameter, all alike
        self.template = template
        self.name, self.keys = template.name, template.keys
        self.pseudo_count = None if pseudo_count is None else PSEUDO_COUNT.scalar(pseudo_count)
        self.suff_stat = suff_stat
        if self.pseudo_count and suff_stat is None:
            raise ValueError("a leaf's pseudo_count needs a suff_stat, which says what to pull towards")

    @property
    def penalised(self) -> bool:
        return bool(self.pseudo_count)

    def count_parameters(self, model: Any, tied: set[str] | None = None) -> int:
        if getattr(model, "family", None) != self.template.family:
            raise ValueError(f"the estimator is for the {self.template.family} family, not for {model!r}")
        return int(model.count_parameters()) if is_first(self.keys, set() if tied is None else tied) else 0

    def accumulator_factory(self) -> Self:
        return self

    def make(self) -> LeafAccumulator:
        return LeafAccumulator(self.template)

    def maximise(self, value: Statistic, previous: Any) -> Distribution:
        if self.pseudo_count:
            value = value.merged(self.template.pseudo_statistic(self.suff_stat, self.pseudo_count, value))
        if value.weight == 0:
            return self.unchanged(previous)
        fitted = self.template.fitted(value)
        if fitted.is_spike:
            raise CollapseError(f"the {fitted.family} component has collapsed: doubles cannot resolve its width")
        return fitted

    def unchanged(self, previous: Any) -> Distribution:
        return previous or self.template.replace()


class FamilyEstimator(LeafEstimator):
    """An estimator made without a distribution. With no data it gives `standard`."""

    standard: ClassVar[LeafDistribution]

    def __init__(
        self, pseudo_count: Any = None, suff_stat: Any = None, name: str | None = None, keys: str | None = None
    ) -> None:
        super().__init__(self.standard.replace(name=name, keys=keys), pseudo_count, suff_stat)
