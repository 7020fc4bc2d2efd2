"""Random bits for compiled code: xoshiro256++ streams, seeded from the caller's generator.

A sampler cuts its output into blocks of fixed size, and each block has its own stream. Draws thus do not
depend on how the blocks are shared between threads.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from stochref.arguments import Floats
from stochref.numerics.compiled import helper, inlined

# A pointer to four words of state. It lives on the stack, which spares each draw a reference count.
Stream = Any

BLOCK = 8192


def draw_seeds(rng: np.random.Generator, items: int, block: int = BLOCK) -> Floats:
    """212 bits for each block. Doubles are the quickest request that every bit generator fills alike."""
    if not isinstance(rng, np.random.Generator):
        raise TypeError(f"rng must be a numpy.random.Generator, got {type(rng).__name__}")
    return rng.random((-(-items // block), 4))


def _allocate(typing_context: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_value_type(types.uint64), size=4)

    return types.CPointer(types.uint64)(), emit


# Valid until the function that called it returns.
new_stream: Callable[[], Stream] = intrinsic(_allocate)


@helper
def seed_stream(stream: Stream, seeds: Floats, block: int) -> None:
    """Spread each seed over a whole word with SplitMix64's finaliser."""
    for word in range(4):
        z = np.uint64(seeds[block, word] * 2.0**53) + np.uint64(0x9E3779B97F4A7C15)
        z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        stream[word] = z ^ (z >> np.uint64(31))


@inlined
def next_word(stream: Stream) -> Any:
    a, b, c, d = stream[0], stream[1], stream[2], stream[3]
    total = a + d
    c ^= a
    d ^= b
    stream[0] = a ^ d
    stream[1] = b ^ c
    stream[2] = c ^ (b << np.uint64(17))
    stream[3] = (d << np.uint64(45)) | (d >> np.uint64(19))
    return ((total << np.uint64(23)) | (total >> np.uint64(41))) + a


@inlined
def uniform(stream: Stream) -> float:
    """A multiple of 2^-53 in [0, 1)."""
    return float(np.int64(next_word(stream) >> np.uint64(11))) * 2.0**-53
