"""Start the host: `python __main__.py SUBJECT`.

This folder is imported under a name of its own and taken off the path, so that none of its files can stand
in for one of the subject's.
"""

import importlib
import importlib.util
import sys
import types
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 8):  # noqa: UP036
        sys.exit("A subject needs Python 3.8 or later, and this is " + sys.version.split()[0] + ".")
    if importlib.util.find_spec("numpy") is None:
        sys.exit("A subject's Python needs NumPy. Install it with: " + sys.executable + " -m pip install numpy")
    folder = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != folder]
    package = sys.modules["stochcheck_host"] = types.ModuleType("stochcheck_host")
    package.__path__ = [str(folder)]
    importlib.import_module("stochcheck_host.serve").main()
