"""A fault in a library, and its confirmation by a route that passes through neither the adapter nor the oracle."""

import tempfile
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from stochcheck.subjects.connection import Connection
from stochcheck.subjects.faults import Hung, Raised, SubjectFault
from stochcheck.subjects.subject import Subject
from stochcheck.subjects.target import Target
from stochcheck.subjects.time_limits import TimeLimits

REFUSAL = "an error or NaN"
SECONDS = 20
"""Every call that is shown as a hang has an answer that the reference gives in under a millisecond."""


@dataclass(frozen=True)
class Fault:
    title: str
    checks: str
    """Patterns for the ids of the checks that it fails, between spaces."""
    code: str
    """The smallest case, in the library's own terms. Its last line is an expression."""
    right: Callable[[], float] | float | list[float] | str
    """The right value. Words stand for any answer at all, unless they are REFUSAL."""

    @property
    def lines(self):
        return textwrap.dedent(self.code).strip().splitlines()

    def explains(self, check):
        return any(fnmatch(check, pattern) for pattern in self.checks.split())


@dataclass(frozen=True)
class Library:
    title: str
    imports: str
    faults: list[Fault]
    profile: str = "default"
    closer: tuple[str, ...] = ()
    """For a library that is too slow for the default profile, the checks that get it all the same."""
    timeout: float = 60
    note: str = ""


def confirm(library, language, python):
    """Run each fault's code, and give what came back beside what is right."""
    functions = [_function(f"fault_{index}", fault.lines, language) for index, fault in enumerate(library.faults)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"faults{language}")
        file.write_text("\n".join([library.imports, *functions]), encoding="utf-8")
        with Connection(Target(subject=str(file), python=python), TimeLimits(SECONDS), memory_gib=4) as connection:
            return {fault.title: _outcome(connection, f"fault_{i}", fault) for i, fault in enumerate(library.faults)}


def _function(name, lines, language):
    if language == ".R":
        return "\n".join([f"{name} <- function() {{", *lines, "}"])
    return "\n    ".join([f"def {name}():", *lines[:-1], f"return {lines[-1]}"])


def _outcome(connection, name, fault):
    right = fault.right() if callable(fault.right) else fault.right
    connection.limits = TimeLimits(SECONDS)
    try:
        returned = np.array(Subject(connection).call(name), dtype=float).ravel()
    except SubjectFault as error:
        raised = isinstance(error, Raised)
        words = f"{'raises ' * raised}{' '.join(str(error).split())[:160]}"
        confirmed = not (raised and right == REFUSAL)
        return {"returned": words, "right": _shown(right), "confirmed": confirmed, "hangs": isinstance(error, Hung)}
    if isinstance(right, str):
        confirmed = right == REFUSAL and not np.isnan(returned).any()
    else:
        confirmed = returned.size != np.size(right) or not np.allclose(returned, right, rtol=1e-10, atol=0)
    return {"returned": _shown(returned), "right": _shown(right), "confirmed": bool(confirmed)}


def _shown(value):
    return value if isinstance(value, str) else ", ".join(f"{number:.12g}" for number in np.ravel(value)[:6])
