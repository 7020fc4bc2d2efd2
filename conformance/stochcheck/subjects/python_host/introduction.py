"""The greeting's account of the subject: what it offers, what it is made of and what it stands on."""

from __future__ import annotations

import contextlib
import itertools
import json
import platform
import sys
import sysconfig
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

BASE_LIBRARIES = ("numpy", "scipy")
"""Recorded whenever they are loaded, since most others compute with them."""


def introduce(subject: ModuleType) -> dict[str, Any]:
    own = _own_modules(subject)
    # A package's files count even before they are imported.
    folders = [folder for module in own if "." not in module.__name__ for folder in vars(module).get("__path__", ())]
    packaged = [str(file.absolute()) for folder in folders for file in Path(folder).rglob("*.py")]
    return {
        **_offer(subject, vars(subject).get),
        "versions": {
            "python": platform.python_version(),
            **_versions(own),
            **_table(vars(subject).get("VERSIONS"), str),
        },
        "sources": sorted({*packaged, *(str(file) for module in own if (file := _file(module)))}),
    }


def introduce_object(subject: object) -> dict[str, Any]:
    """For an object in the suite's own process, whose source files are not known."""
    versions = {"python": platform.python_version(), **_versions([])}
    return {**_offer(subject, lambda name: getattr(subject, name, None)), "versions": versions}


def _offer(subject: object, declared: Callable[[str], object]) -> dict[str, Any]:
    precision, few_shapes = declared("PRECISION"), declared("FEW_SHAPES") is True
    names = [name for name in dir(subject) if not name.startswith("_") and _may_be_operation(subject, name)]
    tensors = precision is None and any(library in sys.modules for library in ("torch", "jax"))
    limits = _table(declared("LIMITS"), dict)
    return {
        "operations": names,
        "precision": precision_name(precision),
        "tensors": tensors,
        "few_shapes": few_shapes,
        "limits": limits if all(_table(ranges, dict) == ranges for ranges in limits.values()) else {},
    }


def _table(declared: object, kind: type) -> dict[str, Any]:
    """A dictionary from text to that kind of value. Anything else is some constant of the subject's own."""
    if isinstance(declared, dict) and all(type(key) is str and type(item) is kind for key, item in declared.items()):
        return declared
    return {}


def _may_be_operation(subject: object, name: str) -> bool:
    try:
        value = getattr(subject, name)
    except (AttributeError, ImportError):  # A lazy package may list what it cannot load.
        return False
    # A class such as `Tweedie` is no misspelt operation.
    return callable(value) and (name.islower() or not issubclass(type(value), type))


def precision_name(declared: object) -> str:
    """From "float32", `np.float32` or `torch.float32`. A number is some constant of the subject's own."""
    if declared is None or isinstance(declared, (int, float)):
        return "float64"
    return str(getattr(declared, "__name__", declared)).rpartition(".")[2]


def _own_modules(subject: ModuleType) -> list[ModuleType]:
    """The subject, the rest of its package, and whatever it has imported from beside it or from this folder."""
    package = subject.__name__.partition(".")[0] if subject.__package__ else None
    file, bundled = _file(subject), Path(__file__).resolve().parents[1] / "adapters"
    folders = {Path.cwd(), *([file.parent] if file and (file.parent == bundled or not _installed(file)) else [])}
    modules = [(name, module) for name, module in list(sys.modules.items()) if type(module) is ModuleType]
    near = {name for name, module in modules if "." not in name and _folder(module) in folders} - {"__main__"}
    return [subject, *(module for name, module in modules if name.partition(".")[0] in {package, *near})]


def _versions(own: list[ModuleType]) -> dict[str, str]:
    """The release of each library that the subject's own code names."""
    origins = {*BASE_LIBRARIES, *(module.__name__ for module in own if module.__package__)}
    for value in [value for module in own for value in vars(module).values()]:
        with contextlib.suppress(Exception):  # A proxy may object to any question at all.
            origins.add(str(value.__name__ if isinstance(value, ModuleType) else value.__module__))
    packages = sorted({origin.partition(".")[0] for origin in origins} & set(sys.modules))
    return dict(release for name in packages for release in _release(name, sys.modules[name]))


def _release(name: str, module: ModuleType) -> Iterator[tuple[str, str]]:
    """The name and version of the distribution that these very files belong to, or else what the module declares."""
    folder = _folder(module)
    if folder is None or (not _installed(folder) and Path(sysconfig.get_path("stdlib")) in (folder, folder.parent)):
        return
    # The distribution is usually named like the module, and the records of all are slow to read.
    for distribution in itertools.chain(metadata.distributions(name=name), metadata.distributions()):
        if _provides(distribution, name, folder):
            yield distribution.metadata["Name"], distribution.version
            return
    if isinstance(declared := vars(module).get("__version__"), str):
        yield name, declared


def _provides(distribution: metadata.Distribution, name: str, folder: Path) -> bool:
    if Path(str(distribution.locate_file(""))).resolve() == folder.resolve():
        listed = "\n" + (distribution.read_text("RECORD") or distribution.read_text("top_level.txt") or "")
        return any(f"\n{name}{ending}" in listed for ending in ("/", ".", "\n"))
    if _installed(folder):
        return False
    # An editable install puts the folder on the path with a .pth file, or else records where it came from.
    recorded = (line.partition(",")[0] for line in (distribution.read_text("RECORD") or "").splitlines())
    pointers = (Path(str(distribution.locate_file(file))) for file in recorded if file.endswith(".pth"))
    if any(pointer.is_file() and bytes(folder) in pointer.read_bytes().splitlines() for pointer in pointers):
        return True
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    editable = origin.get("dir_info", {}).get("editable", False)
    return bool(editable) and origin["url"].rstrip("/") in (folder.as_uri(), folder.parent.as_uri())


def _file(module: ModuleType) -> Path | None:
    file = vars(module).get("__file__")
    return Path(file).absolute() if isinstance(file, str) else None


def _folder(module: ModuleType) -> Path | None:
    """The folder from which a top-level module or package was imported."""
    file = _file(module)
    return file and (file.parent.parent if "__path__" in vars(module) else file.parent)


def _installed(path: Path) -> bool:
    return bool({"site-packages", "dist-packages"} & set(path.parts))
