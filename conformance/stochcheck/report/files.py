"""Reports on disk. A reader sees a whole file or the one before it, never a part."""

import contextlib
import json
import logging
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pydantic_core
from pydantic import ValidationError

from stochcheck.errors import UsageError
from stochcheck.plan import explain_invalid
from stochcheck.report import html, junit, markdown
from stochcheck.report.record import SCHEMA_VERSION, Report
from stochcheck.report.text import one_line

RECORD = "report.json"
PAGE = "report.html"
RENDERERS = {"junit.xml": junit.render, "report.md": markdown.render, PAGE: html.render}

MOST_BYTES = 200 * 2**20
"""Far above any real report. Reading one takes some twenty times its size in memory."""


def write(report: Report, folder: Path) -> None:
    """Write the record, then every other format. Only a failure to write the record is an error."""
    record = encode(report)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _replacing(folder / RECORD, record):
            # The older formats go only once the new record is safe, and before it shows.
            for name in RENDERERS:
                (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror}{_rescue(report, record)}", str(folder / RECORD)) from None
    for problem in render(report, folder):
        logging.getLogger("stochcheck").warning("stochcheck: %s; `stochcheck report` tries again", problem)


def render(report: Report, folder: Path) -> list[str]:
    """Write the formats that derive from the record. Returns a line for each that could not be written."""
    problems = []
    for name, renderer in RENDERERS.items():
        try:
            write_atomically(folder / name, renderer(report))
        except Exception as error:
            cause = error.strerror if isinstance(error, OSError) else repr(error)
            problems.append(one_line(f"cannot write {folder / name}: {cause}"))
    return problems


def encode(report: Report) -> str:
    """Strict JSON in ASCII, of which nothing acts on a terminal or a CI log. pydantic's stops at a lone surrogate."""
    lenient = json.dumps(report.model_dump(), default=pydantic_core.to_jsonable_python)
    return json.dumps(json.loads(lenient, parse_constant=str), separators=(",", ":")).replace("##", r"#\u0023") + "\n"


def write_atomically(path: Path, text: str) -> None:
    with _replacing(path, text):
        pass


@contextlib.contextmanager
def _replacing(path: Path, text: str) -> Iterator[None]:
    """Put the text on the disk on entering, and in the file's place on leaving."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        yield
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _rescue(report: Report, record: str) -> str:
    """Keep results that cannot go to their folder in the temporary one, and say where."""
    if report.checks:
        with contextlib.suppress(OSError):
            spare = Path(tempfile.gettempdir(), f"stochcheck-{report.started:%Y%m%d-%H%M%S}-{os.getpid()}")
            spare.mkdir()
            write_atomically(spare / RECORD, record)
            return f" (the results were saved in {spare} instead)"
    return ""


def locate(path: Path) -> Path:
    """The record that a path means: the file itself, or the one in that folder."""
    return path / RECORD if path.is_dir() else path


def read(path: Path) -> Report:
    path = locate(path)
    try:
        if path.stat().st_size > MOST_BYTES:
            raise UsageError(f"{path} is larger than a report may be, {MOST_BYTES >> 20} MiB")
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is damaged or is not JSON: {error}") from None
    version = content.get("schema_version") if isinstance(content, dict) else None
    if type(version) is not int or version < 1:
        raise UsageError(f"{path} is not a stochcheck report: it has no schema_version")
    if version > SCHEMA_VERSION:
        raise UsageError(f"{path} has schema version {version}, and this stochcheck reads {SCHEMA_VERSION}: upgrade it")
    try:
        return Report.model_validate(content)
    except ValidationError as error:
        raise UsageError(f"{path} is damaged: {explain_invalid(error)}") from None
