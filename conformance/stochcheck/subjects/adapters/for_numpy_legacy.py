"""The samplers of NumPy's `RandomState`, which have the names of `Generator`'s and older algorithms."""

from typing import Any

import numpy as np
from for_numpy import SAMPLERS


def _legacy(sampler: Any) -> Any:
    return lambda *given: sampler(*given[:-1], np.random.RandomState(given[-1].bit_generator))


globals().update({name: _legacy(sampler) for name, sampler in SAMPLERS.items()})
