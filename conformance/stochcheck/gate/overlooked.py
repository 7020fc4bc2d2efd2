"""Refuse to judge when something that the user wrote would be passed over.

Otherwise the reference would be judged in place of their code, or their code without their settings, and pass.
"""

import contextlib
import difflib
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from stochcheck.errors import UsageError
from stochcheck.gate.settings import Settings
from stochcheck.gate.settings_file import MOST_BYTES, OWN_FILE, PYPROJECT, searched, table
from stochcheck.report.ownership import is_ours

ADAPTER_HEADING = "An adapter for stochcheck."
"""How a file that `init` writes starts."""

ENDINGS = {"", "toml", "tml", "txt", "yaml", "yml", "ini", "cfg", "conf", "config", "json"}
SHARED_FILES = ("setup.cfg", "tox.ini", "pytest.ini")
HEADING = r"^\W*\[(tool[.:])?stochcheck[\].]"
KEYS = "subject|command|require|level|profile|extensions|waivers|ranges|points"
SETTING = rf"""{HEADING}|(^\W*|, ?")({KEYS})(["' ]*[=:]|\]|\.\w)"""
"""A setting, as TOML, YAML, INI or JSON would have it."""


def refuse(found: Settings, named: Path | None, *, has_subject: bool, start: Path | None = None) -> None:
    """`named` and `start` are what the settings were found by. `has_subject` says whether the caller gave one."""
    if named is None:
        for path in _near_misses(found, start, has_subject):
            raise UsageError(
                f"{os.path.relpath(path)} looks like settings, but is not read: "
                f"they go in {OWN_FILE}, or under [tool.stochcheck] in {PYPROJECT}"
            )
    elif named.name == PYPROJECT and table(named) is None:
        raise UsageError(f"{named} has no [tool.stochcheck] table")
    if has_subject or found.values.keys() & {"subject", "command"}:
        return
    reference = "(stochcheck's own reference is called stochref)"
    if found.path.exists():
        cause = "names no subject" if found.values else "holds no settings, so it names no subject"
        raise UsageError(f'{found.path} {cause}: set subject = "FILE" there, or give one to the run {reference}')
    for path in _adapters(start or Path()):
        name = os.path.relpath(path)
        raise UsageError(
            f"no subject is named, though {name} is an adapter: name it, as in `stochcheck run {shlex.quote(name)}`, "
            f"or set subject in {OWN_FILE} {reference}"
        )


def _near_misses(found: Settings, start: Path | None, has_subject: bool) -> Iterator[Path]:
    """Those that lie nearer than any settings that were found."""
    for folder in searched(start):
        if found.path.is_file() and folder == found.path.parent.resolve():
            return
        yield from (path for path in _files(folder) if _is_near_miss(path, has_subject))


def _is_near_miss(path: Path, has_subject: bool) -> bool:
    name = path.name.lower().strip("._ ")
    stem, _, ending = name.partition(".")
    if name in SHARED_FILES or (_close(stem, "pyproject") and path.name != PYPROJECT):
        return bool(re.search(HEADING, _text(path), re.MULTILINE))
    if _close(stem, "stochcheck") and all(part in ENDINGS or _close(part, "toml", 0.75) for part in ending.split(".")):
        # A stochcheck.txt may as well be a log, and a stochcheck.json a report.
        return "toml" in ending or (bool(re.search(SETTING, _text(path), re.MULTILINE)) and not is_ours(path))
    # Such as stochcheck-ci.toml or stochcheck.toml.bak, which whoever names a subject may well mean to leave out.
    return not has_subject and "stochcheck" in name and ".toml" in name


def _close(word: str, right: str, cutoff: float = 0.8) -> bool:
    return abs(len(word) - len(right)) <= 2 and bool(difflib.get_close_matches(word, [right], cutoff=cutoff))


def _adapters(folder: Path) -> Iterator[Path]:
    """The files that `init` wrote: known by their heading, or, if that is gone, by its usual name and an operation."""
    for path in _files(folder):
        text = _text(path) if path.suffix.lower() in (".py", ".r", ".js", ".mjs") else ""
        if re.search(f"^(#|//) {ADAPTER_HEADING}", text, re.MULTILINE) or (
            path.stem == "adapter" and _has_operation(text)
        ):
            yield path


def _has_operation(text: str) -> bool:
    from stochcheck.laws import catalogue  # Slow to import, and seldom needed here.

    return not catalogue.load().operations.keys().isdisjoint(re.findall(r"\w+", text))


def _files(folder: Path) -> list[Path]:
    with contextlib.suppress(OSError):
        return sorted(folder.iterdir())
    return []


def _text(path: Path) -> str:
    """A file's ASCII, whether it is saved as UTF-8 or as UTF-16."""
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(MOST_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    return ""
