"""How long to wait for a call, so that repeated hangs do not multiply the wait."""

import contextlib
from pathlib import Path

SHORTEST_SHARE = 1 / 30
SHORTEST_SECONDS = 0.5


class TimeLimits:
    """A hang costs the whole limit once for each operation, whose later calls get the shortest.

    One operation that hangs leaves the others their whole limit, so their results do not depend on the order of the
    checks. Each further one halves it. Workers on one machine share their news through `folder`.
    """

    def __init__(self, timeout: float, folder: Path | None = None) -> None:
        self.timeout = timeout
        self._folder = folder
        self._hung: set[str] = set()
        self._slowest: dict[str, float] = {}

    def limit(self, operation: str, *, hurried: bool = False) -> float:
        share = 0 if hurried or operation in self._hung else 0.5 ** max(len(self._hung) - 1, 0)
        # A call that is as slow as those already answered is not a hang.
        usual = (3 if operation in self._hung else 10) * self._slowest.get(operation, 0)
        return min(self.timeout, max(max(share, SHORTEST_SHARE) * self.timeout, SHORTEST_SECONDS, usual))

    def answered(self, operation: str, seconds: float) -> None:
        self._slowest[operation] = max(seconds, self._slowest.get(operation, 0))

    def hung(self, operation: str) -> None:
        self._hung.add(operation)
        if self._folder is not None:
            with contextlib.suppress(OSError):  # On another host, or with a full disk, the others only wait longer.
                (self._folder / f"{operation}.hung").touch()

    def catch_up(self) -> None:
        """Learn of the hangs that other workers have met."""
        if self._folder is not None:
            self._hung.update(path.stem for path in self._folder.glob("*.hung"))

    def withdraw(self) -> None:
        """Catch up for the last time, and tell the others of no more hangs."""
        self.catch_up()
        self._folder = None
