"""The verdict and the exit status, decided in one place."""

from enum import IntEnum

from stochcheck.report.record import Report, Verdict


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
    if report.unfinished or undecided:
        return ExitStatus.INCOMPLETE
    return ExitStatus.CONFORMS if statuses - {"unsupported"} else ExitStatus.NOTHING_JUDGED


def decided(report: Report) -> Report:
    """The report with the verdict that its results give."""
    verdicts: dict[ExitStatus, Verdict] = {ExitStatus.CONFORMS: "pass", ExitStatus.DOES_NOT_CONFORM: "fail"}
    return report.model_copy(update={"verdict": verdicts.get(exit_status(report), "incomplete")})
