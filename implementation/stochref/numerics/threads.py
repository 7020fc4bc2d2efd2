"""Share a compiled loop between threads.

Threads live for one call, so there is no pool to break after a fork or under concurrent callers, as Numba's
own threading layers do. `NUMBA_NUM_THREADS` caps their number.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba
import numpy as np

from stochref.arguments import Floats

# Starting a thread takes about 0.1 ms, so each must get several times that much work.
_NANOSECONDS_PER_THREAD = 500_000


def spread(loop: Callable[..., None], items: int, nanoseconds_each: float, *arguments: Any) -> None:
    """Call `loop(start, stop, *arguments)` on ranges that together cover `items`."""
    threads = min(int(items * nanoseconds_each) // _NANOSECONDS_PER_THREAD, items)
    if threads < 2 or (threads := min(threads, numba.config.NUMBA_NUM_THREADS)) < 2:
        loop(0, items, *arguments)
        return
    edges = [items * k // threads for k in range(threads + 1)]
    with ThreadPoolExecutor(threads - 1) as pool:
        others = [pool.submit(loop, edges[k], edges[k + 1], *arguments) for k in range(1, threads)]
        loop(0, edges[1], *arguments)
        for other in others:
            other.result()


def mapped(loop: Callable[..., None], nanoseconds_each: float, points: Floats, *arguments: Any) -> Floats:
    """One value for each point, from `loop(start, stop, points, *arguments, out)`."""
    out = np.empty(points.size)
    spread(loop, points.size, nanoseconds_each, points, *arguments, out)
    return out
