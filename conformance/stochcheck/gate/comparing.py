"""What changed between two reports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from stochcheck.plan import PROFILES
from stochcheck.report import wording
from stochcheck.report.record import CheckResult, Report
from stochcheck.report.verdict import ExitStatus, exit_status

Kind: TypeAlias = Literal["regression", "lost coverage", "lost accuracy", "fix", "new coverage", "still failing"]

KINDS: tuple[Kind, ...] = ("regression", "lost coverage", "lost accuracy", "fix", "new coverage", "still failing")
WORSE = KINDS[:3]

ROUNDING_DIGITS = 13.0
"""Beyond this many digits, a change is in the last roundings."""

FAILING = ("fail", "error")


@dataclass(frozen=True)
class Change:
    kind: Kind
    name: str
    detail: str


def compare(old: Report, new: Report, digits: float | None = None) -> list[Change]:
    """`digits` is the drop that counts as lost accuracy."""
    if digits is None:
        # Digits come from the worst case of a run, which varies when the cases do.
        same_cases = (old.seed, old.plan.profile) == (new.seed, new.plan.profile)
        digits = 1.0 if same_cases else 3.0
    before, after = ({check.id: check for check in report.checks} for report in (old, new))
    changes = [
        change for name in before | after for change in _of_check(name, before.get(name), after.get(name), digits)
    ]
    return sorted([*changes, *_of_run(old, new)], key=lambda change: KINDS.index(change.kind))


def differences(old: Report, new: Report) -> Iterator[str]:
    """How the two subjects differ. That makes nothing worse by itself."""
    one, other = old.subject, new.subject
    if one.name != other.name:
        yield f"subject: {one.name}, now {other.name}"
    if one.source_sha256 != other.source_sha256:
        before, after = ((subject.source_sha256 or "unknown")[:12] for subject in (one, other))
        yield f"source: SHA-256 {before}, now {after}"
    for name in one.versions | other.versions:
        before, after = (subject.versions.get(name, "not used") for subject in (one, other))
        if before != after:
            yield f"version of {name}: {before}, now {after}"


def status(old: Report, new: Report, changes: list[Change]) -> ExitStatus:
    if ExitStatus.INCOMPLETE in (exit_status(old), exit_status(new)):
        return ExitStatus.INCOMPLETE
    if any(change.kind in WORSE for change in changes):
        return ExitStatus.DOES_NOT_CONFORM
    if old.unfinished or new.unfinished:
        return ExitStatus.INCOMPLETE
    judged = any(check.status != "unsupported" for check in new.checks)
    return ExitStatus.CONFORMS if judged else ExitStatus.NOTHING_JUDGED


def _of_run(old: Report, new: Report) -> Iterator[Change]:
    if PROFILES[new.plan.profile].work < PROFILES[old.plan.profile].work:
        yield Change("lost coverage", "profile", f"{old.plan.profile}, now {new.plan.profile}: fewer cases and draws")
    if (old.subject.precision, new.subject.precision) == ("float64", "float32"):
        yield Change("lost accuracy", "precision", "float64, now float32")
    for problem in new.waiver_problems:
        known = any((one.waiver, one.kind) == (problem.waiver, problem.kind) for one in old.waiver_problems)
        yield Change("still failing" if known else "regression", problem.waiver.check, problem.message)
    for name, reason in new.uncovered.items():
        yield Change("still failing" if name in old.uncovered else "lost coverage", name, f"required, but {reason}")


def _of_check(name: str, old: CheckResult | None, new: CheckResult | None, digits: float) -> Iterator[Change]:
    was, now = (check.status if check else "not run" for check in (old, new))
    moved = now if was == now else f"{was}, now {now}"
    if new is not None and now in FAILING:
        found = "".join(f": {finding.quantity}" for finding in new.failures[:1])
        yield Change("still failing" if was in FAILING else "regression", name, moved + found)
    elif old is None or was == "unsupported":
        if now in ("pass", "waived"):
            yield Change("new coverage", name, moved)
    elif new is None or now == "unsupported":
        yield Change("lost coverage", name, moved + "".join(f": {why}" for why in (new.not_judged[:1] if new else ())))
    elif (was, now) == ("pass", "waived"):
        yield Change("lost coverage", name, moved)
    elif was != "pass" and not (now == "pass" and new.shrunk):  # A shrunk check may only have missed the fault.
        yield Change("fix" if now == "pass" else "still failing", name, moved)
    if old is not None and new is not None and now == "pass" and new.shrunk and not old.shrunk:
        yield Change("lost coverage", name, wording.shrinking(new))
    if old is not None and new is not None and was == now and now in ("pass", "waived"):
        yield from (Change("lost coverage", name, loss) for loss in _narrowed(old, new))
        if (
            old.digits is not None
            and new.digits is not None
            and not (old.shrunk or new.shrunk)
            and min(old.digits, ROUNDING_DIGITS) - new.digits >= digits
        ):
            yield Change("lost accuracy", name, f"{old.digits} digits, now {new.digits}")


def _narrowed(old: CheckResult, new: CheckResult) -> Iterator[str]:
    if gone := [name for name in old.covers if name not in new.covers and old.status == "pass" and new.oracle]:
        yield f"no longer judges {', '.join(gone)}"
    for parameter, values in _declined_values(new).items():
        answered = _values(old, parameter, "passed")
        if lost := [value for value in values if value in answered]:
            yield f"now declines {parameter} {', '.join(lost)}"
    for parameter, span in old.asked.items():
        if not _holds(new.asked.get(parameter, span), span):
            yield f"{parameter} was {span}, now {new.asked[parameter]}"
    scopes = {waiver.scope for waiver in old.waivers}
    if "the whole range" not in scopes:
        yield from (f"now also waived for {waiver.scope}" for waiver in new.waivers if waiver.scope not in scopes)


def _values(check: CheckResult, parameter: str, *outcomes: str) -> list[str]:
    """The named values, such as kernels or families, at which some case had one of the outcomes."""
    pairs = zip(check.cases.parameters.get(parameter, ()), check.cases.outcomes, strict=False)
    return list(dict.fromkeys(value for value, outcome in pairs if isinstance(value, str) and outcome in outcomes))


def _declined_values(check: CheckResult) -> dict[str, list[str]]:
    """The values at which no case was judged, of the parameters that account for every declined case."""
    found = {}
    for parameter in check.cases.parameters:
        declined = _values(check, parameter, "declined")
        if not set(declined) & set(_values(check, parameter, "passed", "waived")):
            found[parameter] = declined
    return found


def _holds(wide: str, narrow: str) -> bool:
    """Whether one range holds another, each written as "1 to 1,000" or as a list."""
    try:
        low, high = map(float, wide.replace(",", "").split(" to "))
        return all(low <= float(value.replace(",", "")) <= high for value in re.split(" to |, ", narrow))
    except ValueError:
        return set(narrow.split(", ")) <= set(wide.split(", "))
