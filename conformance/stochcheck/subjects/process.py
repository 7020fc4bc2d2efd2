"""A child process that can hang, crash or talk nonsense without taking the run with it."""

import contextlib
import json
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from stochcheck.startup import require_posix
from stochcheck.subjects.faults import LOG_TAIL, BrokeProtocol, Crashed, Hung
from stochcheck.subjects.python_host import wire

SUPERVISOR = Path(__file__).with_name("supervisor.py")
LONGEST_HEADER = 32 << 20
"""Enough for the largest call's million draws, written out as JSON numbers."""
LARGEST_PAYLOAD = 256 << 20
CHUNK = 1 << 20
TIDYING_SECONDS = 0.25
# One thread, so that workers do not fight over cores and sums round alike on every machine size.
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}


class Process:
    """Starts at once, without waiting for the greeting."""

    def __init__(self, command: Sequence[str], memory_bytes: int) -> None:
        require_posix()
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        self._output, their_output = os.pipe()
        channels = {
            "STOCHCHECK_REQUESTS": f"/dev/fd/{their_requests}",
            "STOCHCHECK_REPLIES": f"/dev/fd/{their_replies}",
        }
        self._supervisor = subprocess.Popen(
            [sys.executable, "-P", SUPERVISOR, str(memory_bytes), *command],
            stdin=subprocess.PIPE,
            stdout=their_output,
            stderr=their_output,
            pass_fds=(their_requests, their_replies),
            env={**os.environ, **ONE_THREAD, **channels, "PYTHONUNBUFFERED": "1"},
            start_new_session=True,
        )
        for descriptor in (their_requests, their_replies, their_output):
            os.close(descriptor)
        for descriptor in (self._requests, self._replies, self._output):
            os.set_blocking(descriptor, False)
        with contextlib.suppress(AttributeError, OSError):  # A larger pipe is only quicker.
            import fcntl  # Windows lacks it, and still imports this module.

            fcntl.fcntl(self._replies, fcntl.F_SETPIPE_SZ, CHUNK)
        self._output_open, self._idle = True, False
        self._unread = bytearray()
        self._log = b""
        self._seconds = self._deadline = 0.0

    def exchange(self, request: dict[str, Any] | None, seconds: float) -> dict[str, Any]:
        """Send a request, if any, and return the next message. After a fault the process must be closed."""
        self._seconds, self._deadline, self._idle = seconds, time.monotonic() + seconds, False
        if request is not None:
            self._expect_silence()
            self._log = b""
            self._write(memoryview(b"".join(wire.encode(request))))
        line = self._read_line()
        try:
            header = json.loads(line.decode())
            message = dict(wire.decode(header, self._read_payload(self._payload_size(header)), _unknown_marker))
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
            raise BrokeProtocol(f"sent a malformed reply ({cause[:200]}): {line[:120]!r}", self.log()) from None
        self._idle = True
        return message

    def log(self) -> str:
        """The end of what the subject has printed since the last request."""
        self._drain_output()
        return self._log.decode(errors="replace")

    def close(self) -> None:
        """End the subject and all that it started. One that is idle gets a moment to tidy up first."""
        try:
            os.close(self._requests)
            if self._idle:
                self._deadline = time.monotonic() + TIDYING_SECONDS
                with contextlib.suppress(Hung):
                    self._wait(self._replies, select.POLLIN)
        finally:
            self._supervisor.communicate()
            os.close(self._replies)
            os.close(self._output)

    def _expect_silence(self) -> None:
        """A second reply to one request would be taken for the answer to the next."""
        with contextlib.suppress(BlockingIOError):
            if unasked := os.read(self._replies, 120):
                raise BrokeProtocol(f"sent more than one reply to a request: {unasked!r}", self.log())

    def _payload_size(self, header: Any) -> int:
        if not isinstance(header, dict) or "$" in header:
            raise ValueError("the line must be a JSON object")
        if type(size := header.get("bytes", 0)) is not int or size < 0:
            raise ValueError('"bytes" must be a whole number from 0')
        if size > LARGEST_PAYLOAD:
            raise BrokeProtocol(f"sent an oversized reply: arrays of over {LARGEST_PAYLOAD >> 20} MiB", self.log())
        return size

    def _write(self, data: memoryview) -> None:
        while data:
            try:
                data = data[os.write(self._requests, data) :]
            except BlockingIOError:
                self._wait(self._requests, select.POLLOUT)
            except BrokenPipeError:
                raise self._ended() from None

    def _read_line(self) -> bytes:
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            if (searched := len(self._unread)) > LONGEST_HEADER:
                raise BrokeProtocol(f"sent an oversized reply: a line of over {LONGEST_HEADER >> 20} MiB", self.log())
            chunk = bytearray(1 << 14)
            self._unread += chunk[: self._read_into(memoryview(chunk), started=searched > 0)]
        line = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return line

    def _read_payload(self, size: int) -> memoryview:
        payload = np.empty(size, dtype=np.uint8).data
        filled = min(size, len(self._unread))
        payload[:filled] = self._unread[:filled]
        del self._unread[:filled]
        if self._unread:
            raise ValueError(f'more than the {size} bytes of "bytes" follow the line')
        while filled < size:
            filled += self._read_into(payload[filled:], started=True)
        return payload

    def _read_into(self, buffer: memoryview, started: bool) -> int:
        try:
            self._wait(self._replies, select.POLLIN)
            if count := os.readv(self._replies, [buffer]):
                return count
            raise self._ended()
        except (Crashed, Hung) as fault:
            if started:
                raise type(fault)(f"sent a truncated reply, then {fault}", fault.log) from None
            raise

    def _wait(self, descriptor: int, event: int) -> None:
        while (left := self._deadline - time.monotonic()) > 0:
            poller = select.poll()
            poller.register(descriptor, event)
            if self._output_open:
                poller.register(self._output, select.POLLIN)
            ready = dict(poller.poll(1000 * left))
            if self._output in ready:
                self._drain_output()
            if descriptor in ready:
                return
        raise Hung(f"gave no answer within {self._seconds:.3g} s", self.log())

    def _drain_output(self) -> None:
        with contextlib.suppress(BlockingIOError):
            chunk = os.read(self._output, CHUNK)
            self._output_open = bool(chunk)
            self._log = (self._log + chunk)[-LOG_TAIL:]

    def _ended(self) -> Crashed:
        try:
            status = self._supervisor.wait(timeout=5)
        except subprocess.TimeoutExpired:
            return Crashed("closed its end of the protocol", self.log())
        cause = f"exited with status {status}" if status >= 0 else f"was killed ({signal.strsignal(-status)})"
        return Crashed(cause, self.log())


def _unknown_marker(marked: dict[str, Any]) -> None:
    raise ValueError(f'a reply can mark only arrays with "$", not {marked["$"]!r}')
