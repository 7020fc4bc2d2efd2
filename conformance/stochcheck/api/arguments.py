"""From a Python caller's arguments to a plan, and the surroundings in which its subject starts."""

import contextlib
import os
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from stochcheck.errors import UsageError
from stochcheck.gate import overlooked, settings
from stochcheck.gate.settings import Setup
from stochcheck.startup import fill_standard_streams

SubjectLike: TypeAlias = str | os.PathLike[str] | ModuleType | None
Config: TypeAlias = str | os.PathLike[str] | bool

LISTS = ("only", "require", "extensions", "tx")


def set_up(subject: SubjectLike, config: Config, options: dict[str, Any], start: Path | None = None) -> Setup:
    """`start` is where the search for settings begins."""

    def plain(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    options = {key: plain(value) for key, value in options.items()}
    options |= {key: [options[key]] for key in LISTS if isinstance(options.get(key), str)}
    fill_standard_streams()
    found, name = None, _name(subject)
    if config:
        named = None if config is True else Path(config)
        found = settings.find(named, start)
        overlooked.refuse(found, named, has_subject=(name, options.get("command")) != (None, None), start=start)
    setup = settings.set_up(found, subject=name, **options)
    if setup.plan.target.is_unnamed:
        warnings.warn(f"no subject is named, so this judges {setup.plan.target.title}", stacklevel=3)
    return setup


@contextlib.contextmanager
def surroundings(setup: Setup) -> Iterator[None]:
    """The plan's folder, and this process's import path for a subject that runs under the same Python."""
    before = os.environ.get("PYTHONPATH")
    target = setup.plan.target
    if target.python is None and target.command is None:
        os.environ["PYTHONPATH"] = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    try:
        with contextlib.chdir(setup.directory):
            yield
    finally:
        os.environ.pop("PYTHONPATH", None)
        os.environ.update({} if before is None else {"PYTHONPATH": before})


def _name(subject: SubjectLike) -> str | None:
    if subject is None or isinstance(subject, str | os.PathLike):
        return None if subject is None else os.fspath(subject)
    if not isinstance(subject, ModuleType):
        raise UsageError(f"a subject is a path, a module or its name, or an adapter's name (got {subject!r:.60})")
    file = getattr(subject, "__file__", None)
    if file is None or subject.__name__ == "__main__":
        raise UsageError(
            f"{subject.__name__} cannot be imported by the process in which a subject runs: "
            "put its functions in a file (in a notebook, with %%writefile), or use assert_follows"
        )
    return file if file.endswith(".py") else subject.__name__
