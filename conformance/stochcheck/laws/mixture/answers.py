"""Read the model that a subject returns. Whatever is malformed in it is a wrong answer."""

import reprlib
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from stochcheck.families.family import Family
from stochcheck.families.shares import STRAY_SHARE
from stochcheck.laws.mixture.counts import Categorical
from stochcheck.laws.mixture.oracle import Mixture
from stochcheck.spec import WrongAnswer, fields, numbers

WIDEST = 1e140
"""No case has a right parameter beyond this or its inverse, and inside them the oracle cannot overflow."""


def read_model(answer: Any, before: Mixture, with_mass: Collection[int], points: Collection[int] = ()) -> Mixture:
    """The model after a step. Components without mass are unspecified, so they are taken from `before` unread.
    So are the `points`, once they are seen to have stayed."""
    weights, components = fields(answer, "weights", "components")
    size = len(before.components)
    if not (isinstance(components, list) and len(components) == size):
        raise WrongAnswer("the new components", f"a list of {size}", reprlib.repr(components))
    for k in points:
        _require_same_point(components[k], before.components[k])
    return Mixture(
        _probabilities(numbers(weights, (size,), "the new weights"), "the new weights"),
        [_component(components[k], old) if k in with_mass else old for k, old in enumerate(before.components)],
    )


def _require_same_point(answer: Any, old: Family) -> None:
    """A component with all its mass at one value gets no other row, so its maximiser is where it stands."""
    for name in _parameter_names(answer, old):
        quantity, right = f"the new {old.name} {name}", getattr(old, name)
        if isinstance(old, Categorical):
            value = np.array(_categorical(answer[name], len(right)).probabilities)
        else:
            value = numbers(answer[name], (), quantity)
        if not np.all(np.abs(value - right) <= STRAY_SHARE):
            raise WrongAnswer(f"{quantity}, from the end of its range", f"{right}, or nearly", repr(value.tolist()))


def _parameter_names(answer: Any, old: Family) -> list[str]:
    names = list(vars(old))
    if not (isinstance(answer, dict) and answer.keys() >= {"family", *names} and str(answer["family"]) == old.name):
        raise WrongAnswer("a new component", f"a {old.name} with {', '.join(names)}", reprlib.repr(answer))
    return names


def _component(answer: Any, old: Family) -> Family:
    names = _parameter_names(answer, old)
    if isinstance(old, Categorical):
        return _categorical(answer["probabilities"], len(old.probabilities))
    parameters: dict[str, Any] = {}
    for name in names:
        quantity = f"the new {old.name} {name}"
        value = float(numbers(answer[name], (), quantity))
        if name in old.fixed:
            # It may have been through single precision.
            if not abs(value - getattr(old, name)) <= 2.0**-23 * getattr(old, name):
                raise WrongAnswer(quantity, f"{getattr(old, name)}, as it is not estimated", repr(value))
            continue
        low, high = -WIDEST if name in old.locations else 1 / WIDEST, 1 if name == "p" else WIDEST
        if not low <= value <= high:
            raise WrongAnswer(f"{quantity} (not valid)", "a value that the family allows", repr(value))
        parameters[name] = value
    return replace(old, **parameters)


def _categorical(answer: Any, length: int) -> Categorical:
    """Zeros at the end may be left off, or added."""
    quantity = "the new categorical probabilities"
    given = _probabilities(numbers(answer, None, quantity), quantity)
    if given.ndim != 1 or given[length:].any():
        raise WrongAnswer(quantity, f"a list of {length}", reprlib.repr(given.tolist()))
    return Categorical(np.append(given, np.zeros(length))[:length].tolist())


def _probabilities(values: Any, quantity: str) -> Any:
    """The sum is held loosely here, since each value is then judged at the check's own tolerance. Running sums
    over the longest data can be 0.4% off in single precision."""
    if not (np.all(values >= 0) and abs(values.sum() - 1) < 1e-2):
        raise WrongAnswer(f"{quantity} (not valid)", "probabilities that sum to 1", reprlib.repr(values.tolist()))
    return values
