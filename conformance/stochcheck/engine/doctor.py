"""A first look at a subject: one ordinary call of each operation, with nothing judged."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from stochcheck.engine import seeds
from stochcheck.engine.trials.calls import render, render_call
from stochcheck.spec import Operation
from stochcheck.subjects.faults import Declined, Raised, SubjectFault
from stochcheck.subjects.python_host import results
from stochcheck.subjects.source import Source
from stochcheck.subjects.subject import Call, Subject


@dataclass(frozen=True)
class Sample:
    call: str
    outcome: Literal["answered", "declined", "error"]
    text: str


def learn_precision(source: Source, operations: Iterable[Operation]) -> None:
    """Wait for the subject to load, and read its precision from its tensors if it has declared none."""
    subject, greeting = Subject(source), source.greeting
    subject.seed(seeds.derive("precision"))
    for operation in operations if greeting.tensors and not source.target.precision else ():
        with contextlib.suppress(SubjectFault):  # The checks will say what is wrong with it.
            example = operation.example.values()
            if subject.offers(operation.name) and subject.drive(results.gives_single_tensors, operation.name, *example):
                source.gives_single_tensors = True
                return


def samples(source: Source, operations: Sequence[Operation]) -> Iterator[Sample]:
    subject = Subject(source)
    for operation in operations:
        arguments = list(operation.example.values())
        call = render_call(Call(operation.name, arguments), operation)
        subject.seed(seeds.derive("doctor", operation.name))
        try:
            yield Sample(call, "answered", render(subject.call(operation.name, *arguments)))
        except Declined as fault:
            yield Sample(call, "declined", str(fault))
        except SubjectFault as fault:
            yield Sample(call, "error", f"{'raised ' * isinstance(fault, Raised)}{fault}\n{fault.log}".strip())
