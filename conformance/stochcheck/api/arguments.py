"""From a Python caller's arguments to a plan, and the surroundings in which its subject starts."""

import contextlib
import os
import sys
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, TypeAlias

from stochcheck.errors import UsageError
from stochcheck.gate import overlooked, settings
from stochcheck.gate.settings import Setup
from stochcheck.startup import fill_standard_streams
from stochcheck.subjects.python_host.introduction import precision_name

Config: TypeAlias = str | os.PathLike[str] | bool

LISTS = ("only", "require", "extensions", "tx")


def set_up(subject: object, config: Config, options: dict[str, Any], start: Path | None = None) -> Setup:
    """`start` is where the search for settings begins."""

    def plain(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    options = {key: plain(value) for key, value in options.items()}
    options |= {key: [options[key]] for key in LISTS if isinstance(options.get(key), str)}
    fill_standard_streams()
    if options.get("precision") is not None:
        options["precision"] = precision_name(options["precision"])
    found, name = None, None if is_object(subject) else _importable_name(subject)
    if is_object(subject):
        options["in_process"] = _object_name(subject)
    if options.get("in_process") and (apart := {"python", "command", "tx"} & {k for k in options if options[k]}):
        raise UsageError(f"an object is called in this process, so it takes no {min(apart)}")
    if config:
        named = None if config is True else Path(config)
        found = settings.find(named, start)
        overlooked.refuse(
            found,
            named,
            has_subject=(name, options.get("command"), options.get("in_process")) != (None, None, None),
            start=start,
        )
    setup = settings.set_up(found, subject=name, **options)
    if setup.plan.target.is_unnamed:
        warnings.warn(f"no subject is named, so this judges {setup.plan.target.title}", stacklevel=3)
    return setup


@contextlib.contextmanager
def surroundings(setup: Setup) -> Iterator[None]:
    """The plan's folder, and this process's import path for a subject that runs under the same Python."""
    before = os.environ.get("PYTHONPATH")
    target = setup.plan.target
    if not (target.python or target.command or target.in_process):
        os.environ["PYTHONPATH"] = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    try:
        with contextlib.chdir(setup.directory):
            yield
    finally:
        os.environ.pop("PYTHONPATH", None)
        os.environ.update({} if before is None else {"PYTHONPATH": before})


def is_object(subject: object) -> bool:
    """Whether the subject is called in this process, since no other could import it."""
    if isinstance(subject, ModuleType):
        return getattr(subject, "__file__", None) is None or subject.__name__ == "__main__"
    return not (subject is None or isinstance(subject, str | os.PathLike))


def with_attributes(subject: object) -> object:
    """A dictionary of functions stands for an object that has them."""
    return SimpleNamespace(**{str(key): subject[key] for key in subject}) if isinstance(subject, Mapping) else subject


def _object_name(subject: object) -> str:
    return subject.__name__ if isinstance(subject, ModuleType | type) else f"the {type(subject).__name__} object"


def _importable_name(subject: Any) -> str | None:
    if isinstance(subject, ModuleType):
        file = str(subject.__file__)
        return file if file.endswith(".py") else subject.__name__
    return None if subject is None else str(os.fspath(subject))
