"""Read a subject's answer as the numbers that it should be, or say what it is instead."""

import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.subjects.faults import WrongAnswer
from stochcheck.subjects.named import NamedList, NamedVector
from stochcheck.subjects.strays import COUNTED


def numbers(answer: Any, shape: Sequence[int] | None, quantity: str = "the result") -> Floats:
    """The answer as float64, of the given shape. A single number may come wrapped in an array."""
    try:
        array = np.asarray(answer)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "biuf":
        raise WrongAnswer(quantity, "numbers", reprlib.repr(answer))
    if shape is not None and array.shape != tuple(shape):
        if shape or array.size != 1:
            raise WrongAnswer(f"the shape of {quantity}", str(tuple(shape)), str(array.shape))
        array = array.reshape(())
    return array.astype(float, copy=False)


def draws(answer: Any, shape: Sequence[int] | None, low: float = -np.inf, high: float = np.inf) -> Floats:
    """The answer as finite numbers of the given shape, from `low` to `high`."""
    array = numbers(answer, shape, "the draws")
    if (strays := COUNTED.get()) is not None:
        strays.values += array.size
    for extreme in (array.min(), array.max()) if array.size else ():
        if not (np.isfinite(extreme) and low <= extreme <= high):
            wanted = "a finite number" + f" from {low:g}" * (low > -np.inf) + f" up to {high:g}" * (high < np.inf)
            if strays is not None:
                return strays.replaced(array, low, high, wanted)
            raise WrongAnswer("a draw", wanted, repr(float(extreme)))
    return array


def parts(answer: Any, *names: str) -> list[Any]:
    """The members of an answer that is a sequence of the named things."""
    answer = answer.members if isinstance(answer, NamedList) else answer
    if not (isinstance(answer, list | np.ndarray) and len(answer) == len(names)):
        raise WrongAnswer("the result", f"({', '.join(names)})", reprlib.repr(answer))
    return list(answer)


def fields(answer: Any, *names: str) -> list[Any]:
    """The named members of an answer that is a dictionary."""
    answer = answer.named if isinstance(answer, NamedVector) else answer
    if not (isinstance(answer, dict) and answer.keys() >= set(names)):
        raise WrongAnswer("the result", f"a dictionary with {', '.join(names)}", reprlib.repr(answer))
    return [answer[name] for name in names]


@dataclass(frozen=True)
class Joined:
    """One part of the results of repeated calls, flattened and joined."""

    values: Floats
    lengths: Ints

    def rows(self, length: int, quantity: str = "the result") -> Floats:
        """A row for each call, which must have given `length` numbers."""
        if (wrong := self.lengths[self.lengths != length]).size:
            raise WrongAnswer(f"the size of {quantity}", str(length), str(wrong[0]))
        return self.values.reshape(len(self.lengths), length)
