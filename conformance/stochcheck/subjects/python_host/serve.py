"""Answer the suite's requests with a Python module's functions."""

from __future__ import annotations

import functools
import json
import os
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from . import arguments, loading, wire

REPLY_EVERY = 0.05
"""Seconds after which a batch of repeats is answered, so that the time limit bounds one call and not many."""


class Host:
    def __init__(self, subject: ModuleType) -> None:
        self.subject = subject
        self.rng = np.random.default_rng(0)

    def answer(self, request: dict[str, Any], payload: bytes) -> dict[str, Any]:
        if "seed" in request:
            self.rng = np.random.default_rng(request["seed"])
        function = getattr(self.subject, request["operation"])
        if "driver" in request:
            file, name = request["driver"]
            function = functools.partial(getattr(_drivers(file), name), function)
        build = functools.partial(arguments.build, rng=self.rng)
        given = wire.decode(request["arguments"], payload, build)
        started = time.perf_counter()
        if "repeat" in request:
            reply = _repeat(function, given, request["repeat"], request["parts"])
        else:
            reply = {"result": function(*given)}
        reply["seconds"] = time.perf_counter() - started
        if "result" in reply:
            reply["result"] = _data(reply["result"])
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
        try:
            # Copied, since a subject may hand out one buffer again and again.
            calls.append([np.array(part, dtype=np.float64).ravel() for part in (result if parts > 1 else [result])])
        except (TypeError, ValueError):
            return {"result": result}
        if len(calls[-1]) != parts:
            return {"result": result}
    joined = [{"values": np.concatenate(part), "lengths": np.array([len(one) for one in part])} for part in zip(*calls)]
    return {"parts": joined}


def _data(value: Any) -> Any:
    """A result as plain data. What is not numbers travels as its description."""
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, dict):
        return {key: _data(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)) and not (len(value) > 8 and np.isscalar(value[0])):
        return [_data(item) for item in value]
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biufO":
            return array.astype(np.float64) if array.dtype.kind == "O" else array
    except (TypeError, ValueError, OverflowError):
        pass
    return [_data(item) for item in value] if isinstance(value, (list, tuple)) else repr(value)[:200]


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


def _error(error: Exception) -> dict[str, Any]:
    kind = "declined" if isinstance(error, NotImplementedError) else "raised"
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if Path(f.filename).parent != Path(__file__).parent and f.filename[0] != "<"]
    return {
        "error": {
            "kind": "memory" if isinstance(error, MemoryError) else kind,
            "message": "".join(traceback.format_exception_only(type(error), error)).strip()[:2000],
            "trace": "".join(traceback.format_list(theirs[-6:])),
        }
    }


def main() -> None:
    requests = Path(os.environ["STOCHCHECK_REQUESTS"]).open("rb")  # noqa: SIM115 (open until exit)
    replies = Path(os.environ["STOCHCHECK_REPLIES"]).open("wb")  # noqa: SIM115

    def send(buffers: list[Any]) -> None:
        replies.writelines(buffers)
        replies.flush()

    target = sys.argv.pop()
    try:
        subject = loading.load_subject(target)
    except Exception as error:
        send(wire.encode({"protocol": wire.VERSION, **_error(error)}))
        return
    send(wire.encode({"protocol": wire.VERSION, **loading.introduction(subject)}))
    host = Host(subject)
    for line in requests:
        request = json.loads(line)
        payload = requests.read(request["bytes"])
        try:
            reply = wire.encode(host.answer(request, payload))
        except Exception as error:
            reply = wire.encode(_error(error))
        send(reply)
