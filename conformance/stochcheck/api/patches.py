"""Notice that a subject is patched in this process. It is judged in another, which the patch cannot reach."""

import ast
import contextlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from stochcheck.errors import UsageError
from stochcheck.plan import Plan
from stochcheck.subjects import bundled
from stochcheck.subjects.connection import Connection
from stochcheck.subjects.faults import SubjectFault
from stochcheck.subjects.python_host import contents
from stochcheck.subjects.source import Source
from stochcheck.subjects.subject import Subject
from stochcheck.subjects.target import R_SUFFIXES, Target
from stochcheck.subjects.time_limits import TimeLimits

MUTATORS = {"update", "clear", "pop", "setdefault"}


class Watch:
    """Compares the subject's modules here with a fresh import, and with how they were when the watch began."""

    def __init__(self) -> None:
        self._fresh: dict[str, dict[str, str]] = {}
        self._before = {file: (module.__spec__, dict(vars(module))) for file, module in contents.loaded().items()}

    def learn(self, connection: Source) -> None:
        """Ask a subject that has just loaded what its modules hold."""
        greeting = connection.greeting
        if _is_comparable(connection.target) and greeting.operations:
            files = sorted({*map(os.path.realpath, greeting.sources), *filter(_is_local, contents.loaded())})
            with contextlib.suppress(SubjectFault):  # The checks will say what is wrong with it.
                self._fresh = Subject(connection).drive(contents.of_files, greeting.operations[0], files)

    def patched(self, *, constants: bool = True) -> str | None:
        """What to tell the user, if anything is patched."""
        modules = {file: module for file, module in contents.loaded().items() if file in self._fresh}
        suspects, constant_suspects = [], []
        for file, module in modules.items():
            spec, before = self._before.get(file, (None, {}))
            for name, value in contents.members(module).items():
                fresh, here = self._fresh[file].get(name, ""), contents.described(value)
                # A reload gives the module a new spec, and rebinds every name.
                rebound = spec is module.__spec__ and not _same(before.get(name, value), value)
                if rebound or (fresh.startswith(contents.CALLABLE) and fresh != here):
                    suspects.append((module.__name__, name))
                elif constants and fresh and fresh != here:
                    constant_suspects.append((module.__name__, name))
        if suspects or constant_suspects:
            changing, literal = _assignments(self._fresh)
            # A computed constant, such as the time of import, may differ between any two processes.
            suspects += [(module, name) for module, name in constant_suspects if literal & set(name.split("."))]
            if patched := [f"{module}.{name}" for module, name in suspects if changing.isdisjoint(name.split("."))]:
                return (
                    f"{patched[0]} is patched in this process, but the subject is imported afresh in another, which "
                    "the patch cannot reach: put the change in a file, or judge vars(module), which is called here "
                    "(if the file was edited after it was imported, reload it)"
                )
        return None


def refuse_if_patched(plan: Plan, *, constants: bool) -> None:
    """For a whole run. The subject is started for this only if it is imported here."""
    name = plan.target.name
    files = {os.path.realpath(Path(name, ending)) for ending in ("", "__init__.py")}
    if _is_comparable(plan.target) and (name in sys.modules or files & contents.loaded().keys()):
        watch = Watch()
        with Connection(plan.target, TimeLimits(plan.timeout), plan.memory) as connection:
            watch.learn(connection)
        if patched := watch.patched(constants=constants):
            raise UsageError(patched)


def _is_comparable(target: Target) -> bool:
    """Whether it is the user's Python, under this interpreter. Under another, its modules may rightly differ."""
    return not (
        target.python
        or target.command
        or target.in_process
        or bundled.find(target.name)
        or target.name.endswith(R_SUFFIXES)
    )


def _is_local(file: str) -> bool:
    """Whether a file is of the user's project, and not of a library or of Python."""
    installed = "-packages" in file or file.startswith(os.path.realpath(Path(os.__file__).parent))
    return not installed and Path(file).is_relative_to(Path.cwd())


def _same(before: Any, now: Any) -> bool:
    words = contents.described(now)
    return before is now or (words.startswith(contents.CONSTANT) and words == contents.described(before))


def _assignments(files: Iterable[str]) -> tuple[set[str], set[str]]:
    """The names that this code may itself change, as it would a cache; and those that it sets only to literals."""
    changing, literal, computed = set[str](), set[str](), set[str]()
    nodes: list[ast.AST] = []
    for file in files:
        with contextlib.suppress(OSError, SyntaxError):
            nodes += ast.walk(ast.parse(Path(file).read_bytes()))
    for node in nodes:
        match node:
            case ast.Global(names):
                changing.update(names)
            case ast.Attribute(owner, name, ast.Store()) if ast.unparse(owner) != "self":
                changing.add(name)
            case ast.Attribute(ast.Name(name), method) if method in MUTATORS:
                changing.add(name)
            case ast.Subscript(owner, key, ast.Store()):
                changing |= {ast.unparse(owner).rpartition(".")[2], ast.unparse(key).strip("'")}
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                (computed if any(isinstance(part, ast.Name) for part in ast.walk(value)) else literal).add(name)
    return changing, literal - computed
