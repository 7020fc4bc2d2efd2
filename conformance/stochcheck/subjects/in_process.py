"""A subject that is an object in this process, such as a closure or a fixture. Nothing guards against its hangs."""

import time
import warnings
from typing import Any

from stochcheck.errors import UsageError
from stochcheck.evidence.precision import Precision
from stochcheck.subjects.faults import BrokeProtocol, Crashed
from stochcheck.subjects.python_host import introduction, results, wire
from stochcheck.subjects.python_host.serve import Host
from stochcheck.subjects.source import Greeting, Source
from stochcheck.subjects.target import Target
from stochcheck.subjects.time_limits import TimeLimits


class InProcess(Source):
    """It runs the same host as a child process does, on copies of the arguments, so that the verdict is the same."""

    def __init__(
        self, subject: object, target: Target, *, precision: Precision | None = None, reraise: bool = False
    ) -> None:
        """`precision` may be one that no subject can declare. With `reraise`, the subject's errors pass through."""
        super().__init__(target, TimeLimits(float("inf")))
        self.host = Host(subject)
        self._precision, self._reraise = precision, reraise
        try:
            self._greeting = self._validated(Greeting, introduction.introduce_object(subject))
        except BrokeProtocol as fault:
            raise UsageError(f"{target.name} cannot be judged: it {fault}") from None

    @property
    def greeting(self) -> Greeting:
        return self._greeting

    @property
    def precision(self) -> Precision:
        return self._precision or super().precision

    def close(self) -> None:
        """The object stays its owner's."""

    def _exchange(self, request: dict[str, Any], hurried: bool) -> tuple[dict[str, Any], float]:
        started = time.perf_counter()
        try:
            # A child's warnings go unseen, and so must not become errors under the caller's filters.
            with warnings.catch_warnings(action=None if self._reraise else "ignore"):
                reply = self.host.answer(*wire.packed(request))
        except BaseException as error:
            if self._reraise or isinstance(error, KeyboardInterrupt):
                raise
            reply = results.failure(error)
            if not isinstance(error, Exception):  # An exit or a `pytest.skip` would end a child, and is no refusal.
                raise Crashed(f"ended with {reply['error']['message']}") from None
        return wire.decode(*wire.packed(reply), lambda marked: marked), time.perf_counter() - started
