"""A conformance suite for statistical code."""

import importlib
from typing import TYPE_CHECKING, Any

from stochcheck.errors import UsageError

if TYPE_CHECKING:
    from stochcheck.api.following import assert_follows
    from stochcheck.api.running import run
    from stochcheck.api.testing import as_tests

__all__ = ["UsageError", "as_tests", "assert_follows", "run"]

_HOMES = {"assert_follows": "following", "run": "running", "as_tests": "testing"}


def __getattr__(name: str) -> Any:
    """Each function is imported when it is first used, so that importing the package is instant."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.api.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
