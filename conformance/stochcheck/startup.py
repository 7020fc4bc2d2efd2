"""For the processes that are the suite's own: the command, and its workers."""

import atexit
import gc


def collect_less() -> None:
    """Spare the collector's walks through all that the imports made, which take a tenth of a short run."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
