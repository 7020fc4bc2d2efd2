"""What is required of every operation."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from stochcheck.arrays import Bools
from stochcheck.evidence.precision import FLOAT64, Precision
from stochcheck.evidence.tolerance import Comparison
from stochcheck.laws.common import drivers
from stochcheck.spec import Abstain, Choice, Claims, Law, Space, Subject, close, holds, refuses
from stochcheck.subjects.faults import Declined, Raised

NUDGE = 1 + 3e-5
"""A change that moves most answers by more than their tolerance, but not a key rounded to four digits."""


def nudge(precision: Precision) -> float:
    """Single precision allows more than the slightest change would show."""
    return NUDGE if precision is FLOAT64 else 1.03


def distract(subject: Subject, operation: str, arguments: Sequence[Any]) -> None:
    """Make a call only to spoil a cache. It is not judged, since it may be declined or lie outside the core range."""
    with suppress(Raised, Declined):
        subject.call(operation, *arguments)


def unless_nan(claim: Comparison, unsupported: Bools) -> Comparison:
    """The claim, where NaN is a refusal: at the rows that lie outside the law's support, or throughout."""
    refused = np.isnan(claim.observed)
    if refused.all():
        raise Raised("every answer is NaN")
    return replace(claim, expected=np.where((refused.T & unsupported).T, np.nan, claim.expected))


def require_unchanged_arguments(law: Law, cases: Space, arguments: Callable[..., Mapping[str, Any]]) -> None:
    """`arguments(**case)` gives values by the parameters' names. Any that it leaves out are the example's."""
    # Numbers cannot be changed in place, so only operations that are given something larger are watched.
    watched = {
        one.name: one.example
        for one in law.operations
        if any(
            not isinstance(value, int | float)
            for name, value in one.example.items()
            if name not in ("rng", "atoms_rng")
        )
    }

    @law.numerical(cases.but(density=0.25, operation=Choice(list(watched), declinable=True)), *watched, oracle=False)
    def arguments_unchanged(subject: Subject, operation: str, **case: Any) -> Claims:
        """Every operation leaves its arguments as it found them."""
        names, given = list(watched[operation]), watched[operation] | dict(arguments(**case))
        changed = subject.changed_arguments(operation, *(given[name] for name in names))
        yield holds(
            not changed,
            f"the arguments of {operation}",
            "no change",
            f"a change to {', '.join(names[i] for i in changed)}",
        )


def require_own_answers(law: Law, without: Sequence[str] = ()) -> None:
    """Tried at each operation's example. `without` names those whose answers are not numbers."""
    operations = {one.name: one.example for one in law.operations if one.name not in without}
    cases = Space({}, examples=[{"operation": name} for name in operations], form=lambda case: case["operation"])

    @law.numerical(cases, *operations, oracle=False)
    def own_answers(subject: Subject, operation: str) -> Claims:
        """The caller owns its arrays: a later call does not change an earlier answer, and an argument that was
        edited in place is read afresh. Only Python subjects are asked."""
        found = subject.drive(drivers.held_and_edited, operation, *operations[operation].values())
        if not (isinstance(found, dict) and "held" in found):
            raise Abstain("objects can be checked only in Python")
        returned, held = found["returned"], found["held"]
        same = np.array_equal(held, returned, equal_nan=True)
        yield holds(same, f"an answer of {operation}, after the next call", f"{returned[:4].tolist()}...", held)
        for edited, copied in found["edits"]:
            # Each of the two answers may use its whole tolerance.
            scale = 2 * np.maximum(1, np.abs(copied))
            yield close(f"the answer of {operation} to an array edited in place", edited, copied, scale=scale)


def require_refusal_of_invalid(law: Law, defects: Mapping[str, Mapping[str, Any]]) -> None:
    """Each defect replaces some of the example arguments, in every operation that has those parameters.

    A defect's "only" lists the operations for which it is one, if not all.
    """
    operations = {one.name: one.example for one in law.operations}
    replaced = {
        label: {name: value for name, value in defect.items() if name != "only"} for label, defect in defects.items()
    }
    examples = [
        {"operation": name, "defect": label}
        for label, defect in defects.items()
        for name in defect.get("only", operations)
        if replaced[label].keys() <= operations[name].keys()
    ]
    cases = Space({}, examples=examples, form=lambda case: case["operation"])

    @law.numerical(
        cases,
        *dict.fromkeys(case["operation"] for case in examples),
        level="strict",
        formula="; ".join(defects),
        oracle=False,
    )
    def invalid(subject: Subject, operation: str, defect: str) -> Claims:
        """Invalid parameters get a refusal or NaN, never a plausible number."""
        arguments = (operations[operation] | replaced[defect]).values()
        yield refuses(f"the answer of {operation} to invalid input", subject.call, operation, *arguments)
