"""What a numerical check yields."""

import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from stochcheck.evidence.tolerance import Comparison
from stochcheck.subjects.answers import numbers
from stochcheck.subjects.faults import Raised, WrongAnswer


class Abstain(Exception):
    """The oracle cannot judge this case. The case is listed, and never counted as a pass."""


@dataclass(frozen=True)
class Held:
    """A yes-or-no claim that turned out true."""


Claims: TypeAlias = Iterator[Comparison | Held]


def only_claims(yielded: Any) -> Claims:
    """What a check yields. Anything but a claim, such as the False of a bare comparison, must not count as a pass."""
    for claim in yielded if isinstance(yielded, Iterable) else [yielded]:
        if not isinstance(claim, Comparison | Held):
            raise TypeError(f"a numerical check must yield close, holds or refuses (got {reprlib.repr(claim)})")
        yield claim


def close(
    quantity: str,
    observed: Any,
    expected: ArrayLike,
    *,
    scale: ArrayLike | None = None,
    conditioning: ArrayLike = 0.0,
    at: Mapping[str, ArrayLike] | None = None,
) -> Comparison:
    """Claim that the subject's answer has the expected shape and values. The scale defaults to the value."""
    if not isinstance(at, Mapping | None):
        raise TypeError('`at` names the inputs that belong to each value, as in at={"x": x}')
    right = np.asarray(expected, dtype=float)
    natural = np.abs(right) if scale is None else scale
    return Comparison(quantity, numbers(observed, right.shape, quantity), right, natural, conditioning, at or {})


def holds(condition: object, quantity: str, expected: str, observed: object) -> Held:
    """Claim something that needs no tolerance."""
    if not condition:
        shown = observed.tolist() if isinstance(observed, np.ndarray | np.generic) else observed
        raise WrongAnswer(quantity, expected, shown if isinstance(shown, str) else reprlib.repr(shown))
    return Held()


def refuses(quantity: str, operation: Callable[..., Any], *arguments: Any) -> Held:
    """Claim that invalid arguments get an error or NaN, and never a plausible number."""
    try:
        answer = operation(*arguments)
    except Raised:
        return Held()
    return holds(_has_nan(answer), quantity, "a refusal or NaN", answer)


def _has_nan(answer: Any) -> bool:
    if isinstance(answer, dict | list):
        return any(map(_has_nan, answer.values() if isinstance(answer, dict) else answer))
    return isinstance(answer, float | np.ndarray) and bool(np.isnan(answer).any())
