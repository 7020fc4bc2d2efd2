"""Draws that the law cannot give. Where a waiver allows a share of them, they are counted and the rest are judged."""

from collections import Counter
from contextvars import ContextVar
from dataclasses import dataclass, field

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.subjects.faults import WrongAnswer

FEWEST_IN_A_LOST_CALL = 32
"""A call of this many values that has nothing but strays has gone wrong as a whole, and not draw by draw."""


class NothingButStrays(WrongAnswer):
    """A small call left no draw to judge. Its strays have been counted."""


@dataclass
class Strays:
    values: int = 0
    counts: Counter[str] = field(default_factory=Counter)

    def replaced(self, array: Floats, low: float, high: float, wanted: str) -> Floats:
        """The draws, with a sound one in place of each that has a stray value."""
        finite = np.isfinite(array)
        kinds = {"NaN": np.isnan(array), "infinite": np.isinf(array)}
        kinds |= {"below the support": finite & (array < low), "above the support": finite & (array > high)}
        counts = Counter({kind: int(found.sum()) for kind, found in kinds.items() if found.any()})
        stray = np.any(list(kinds.values()), axis=0).reshape(len(np.atleast_1d(array)), -1).any(axis=1)
        commonest = counts.most_common(1)[0][0]
        if stray.all() and array.size >= FEWEST_IN_A_LOST_CALL:
            raise WrongAnswer(f"every draw of a call ({commonest})", wanted, commonest)
        self.counts += counts
        if stray.all():
            raise NothingButStrays("a draw", wanted, commonest)
        sound, mended = np.flatnonzero(~stray), array.copy()
        # From evenly spread places, so that no lag is favoured.
        mended[stray] = array[sound[(np.arange(stray.sum()) * 0.618034 % 1 * len(sound)).astype(int)]]
        return mended


COUNTED: ContextVar[Strays | None] = ContextVar("strays", default=None)
"""The engine sets this, so that a check reads its draws alike with a waiver and without."""
