"""What leaves and mixtures share: every public call is a loop over blocks around one formula per block."""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import Floats, as_count, as_floats, require_room

from .descriptions import Capabilities, Declaration, DensitySemantics
from .encoding import Block, Encoder, Encoding, blocks, count_rows
from .engines import Array, Namespace, engine_name, namespace, to_numpy
from .errors import UnsupportedRowError, non_negative
from .sampling import Draw, Stream, in_chunks
from .summaries import Summaries

Enumeration = Iterator[tuple[Any, float]]

LISTED_BYTES = 40  # a Python number and its place in a list


@np.errstate(all="ignore")
def map_rows(xp: Namespace, encoding: Encoding, formula: Callable[[Namespace, Any], Array]) -> Array:
    """`formula` at every row. Only the result is as long as the data."""
    rows = count_rows(encoding)
    result, start = None, 0
    for block in blocks(encoding):
        values = block.layout.spread(xp, formula(xp, block.on(xp)))
        if values.shape[0] == rows:
            return values
        if result is None:
            result = xp.empty((rows, *values.shape[1:]), dtype=xp.float64)
        result[start : start + values.shape[0], ...] = values
        start += values.shape[0]
    return result


class Distribution(Summaries):
    """A law that can be scored, sampled and fitted, and can be a component of a mixture."""

    name: str | None

    @property
    @abstractmethod
    def discrete(self) -> bool: ...

    @property
    def has_atom(self) -> bool:
        """Whether this continuous law has a point mass at 0, which outweighs any density there."""
        return False

    @abstractmethod
    def score(self, xp: Namespace, block: Any) -> Array:
        """A new array with the log-density at each entry of the block."""

    @abstractmethod
    def drawer(self, rng: np.random.Generator) -> Draw:
        """A function from a positive count to that many draws, on a `Stream` of its own seeded from `rng`."""

    @abstractmethod
    def dist_to_encoder(self) -> Encoder: ...

    @abstractmethod
    def estimator(self, pseudo_count: float | None = None) -> "Estimator": ...

    @abstractmethod
    def enumerator(self) -> Enumeration:
        """(value, log-probability) pairs, from the most probable down."""

    @abstractmethod
    def compute_capabilities(self) -> Capabilities: ...

    @abstractmethod
    def compute_declaration(self) -> Declaration: ...

    def density_semantics(self) -> DensitySemantics:
        return DensitySemantics.EXACT

    def density(self, x: Any) -> float:
        return float(np.exp(self.log_density(x)))

    def log_density(self, x: Any) -> float:
        return float(self.at_row(x, self.score))

    @np.errstate(all="ignore")
    def at_row(self, x: Any, formula: Callable[[Namespace, Any], Array]) -> Any:
        """`formula` at one value, which is a block of one row and one entry."""
        encoder = self.dist_to_encoder()
        return formula(np, encoder.block(encoder.as_array([x]), 0))[0]

    def seq_log_density(self, x: Encoding) -> Floats:
        return to_numpy(map_rows(np, x, self.score))

    def backend_seq_log_density(self, x: Encoding, engine: Any) -> Array:
        return map_rows(self.namespace(engine), x, self.score)

    def log_likelihood(self, data: Any, weights: Any = None) -> float:
        """The weighted sum of the log-densities. As in `fit`, a row of weight 0 may hold anything."""
        return self._likelihood_and_size(data, weights)[0]

    def aic(self, data: Any, weights: Any = None, *, estimator: "Estimator | None" = None) -> float:
        """Akaike's criterion. `estimator` is the one that fitted this law, if it frees or fixes other parameters."""
        return 2 * (estimator or self.estimator()).count_parameters(self) - 2 * self.log_likelihood(data, weights)

    def bic(self, data: Any, weights: Any = None, *, estimator: "Estimator | None" = None) -> float:
        """The Bayesian criterion, in which the total weight is the number of rows."""
        log_likelihood, size = self._likelihood_and_size(data, weights)
        return math.log(size) * (estimator or self.estimator()).count_parameters(self) - 2 * log_likelihood

    def _likelihood_and_size(self, data: Any, weights: Any) -> tuple[float, float]:
        encoder = self.dist_to_encoder()
        values = encoder.as_array(data)
        weights = np.ones(len(values)) if weights is None else non_negative("weights", weights, len(values))
        if not (counted := weights > 0).any():
            raise ValueError("a likelihood needs a row of positive weight")
        if values.dtype.kind in "fO":  # with rows dropped, an error would name the wrong one
            values = np.where(counted, values, math.inf)
        scores = self.seq_log_density(encoder.seq_encode(values))
        return float((weights[counted] * scores[counted]).sum()), float(weights.sum())

    def to_dict(self) -> dict[str, Any]:
        """This law as the plain data that the `mixture_*` functions take. Names and keys are left behind."""
        from .plain import as_plain  # which knows every family

        return as_plain(self)

    def sampler(self, seed: int | None = None) -> "Sampler":
        return Sampler(self, seed)

    def namespace(self, engine: Any) -> Namespace:
        """The namespace of `engine`, which every component must support."""
        ready = self.compute_capabilities().engine_ready
        if (name := engine_name(engine)) not in ready:
            raise ValueError(f"this distribution runs on {' and '.join(ready)}, not on {name}")
        return namespace(name)


class Sampler:
    """Draws from `dist`. A seed fixes the sequence of draws, however they are batched."""

    def __init__(self, dist: Distribution, seed: int | None = None) -> None:
        self.dist = dist
        self._draw = dist.drawer(np.random.default_rng(seed))

    def __copy__(self) -> Self:
        """Even a shallow copy gets streams of its own, so that drawing from it leaves the original as it is."""
        return copy.deepcopy(self, {id(self.dist): self.dist})

    def sample(self, size: int | None = None, *, batched: bool = True) -> Any:
        """One draw, or a list of `size` draws."""
        if size is None:
            return self._draw(1).tolist()[0]
        require_room("size", size := as_count("size", size), LISTED_BYTES)
        if not batched:
            return [self.sample() for _ in range(size)]
        draws: list[Any] = []
        for _, chunk in in_chunks(self._draw, size):
            # Making the floats is most of the time. A memoryview hands them over without a list in between.
            draws += chunk.data if chunk.dtype == np.float64 else chunk.tolist()
        return draws


class Accumulator(ABC):
    """Gathers statistics. A call that raises leaves them as they were."""

    _stream: Stream | None = None

    @abstractmethod
    def value(self) -> Any:
        """The statistics, which later updates do not change."""

    @abstractmethod
    def from_value(self, x: Any) -> Self: ...

    @abstractmethod
    def merge(self, first: Any, second: Any) -> Any:
        """The sum of two values."""

    @abstractmethod
    def mass(self, value: Any) -> float:
        """The total weight behind a value."""

    @abstractmethod
    def summarise(self, xp: Namespace, block: Any, weights: Array, estimate: Any) -> Any:
        """The value for one block, given a weight for each of its entries."""

    @abstractmethod
    def leaf_supports(self, block: Any) -> list[tuple[NDArray[np.bool_], bool]]:
        """For each leaf, depth first: the entries that its family supports, and whether it has an atom."""

    @abstractmethod
    def summarise_shares(self, block: Any, shares: Iterator[Floats]) -> Any:
        """The value for one block, given the weights that go to each leaf."""

    @abstractmethod
    def key_merge(self, stats_dict: dict[str, Any]) -> None:
        """Add the statistics that have a key to the pool under that key."""

    @abstractmethod
    def key_replace(self, stats_dict: dict[str, Any]) -> None:
        """Take the pooled statistics for each key."""

    @abstractmethod
    def acc_to_encoder(self) -> Encoder: ...

    def combine(self, suff_stat: Any) -> Self:
        return self.from_value(self.merge(self.value(), suff_stat))

    def update(self, x: Any, weight: float, estimate: Any) -> None:
        self.seq_update(self.acc_to_encoder().seq_encode([x]), [weight], estimate)

    def seq_update(self, x: Encoding, weights: Any, estimate: Any) -> None:
        self._update(np, x, weights, estimate)

    def seq_update_engine(self, x: Encoding, weights: Any, estimate: Any, engine: Any) -> None:
        self._update(namespace(engine) if estimate is None else estimate.namespace(engine), x, weights, estimate)

    def initialize(self, x: Any, weight: float, rng: Any) -> None:
        self.seq_initialize(self.acc_to_encoder().seq_encode([x]), [weight], rng)

    def seq_initialize(self, x: Encoding, weights: Any, rng: Any) -> None:
        """Split each row's weight by a Dirichlet draw. `rng`, old style or new, seeds the first call."""
        self._seed(rng)
        self.seq_split(x, weights, lambda block, leaves: self._odds(block.rows, leaves).reshape(-1, leaves))

    def _seed(self, rng: Any) -> None:
        if self._stream is None:
            self._stream = Stream.seeded(np.random.default_rng(None if rng is None else int.from_bytes(rng.bytes(16))))

    def _odds(self, rows: int, leaves: int) -> Floats:
        assert self._stream is not None
        # A concentration below 1 gives most of a row to few components, which makes them differ more.
        return self._stream.gamma(1 / leaves, 1.0, rows * leaves)

    def seq_split(self, x: Encoding, weights: Any, odds: Callable[[Block, int], Floats]) -> None:
        """Split each row's weight over the leaves that support it, by `odds(block, number of leaves)`."""

        def split(block: Any, row_weights: Floats) -> Any:
            layout = block.layout
            insides, atoms = zip(*self.leaf_supports(block), strict=True)
            allowed = after_atoms(insides, atoms, layout.zero)
            if all(inside.all() for inside in allowed):
                allowed = [True] * len(atoms)
            else:
                require_support(np, layout.pool(row_weights), np.any(allowed, axis=0))
                allowed = [layout.spread(np, inside) for inside in allowed]
            shares = split_weight(row_weights, odds(layout, len(atoms)).T, allowed)
            return self.summarise_shares(block, map(layout.pool, shares))

        self.gather(x, weights, split)

    def gather(self, x: Encoding, weights: Any, summarise: Callable[[Any, Floats], Any]) -> None:
        """Add `summarise(block, its rows' weights)` for every block."""
        weights = non_negative("weights", weights, count_rows(x))
        total, start = self.value(), 0
        with np.errstate(all="ignore"):
            for block in blocks(x):
                row_weights = weights[start : start + block.layout.rows]
                try:
                    total = self.merge(total, summarise(block, row_weights))
                except UnsupportedEntries as found:
                    rows = block.layout.spread(np, found.entries) & (row_weights > 0)
                    raise UnsupportedRowError(start + int(rows.argmax()), found.cause) from None
                start += len(row_weights)
        self.from_value(total)

    def _update(self, xp: Namespace, x: Encoding, weights: Any, estimate: Any) -> None:
        def summarise(block: Any, row_weights: Floats) -> Any:
            return self.summarise(xp, block.on(xp), entry_weights(xp, block, row_weights), estimate)

        self.gather(x, weights, summarise)


# The next two take a number for each leaf, or an array for each leaf.


def after_atoms(insides: Sequence[Any], atoms: Sequence[bool], zero: Any) -> Sequence[Any]:
    """Which leaves may take a row, given which support it: a 0 goes to those with an atom, if there are any."""
    if zero is None or not any(atoms):
        return insides
    return [inside if atom else inside & (zero ^ True) for inside, atom in zip(insides, atoms, strict=True)]


def split_weight(weight: Any, odds: Iterable[Any], allowed: Iterable[Any]) -> list[Any]:
    """Each leaf's share of a row's weight, in proportion to the odds of those that are allowed."""
    shares = [each + 1e-290 for each in odds]  # odds may all have underflowed
    for k, inside in enumerate(allowed):
        if inside is not True:
            shares[k] *= inside
    total = sum(shares, 1e-307)  # not 0, even where no leaf is allowed
    for k in range(len(shares)):
        shares[k] /= total
        shares[k] *= weight
    return shares


def entry_weights(xp: Namespace, block: Any, row_weights: Floats) -> Array:
    pooled = block.layout.pool(row_weights)
    # Compiled loops and PyTorch both want contiguous, writable memory.
    return xp.asarray(as_floats("weights", pooled))


class UnsupportedEntries(Exception):
    """Tells `Accumulator.gather`, which knows the rows, which entries of a block have no support."""

    def __init__(self, entries: Array, cause: str) -> None:
        self.entries, self.cause = to_numpy(entries), cause


def require_support(
    xp: Namespace, weights: Array, supported: Array, cause: str = "no component supports its value"
) -> None:
    if xp.any(entries := (weights > 0) & ~supported):
        raise UnsupportedEntries(entries, cause)


class AccumulatorFactory(ABC):
    @abstractmethod
    def make(self) -> Accumulator: ...


class Estimator(ABC):
    """Turns statistics into a distribution."""

    @property
    @abstractmethod
    def penalised(self) -> bool:
        """Whether a pseudo-count pulls the estimate away from the maximum of the likelihood."""

    @abstractmethod
    def accumulator_factory(self) -> AccumulatorFactory: ...

    @abstractmethod
    def maximise(self, value: Any, previous: Any) -> Distribution:
        """The M-step. Whatever got no mass stays as in `previous`, or as when this estimator was made."""

    @abstractmethod
    def unchanged(self, previous: Any) -> Distribution:
        """`previous`, or if that is None the distribution that stands in for it."""

    def count_parameters(self, model: Any, tied: set[str] | None = None) -> int:
        """How many parameters of `model` this fits. Keys in `tied` are counted already, and new ones are added."""
        raise NotImplementedError(f"{type(self).__name__} does not count its parameters")

    def estimate(self, nobs: float | None, suff_stat: Any) -> Distribution:
        """`nobs` is unused: the statistics carry their own weight."""
        return self.maximise(suff_stat, None)


def is_first(key: str | None, tied: set[str]) -> bool:
    """Whether no earlier part had this key, which now joins `tied`."""
    if key is None:
        return True
    first = key not in tied
    tied.add(key)
    return first
