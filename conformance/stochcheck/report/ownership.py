"""Tell the files that stochcheck wrote from a user's own of the same name.

It goes by their contents, so a folder is still known after it has been copied, or restored from a CI cache.
"""

import contextlib
import json
import os
import re
from pathlib import Path
from typing import Any

MOST_BYTES = 64 << 20
"""Some forty times the record of a strict run under `certify`. Reading one takes twenty times its size in memory."""

RECORD_KEYS = {"schema_version", "suite_version", "verdict", "plan"}
RECORD_START = rb'\{"schema_version":\d+,"verdict":"\w+","seed":\d+,"suite_version":'

# How each format starts and ends, in every release. With a note added at either end, a file is the user's.
RENDERINGS = {
    ".xml": rb'<\?xml [^>]*>\s*<testsuites name="stochcheck" [^>]*>\s*<testsuite name="stochcheck\..*</testsuites>',
    ".md": rb"## stochcheck: (PASS|FAIL|INCOMPLETE)\b.*\n- stochcheck `[^\n]*\d s",
    ".html": rb"<!doctype html>.{0,400}<title>(PASS|FAIL|INCOMPLETE): [^<]*, conformance report</title>.*</html>",
}


def is_ours(path: Path) -> bool:
    """A record is ours even if this version cannot read it: it may be cut short, or from a later release."""
    content = _content(path)
    if path.suffix in RENDERINGS:
        return bool(re.fullmatch(RENDERINGS[path.suffix], content.strip(), re.DOTALL))
    return bool(re.match(RECORD_START, content)) or _fields(content).keys() >= RECORD_KEYS


def is_theirs(path: Path) -> bool:
    return os.path.lexists(path) and not is_ours(path)


def is_finished(path: Path) -> bool:
    """Whether this is a record of ours that could be taken for a verdict."""
    return is_ours(path) and _fields(_content(path)).get("stopped") is None


def _content(path: Path) -> bytes:
    """Empty for a link, a folder or a pipe, since we write only plain files."""
    with contextlib.suppress(OSError):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                return file.read(MOST_BYTES)
    return b""


def _fields(content: bytes) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(fields := json.loads(content), dict):
            return fields
    return {}
