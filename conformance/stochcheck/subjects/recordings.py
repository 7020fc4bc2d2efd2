"""Keep a stream's answers, so that checks which count the same draws need not ask for them again."""

import copy
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from stochcheck.subjects.python_host import wire

Message: TypeAlias = dict[str, Any]

MOST_BYTES = 192 << 20
"""What does not fit is drawn again, from the same seed. A subject that makes so many draws is quick."""


class Recordings:
    """Those of one sample at a time. They only save time: with or without them, the answers are the same."""

    def __init__(self) -> None:
        self._sample, self._bytes = "", 0
        self._kept: dict[Hashable, list[tuple[object, Message]]] = {}
        self._playing: Iterator[tuple[object, Message]] | None = None
        self._recording: list[tuple[object, Message]] | None = None

    @contextmanager
    def of(self, sample: str, stream: Hashable) -> Iterator[None]:
        """Play the stream back if it is kept. If not, record it, and keep it unless it ends in an error."""
        if sample != self._sample:
            self._sample, self._bytes, self._kept = sample, 0, {}
        self._playing = iter(self._kept[stream]) if stream in self._kept else None
        self._recording = None if self._playing else []
        try:
            yield
            if self._recording:
                self._kept[stream] = self._recording
        finally:
            self._playing = self._recording = None

    def answer(self, request: Message, ask: Callable[[], Message]) -> Message:
        if self._playing is not None:
            asked, reply = next(self._playing, (None, {}))
            if asked != wire.packed(request):
                raise ValueError(f"the checks that share the sample {self._sample!r} must make the same calls")
            return copy.deepcopy(reply)
        reply = ask()
        if self._recording is not None:
            self._bytes += sum(map(len, wire.encode(reply)))
            if self._bytes > MOST_BYTES:
                self._recording = None
            else:
                self._recording.append((wire.packed(request), copy.deepcopy(reply)))
        return reply
