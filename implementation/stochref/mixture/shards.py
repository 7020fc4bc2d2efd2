"""The data of a fit, encoded once and kept where it lives: in this process, or on Dask workers."""

import math
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import Floats

from .encoding import Encoding, HeterogeneousMixtureDataEncoder
from .errors import UnsupportedRowError, non_negative, vector

Result = TypeVar("Result")


def encode_weighted(
    encoder: HeterogeneousMixtureDataEncoder, values: NDArray[Any], weights: Floats, first_row: int = 0
) -> Encoding:
    """Encode rows of which those without weight may hold anything, NaN included."""
    if len(weights) and weights.min() == 0 and values.dtype.kind in "fO":  # integer labels stay integers
        values = np.where(weights > 0, values, math.inf)
    return encoder.seq_encode(values, first_row)


@dataclass(frozen=True, eq=False, repr=False)
class Shard:
    """Consecutive rows of the data."""

    encoded: Encoding
    weights: Floats
    first_row: int

    @classmethod
    def of(cls, encoder: HeterogeneousMixtureDataEncoder, data: Any, weights: Any, first_row: int) -> "Shard":
        values = encoder.as_array(data)
        rows = len(values)
        weights = np.ones(rows) if weights is None else non_negative("weights", weights, rows, first_row)
        return cls(encode_weighted(encoder, values, weights, first_row), weights, first_row)

    def __sizeof__(self) -> int:
        """About a vector for each encoding and one of weights. Dask weighs the cost of moving a shard by this."""
        return self.weights.nbytes * (1 + len(self.encoded[1]))

    def run(self, job: Callable[["Shard"], Result]) -> Result | ValueError:
        """A fault of the data comes back as a value: raised, each worker would log it as its own failure."""
        try:
            return job(self)
        except UnsupportedRowError as error:
            return UnsupportedRowError(self.first_row + error.row, error.cause)
        except ValueError as error:
            return error


class Shards(Protocol):
    rows: int

    def map(self, job: Callable[[Shard], Result]) -> list[Result]:
        """The result of `job` for each shard, in the order of the rows."""


def _checked(results: list[Any]) -> list[Any]:
    for result in results:
        if isinstance(result, ValueError):
            raise result
    return results


class LocalShards:
    def __init__(self, encoder: HeterogeneousMixtureDataEncoder, data: Any, weights: Any) -> None:
        self._shard = Shard.of(encoder, data, weights, 0)
        self.rows = len(self._shard.weights)

    def map(self, job: Callable[[Shard], Result]) -> list[Result]:
        return _checked([self._shard.run(job)])


class DaskShards:
    """A shard for each chunk of a Dask array. If a worker dies, Dask rebuilds its shards from their source."""

    def __init__(self, encoder: HeterogeneousMixtureDataEncoder, data: Any, weights: Any) -> None:
        import dask.array

        self._dask: Any = dask
        data = self._column("the data", data)
        self.rows = len(data)
        parts = [None] * data.npartitions
        if weights is not None:
            weights = self._column("weights", weights)
            if len(weights) != self.rows:
                raise ValueError(f"weights must have {self.rows} entries, not {len(weights)}")
            parts = weights.rechunk(data.chunks).to_delayed()
        starts = np.cumsum((0, *data.chunks[0][:-1])).tolist()
        encode = self._dask.delayed(Shard.of)
        triples = zip(data.to_delayed(), parts, starts, strict=True)
        self._shards = self._dask.persist(*(encode(encoder, *triple) for triple in triples))

    def map(self, job: Callable[[Shard], Result]) -> list[Result]:
        # Each pass is a task group of its own. In one large group on few shards, the scheduler would take the
        # tasks for roots, and place them without regard to where their shards are.
        run, group = self._dask.delayed(Shard.run), f"mixture-pass-{uuid.uuid4().hex}"
        tasks = (run(shard, job, dask_key_name=(group, index)) for index, shard in enumerate(self._shards))
        return _checked(list(self._dask.compute(*tasks)))

    def _column(self, name: str, values: Any) -> Any:
        array = self._dask.array.asarray(values if hasattr(values, "__dask_graph__") else vector(name, values))
        if math.isnan(array.size):
            array = array.copy().compute_chunk_sizes()
        if array.ndim != 1 and array.shape[1:] != (1,):
            raise ValueError(f"{name} must be one-dimensional, not of shape {array.shape}")
        return array.reshape(-1)


def distribute(encoder: HeterogeneousMixtureDataEncoder, data: Any, weights: Any) -> Shards:
    return (DaskShards if hasattr(data, "__dask_graph__") else LocalShards)(encoder, data, weights)
