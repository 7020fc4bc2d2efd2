"""Where a subject's answers come from: a child process, or an object in this one. The engine knows only this."""

import contextlib
import hashlib
import os
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from stochcheck.evidence.precision import PRECISIONS, Precision
from stochcheck.subjects.faults import LOG_TAIL, BrokeProtocol, Declined, Hung, OutOfMemory, Raised, TooSlow
from stochcheck.subjects.named import with_names
from stochcheck.subjects.pace import Pace
from stochcheck.subjects.recordings import Recordings
from stochcheck.subjects.target import Target
from stochcheck.subjects.time_limits import TimeLimits

Message = TypeVar("Message", bound=BaseModel)

# Whatever a subject says must fit in a report, and JSON can spell half a character, which UTF-8 cannot.
Brief = Annotated[str, AfterValidator(lambda text: text[:LOG_TAIL].encode(errors="replace").decode())]

ERRORS = {fault.kind: fault for fault in (Raised, Declined, OutOfMemory)}


class Greeting(BaseModel):
    """What a subject says of itself once it has loaded."""

    operations: list[Brief]
    precision: Literal["float64", "float32"] = "float64"
    tensors: bool = False
    """Whether it declares no precision, and may return tensors that have their own."""
    few_shapes: bool = False
    """Whether each new shape of array costs it a compilation."""
    limits: dict[Brief, dict[str, dict[str, Any]]] = Field(default={}, max_length=100)
    """Its known limits: for each reason, ranges as the settings would give them."""
    versions: dict[Brief, Brief] = Field(default={}, max_length=200)
    sources: list[str] = []

    def source_hash(self) -> str | None:
        """SHA-256 of the source files' contents, joined in order of path."""
        files = sorted({Path(source).resolve() for source in filter(os.path.isfile, self.sources)})
        digest = hashlib.sha256()
        for file in files:
            with contextlib.suppress(OSError), file.open("rb") as content:
                hashlib.file_digest(content, lambda: digest)
        return digest.hexdigest() if files else None


class ErrorReply(BaseModel):
    kind: Literal["raised", "declined", "memory"]
    message: Brief = ""
    trace: Brief = ""
    missing: Brief = ""
    """In a greeting: the library that could not be found."""


@dataclass
class Usage:
    """What one operation has been asked for, and the time that it took on the subject's side."""

    calls: int = 0
    values: int = 0
    seconds: float = 0.0


class Source(ABC):
    memory_note = ""
    """Added to the message of a subject that has run out of memory."""

    def __init__(self, target: Target, limits: TimeLimits) -> None:
        self.target, self.limits = target, limits
        self.usage: dict[str, Usage] = defaultdict(Usage)
        self.gives_single_tensors = False
        self.pace, self.recordings = Pace(), Recordings()
        self.row_positions: dict[str, list[int]] = {}
        self.compiling_left = 0.0
        """The seconds that have been set aside for first calls of a shape, and are not yet used."""
        self._shapes: set[str] = set()
        self.waited = 0.0
        self.lost = 0.0
        """The part of the wait that went on calls that met the time limit, and on compiling that was foreseen."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    @abstractmethod
    def greeting(self) -> Greeting:
        """Waits for the subject to load, and raises UsageError if it does not."""

    @property
    def precision(self) -> Precision:
        return PRECISIONS[
            self.target.precision or ("float32" if self.gives_single_tensors else self.greeting.precision)
        ]

    def now(self) -> float:
        """A clock that stands still during a hang or foreseen compiling, so that neither shrinks a check."""
        return time.perf_counter() - self.lost

    def request(self, request: dict[str, Any], *, hurried: bool = False) -> dict[str, Any]:
        """Make one request of the protocol. `hurried` is for calls at which a hang would prove nothing."""
        started = time.perf_counter()
        try:
            reply = self._accepted(request, *self._exchange(request, hurried))
            if self.compiling_left > 0 and (shape := _shape(request)) not in self._shapes:
                self._shapes.add(shape)
                self.lost += (seconds := min(time.perf_counter() - started, self.compiling_left))
                self.compiling_left -= seconds
            return reply
        except (Raised, Declined):
            raise
        except BaseException as error:
            self.lost += (time.perf_counter() - started) * isinstance(error, Hung | TooSlow)
            self.close()
            raise
        finally:
            self.waited += time.perf_counter() - started

    @abstractmethod
    def close(self) -> None:
        """Let go of the subject. Another request takes it up again."""

    @abstractmethod
    def _exchange(self, request: dict[str, Any], hurried: bool) -> tuple[dict[str, Any], float]:
        """The reply, and the seconds that it took to come."""

    def _log(self) -> str:
        """The end of what the subject has printed during the last request."""
        return ""

    def _accepted(self, request: dict[str, Any], reply: dict[str, Any], seconds: float) -> dict[str, Any]:
        if "error" in reply:
            error = self._validated(ErrorReply, reply["error"])
            message = error.message + self.memory_note * (error.kind == "memory")
            raise ERRORS[error.kind](message, self._log() + error.trace)
        if "result" not in reply and not ("parts" in reply and "repeat" in request):
            raise BrokeProtocol('sent a reply with neither "result" nor "error"', self._log())
        self.limits.answered(operation := request["operation"], seconds)
        if isinstance(own := reply.get("seconds"), float) and 0 <= own < seconds:
            seconds = own
        if not request.keys() & {"repeat", "driver"}:
            self.pace.answered(operation, self.pace.size(operation, request["arguments"]), seconds)
        usage = self.usage[operation]
        usage.calls += 1
        usage.values += _values(reply.get("result", reply.get("parts")))
        usage.seconds += seconds
        if "result" in reply:
            reply["result"] = with_names(reply["result"], reply.get("names"))
        return reply

    def _validated(self, model: type[Message], message: Any) -> Message:
        try:
            return model.model_validate(message)
        except ValidationError as error:
            first = error.errors()[0]
            place = ascii(".".join(map(str, first["loc"]))[:100] or "error")
            raise BrokeProtocol(f"sent a malformed message ({place}: {first['msg']})", self._log()) from None


def _shape(request: dict[str, Any]) -> str:
    sizes = [getattr(one, "shape", one) for one in request["arguments"] if isinstance(one, np.ndarray | int)]
    return f"{request['operation']} {sizes}"


def _values(result: Any) -> int:
    if isinstance(result, np.ndarray):
        return result.size
    if isinstance(result, dict):
        return sum(_values(item) for key, item in result.items() if key != "lengths")
    return sum(map(_values, result)) if isinstance(result, list) else 1
