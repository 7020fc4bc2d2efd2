"""Answer the suite's requests with a Python module's functions."""

from __future__ import annotations

import functools
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from . import arguments, introduction, loading, results, wire

REPLY_EVERY = 0.05
"""Seconds after which a batch of repeats is answered, so that the time limit bounds one call and not many."""


class Host:
    def __init__(self, subject: object) -> None:
        self.subject = subject
        self.rng = np.random.default_rng(0)

    def answer(self, request: dict[str, Any], payload: bytes | bytearray) -> dict[str, Any]:
        if "seed" in request:
            self.rng = np.random.default_rng(request["seed"])
        function = getattr(self.subject, request["operation"])
        if "driver" in request:
            file, name = request["driver"]
            function = functools.partial(getattr(_drivers(file), name), function)
        build = functools.partial(arguments.build, rng=self.rng)
        # Arrays may be views of the payload, so a call that is watched gets a copy of it.
        given = wire.decode(request["arguments"], bytes(payload) if request.get("watch") else payload, build)
        started = time.perf_counter()
        if "repeat" in request:
            reply = _repeat(function, given, request["repeat"], request["parts"])
        else:
            reply = {"result": function(*given)}
        reply["seconds"] = time.perf_counter() - started
        if "result" in reply:
            reply["result"] = results.plain(reply["result"])
        if request.get("watch"):
            sent = wire.decode(request["arguments"], payload, build)
            reply["changed"] = [i for i, pair in enumerate(zip(sent, given)) if _differ(*pair)]
        return reply


@functools.lru_cache(maxsize=None)
def _drivers(file: str) -> ModuleType:
    return loading.load_file(Path(file), "stochcheck_drivers")


def _repeat(function: Callable[..., Any], given: list[Any], times: int, parts: int) -> dict[str, Any]:
    """Call up to `times` times. Each part of the results is flattened and joined into one array."""
    deadline = time.perf_counter() + REPLY_EVERY
    calls: list[list[Any]] = []
    while len(calls) < times and (not calls or time.perf_counter() < deadline):
        result = function(*given)
        members = result if parts > 1 and isinstance(result, (tuple, list)) else [result]
        arrays = [results.numbers(member) for member in members]
        if len(arrays) != parts or any(array is None for array in arrays):
            return {"result": result}  # For the suite to say what is wrong with it.
        # Copied, since a subject may hand out one buffer again and again.
        calls.append([array.flatten() for array in arrays])
    joined = [{"values": np.concatenate(part), "lengths": np.array([len(one) for one in part])} for part in zip(*calls)]
    return {"parts": joined}


def _differ(sent: Any, now: Any) -> bool:
    if isinstance(sent, arguments.Kernel):
        return repr(sent) != repr(now)
    if isinstance(sent, dict):
        return not isinstance(now, dict) or set(sent) != set(now) or any(_differ(sent[k], now[k]) for k in sent)
    if isinstance(sent, list):
        return not isinstance(now, list) or len(sent) != len(now) or any(map(_differ, sent, now))
    if isinstance(sent, np.ndarray):
        return (sent.shape, sent.dtype, sent.tobytes()) != (now.shape, now.dtype, now.tobytes())
    return not callable(sent) and sent is not now and repr(sent) != repr(now)


def main() -> NoReturn:
    """Leaves by `os._exit`, since an orderly exit would wait for the subject's threads."""
    try:
        _serve(target=sys.argv.pop())
    except BaseException as error:
        # SystemExit and KeyboardInterrupt end the subject, as they would its user's program: neither is a refusal.
        details = results.failure(error)["error"]
        print(details["trace"] + details["message"], file=sys.__stderr__)
        status = (error.code or 0) if isinstance(error, SystemExit) else 1
        os._exit(status & 255 if isinstance(status, int) else 1)
    os._exit(0)


def _serve(target: str) -> None:
    requests = Path(os.environ["STOCHCHECK_REQUESTS"]).open("rb")  # noqa: SIM115 (open until exit)
    replies = Path(os.environ["STOCHCHECK_REPLIES"]).open("wb")  # noqa: SIM115
    original = os.getpid()

    def send(message: dict[str, Any]) -> None:
        if os.getpid() != original:  # The subject forked, and its copy has come back here.
            os._exit(0)
        replies.writelines(wire.encode(message))
        replies.flush()

    try:
        subject = loading.load_subject(target)
        greeting = introduction.introduce(subject)
    except Exception as error:
        send({"protocol": wire.VERSION, **results.failure(error)})
        return
    send({"protocol": wire.VERSION, **greeting})
    host = Host(subject)
    for line in requests:
        request = json.loads(line)
        payload = requests.read(request["bytes"])
        try:
            reply = host.answer(request, payload)
        except Exception as error:
            reply = results.failure(error)
        send(reply)
