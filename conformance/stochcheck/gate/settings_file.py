"""Find the file that holds a project's settings, and read its table."""

import difflib
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from stochcheck.errors import UsageError
from stochcheck.report import files

OWN_FILE, PYPROJECT = "stochcheck.toml", "pyproject.toml"
MOST_BYTES = 2 << 20
MARK = "\ufeff"
"""The byte-order mark, which editors on Windows write and TOML does not allow."""


def nearest(named: Path | None, start: Path | None) -> tuple[Path, dict[str, Any]]:
    """The named file, or the nearest from `start` upwards, as far as the top of the repository."""
    if named is not None:
        return named, table(named) or {}
    for folder in searched(start):
        paths = [Path(os.path.relpath(folder / name)) for name in (OWN_FILE, PYPROJECT)]
        # A broken link is read too, so that it is reported and not passed over.
        present = [path for path in paths if path.is_file() or path.is_symlink()]
        tables = {path: found for path in present if (found := table(path)) is not None}
        if len(tables) > 1:
            raise UsageError(f"both {paths[0]} and {paths[1]} hold settings: keep them in one")
        if tables:
            return tables.popitem()
    return Path(os.path.relpath((start or Path()).resolve() / OWN_FILE)), {}


def searched(start: Path | None) -> Iterator[Path]:
    """The folders in which settings are looked for, the nearest first."""
    start = (start or Path.cwd()).resolve()
    for folder in (start, *start.parents):
        yield folder
        if (folder / ".git").exists():
            return


def read_text(path: Path) -> str:
    """A file's text with its line ends as they are, and its byte-order mark if it has one."""
    try:
        return files.read_bytes(path, MOST_BYTES).decode()
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8, as TOML must be: save it with that encoding") from None


def table(path: Path) -> dict[str, Any] | None:
    """The settings in a file: all of it, or its [tool.stochcheck], which a pyproject.toml may lack."""
    try:
        document = tomllib.loads(read_text(path).removeprefix(MARK))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}") from None
    tools = document["tool"] if isinstance(document.get("tool"), dict) else {}
    if "stochcheck" not in tools:
        if path.name != PYPROJECT:
            return document
        _refuse_misspelt_heading(path, [*document, *(f"tool.{name}" for name in tools)])
        return None
    if not isinstance(tools["stochcheck"], dict):
        raise UsageError(f"{path}: tool.stochcheck must be a table")
    if path.name == OWN_FILE and len(document) > 1:
        raise UsageError(f"{path}: put every setting inside [tool.stochcheck], or leave that heading out")
    return tools["stochcheck"]


def _refuse_misspelt_heading(path: Path, headings: list[str]) -> None:
    """Passed over, it would leave a run to judge the reference in place of the user's subject, and to pass."""
    for heading in headings:
        if difflib.get_close_matches(heading.lower().removeprefix("tool."), ["stochcheck"], cutoff=0.85):
            raise UsageError(f"{path}: settings go under [tool.stochcheck], not [{heading}]")
