"""Reports on disk. A reader sees a whole file or the one before it, never a part."""

import json
import os
from pathlib import Path

from pydantic import ValidationError

from stochcheck.errors import UsageError
from stochcheck.plan import explain_invalid
from stochcheck.report.record import SCHEMA_VERSION, Report

RECORD = "report.json"


def write_atomically(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write(report: Report, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / RECORD, report.model_dump_json() + "\n")


def locate(path: Path) -> Path:
    """The record that a path means: the file itself, or the one in that folder."""
    return path / RECORD if path.is_dir() else path


def read(path: Path) -> Report:
    path = locate(path)
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is damaged or is not JSON: {error}") from None
    version = content.get("schema_version") if isinstance(content, dict) else None
    if not isinstance(version, int):
        raise UsageError(f"{path} is not a stochcheck report: it has no schema_version")
    if version > SCHEMA_VERSION:
        raise UsageError(f"{path} has schema version {version}, and this stochcheck reads {SCHEMA_VERSION}: upgrade it")
    try:
        return Report.model_validate(content)
    except ValidationError as error:
        raise UsageError(f"{path} is damaged: {explain_invalid(error)}") from None
