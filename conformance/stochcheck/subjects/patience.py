"""How long to wait for a call, so that repeated hangs do not multiply the wait."""

from pathlib import Path

SHORTEST_SHARE = 1 / 30
SHORTEST_SECONDS = 0.5


class Patience:
    """Each operation that hangs halves the limit for the rest, and its own later calls get the shortest.

    A run in which nothing hangs is never affected. Workers on one machine share their news through `folder`.
    """

    def __init__(self, timeout: float, folder: Path | None = None) -> None:
        self.timeout = timeout
        self._folder = folder
        self._hung: set[str] = set()
        self._slowest: dict[str, float] = {}

    def limit(self, operation: str, *, hurried: bool = False) -> float:
        share = SHORTEST_SHARE if hurried or operation in self._hung else max(SHORTEST_SHARE, 0.5 ** len(self._hung))
        # A call that is as slow as those already answered is not a hang.
        usual = (3 if operation in self._hung else 10) * self._slowest.get(operation, 0)
        return min(self.timeout, max(share * self.timeout, SHORTEST_SECONDS, usual))

    def answered(self, operation: str, seconds: float) -> None:
        self._slowest[operation] = max(seconds, self._slowest.get(operation, 0))

    def hung(self, operation: str) -> None:
        self._hung.add(operation)
        if self._folder is not None and self._folder.is_dir():
            (self._folder / f"{operation}.hung").touch()

    def catch_up(self) -> None:
        """Learn of the hangs that other workers have met."""
        if self._folder is not None:
            self._hung.update(path.stem for path in self._folder.glob("*.hung"))
