"""The file of cases that once failed, which a project keeps in its repository.

It is JSON Lines, so that any case can be dropped by deleting its line, and a change reads well in a diff.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from stochcheck.errors import UsageError
from stochcheck.plan import Draws, KeptCase, explain_invalid
from stochcheck.report import files
from stochcheck.report.locking import locked
from stochcheck.report.record import Finding, Report

MOST_BYTES = 8 << 20


def read(path: Path) -> list[KeptCase]:
    lines = files.read_bytes(path, MOST_BYTES).splitlines() if path.exists() else []
    return [_case(line, f"{path}, line {number}") for number, line in enumerate(lines, start=1) if line.strip()]


def _case(line: bytes, place: str) -> KeptCase:
    try:
        return KeptCase.model_validate(json.loads(line.decode("utf-8-sig")))
    except ValidationError as error:
        raise UsageError(f"{place}: {explain_invalid(error)}") from None
    except (ValueError, RecursionError):
        raise UsageError(f"{place}: each line must be one case, as JSON in UTF-8") from None


def keep(report: Report, only: Sequence[str], path: Path) -> list[KeptCase]:
    """Add the report's failing cases after the lines that the file has, and return those that are new."""
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is not a plain file, so cases cannot be kept in it")
    failed = [(check.id, finding) for check in report.checks if check.is_among(only) for finding in check.findings]
    if not failed:
        return []
    path.parent.mkdir(parents=True, exist_ok=True)
    with locked(path):
        cases = read(path)
        before = len(cases)
        for check, finding in failed:
            if not any((known.check, known.case) == (check, finding.case) for known in cases):
                cases.append(KeptCase(check=check, case=finding.case, draws=draws_of(finding, report.seed)))
        if added := [json.dumps(case.model_dump(exclude_none=True)) + "\n" for case in cases[before:]]:
            text = path.read_bytes().decode() if path.exists() else ""
            gap = "\n" if text and not text.endswith("\n") else ""
            files.write_atomically(path.resolve(), text + gap + "".join(added))
    return cases[before:]


def draws_of(finding: Finding, run_seed: int) -> Draws | None:
    seed = run_seed if finding.seed is None else finding.seed
    return None if finding.rerun is None else Draws(seed=seed, **finding.rerun.model_dump())
