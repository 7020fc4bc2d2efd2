"""One subject for the length of a run: started, greeted, called, and started again after a crash."""

import contextlib
import hashlib
import os
import reprlib
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from stochcheck.errors import UsageError
from stochcheck.subjects.faults import BrokeProtocol, Crashed, Declined, Hung, OutOfMemory, Raised
from stochcheck.subjects.patience import Patience
from stochcheck.subjects.process import LOG_TAIL, Process
from stochcheck.subjects.python_host import wire
from stochcheck.subjects.target import Target

Message = TypeVar("Message", bound=BaseModel)

# Whatever a subject says must fit in a report, and JSON can spell half a character, which UTF-8 cannot.
Brief = Annotated[str, AfterValidator(lambda text: text[:LOG_TAIL].encode(errors="replace").decode())]

LOADING_SECONDS = 600.0
ERRORS = {fault.kind: fault for fault in (Raised, Declined, OutOfMemory)}


class Greeting(BaseModel):
    operations: list[Brief]
    precision: Literal["float64", "float32"] = "float64"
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


class _Error(BaseModel):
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


class Connection:
    def __init__(self, target: Target, patience: Patience, memory_gib: float) -> None:
        self.target, self.patience = target, patience
        self.usage: dict[str, Usage] = defaultdict(Usage)
        self.waited = 0.0
        self._memory_gib = memory_gib
        self._process: Process | None = self._start()
        self._greeted = False
        self._greeting: Greeting | None = None

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        process, self._process, self._greeted = self._process, None, False
        if process is not None:
            process.close()

    @property
    def greeting(self) -> Greeting:
        if self._greeting is None:
            self._ready()
        assert self._greeting is not None
        return self._greeting

    def request(self, request: dict[str, Any], *, hurried: bool = False) -> dict[str, Any]:
        """Make one request. `hurried` is for calls that only explain a failure, where a hang proves nothing."""
        started = time.perf_counter()
        try:
            return self._exchange(self._ready(), request, hurried)
        except (Raised, Declined):
            raise
        except BaseException:
            self.close()
            raise
        finally:
            self.waited += time.perf_counter() - started

    def _exchange(self, process: Process, request: dict[str, Any], hurried: bool) -> dict[str, Any]:
        operation, started = request["operation"], time.perf_counter()
        limit = self.patience.limit(operation, hurried=hurried)
        try:
            # The last call of a batch of repeats may start this much later than the first.
            reply = process.exchange(request, limit + (0.1 if "repeat" in request else 0))
        except Hung as hang:
            if not hurried:
                self.patience.hung(operation)
            if limit < self.patience.timeout:
                raise Hung(f"{hang}, a limit shortened because an earlier call hung", hang.log) from None
            raise
        if "error" in reply:
            error = _validated(_Error, reply["error"], process)
            limit_note = f" (the limit is {self._memory_gib:g} GiB)" if error.kind == "memory" else ""
            raise ERRORS[error.kind](error.message + limit_note, process.log() + error.trace)
        if "result" not in reply and not ("parts" in reply and "repeat" in request):
            raise BrokeProtocol('sent a reply with neither "result" nor "error"', process.log())
        seconds = time.perf_counter() - started
        self.patience.answered(operation, seconds)
        usage = self.usage[operation]
        usage.calls += 1
        usage.values += _values(reply.get("result", reply.get("parts")))
        usage.seconds += own if isinstance(own := reply.get("seconds"), float) and 0 <= own < seconds else seconds
        return reply

    def _start(self) -> Process:
        return Process(self.target.argv(), int(self._memory_gib * 2**30))

    def _ready(self) -> Process:
        process = self._process = self._process or self._start()
        if not self._greeted:
            try:
                self._greeting = self._greet(process)
            except (Crashed, Hung, BrokeProtocol) as fault:
                self.close()
                if self._greeting is not None:
                    raise
                raise UsageError(f"{self.target.name} did not load: it {fault}\n{fault.log}".strip()) from None
            self._greeted = True
        return process

    def _greet(self, process: Process) -> Greeting:
        hello = process.exchange(None, LOADING_SECONDS)
        if type(version := hello.get("protocol")) is not int or version != wire.VERSION:
            raise BrokeProtocol(f"speaks protocol {reprlib.repr(version)}, and this is version {wire.VERSION}")
        if "error" in hello:
            error = _validated(_Error, hello["error"], process)
            if advice := self.target.advice(error.missing):
                raise Crashed(advice)
            raise Crashed(f"raised {error.message}", process.log() + error.trace)
        greeting = _validated(Greeting, hello, process)
        greeting.sources = greeting.sources or self.target.files_named()
        return greeting


def _validated(model: type[Message], message: Any, process: Process) -> Message:
    try:
        return model.model_validate(message)
    except ValidationError as error:
        first = error.errors()[0]
        place = ascii(".".join(map(str, first["loc"]))[:100] or "error")
        raise BrokeProtocol(f"sent a malformed message ({place}: {first['msg']})", process.log()) from None


def _values(result: Any) -> int:
    if isinstance(result, np.ndarray):
        return result.size
    if isinstance(result, dict):
        return sum(_values(item) for key, item in result.items() if key != "lengths")
    return sum(map(_values, result)) if isinstance(result, list) else 1
