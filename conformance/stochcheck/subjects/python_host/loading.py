"""Import the subject, and say what it is."""

from __future__ import annotations

import importlib
import importlib.metadata
import importlib.util
import platform
import sys
from pathlib import Path
from types import ModuleType
from typing import Any


def load_file(path: Path, name: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError(f"{path} is not a Python file")
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, module)
    spec.loader.exec_module(module)
    return module


def load_subject(target: str) -> ModuleType:
    """Import a module by name, or a file as `python FILE` would see it (inside a package, as `python -m`)."""
    sys.path.insert(0, str(Path.cwd()))
    if not target.endswith(".py"):
        return importlib.import_module(target)
    path = Path(target).resolve()
    root, parts = path.parent, [] if path.stem == "__init__" else [path.stem]
    sys.path.insert(1, str(root))
    while (root / "__init__.py").exists():
        root, parts = root.parent, [root.name, *parts]
    sys.path.insert(0, str(root))
    if root == path.parent or "." in path.stem:
        return load_file(path, path.stem)
    sys.path.remove(str(path.parent))
    return importlib.import_module(".".join(parts))


def introduction(subject: ModuleType) -> dict[str, Any]:
    """The greeting's account of the subject."""
    public = {name: getattr(subject, name, None) for name in dir(subject) if not name.startswith("_")}
    return {
        "operations": [name for name, value in public.items() if callable(value)],
        "precision": str(public.get("PRECISION", "float64")),
        "versions": {"python": platform.python_version(), **_library_versions(subject)},
        "source": getattr(subject, "__file__", None),
    }


def _library_versions(subject: ModuleType) -> dict[str, str]:
    """The version of NumPy and of each installed package that the subject's own names come from."""
    origins = {"numpy", subject.__name__}
    for value in vars(subject).values():
        origins.add(value.__name__ if isinstance(value, ModuleType) else str(getattr(value, "__module__", "")))
    versions = {}
    for package in sorted({origin.partition(".")[0] for origin in origins} & set(sys.modules)):
        try:
            versions[package] = importlib.metadata.version(package)
        except importlib.metadata.PackageNotFoundError:
            if isinstance(declared := getattr(sys.modules[package], "__version__", None), str):
                versions[package] = declared
    return versions
