"""Before any check, time a few ordinary calls of each operation. Nothing that they answer is judged."""

import contextlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from stochcheck.engine import seeds
from stochcheck.spec import Operation, Subject
from stochcheck.subjects.faults import SubjectFault
from stochcheck.subjects.pace import NOTICEABLE, is_size
from stochcheck.subjects.python_host import wire
from stochcheck.subjects.source import Source

MOST_GROWTH = 4096


def time_operations(source: Source, operations: Sequence[Operation]) -> tuple[float, float]:
    """Returns the seconds of the operations' first calls, which may have to load or compile, and those of the rest."""
    began, seconds, first_calls_differ = source.now(), 0.0, False
    for operation in operations:
        subject = Subject(source)
        subject.seed(seeds.derive("pilot", operation.name))
        first, started = _outcome(subject, operation), source.now()
        if first not in ("hung", "crashed"):
            second, least = _outcome(subject, operation), source.now() - started
            first_calls_differ |= first != second
            with contextlib.suppress(SubjectFault):  # The checks will say what is wrong with it.
                _time_larger_calls(source, operation, least)
        seconds += source.now() - started
    if first_calls_differ:
        source.close()  # A fault that shows only in a first call must be met by a check, so the subject starts afresh.
    return source.now() - began - seconds, seconds


def _outcome(subject: Subject, operation: Operation) -> object:
    """What the example gives from the start of the stream, in a form that can be compared."""
    subject.rewind()
    try:
        result = subject.call(operation.name, *operation.example.values())
    except SubjectFault as fault:
        return fault.kind
    return None if isinstance(result, str) else wire.packed({"result": result})  # Text may hold an object's address.


def _time_larger_calls(source: Source, operation: Operation, least: float) -> None:
    """Until their size shows in the time. They may be more than the subject is meant for, so a hang proves nothing."""
    subject, seconds, growth = Subject(source, hurried=True), least, 1

    def timed() -> float:
        began = source.now()
        subject.call(operation.name, *_grown(operation, growth))
        return source.now() - began

    while growth < MOST_GROWTH and seconds < least + 1.5 * NOTICEABLE and _growing(operation):
        growth *= 8 if seconds < NOTICEABLE / 4 else 2
        if (seconds := timed()) > least + NOTICEABLE:
            seconds = min(seconds, timed())  # A new shape may have been compiled.
        if least > 10 * NOTICEABLE:
            break


def _growing(operation: Operation) -> list[str]:
    """The parameters that make a call larger: its last count, or else its vectors if it has no other arrays."""
    example = operation.example
    counts = [name for name, value in example.items() if is_size(name) and type(value) is int]
    arrays = {name: value for name, value in example.items() if isinstance(value, np.ndarray)}
    vectors = [name for name in arrays if name in (operation.rows or arrays)]  # Not a table of probabilities.
    return counts[-1:] or (vectors if all(array.ndim == 1 for array in arrays.values()) else [])


def _grown(operation: Operation, growth: int) -> list[Any]:
    arguments = dict(operation.example)
    for name in _growing(operation):
        value = arguments[name]
        arguments[name] = np.tile(value, growth) if isinstance(value, np.ndarray) else value * growth
    return list(arguments.values())
