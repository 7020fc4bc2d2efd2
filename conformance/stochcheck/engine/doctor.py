"""A first look at a subject: one ordinary call of each operation, with nothing judged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from stochcheck.engine import seeds
from stochcheck.engine.trials.calls import render, render_call
from stochcheck.spec import Operation
from stochcheck.subjects.faults import Declined, Raised, SubjectFault
from stochcheck.subjects.source import Source
from stochcheck.subjects.subject import Call, Subject


@dataclass(frozen=True)
class Sample:
    call: str
    outcome: Literal["answered", "declined", "error"]
    text: str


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
