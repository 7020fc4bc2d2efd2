"""Data prepared once for many passes, in blocks small enough to stay in the processor's cache."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum
from numbers import Real
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import Floats, census
from stochref.data import as_labels, vector
from stochref.numerics.elementary import HUGE, SMALLEST

from .engines import Array, Namespace, log
from .special import log_peaks

BLOCK_ROWS = 16_000  # a vector stays under the 128 KiB from which malloc maps fresh pages for each
# Discrete data is scored once per distinct value of a block, so longer blocks save work.
DISCRETE_BLOCK_ROWS = 2**18

Support = Literal["real", "non_negative", "positive", "discrete"]
LEAST_VALUE = {"real": -HUGE, "non_negative": 0.0, "positive": SMALLEST}


class Block(NamedTuple):
    """Consecutive rows, encoded for one support. Continuous data has one entry per row."""

    support: Support
    x: Array  # entries outside the support are replaced by a harmless value
    outside: Array = None  # -inf outside the support and 0 inside; None if all are inside
    zero: Array = None  # which entries are 0; None if none is
    log_x: Array = None  # for the positive support
    log_peak: Array = None  # for the discrete support: see `special.log_peak`
    labels: Any = None  # for the discrete support: the entries as they were given
    entry_of_row: Array = None  # for the discrete support

    def on(self, xp: Namespace) -> "Block":
        """This block with its numbers on the engine `xp`."""
        if xp is np:
            return self
        numbers = (None if array is None else xp.asarray(array) for array in self[1:-2])
        return Block._make((self.support, *numbers, *self[-2:]))

    @property
    def layout(self) -> "Block":
        return self

    @property
    def rows(self) -> int:
        return int((self.x if self.entry_of_row is None else self.entry_of_row).shape[0])

    def pool(self, weights: Floats) -> Floats:
        """One weight per entry, from one per row."""
        if self.entry_of_row is None:
            return weights
        return np.asarray(np.bincount(self.entry_of_row, weights, len(self.labels)), dtype=np.float64)

    def spread(self, xp: Namespace, values: Array) -> Array:
        """One value per row, from one per entry."""
        return values if self.entry_of_row is None else xp.take(values, xp.asarray(self.entry_of_row), axis=0)


class MixtureBlock(NamedTuple):
    """The same rows as each component of a mixture needs them."""

    parts: list["Block | MixtureBlock"]

    def on(self, xp: Namespace) -> "MixtureBlock":
        return self if xp is np else MixtureBlock([part.on(xp) for part in self.parts])

    @property
    def layout(self) -> Block:
        """A leaf's block: they all have the same rows, entries and zeros."""
        return self.parts[0].layout


Encoding = list[Block] | tuple[list[NDArray[np.intp]], list[Any]]


def count_rows(encoding: Encoding) -> int:
    if isinstance(encoding, list) and encoding and isinstance(encoding[0], Block):
        return (len(encoding) - 1) * encoding[0].rows + encoding[-1].rows
    if isinstance(encoding, tuple) and len(encoding) == 2 and isinstance(encoding[1], list):
        return count_rows(encoding[1][0])
    raise ValueError("expected encoded data: pass it through dist_to_encoder().seq_encode first")


def blocks(encoding: Encoding) -> Iterator[Any]:
    """The blocks of what `seq_encode` returned, in the order of the rows."""
    if isinstance(encoding, list):
        return iter(encoding)
    tags, groups = encoding
    members = [tag.tolist() for tag in tags]
    return (_deal(members, row) for row in zip(*map(blocks, groups), strict=True))


def _deal(members: Iterable[list[int]], parts: Iterable[Block | MixtureBlock]) -> MixtureBlock:
    """Give each component the part of its group."""
    part_of = {component: part for group, part in zip(members, parts, strict=True) for component in group}
    return MixtureBlock([part_of[component] for component in range(len(part_of))])


class Reads(IntEnum):
    """What a distribution takes as data. Each kind includes those before it."""

    NUMBERS = 0
    LABELS = 1
    LABELS_AND_NONE = 2  # otherwise None is a missing value


class Encoder(ABC):
    """Prepares data for a distribution. Equal encoders give equal encodings."""

    reads: Reads

    @property
    @abstractmethod
    def discrete(self) -> bool: ...

    @abstractmethod
    def encode(self, values: NDArray[Any], first_row: int) -> Encoding:
        """`seq_encode` of an array that the encoding may keep."""

    @abstractmethod
    def block(self, rows: NDArray[Any], first_row: int) -> "Block | MixtureBlock":
        """All these rows as one block."""

    def seq_encode(self, x: Any, first_row: int = 0) -> Encoding:
        """`first_row` is the number by which errors name the first row."""
        values = self.as_array(x)
        # Continuous blocks are views, of a copy that the caller cannot change later.
        return self.encode(values if self.discrete else values.copy(), first_row)

    def as_array(self, x: Any) -> NDArray[Any]:
        """The data as doubles, or as it was given if a component takes labels."""
        if self.reads:
            return as_labels("the data", x, self.reads is Reads.LABELS_AND_NONE)
        return vector("the data", x)


@dataclass(frozen=True)
class LeafEncoder(Encoder):
    """Encodes data for every family on one support."""

    support: Support
    reads: Reads = field(default=Reads.NUMBERS, compare=False)  # so that counts and labels share an encoding

    @property
    def discrete(self) -> bool:
        return self.support == "discrete"

    def encode(self, values: NDArray[Any], first_row: int) -> list[Block]:
        step = DISCRETE_BLOCK_ROWS if self.discrete else BLOCK_ROWS
        starts = range(0, max(len(values), 1), step)
        return [self.block(values[start : start + step], first_row + start) for start in starts]

    def block(self, rows: NDArray[Any], first_row: int) -> Block:
        if self.discrete:
            _refuse_nan(rows, first_row)
            return _discrete_block(rows)
        strays, zeros = census(rows, least := LEAST_VALUE[self.support])
        x, outside = rows, None
        if strays:
            _refuse_nan(rows, first_row)
            x, outside = _mask(rows, (rows >= least) & (rows <= HUGE))
        log_x = log(np, x) if self.support == "positive" else None
        return Block(self.support, x, outside, rows == 0 if zeros else None, log_x)


LEAF_ENCODERS = {support: LeafEncoder(support) for support in get_args(Support)}


def _refuse_nan(rows: NDArray[Any], first_row: int) -> None:
    if np.count_nonzero(missing := rows != rows):
        raise ValueError(f"row {first_row + missing.argmax()} of the data is NaN or missing")


def _mask(x: Floats, inside: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    return np.where(inside, x, 1.0), np.where(inside, 0.0, -math.inf)


@np.errstate(all="ignore")
def _discrete_block(rows: NDArray[Any]) -> Block:
    if rows.dtype == object:
        entries: dict[Hashable, int] = {}
        entry_of_row = np.array([entries.setdefault(label, len(entries)) for label in rows], dtype=np.intp)
        labels = np.fromiter(entries, dtype=object)
        x = np.array([as_number(label) for label in labels], dtype=np.float64)
    else:
        x, entry_of_row = distinct(rows.astype(np.float64, copy=False))
        labels = x.astype(rows.dtype, copy=False)
    outside = None
    if census(x, 0.0)[0] or np.count_nonzero(x % 1):
        x, outside = _mask(x, (x >= 0) & (x % 1 == 0))
    peaks = log_peaks(np, x, x.max(initial=0))
    return Block("discrete", x, outside, log_peak=peaks, labels=labels, entry_of_row=entry_of_row)


def as_number(label: Any) -> float:
    """The label as a double, or NaN if it is not a number that fits in one."""
    if isinstance(label, np.timedelta64) or not isinstance(label, Real | Decimal | np.bool_):
        return math.nan
    try:
        return float(label)
    except OverflowError:
        return math.nan


def distinct(rows: Floats) -> tuple[Floats, NDArray[np.intp]]:
    """Sorted values that include all the rows, and each row's place among them."""
    if len(rows) < 2:
        return rows.copy(), np.zeros(len(rows), np.intp)
    if (span := rows.max() - (low := rows.min())) < len(rows):
        # Counts in a short range need no sorting.
        values = low + np.arange(int(span) + 1.0)
        places = (rows - low).astype(np.intp)
        if np.array_equal(values[places], rows):
            return values, places
    return np.unique(rows, return_inverse=True)


class HeterogeneousMixtureDataEncoder(Encoder):
    """Encodes the data once for each group of components whose encoders are equal."""

    def __init__(self, encoders: Sequence[Encoder]) -> None:
        self.encoders = list(encoders)
        self._discrete = one_kind(encoder.discrete for encoder in self.encoders)
        self.reads = max([encoder.reads for encoder in self.encoders])
        self.encoder_dict: dict[Encoder, list[int]] = {}
        for component, encoder in enumerate(self.encoders):
            self.encoder_dict.setdefault(encoder, []).append(component)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HeterogeneousMixtureDataEncoder) and self.encoders == other.encoders

    def __hash__(self) -> int:
        return hash(tuple(self.encoders))

    def __repr__(self) -> str:
        return f"HeterogeneousMixtureDataEncoder({self.encoders!r})"

    @property
    def discrete(self) -> bool:
        return self._discrete

    def encode(self, values: NDArray[Any], first_row: int) -> tuple[list[NDArray[np.intp]], list[Any]]:
        """The component indices of each group, and each group's encoding of all the data."""
        tags = [np.array(members, dtype=np.intp) for members in self.encoder_dict.values()]
        return tags, [encoder.encode(values, first_row) for encoder in self.encoder_dict]

    def block(self, rows: NDArray[Any], first_row: int) -> MixtureBlock:
        return _deal(self.encoder_dict.values(), [encoder.block(rows, first_row) for encoder in self.encoder_dict])


def one_kind(discrete: Iterable[bool]) -> bool:
    """Whether the components are discrete, given that of each."""
    kinds = set(discrete)
    if not kinds:
        raise ValueError("a mixture needs at least one component")
    if len(kinds) > 1:
        raise ValueError(
            "count and continuous components cannot be mixed: "
            "the sum of a probability and a density would depend on the units of the data"
        )
    return kinds.pop()
