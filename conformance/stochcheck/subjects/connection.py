"""A subject in a child process, for the length of a run: started, greeted, and started again after a crash."""

import reprlib
import time
from typing import Any

from stochcheck.errors import UsageError
from stochcheck.subjects.faults import BrokeProtocol, Crashed, Hung, TooSlow
from stochcheck.subjects.process import Process
from stochcheck.subjects.python_host import wire
from stochcheck.subjects.source import ErrorReply, Greeting, Source
from stochcheck.subjects.target import Target
from stochcheck.subjects.time_limits import TimeLimits

LOADING_SECONDS = 600.0


class Connection(Source):
    def __init__(self, target: Target, limits: TimeLimits, memory_gib: float) -> None:
        super().__init__(target, limits)
        self.memory_note, self._memory_gib = f" (the limit is {memory_gib:g} GiB)", memory_gib
        self._process: Process | None = self._start()
        self._greeted = False
        self._greeting: Greeting | None = None

    @property
    def greeting(self) -> Greeting:
        if self._greeting is None:
            self._ready()
        assert self._greeting is not None
        return self._greeting

    def close(self) -> None:
        process, self._process, self._greeted = self._process, None, False
        if process is not None:
            process.close()

    def _exchange(self, request: dict[str, Any], hurried: bool) -> tuple[dict[str, Any], float]:
        process, operation = self._ready(), request["operation"]
        limit, started = self.limits.limit(operation, hurried=hurried), time.perf_counter()
        try:
            # The last call of a batch of repeats may start this much later than the first.
            reply = process.exchange(request, limit + (0.1 if "repeat" in request else 0))
        except Hung as hang:
            size = 0 if "driver" in request else self.pace.size(operation, request["arguments"])
            if self.pace.explains(operation, size, self.limits.timeout):
                raise TooSlow(operation) from hang
            if not hurried:
                self.limits.hung(operation)
            if limit < self.limits.timeout:
                raise Hung(f"{hang}, a limit shortened because an earlier call hung", hang.log) from None
            raise
        return reply, time.perf_counter() - started

    def _log(self) -> str:
        return self._process.log() if self._process else ""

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
            error = self._validated(ErrorReply, hello["error"])
            if advice := self.target.advice(error.missing):
                raise Crashed(advice)
            raise Crashed(f"raised {error.message}", process.log() + error.trace)
        greeting = self._validated(Greeting, hello)
        greeting.sources = greeting.sources or self.target.files_named()
        return greeting
