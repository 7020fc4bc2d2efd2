"""Reports on disk. A reader sees a whole file or the one before it, and only files of ours are ever replaced."""

import contextlib
import errno
import json
import logging
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import pydantic_core
from pydantic import ValidationError

from stochcheck.errors import UsageError
from stochcheck.plan import explain_invalid
from stochcheck.report import html, junit, markdown
from stochcheck.report.locking import locked
from stochcheck.report.ownership import MOST_BYTES, is_finished, is_ours, is_theirs
from stochcheck.report.record import SCHEMA_VERSION, Report
from stochcheck.report.text import one_line
from stochcheck.report.verdict import contradiction

RECORD = "report.json"
PREVIOUS = "previous.json"
"""The last finished run's record, for as long as no later run has finished."""
OTHER_PREVIOUS = "previous.stochcheck.json"
"""The same, in a folder where the user has a previous.json."""
PAGE = "report.html"
RENDERERS = {"junit.xml": junit.render, "report.md": markdown.render, PAGE: html.render}


@contextlib.contextmanager
def held(folder: Path) -> Iterator[None]:
    """Be the only command that writes reports to this folder."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # The first write will say what is wrong.
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(locked(folder / RECORD))
        yield


def claim(report: Report, folder: Path) -> None:
    """Write a command's first report to the folder that it holds. No earlier one can then be taken for its result."""
    try:
        set_aside(folder)
        refuse_theirs(folder, [RECORD, *RENDERERS])
        write(report, folder)
    except OSError as error:
        raise UsageError(f"cannot write the report to {folder}: {error.strerror}") from None


def refuse_theirs(folder: Path, names: Iterable[str]) -> None:
    if theirs := [str(folder / name) for name in names if is_theirs(folder / name)]:
        raise UsageError(
            f"the report would replace {', '.join(theirs)}, which stochcheck did not write: "
            "move what is in the way, or choose another folder with --out"
        )


def write(report: Report, folder: Path, *, claimed: bool = False) -> None:
    """Write the record, then every other format. Only a failure to write the record is an error.

    `claimed` says that the folder should still hold this run's own unfinished record.
    """
    record = encode(report)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if claimed and is_finished(folder / RECORD):
            raise FileExistsError(errno.EEXIST, "another run's record has been put there")
        set_aside(folder)
        previous = _previous(folder)
        _remove(folder, RENDERERS)
        _replace(folder / RECORD, record)
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror}{_rescue(report, record)}", str(folder / RECORD)) from None
    if report.stopped is None:
        _remove(folder, [previous.name])
    for problem in render(report, folder):
        logging.getLogger("stochcheck").warning("stochcheck: %s; `stochcheck report` tries again", problem)


def set_aside(folder: Path) -> None:
    """Move a finished run's record out of the way, so that it is neither lost nor taken for a later run's."""
    if is_finished(record := folder / RECORD):
        _remove(folder, RENDERERS)
        record.replace(_replaceable(_previous(folder)))
    elif not is_ours(record):
        _remove(folder, RENDERERS)


def set_aside_if_idle(folder: Path) -> None:
    """For a run that is refused before it holds its folder. The refusal is the thing to report, so this never fails."""
    with contextlib.suppress(OSError, UsageError):
        if folder.is_dir():
            with held(folder):
                set_aside(folder)


def _previous(folder: Path) -> Path:
    """Where a record is set aside. We leave none beside a finished record, so one there is the user's own copy."""
    usual, other = folder / PREVIOUS, folder / OTHER_PREVIOUS
    taken = is_theirs(usual) or (is_ours(usual) and is_finished(folder / RECORD))
    return other if taken or is_ours(other) else usual


def _remove(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        if is_ours(folder / name):
            (folder / name).unlink(missing_ok=True)


def _replace(path: Path, text: str) -> None:
    write_atomically(_replaceable(path), text)


def _replaceable(path: Path) -> Path:
    if is_theirs(path):
        raise FileExistsError(errno.EEXIST, f"a {path.name} that stochcheck did not write is in the way")
    return path


def render(report: Report, folder: Path) -> list[str]:
    """Write the formats that derive from the record. Returns a line for each that could not be written."""
    problems = []
    for name, renderer in RENDERERS.items():
        try:
            _replace(folder / name, renderer(report))
        except Exception as error:
            cause = error.strerror if isinstance(error, OSError) else repr(error)
            problems.append(one_line(f"cannot write {folder / name}: {cause}"))
    return problems


def encode(report: Report) -> str:
    """Strict JSON in ASCII, of which nothing acts on a terminal or a CI log. pydantic's stops at a lone surrogate."""
    lenient = json.dumps(report.model_dump(), default=pydantic_core.to_jsonable_python)
    return json.dumps(json.loads(lenient, parse_constant=str), separators=(",", ":")).replace("##", r"#\u0023") + "\n"


def write_atomically(path: Path, text: str) -> None:
    """Replace a file's content, with line ends as they are given. The file keeps its permissions."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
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


def read_bytes(path: Path, most: int) -> bytes:
    """A user's file. Its size is found by reading, since a pipe has none to ask for."""
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > most:
        raise UsageError(f"{path} is larger than the limit of {most >> 20} MiB")
    return content


def read(path: Path) -> Report:
    path = locate(path)
    if path.name == RECORD and not path.exists() and is_ours(previous := _previous(path.parent)):
        raise UsageError(f"there is no {path}, since the last run did not start; the one before it is in {previous}")
    try:
        content = json.loads(read_bytes(path, MOST_BYTES))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is damaged or is not JSON: {error}") from None
    version = content.get("schema_version") if isinstance(content, dict) else None
    if type(version) is not int or version < 1:
        raise UsageError(f"{path} is not a stochcheck report: it has no whole number for schema_version")
    if version > SCHEMA_VERSION:
        raise UsageError(f"{path} has schema version {version}, and this stochcheck reads {SCHEMA_VERSION}: upgrade it")
    try:
        report = Report.model_validate(content)
    except ValidationError as error:
        raise UsageError(f"{path} is damaged: {explain_invalid(error)}") from None
    if problem := contradiction(report):
        raise UsageError(f"{path} is damaged: {problem}")
    return report
