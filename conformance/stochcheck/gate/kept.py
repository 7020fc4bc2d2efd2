"""The file of cases that once failed, which a project keeps in its repository."""

import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from stochcheck.errors import UsageError
from stochcheck.plan import Draws, KeptCase, explain_invalid
from stochcheck.report import files
from stochcheck.report.record import Finding, Report


def read(path: Path) -> list[KeptCase]:
    if not path.exists():
        return []
    try:
        return TypeAdapter(list[KeptCase]).validate_python(json.loads(path.read_bytes()))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except ValidationError as error:
        raise UsageError(f"{path}: {explain_invalid(error)}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is damaged or is not JSON: {error}") from None


def keep(report: Report, only: Sequence[str], path: Path) -> list[KeptCase]:
    """Add the report's failing cases to the file, and return those that are new."""
    cases = read(path)
    before = len(cases)
    for check in report.checks:
        for finding in check.findings if not only or check.id in only or check.law in only else ():
            if not any((known.check, known.case) == (check.id, finding.case) for known in cases):
                cases.append(KeptCase(check=check.id, case=finding.case, draws=draws_of(finding, report.seed)))
    if len(cases) > before:
        # A case a line, so that a change reads well in a diff.
        lines = ",\n".join(f"  {json.dumps(case.model_dump(exclude_none=True))}" for case in cases)
        path.parent.mkdir(parents=True, exist_ok=True)
        files.write_atomically(path.resolve(), f"[\n{lines}\n]\n")
    return cases[before:]


def draws_of(finding: Finding, run_seed: int) -> Draws | None:
    seed = run_seed if finding.seed is None else finding.seed
    return None if finding.rerun is None else Draws(seed=seed, **finding.rerun.model_dump())
