"""Starting points for EM: each leaf begins with the data around a quantile of its own.

Splitting every row at random would give all leaves nearly the same statistics once there are many rows, and
EM leaves such a saddle slowly. Here a row's split depends on its value alone, so sharding cannot change it.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from stochref.arguments import Floats

from .encoding import Block, blocks
from .shards import Shard, Shards

SURVEY_ROWS = 2048
# Every leaf gets a little of every row, so that none starts on a single value.
LEAST_ODDS = 1e-6


@dataclass(frozen=True)
class Ranks:
    """The data's distribution function, estimated from evenly spaced rows."""

    values: Floats
    levels: Floats

    @classmethod
    def survey(cls, shards: Shards) -> "Ranks":
        stride = max(1, shards.rows // SURVEY_ROWS)
        x, weights = np.concatenate(shards.map(partial(_every_nth, stride)), axis=1)
        if not weights.any() and stride > 1:  # the rows that count are so few that they all fell in between
            x, weights = np.concatenate(shards.map(partial(_every_nth, 1)), axis=1)
        values, places = np.unique(x, return_inverse=True)
        masses = np.bincount(places, weights)
        return cls(values, (masses.cumsum() - masses / 2) / masses.sum())

    def odds(self, seed: int, block: Block, leaves: int) -> Floats:
        """For each row and leaf, how near the row is to the leaf's quantile."""
        rng = np.random.default_rng(seed)
        centres = (rng.permutation(leaves) + rng.random(leaves)) / leaves
        distances = np.subtract.outer(np.interp(block.x, self.values, self.levels), centres) * leaves
        return np.asarray(block.spread(np, np.exp(-8 * distances**2) + LEAST_ODDS))


def _every_nth(stride: int, shard: Shard) -> Floats:
    """The values and the weights of those rows, counted over all shards, that have weight."""
    picked, start = [], 0
    for block in blocks(shard.encoded):
        layout = block.layout
        rows = slice(-(shard.first_row + start) % stride, None, stride)
        pairs = np.array([layout.spread(np, layout.x)[rows], shard.weights[start : start + layout.rows][rows]])
        picked.append(pairs[:, pairs[1] > 0])
        start += layout.rows
    return np.concatenate(picked, axis=1)
