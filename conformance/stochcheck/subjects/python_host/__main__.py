"""Start the host: `python __main__.py SUBJECT`.

This folder is imported under a name of its own and taken off the path, so that none of its files can stand
in for one of the subject's.
"""

import importlib
import sys
import types
from pathlib import Path

if __name__ == "__main__":
    folder = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != folder]
    package = sys.modules["stochcheck_host"] = types.ModuleType("stochcheck_host")
    package.__path__ = [str(folder)]
    importlib.import_module("stochcheck_host.serve").main()
