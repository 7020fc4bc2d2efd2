"""Before any check, time a few ordinary calls of each operation. Nothing that they answer is judged."""

import contextlib
import time
from typing import Any

import numpy as np

from stochcheck.engine import seeds
from stochcheck.spec import Operation, Subject
from stochcheck.subjects.faults import SubjectFault, TooSlow
from stochcheck.subjects.pace import NOTICEABLE, is_size
from stochcheck.subjects.source import Source

MOST_GROWTH = 4096


def time_operation(source: Source, operation: Operation) -> float:
    """Call the example, and then larger calls until their size shows in the time. Returns the seconds that this
    took after the first call, which may have to load or compile."""
    # A larger call than the example may be outside what the subject is meant for, so a hang there proves nothing.
    patient, hurried, growth = Subject(source), Subject(source, hurried=True), 1
    patient.seed(seeds.derive("pilot", operation.name))

    def timed(subject: Subject) -> float:
        began = time.perf_counter()
        subject.call(operation.name, *_grown(operation, growth))
        return time.perf_counter() - began

    started = None
    with contextlib.suppress(SubjectFault, TooSlow):  # The checks will say what is wrong with it.
        timed(patient)
        started = time.perf_counter()
        least = seconds = timed(patient)
        while growth < MOST_GROWTH and seconds < least + 1.5 * NOTICEABLE and _growing(operation):
            growth *= 8 if seconds < NOTICEABLE / 4 else 2
            if (seconds := timed(hurried)) > least + NOTICEABLE:
                seconds = min(seconds, timed(hurried))  # A new shape may have been compiled.
            if least > 10 * NOTICEABLE:
                break
    return 0.0 if started is None else time.perf_counter() - started


def _growing(operation: Operation) -> list[str]:
    """The parameters that make a call larger: its last count, or else its vectors if it has no other arrays."""
    example = operation.example
    counts = [name for name, value in example.items() if is_size(name) and type(value) is int]
    arrays = {name: value for name, value in example.items() if isinstance(value, np.ndarray)}
    return counts[-1:] or (list(arrays) if all(array.ndim == 1 for array in arrays.values()) else [])


def _grown(operation: Operation, growth: int) -> list[Any]:
    arguments = dict(operation.example)
    for name in _growing(operation):
        value = arguments[name]
        arguments[name] = np.tile(value, growth) if isinstance(value, np.ndarray) else value * growth
    return list(arguments.values())
