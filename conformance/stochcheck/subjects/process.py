"""A child process that can hang, crash or talk nonsense without taking the run with it."""

import contextlib
import fcntl
import json
import os
import select
import signal
import subprocess
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from stochcheck.subjects.faults import BrokeProtocol, Crashed, Hung
from stochcheck.subjects.python_host import wire

LONGEST_HEADER = 16 << 20
LARGEST_PAYLOAD = 256 << 20
LOG_TAIL = 4000
CHUNK = 1 << 20
# One thread, so that workers do not fight over cores and sums round alike on every machine size.
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}


class Process:
    """Starts at once, without waiting for the greeting."""

    def __init__(self, command: Sequence[str], memory_bytes: int) -> None:
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        self._output, their_output = os.pipe()
        channels = {
            "STOCHCHECK_REQUESTS": f"/dev/fd/{their_requests}",
            "STOCHCHECK_REPLIES": f"/dev/fd/{their_replies}",
        }
        # The limit is on data and not on address space, which many runtimes reserve without using.
        limited = ["sh", "-c", f'ulimit -d {memory_bytes // 1024}; ulimit -c 0; exec "$@"', "subject", *command]
        self._child = subprocess.Popen(
            limited,
            stdin=subprocess.DEVNULL,
            stdout=their_output,
            stderr=their_output,
            pass_fds=(their_requests, their_replies),
            env={**os.environ, **ONE_THREAD, **channels, "PYTHONUNBUFFERED": "1"},
            start_new_session=True,
        )
        # However we end, even by SIGKILL, the warden's input closes and it kills the subject's whole group.
        self._warden = subprocess.Popen(
            ["sh", "-c", f"read _; kill -KILL -{self._child.pid}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        for descriptor in (their_requests, their_replies, their_output):
            os.close(descriptor)
        for descriptor in (self._requests, self._replies, self._output):
            os.set_blocking(descriptor, False)
        with contextlib.suppress(AttributeError, OSError):  # A larger pipe is only quicker.
            fcntl.fcntl(self._replies, fcntl.F_SETPIPE_SZ, CHUNK)
        self._output_open = True
        self._unread = bytearray()
        self._log = b""
        self._seconds = self._deadline = 0.0

    def exchange(self, request: dict[str, Any] | None, seconds: float) -> dict[str, Any]:
        """Send a request, if any, and return the next message. After a fault the process must be closed."""
        self._seconds, self._deadline = seconds, time.monotonic() + seconds
        if request is not None:
            self._log = b""
            self._write(memoryview(b"".join(wire.encode(request))))
        line = self._read_line()
        try:
            header = json.loads(line)
            size = header.get("bytes", 0)
            if type(size) is not int or not 0 <= size <= LARGEST_PAYLOAD:
                raise ValueError(f'"bytes" must be a whole number up to {LARGEST_PAYLOAD}')
            return dict(wire.decode(header, self._read_payload(size), _unknown_marker))
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
            cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
            raise BrokeProtocol(f"sent a malformed reply ({cause}): {line[:120]!r}", self.log()) from None

    def log(self) -> str:
        """The end of what the subject has printed since the last request."""
        self._drain_output()
        return self._log.decode(errors="replace")

    def close(self) -> None:
        self._warden.communicate()
        self._child.wait()
        for descriptor in (self._requests, self._replies, self._output):
            os.close(descriptor)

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
                raise BrokeProtocol(f"sent an oversized reply: no line end in {searched} bytes", self.log())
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
            ready = dict(poller.poll(1000 * min(left, 0.2)))
            if self._output in ready:
                self._drain_output()
            if descriptor in ready:
                return
            # A process that the subject started may hold the pipe open after the subject has gone.
            if not ready and self._child.poll() is not None:
                raise self._ended()
        raise Hung(f"gave no answer within {self._seconds:.3g} s", self.log())

    def _drain_output(self) -> None:
        with contextlib.suppress(BlockingIOError):
            chunk = os.read(self._output, CHUNK)
            self._output_open = bool(chunk)
            self._log = (self._log + chunk)[-LOG_TAIL:]

    def _ended(self) -> Crashed:
        try:
            status = self._child.wait(timeout=2)
        except subprocess.TimeoutExpired:
            return Crashed("closed its end of the protocol", self.log())
        cause = f"exited with status {status}" if status >= 0 else f"was killed ({signal.strsignal(-status)})"
        return Crashed(cause, self.log())


def _unknown_marker(marked: dict[str, Any]) -> None:
    raise ValueError(f'a reply can mark only arrays with "$", not {marked["$"]!r}')
