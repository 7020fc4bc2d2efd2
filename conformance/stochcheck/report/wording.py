"""The phrases that every format shares."""

import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from stochcheck.report.record import CheckResult, Evidence, Finding, Report, Status
from stochcheck.report.verdict import ExitStatus, exit_status

STATUS_WORDS: dict[Status, str] = {
    "pass": "passed",
    "fail": "failed",
    "error": "errored",
    "waived": "waived",
    "unsupported": "unsupported",
}


def printable(text: str) -> str:
    """Text with control and direction characters spelled out, so that it cannot act on whatever shows it."""
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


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


def replay_command(record: Path, check: CheckResult) -> str:
    return shlex.join(["stochcheck", "replay", str(record), "--only", check.id])


def finding_rows(finding: Finding) -> list[tuple[str, str]]:
    """A finding as the labelled lines of a bug report."""
    effect = finding.evidence.effect if finding.evidence else None
    wrong = finding.kind == "wrong"
    rows = [
        ("case", parameters(finding.case)),
        ("call", finding.call),
        ("quantity", finding.quantity if wrong else ""),
        ("expected", finding.expected),
        ("observed" if wrong else "error", finding.observed),
        ("gap", finding.gap),
        ("effect", f"{effect.quantity}: {effect.estimate:.5g}, not {effect.expected:.5g}" if effect else ""),
        ("evidence", strength(finding.evidence) if finding.evidence else ""),
        *(("hint", hint) for hint in finding.hints),
        ("log", finding.log.strip("\n")),
    ]
    return [(label, text) for label, text in rows if text]


def tally(checks: Iterable[CheckResult]) -> str:
    counts = Counter(check.status for check in checks)
    return ", ".join(f"{counts[status]} {word}" for status, word in STATUS_WORDS.items() if status in counts)


def by_law(checks: Sequence[CheckResult]) -> dict[str, list[CheckResult]]:
    return {law: [c for c in checks if c.law == law] for law in dict.fromkeys(check.law for check in checks)}


def conclusion(report: Report) -> str:
    """The verdict in a sentence, with whatever qualifies it."""
    name, plan = report.subject.name, report.plan
    level = f"the {plan.level} level" + (" in single precision" if report.subject.precision == "float32" else "")
    undecided = ", ".join(check.id for check in report.checks if check.open_suspects)
    sentence = {
        ExitStatus.CONFORMS: f"{name} conforms at {level}, on the checks that were run and that it supports.",
        ExitStatus.DOES_NOT_CONFORM: f"{name} does not conform at {level}.",
        ExitStatus.NOTHING_JUDGED: f"Nothing could be judged: {name} supports none of the selected checks.",
        ExitStatus.INCOMPLETE: f"There is no verdict on {name}" + (f": {report.stopped}." if report.stopped else "."),
    }[exit_status(report)]
    if report.unfinished:
        sentence += f" {counted(len(report.unfinished), 'check')} did not finish."
    if undecided:
        sentence += f" A suspected fault was neither confirmed nor cleared in {undecided}."
    return sentence
