"""The ways in which a call to the subject ends without a usable answer."""

from typing import Literal, TypeAlias

FaultKind: TypeAlias = Literal["wrong", "raised", "declined", "memory", "crashed", "hung", "protocol"]

LOG_TAIL = 4000
"""How much of a subject's own words a fault keeps."""


class SubjectFault(Exception):
    kind: FaultKind

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log


class WrongAnswer(SubjectFault):
    """An answer that is wrong whatever the tolerance: its shape, a NaN, a value outside the support."""

    kind = "wrong"

    def __init__(self, quantity: str, expected: str, observed: str) -> None:
        super().__init__(f"{quantity}: expected {expected}, observed {observed}")
        self.quantity, self.expected, self.observed = quantity, expected, observed


class Raised(SubjectFault):
    """The subject raised an error. Where the spec allows it, this is a refusal."""

    kind = "raised"


class Declined(SubjectFault):
    """The subject said that it does not implement this."""

    kind = "declined"


class OutOfMemory(SubjectFault):
    kind = "memory"


class Crashed(SubjectFault):
    kind = "crashed"


class Hung(SubjectFault):
    kind = "hung"


class BrokeProtocol(SubjectFault):
    kind = "protocol"


class TooSlow(Exception):
    """A call that is too large for this subject's pace. It is no fault, and its case is not judged."""
