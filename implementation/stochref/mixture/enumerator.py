"""The values of a discrete mixture, from the most probable down."""

import heapq
import math
from itertools import count, islice
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .base import Enumeration

if TYPE_CHECKING:
    from .distribution import HeterogeneousMixtureDistribution

BATCH = 64


class HeterogeneousMixtureEnumerator:
    """Yields each value of positive probability once, with its log-probability.

    This is the threshold algorithm of Fagin, Lotem and Naor. The components list their own values in
    descending order, so an unseen value is no more probable than the mixture of their latest
    probabilities. A value is yielded once it reaches that bound.
    """

    def __init__(self, dist: "HeterogeneousMixtureDistribution") -> None:
        self.dist = dist
        sources = [component.enumerator() for component in dist.components]
        self._pairs = self._descend({k: sources[k] for k in dist.present})

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> tuple[Any, float]:
        return next(self._pairs)

    def _descend(self, sources: dict[int, Enumeration]) -> Enumeration:
        encoder = self.dist.dist_to_encoder()
        latest = dict.fromkeys(sources, 0.0)
        seen: set[Any] = set()
        waiting: list[tuple[float, int, Any]] = []
        arrival = count()  # breaks ties, since labels need not be comparable
        bound = 0.0
        while bound > -math.inf:
            k = max(latest, key=lambda k: latest[k] + math.log(self.dist.present[k]))
            batch = list(islice(sources[k], BATCH))
            latest[k] = batch[-1][1] if len(batch) == BATCH else -math.inf
            fresh = [value for value, _ in batch if value not in seen]
            seen.update(fresh)
            scores = self.dist.seq_log_density(encoder.seq_encode(fresh)).tolist()
            for value, score in zip(fresh, scores, strict=True):
                heapq.heappush(waiting, (-score, next(arrival), value))
            bound = self._mix(latest)
            while waiting and -waiting[0][0] >= bound:
                cost, _, value = heapq.heappop(waiting)
                yield value, -cost

    def _mix(self, scores: dict[int, float]) -> float:
        with np.errstate(all="ignore"):
            blend = self.dist.blend_scores(np, {k: np.array([score]) for k, score in scores.items()})
            return float(blend.log_density(np)[0])
