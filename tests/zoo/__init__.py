"""Subjects that prove the suite: `faulty/` and `faulty_files/` must all be caught, and `correct/` must all pass.

`faulty/` replaces one operation of the reference at a time. A file in `faulty_files/` is a whole subject, with its own
precision and refusals, and names in CAUGHT_BY the checks that must fail it under the default profile.
"""

import importlib
import pkgutil
import runpy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Fault:
    name: str
    operation: str
    function: Callable
    caught_by: tuple[str, ...]
    level: str
    profile: str
    hint: str | None


_faults = {}


def fault(operation, *caught_by, level="core", profile="quick", hint=None):
    """Declare the reference with one operation replaced by this function.

    Each check in `caught_by` must fail it; with none named, some check must. `hint` is part of the diagnosis
    that it should get. CI runs the faults whose profile is "quick".
    """

    def declare(function):
        name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
        assert name not in _faults, f"{name} is declared twice"
        _faults[name] = Fault(name, operation, function, caught_by, level, profile, hint)
        return function

    return declare


def faults():
    for module in pkgutil.iter_modules([str(FOLDER / "faulty")]):
        importlib.import_module(f"{__name__}.faulty.{module.name}")
    return _faults


def faulty_files():
    return {path: runpy.run_path(str(path))["CAUGHT_BY"] for path in sorted((FOLDER / "faulty_files").glob("*.py"))}


def correct_subjects():
    return sorted(path for path in (FOLDER / "correct").glob("*.py") if not path.name.startswith("_"))
