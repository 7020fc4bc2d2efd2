"""One writer at a time. The system holds the lock, so it ends with its process, however that ends."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from stochcheck.errors import UsageError


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other stochcheck commands from writing this file. Its folder must exist.

    The second to come is refused. If it waited instead, it would replace a result that nobody has yet seen.
    """
    marker = path.absolute().with_name(f".{path.name}.lock")
    lock = FileLock(marker)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UsageError(f"another stochcheck command is writing {path}: wait for it, or write elsewhere") from None
    except OSError:
        pass  # Some file systems have no locks. If the folder cannot be written at all, the writing will say so.
    try:
        yield
    finally:
        if lock.is_locked:
            with contextlib.suppress(OSError):  # Windows cannot remove an open file; there, releasing it does.
                marker.unlink()
            lock.release()
