"""The suite's cases as Hypothesis strategies, for properties of your own."""

import copy
import os
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st

from stochcheck.errors import UsageError
from stochcheck.laws import catalogue
from stochcheck.spec.space import Axis, Case, Choice, Space
from stochcheck.subjects.python_host import wire
from stochcheck.subjects.python_host.arguments import build

__all__ = ["cases"]

_STEPS = 2003
"""The values of an axis. It is a prime, or every layout would be a round number."""


def cases(name: str, *, extensions: Sequence[str | os.PathLike[str]] = ()) -> st.SearchStrategy[Case]:
    """The cases of a check, such as "gp.posterior", or of a law's first check, such as "tweedie".

    Each is a dictionary of parameters, with those that follow from them, and shrinks towards the plain values.
    `extensions` are the files or modules that declare laws of your own.
    """
    known = catalogue.load([extensions] if isinstance(extensions, str) else [os.fspath(one) for one in extensions])
    if not (checks := known.select([name], "strict")):
        raise UsageError(f"the law {name} has no check, and so no cases")
    check = checks[0]
    law = next(law for law in known.laws if check in law.checks)
    taken = {parameter for operation in check.operations for parameter in known.operations[operation].example}

    def completed(given: Case) -> Case:
        case = copy.deepcopy(check.space.complete(given))  # A test may alter what it gets.
        arguments = {key: value for key, value in law.arguments(case).items() if key in taken}
        # By way of the wire, so that they are what a Python subject gets: a kernel is a function.
        line, payload = wire.packed({"arguments": arguments})
        return case | dict(wire.decode(line["arguments"], payload, partial(build, rng=np.random.default_rng(0))))

    return _given(check.space).map(completed)


def _given(space: Space) -> st.SearchStrategy[Case]:
    examples = [one for one in space.examples if not space.costly(space.complete(one))] or space.examples
    fixed = st.sampled_from(examples or [{}])
    if not space.is_swept:
        return fixed
    swept = st.fixed_dictionaries({name: _values(axis, space.plainest[name]) for name, axis in space.axes.items()})
    # About one case in ten is an example. Both are always drawn, or the example's shorter draw would count as simpler.
    return st.builds(lambda lot, case, example: example if lot == 9 else case, st.integers(0, 9), swept, fixed)


def _values(axis: Axis, plain: Any) -> st.SearchStrategy[Any]:
    if isinstance(axis, Choice):
        return st.sampled_from(axis.values)
    # Landmarks are repeated, to be met more often. The order is up from the plain value, and then down from it.
    values = [plain, *axis.landmarks() * 50, *(axis.at(step / _STEPS) for step in range(_STEPS))]
    values.sort(key=lambda value: (value < plain, abs(value - plain)))
    # Hypothesis spreads bytes evenly, where its integers crowd towards 0.
    return st.binary(min_size=2, max_size=2).map(lambda two: values[int.from_bytes(two) * len(values) >> 16])
