"""Name the mix-up behind a failure: undo each common one in turn, and see whether the failure goes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from stochcheck.engine.trials.loop import try_cases
from stochcheck.engine.trials.trial import Context
from stochcheck.laws.catalogue import Catalogue
from stochcheck.report.record import Finding
from stochcheck.spec import Case, Check, Mixup, Operation


def candidates(check: Check, catalogue: Catalogue, finding: Finding) -> Iterator[Mixup]:
    """The mix-ups that could explain a finding."""
    called = finding.call.partition("(")[0]
    if check.level == "core":
        # Any change of a value might happen to avoid an error, so only a wrong answer says that one was misread.
        if finding.kind == "wrong":
            yield from (mixup for mixup in catalogue.mixups if called in mixup.operations)
        if called in catalogue.operations:
            yield from _swaps(catalogue.operations[called])


def cures(repaired: Context, cases: Sequence[Case]) -> bool:
    """Whether the repaired subject passes cases that the subject failed, and is not wrong at a plain example."""
    try:
        passes = all(try_cases(repaired, [case]).trials[0].outcome == "passed" for case in cases)
        return passes and not _fails_an_example(repaired)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return False  # The answer is not even of the form that this repair expects.


def _fails_an_example(repaired: Context) -> bool:
    """A check that compares the subject with itself can be passed by a repair that makes every answer wrong."""
    call = repaired.subject.last_call
    for check in repaired.catalogue.checks.values():
        if call and check.operations == (call.operation,) and check.kind == "numerical" and check.level == "core":
            examples = [check.space.complete(example) for example in check.space.examples[:1]]
            return any(try_cases(replace(repaired, check=check), [case]).findings for case in examples)
    return False


def _swaps(operation: Operation) -> Iterator[Mixup]:
    names, values = list(operation.example), list(operation.example.values())
    for i, j in combinations(range(len(names)), 2):
        if type(values[i]) is type(values[j]) and isinstance(values[i], float | int):
            hint = f"{names[i]} and {names[j]} look swapped: the order is {operation.name}({', '.join(names)})."
            yield Mixup(hint, [operation.name], before=_swapping(i, j))


def _swapping(i: int, j: int) -> Callable[..., list[Any]]:
    def swap(*arguments: Any) -> list[Any]:
        swapped = list(arguments)
        swapped[i], swapped[j] = swapped[j], swapped[i]
        return swapped

    return swap
