"""Import the subject."""

from __future__ import annotations

import importlib
import sys
from pathlib import Path
from types import ModuleType


def load_file(path: Path, name: str) -> ModuleType:
    module = ModuleType(name)
    module.__file__ = str(path)
    sys.modules.setdefault(name, module)
    # Compiled afresh, as a script is: cached bytecode would outlive a quick edit that keeps the file's size.
    exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
    return module


def load_subject(target: str) -> ModuleType:
    """Import a module by name, or a file as `python FILE` would see it (inside a package, as `python -m`)."""
    sys.path.insert(0, str(Path.cwd()))
    if not target.endswith(".py"):
        return importlib.import_module(target)
    path = Path(target).resolve()
    root, parts = path.parent, [] if path.stem == "__init__" else [path.stem]
    while (root / "__init__.py").exists():
        root, parts = root.parent, [root.name, *parts]
    if root == path.parent or any("." in part for part in parts):
        sys.path.insert(0, str(path.parent))
        return load_file(path, path.stem)
    # The file's own folder comes last: its neighbours can be imported by their bare names, but hide no library.
    sys.path[:] = [str(root), *sys.path, str(path.parent)]
    return importlib.import_module(".".join(parts))
