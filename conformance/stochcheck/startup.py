"""What a process sees to before it runs anything."""

import atexit
import gc
import os
import sys

from stochcheck.errors import UsageError


def collect_less() -> None:
    """Spare the collector's walks through all that the imports made, which take a tenth of a short run.

    It is only for the suite's own processes: the command, and its workers.
    """
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def require_posix() -> None:
    if os.name != "posix":
        raise UsageError(
            "a subject's own process needs a POSIX system: use WSL, or give stochcheck.run an object to call"
        )


def fill_standard_streams() -> None:
    """Open the null device for each one that is closed. A pipe would take its number, and be lost to a child."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8", errors="replace"))  # noqa: PTH123, SIM115
