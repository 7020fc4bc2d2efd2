"""Time our code beside a peer in one run, and print the ratios as a Markdown table."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

# A batch of calls this long is far above the clock's resolution.
BATCH_SECONDS = 0.01


@dataclass(frozen=True)
class Comparison:
    """Seconds per call on both sides; `peer_seconds` is None where the peer was not run."""

    work: str
    peer: str
    our_seconds: float
    peer_seconds: float | None
    target: float | None

    @property
    def ratio(self) -> float | None:
        return None if self.peer_seconds is None else self.peer_seconds / self.our_seconds

    @property
    def outcome(self) -> str:
        if self.ratio is None:
            return "not run"
        if self.target is None:
            return ""
        return "met" if self.ratio >= self.target else "missed"


def seconds_per_call(call: Callable[[], object], number: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(number):
        call()
    return (time.perf_counter() - start) / number


def best_times(*calls: Callable[[], object], repeats: int = 5) -> list[float]:
    """The best time of each call. They take turns, so that a busy spell on the machine hits them all."""
    for call in calls:
        call()  # compiles, and fills caches
    numbers = [math.ceil(BATCH_SECONDS / seconds_per_call(call)) for call in calls]
    rounds = [[seconds_per_call(*pair) for pair in zip(calls, numbers, strict=True)] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def compare(
    work: str,
    ours: Callable[[], object],
    peer: str,
    theirs: Callable[[], object] | None,
    target: float | None = None,
    repeats: int = 5,
) -> Comparison:
    """Time `ours` beside `theirs`, which is None when the peer is not at hand."""
    if theirs is None:
        return Comparison(work, peer, *best_times(ours, repeats=repeats), None, target)
    return Comparison(work, peer, *best_times(ours, theirs, repeats=repeats), target)


def format_seconds(seconds: float | None) -> str:
    if seconds is None:
        return ""
    unit, name = (1, "s") if seconds >= 1 else (1e-3, "ms") if seconds >= 1e-3 else (1e-6, "µs")
    return f"{seconds / unit:#.3g}".rstrip(".") + f" {name}"


def print_table(comparisons: Iterable[Comparison]) -> list[Comparison]:
    """Print each row as soon as it is measured, and return the rows."""
    print("| Work | Peer | Ours | Theirs | Ratio | Target | Outcome |")
    print("|---|---|---:|---:|---:|---:|---|")
    rows = []
    for row in comparisons:
        cells = [
            row.work,
            row.peer,
            format_seconds(row.our_seconds),
            format_seconds(row.peer_seconds),
            "" if row.ratio is None else f"{row.ratio:,.1f}x",
            "" if row.target is None else f"{row.target:,g}x",
            row.outcome,
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
        rows.append(row)
    return rows
