"""The same, with every argument and every answer rounded to single precision, and draws from the legacy generator."""

import numpy as np

from tests.zoo.families._laws import OPERATIONS

PRECISION = "float32"


class _Legacy(np.random.RandomState):
    def vonmises(self, mean, kappa, n):
        return np.random.Generator(self._bit_generator).vonmises(mean, kappa, n)


def _rounded(value):
    if isinstance(value, np.random.Generator):
        return _Legacy(value.bit_generator)
    exact = isinstance(value, int) or np.asarray(value).dtype.kind == "i"
    return value if exact else np.asarray(value, dtype=np.float32).astype(float)[()]


def _single(function):
    return lambda *given: np.asarray(function(*map(_rounded, given)), dtype=np.float32)


globals().update({name: _single(function) for name, function in OPERATIONS.items()})
