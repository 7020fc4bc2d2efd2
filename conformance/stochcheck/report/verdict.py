"""The verdict and the exit status, decided in one place."""

from collections.abc import Mapping, Sequence
from enum import IntEnum

from stochcheck.report.record import CheckResult, Report, Verdict


class ExitStatus(IntEnum):
    CONFORMS = 0
    DOES_NOT_CONFORM = 1
    NOTHING_JUDGED = 2
    INCOMPLETE = 3


def exit_status(report: Report) -> ExitStatus:
    statuses = {check.status for check in report.checks}
    if report.stopped is not None:
        return ExitStatus.INCOMPLETE
    if statuses & {"fail", "error"} or report.waiver_problems or report.uncovered:
        return ExitStatus.DOES_NOT_CONFORM
    undecided = report.plan.profile == "certify" and any(check.open_suspects for check in report.checks)
    if report.unfinished or undecided or (starved(report.checks) and not report.plan.shard):
        return ExitStatus.INCOMPLETE
    # A shard may have been dealt none of the checks against an oracle.
    judged = statuses - {"unsupported"} if report.plan.shard else judged_anything(report.checks)
    return ExitStatus.CONFORMS if judged else ExitStatus.NOTHING_JUDGED


def decided(report: Report) -> Report:
    """The report in order, with the verdict that its results give."""
    order = {name: index for index, name in enumerate([*report.selected, *report.laws])}
    checks = sorted(report.checks, key=lambda check: order.get(check.id, 0))
    lapsed = [problem for problem in report.waiver_problems if problem.kind in ("expired", "unmatched")]
    whole = report.stopped is None and report.plan.shard is None and not report.unfinished
    report = report.model_copy(
        update={
            "checks": checks,
            "pictures": sorted(report.pictures, key=lambda picture: order.get(picture.law, 0)),
            "waiver_problems": lapsed + [problem for check in checks for problem in check.stale],
            "uncovered": uncovered(report.required, report.subject.operations, checks) if whole else {},
        }
    )
    verdicts: dict[ExitStatus, Verdict] = {ExitStatus.CONFORMS: "pass", ExitStatus.DOES_NOT_CONFORM: "fail"}
    return report.model_copy(update={"verdict": verdicts.get(exit_status(report), "incomplete")})


def contradiction(report: Report) -> str | None:
    """What shows that a record is not as a run wrote it, if anything does."""
    for check in report.checks:
        if (check.status in ("fail", "error")) != bool(check.failures):
            return f"the status of {check.id} is {check.status}, which its findings do not give"
    if (due := decided(report).verdict) != report.verdict:
        return f"its verdict is {report.verdict}, but its results give {due}"
    accounted = [*(check.id for check in report.checks), *report.unfinished]
    if report.stopped is None and report.plan.shard is None and sorted(accounted) != sorted(report.selected):
        return "it does not hold each selected check once"
    return None if report.seed == report.plan.seed else "its seed is not its plan's"


def uncovered(
    required: Mapping[str, list[str]], offered: Sequence[str], checks: Sequence[CheckResult]
) -> dict[str, str]:
    """Why each requirement is not met. Of an operation that no selected check holds against an oracle, only its
    presence is asked."""
    judged = {name for check in checks for name in check.covers}
    wanting = {name for check in checks if check.oracle for name in check.operations}
    # What had too little time makes the run incomplete, and is not held against the subject.
    wanting -= {*judged, *starved(checks)}
    reasons = {}
    for name, operations in required.items():
        if missing := [operation for operation in operations if operation not in offered]:
            reasons[name] = f"the subject has no {', '.join(missing)}"
        elif unjudged := [operation for operation in operations if operation in wanting]:
            why = next((c.not_judged for c in checks if c.oracle and c.operations == unjudged[:1]), [])[:1]
            reasons[name] = ": ".join([f"no answer of {', '.join(unjudged)} was judged against an oracle", *why])
        elif check := next((one for one in checks if one.id == name and one.status == "unsupported"), None):
            reasons[name] = "; ".join(check.not_judged)
        if name in reasons and "." not in name and (rest := [one for one in operations if one in judged]):
            reasons[name] += f" (to require only a part of the law, list its operations: {', '.join(rest)})"
    return reasons


def starved(checks: Sequence[CheckResult]) -> list[str]:
    """The operations that no check had the time to hold against an oracle properly."""
    vouched = {name for check in checks if not check.starved for name in check.covers}
    # A check of several operations calls only those that the subject has.
    tried = (
        name for check in checks if check.starved and check.oracle for name in check.throughput or check.operations
    )
    return [name for name in dict.fromkeys(tried) if name not in vouched]


def judged_anything(checks: Sequence[CheckResult]) -> bool:
    """Right shapes and self-consistent answers vouch for nothing, unless they are all that was asked about."""
    return any(check.status != "unsupported" for check in [check for check in checks if check.oracle] or checks)
