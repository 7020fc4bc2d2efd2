"""The subject as a check sees it: `subject.tweedie_p0(mu, phi, p)`."""

import hashlib
import inspect
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from stochcheck.subjects import answers, padding
from stochcheck.subjects.answers import Joined
from stochcheck.subjects.faults import BrokeProtocol, TooSlow
from stochcheck.subjects.source import Source

RNG = {"$": "rng"}
"""The argument that stands for the subject's generator."""


def kernel_argument(name: str, lengthscale: float, variance: float) -> dict[str, Any]:
    """The argument that stands for a correct kernel."""
    return {"$": "kernel", "name": name, "lengthscale": lengthscale, "variance": variance}


def uniform_atoms(low: float, high: float) -> dict[str, Any]:
    """The argument that stands for a function of K that draws K uniform atoms."""
    return {"$": "atoms", "low": low, "high": high}


@dataclass(frozen=True)
class Call:
    operation: str
    arguments: Sequence[Any]
    driver: str | None = None


@dataclass(frozen=True)
class Mixup:
    """A common mistake, given as its repair. A failure that the repair cures gets the hint."""

    hint: str
    operations: Sequence[str]
    before: Callable[..., Sequence[Any]] = lambda *arguments: arguments
    """The right arguments -> those that would make the mistaken subject do the right thing."""
    after: Callable[..., Any] = lambda result, *arguments: result
    """(The mistaken result, the right arguments) -> the right result."""


class Subject:
    def __init__(
        self,
        source: Source,
        largest_calls: dict[str, int] | None = None,
        *,
        hurried: bool = False,
        repair: Mixup | None = None,
    ) -> None:
        """`largest_calls` has the size above which each operation is too slow to call. It may be lowered here.
        Without it every call is made, and one that meets the time limit is a hang."""
        self._largest_calls = largest_calls
        self.precision, self.few_shapes = source.precision, source.greeting.few_shapes
        self.last_call: Call | None = None
        self._source, self._hurried, self._repair = source, hurried, repair
        self._seed: list[int] = []
        self._seed_pending = False

    def __getattr__(self, operation: str) -> Callable[..., Any]:
        if operation.startswith("_"):
            raise AttributeError(operation)
        return partial(self.call, operation)

    def for_explaining(self, repair: Mixup | None = None) -> "Subject":
        """The same subject for calls after the verdict, where a hang proves nothing. The engine uses this."""
        return Subject(self._source, dict(self._largest_calls or {}), hurried=True, repair=repair)

    def offers(self, operation: str) -> bool:
        return operation in self._source.greeting.operations

    def call(self, operation: str, *arguments: Any) -> Any:
        if positions := self._row_positions(operation):
            return padding.joined(partial(self._call, operation), arguments, positions)
        return self._call(operation, arguments)

    def _call(self, operation: str, arguments: Sequence[Any]) -> Any:
        result = self._request(Call(operation, arguments))["result"]
        if self._repair is not None and operation in self._repair.operations:
            return self._repair.after(result, *arguments)
        return result

    def repeat(self, times: int, operation: str, *arguments: Any, parts: Sequence[str] = ("draws",)) -> list[Joined]:
        """Call `times` times with one generator. `parts` names what each call returns."""
        replies: list[list[Joined]] = []
        left = times
        while left > 0:
            reply = self._request(Call(operation, arguments), repeat=left, parts=len(parts))
            replies.append(_joined(reply, parts, left))
            left -= len(replies[-1][0].lengths)
        return [
            Joined(np.concatenate([one.values for one in part]), np.concatenate([one.lengths for one in part]))
            for part in zip(*replies, strict=True)
        ]

    def drive(self, driver: Callable[..., Any], operation: str, *arguments: Any) -> Any:
        """Run `driver(the subject's function, *arguments)` in the subject's process, for answers that are objects.

        The driver's file is loaded there on its own, so it may import only NumPy and must suit Python 3.8.
        """
        call = Call(operation, self._padded(operation, arguments), driver.__name__)
        return self._request(call, driver=[inspect.getfile(driver), driver.__name__])["result"]

    def changed_arguments(self, operation: str, *arguments: Any) -> list[int]:
        """Make a call, and return the positions of the arguments that it altered."""
        changed = self._request(Call(operation, self._padded(operation, arguments)), watch=True).get("changed", [])
        if not (isinstance(changed, list) and all(type(i) is int and 0 <= i < len(arguments) for i in changed)):
            raise BrokeProtocol('sent a "changed" that is not a list of argument positions')
        return changed

    def seed(self, words: Sequence[int]) -> None:
        """Start a new stream of draws. The engine does this; a check never needs to."""
        self._seed = list(words)
        self.__dict__.pop("chance", None)
        self.rewind()

    def sharing(self, sample: str, *sizes: int) -> AbstractContextManager[None]:
        """Within this, a stream that another check of the sample has drawn is not drawn again."""
        return self._source.recordings.of(sample, (*self._seed, *sizes))

    def rewind(self) -> None:
        """Put the subject's generator back to where the stream began."""
        self._seed_pending = True

    @cached_property
    def chance(self) -> np.random.Generator:
        """The check's own randomness. Its seed is a hash of the subject's, so that no stream which the subject
        spawns, jumps to or seeds from its own is this one."""
        digest = hashlib.blake2b(f"chance {self._seed}".encode(), digest_size=16).digest()
        return np.random.default_rng(int.from_bytes(digest))

    def _row_positions(self, operation: str) -> list[int]:
        return self._source.row_positions.get(operation, []) if self.few_shapes else []

    def _padded(self, operation: str, arguments: Sequence[Any]) -> Sequence[Any]:
        positions = self._row_positions(operation)
        return next((piece[0] for piece in padding.pieces(arguments, positions)), arguments) if positions else arguments

    def _request(self, call: Call, **options: Any) -> dict[str, Any]:
        self.last_call, arguments = call, call.arguments
        if self._repair is not None and call.operation in self._repair.operations and call.driver is None:
            arguments = self._repair.before(*arguments)
        size = self._source.pace.size(call.operation, arguments) if call.driver is None else 0
        if size > (self._largest_calls or {}).get(call.operation, size):
            raise TooSlow(call.operation)
        if self._seed_pending:
            options["seed"], self._seed_pending = self._seed, False
        request = {"operation": call.operation, "arguments": arguments, **options}
        try:
            return self._source.recordings.answer(request, lambda: self._source.request(request, hurried=self._hurried))
        except TooSlow as slow:
            if self._largest_calls is None:
                raise slow.__cause__ or slow from None
            self._largest_calls[call.operation] = size - 1
            raise


def _joined(reply: dict[str, Any], names: Sequence[str], most: int) -> list[Joined]:
    """A reply to a request for repeats: several calls joined, or one call's plain result."""
    if "result" in reply:
        members = answers.parts(reply["result"], *names) if len(names) > 1 else [reply["result"]]
        arrays = [answers.numbers(member, None).ravel() for member in members]
        return [Joined(array, np.array([array.size])) for array in arrays]
    try:
        joined = [
            Joined(np.asarray(part["values"], dtype=float), np.asarray(part["lengths"], dtype=np.int64))
            for part in reply["parts"]
        ]
        (calls,) = {part.lengths.shape for part in joined}
        if not (len(joined) == len(names) and len(calls) == 1 and 1 <= calls[0] <= most):
            raise ValueError
        if any(part.lengths.min() < 0 or part.values.shape != (part.lengths.sum(),) for part in joined):
            raise ValueError
    except (KeyError, TypeError, ValueError, IndexError, OverflowError):
        raise BrokeProtocol('sent "parts" whose values and lengths do not fit the calls asked for') from None
    return joined
