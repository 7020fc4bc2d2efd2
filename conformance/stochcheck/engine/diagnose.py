"""Name the mix-up behind a failure: undo each common one in turn, and see whether the failure goes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

from stochcheck.engine.examination import Examiner
from stochcheck.engine.examine import examine
from stochcheck.laws.catalogue import Catalogue
from stochcheck.spec import Case, Check, Mixup, Operation


def candidates(check: Check, catalogue: Catalogue, called: str) -> Iterator[Mixup]:
    """The mix-ups that could explain a failure of the check whose last call was to `called`."""
    if check.level == "core":
        yield from (mixup for mixup in catalogue.mixups if called in mixup.operations)
        if called in catalogue.operations:
            yield from _swaps(catalogue.operations[called])


def cures(repaired: Examiner, cases: Sequence[Case]) -> bool:
    """Whether the repaired subject passes cases that the subject failed."""
    try:
        return all(examine(repaired, [case]).trials[0].outcome == "passed" for case in cases)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return False  # The answer is not even of the form that this repair expects.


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
