"""What modules hold, in words that two processes can compare."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

CONSTANT, CALLABLE = "constant ", "callable "
LONGEST = 500

_real = functools.lru_cache(maxsize=None)(os.path.realpath)


def loaded() -> dict[str, ModuleType]:
    """The modules that this process has imported, by their source files."""
    # Any other kind may be lazy, and load at the first question.
    modules = [module for module in list(sys.modules.values()) if type(module) is ModuleType]
    files = [vars(module).get("__file__") for module in modules]
    return {_real(f): m for f, m in zip(files, modules) if isinstance(f, str) and f.endswith(".py")}


def members(module: ModuleType) -> dict[str, Any]:
    """A module's globals, and, as "owner.name", what its dictionaries and its own classes hold."""
    found = {name: value for name, value in list(vars(module).items()) if not name.startswith("__")}
    for owner, value in list(found.items()):
        if type(value) is dict or (issubclass(type(value), type) and value.__module__ == module.__name__):
            inner = value if type(value) is dict else vars(value)
            found.update((f"{owner}.{name}", item) for name, item in list(inner.items()) if type(name) is str)
    return found


def described(value: Any) -> str:
    """A constant's value, or where a callable came from. Anything else is not described."""
    if _is_constant(value):
        with contextlib.suppress(ValueError):  # A whole number may be too long to print.
            return CONSTANT + ascii(value)[:LONGEST]
    if type(value) in (staticmethod, classmethod):
        value = value.__func__
    if not callable(value):
        return ""
    words = [type(value).__name__]
    # Generated code is numbered in the order of its making, as in <lambdifygenerated-3>.
    if type(value) is FunctionType and not value.__code__.co_filename.startswith("<"):
        words += [Path(value.__code__.co_filename).name, value.__code__.co_name]
    with contextlib.suppress(Exception):  # A proxy may object to any question at all.
        words.append(str(value.__name__))
    return CALLABLE + ascii(words)[:LONGEST]


def _is_constant(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_constant, value))
    return value is None or type(value) in (bool, int, float, str)


def of_files(_operation: object, files: list[str]) -> dict[str, dict[str, str]]:
    """A driver: the members of each of these modules that the subject's process has imported."""
    modules = loaded()
    return {
        file: {name: words for name, value in members(modules[file]).items() if (words := described(value))}
        for file in files
        if file in modules
    }
