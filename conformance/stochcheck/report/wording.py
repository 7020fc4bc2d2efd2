"""The phrases that every format shares."""

import math
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from stochcheck.plan import Plan, Waiver, scope_of
from stochcheck.report.record import CheckResult, Estimate, Evidence, Finding, Report, Status
from stochcheck.report.text import counted as counted
from stochcheck.report.text import listed, number, one_line, shortened, upper_bound
from stochcheck.report.text import printable as printable
from stochcheck.report.verdict import ExitStatus, exit_status, starved

STATUS_WORDS: dict[Status, str] = {
    "fail": "failed",
    "error": "errored",
    "waived": "waived",
    "pass": "passed",
    "unsupported": "unsupported",
}
"""The worst comes first."""

UNITS = ((86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))


def parameters(case: dict[str, Any]) -> str:
    """A case's scalar parameters. Anything larger is in the call."""
    scalars = {name: value for name, value in case.items() if not isinstance(value, dict | list)}
    return ", ".join(
        f"{name}={value:.10g}" if isinstance(value, float) else f"{name}={value}" for name, value in scalars.items()
    )


def strength(evidence: Evidence) -> str:
    where = f" over {evidence.cases} cases" if evidence.cases > 1 else ""
    return (
        f"e-value 10^{evidence.log10_e_value:.1f} (failing takes 10^{evidence.log10_threshold:.1f}) "
        f"on {counted(evidence.draws, 'fresh draw')}{where}; suspect: {evidence.direction}, in {evidence.view}"
    )


def terms(waiver: Waiver) -> str:
    until = f"until {waiver.expires}" if waiver.expires else "with no expiry date"
    what = "anything" if waiver.is_switch else "the fault as it was measured"
    return f"{waiver.reason} ({what}, for {waiver.scope}, {until})"


def replay_command(record: Path, check: CheckResult, plan: Plan) -> str:
    if plan.target.in_process:  # No command can start it.
        return f"stochcheck.run(..., only={check.id!r}, seed={plan.seed})"
    return shlex.join(["stochcheck", "replay", str(record), "--only", check.id])


def finding_rows(finding: Finding) -> list[tuple[str, str]]:
    """A finding as the labelled lines of a bug report."""
    wrong = finding.kind == "wrong"
    rows = [
        ("waived", terms(finding.waiver) if finding.waiver else ""),
        ("waiver", "A waiver covers this case, but for a smaller fault or another." if finding.exceeds_waiver else ""),
        ("case", parameters(finding.case)),
        ("call", finding.call),
        ("quantity", finding.quantity if wrong else ""),
        ("expected", finding.expected),
        ("observed" if wrong else "error", finding.observed),
        ("gap", finding.gap),
        ("evidence", strength(finding.evidence) if finding.evidence else ""),
        *(("hint", hint) for hint in finding.hints),
        ("log", finding.log.strip("\n")),
    ]
    return [(label, shortened(text)) for label, text in rows if text]


def bug_report(check: CheckResult, replay: str | None) -> str:
    """A check's findings as plain text. Lines start with a label or a bar, so a subject cannot forge one."""
    blocks = [finding_rows(finding) for finding in check.findings] or [[]]
    blocks[0].insert(0, ("required", check.statement))
    blocks[-1] += [("replay", replay)] if replay else []
    return "\n\n".join(
        "\n".join(f"  {label:<9}" + printable(text).replace("\n", "\n         | ") for label, text in rows)
        for rows in blocks
    )


def headline(finding: Finding) -> str:
    if finding.kind != "wrong":
        return one_line(finding.observed)
    return one_line(f"{finding.quantity}: expected {finding.expected}, observed {finding.observed}")


def deviation(estimate: Estimate, size: float) -> str:
    """A bound on a quantity's distance from its expected value. For a ratio, it is a percentage."""
    return f"{upper_bound(100 * size)}%" if estimate.expected == 1 else upper_bound(size)


def ruled_out(estimate: Estimate, size: float | None) -> str:
    """The errors that a bound rules out."""
    return "" if size is None else "none" if math.isinf(size) else f"above {deviation(estimate, size)}"


def within(average: Estimate, worst: Estimate) -> str:
    """A quantity's bound over all cases, and where it is weakest."""
    words, size = f"within {deviation(average, average.rules_out)} on average", worst.rules_out_in_worst_region
    if size is None or not worst.worst_region:
        return words
    if math.isinf(size):
        return f"{words}, but with no bound at {worst.worst_region}"
    return f"{words} and {deviation(worst, size)} in the worst region, {worst.worst_region}"


def measured(estimate: Estimate) -> str:
    """The estimate and its margin, with the decimals that the margin warrants."""
    margin = (estimate.interval[1] - estimate.interval[0]) / 2
    value = round(estimate.estimate, 1 - math.floor(math.log10(margin))) if 0 < margin < 1e100 else estimate.estimate
    return f"{number(value, digits=10)} ± {upper_bound(margin)}"


def accuracy(digits: float) -> str:
    return f"right to {digits:.1f} digits" if digits else "wrong from the first digit"


def false_alarms(report: Report) -> str:
    return f"at most 1 in {number(1 / report.plan.alpha, zeros=15)}"


def tally(checks: Iterable[CheckResult]) -> str:
    counts = Counter(check.status for check in checks)
    return ", ".join(f"{counts[status]} {word}" for status, word in STATUS_WORDS.items() if status in counts)


def by_law(checks: Sequence[CheckResult]) -> dict[str, list[CheckResult]]:
    return {law: [c for c in checks if c.law == law] for law in dict.fromkeys(check.law for check in checks)}


def versions(report: Report) -> str:
    return one_line(", ".join(f"{name} {version}" for name, version in report.subject.versions.items()), 600)


def conclusion(report: Report) -> str:
    """The verdict in a sentence, with whatever qualifies it."""
    plan, waived = report.plan, sum(check.status == "waived" for check in report.checks)
    undecided = [check.id for check in report.checks if check.open_suspects]
    qualifiers = [
        f"This is shard {plan.shard}: only the merged report gives the run's verdict." if plan.shard else "",
        *_known_limits(report),
        f"Known failures are waived in {counted(waived, 'check')}." if waived else "",
        f"New faults can hide behind {counted(switches, 'waiver')} with no size: run `stochcheck waive --upgrade`."
        if (switches := len({str(one) for check in report.checks for one in check.waivers if one.is_switch}))
        else "",
        _shrinking_of_run(report),
        "The waivers need mending." if report.waiver_problems else "",
        f"Required but not covered: {listed(list(report.uncovered))}." if report.uncovered else "",
        f"{counted(len(report.unfinished), 'check')} did not finish." if report.unfinished else "",
        f"A suspected fault was neither confirmed nor cleared in {listed(undecided)}." if undecided else "",
    ]
    return " ".join(filter(None, [_verdict_sentence(report), *qualifiers]))


def _known_limits(report: Report) -> list[str]:
    """A sentence for each limit that the subject declares, unless it is only of laws that were not selected."""
    selected, sentences = {*report.selected, *(name.partition(".")[0] for name in report.selected)}, []
    for reason, ranges in report.subject.limits.items():
        if scopes := [f"{name} with {scope_of(region)}" for name, region in ranges.items() if name in selected]:
            sentences.append(f"Known limit: {one_line(reason).rstrip('.')} ({one_line('; '.join(scopes))}).")
        elif not ranges:
            sentences.append(f"Known limit: {one_line(reason).rstrip('.')}.")
    return sentences


def duration(seconds: float) -> str:
    """A rough time, to two digits at most."""
    size, unit = next((size, unit) for size, unit in UNITS if seconds >= 1.5 * size or size == 1)
    return counted(max(1, round(float(f"{seconds / size:.2g}"))), unit)


def forecast(plan: Plan, seconds: float) -> str:
    """What a run says before its first check."""
    if (minutes := plan.bound_in_minutes) is None or seconds <= 60 * minutes:
        return f"this will take about {duration(seconds)}"
    return f"this would take about {duration(seconds)}, so it will shrink to fit --minutes {minutes:g}"


def shrinking(check: CheckResult) -> str:
    draws = f" and {counted(check.draws, 'draw')}" if check.draws else ""
    return f"{check.id} shrank for want of time, to {check.judged:,} of its {len(check.cases.outcomes):,} cases{draws}"


def _shrinking_of_run(report: Report) -> str:
    if not (shrunk := sum(check.shrunk for check in report.checks)):
        return ""
    minutes = report.plan.bound_in_minutes
    limits = f"--minutes {minutes:g} and " if minutes else ""
    sentence = f"To fit {limits}--timeout {report.plan.timeout:g}, {counted(shrunk, 'check')} had fewer draws or cases"
    if (operations := starved(report.checks)) and not report.plan.shard:
        return f"{sentence}, and too few to judge {listed(operations)}: allow more time."
    return f"{sentence}, and the bounds are the wider ones that were reached."


def _verdict_sentence(report: Report) -> str:
    name = one_line(report.plan.target.title if report.plan.target.is_unnamed else report.subject.name)
    statuses = {check.status for check in report.checks}
    level = f"the {report.plan.level} level" + (" in single precision" if report.subject.precision == "float32" else "")
    match exit_status(report):
        case ExitStatus.CONFORMS if "waived" in statuses:
            return f"{name} has no new failure at {level}, on the checks that were run and that it supports."
        case ExitStatus.CONFORMS:
            return f"{name} conforms at {level}, on the checks that were run and that it supports."
        case ExitStatus.DOES_NOT_CONFORM if statuses & {"fail", "error"}:
            return f"{name} does not conform at {level}."
        case ExitStatus.DOES_NOT_CONFORM:
            return f"No check of {name} failed, but the run does not meet its settings."
        case ExitStatus.NOTHING_JUDGED if report.plan.shard:
            return f"Nothing could be judged: this shard was dealt no check that {name} supports."
        case ExitStatus.NOTHING_JUDGED if statuses - {"unsupported"}:
            return f"Nothing could be judged: no answer of {name} was held against an oracle."
        case ExitStatus.NOTHING_JUDGED:
            return f"Nothing could be judged: {name} supports none of the selected checks."
    # A subject that does not load leaves its log here, after the first line.
    why = one_line(report.stopped.partition("\n")[0]).rstrip(".") if report.stopped else ""
    return f"There is no verdict on {name}" + (f": {why}." if why else ".")
