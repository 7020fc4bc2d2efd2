"""report.md: the verdict, the laws, then failures, within the size of a pull request's comment."""

import re
from collections.abc import Iterator
from pathlib import Path

from stochcheck.report import summary, wording
from stochcheck.report.record import CheckResult, Report
from stochcheck.report.text import counted, one_line

MOST_BYTES = 60_000
"""GitHub takes 65,536 characters in a comment, and 1 MiB in a job summary."""

# A backslash does not stop GitHub from making links and mentions, so any other word is set as code.
PLAIN_WORD = re.compile(r"\(?(?:[^\W_]+(?:['-][^\W\d_]+)*|[\d.,/]*\d%?)\)?[.,;:]?")


def render(report: Report) -> str:
    opening, details, closing = list(_opening(report)), list(_details(report)), list(_closing(report))
    room = MOST_BYTES - sum(len(block.encode()) + 2 for block in opening + closing)
    shown: list[str] = []
    for block in details:
        if (room := room - len(block.encode()) - 2) < 0:
            shown.append(f"**{counted(len(details) - len(shown), 'more item')} did not fit here: see report.html.**")
            break
        shown.append(block)
    return "\n\n".join(opening + shown + closing) + "\n"


def _opening(report: Report) -> Iterator[str]:
    waivers = ", with waivers" if report.verdict == "pass" and summary.having(report, "waived") else ""
    yield f"## stochcheck: {report.verdict.upper()}{waivers}"
    yield _text(wording.conclusion(report), 2000)
    if laws := [one for one in summary.standings(report) if one.status != "not run"]:
        rows = [["Law", "Result", "Checks", "Digits", "Draws"], ["---", "---", "---", "--:", "---"]]
        for one in laws:
            status = one.result if one.status in ("pass", "unsupported") else f"**{one.status.upper()}**"
            draws = "; ".join(filter(None, [f"{one.draws:,}" if one.draws else "", _text(one.ruled_out)]))
            rows.append([_text(one.title), status, one.tally, "" if one.digits is None else f"{one.digits:.1f}", draws])
        yield "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows)


def _details(report: Report) -> Iterator[str]:
    """The gravest first, since the end is cut where room runs out."""
    for problem in summary.problems(report):
        yield f"**{problem.kind.capitalize()}** {_code(problem.name)}: {_text(problem.message, 1000)}"
    for check in summary.failed(report):
        yield _failure(check, report)
    for name, reason in report.unfinished.items() if report.stopped is None else ():
        yield f"**Unfinished** {_code(name)}: {_text(reason)}"
    for check in report.checks:
        for suspect in check.open_suspects:
            yield f"**Open suspect** in {_code(check.id)}: {_text(wording.strength(suspect))}"
    for check in summary.having(report, "waived"):
        yield f"**Waived** {_code(check.id)}: {_text('; '.join(map(wording.terms, check.waivers)), 1000)}"


def _failure(check: CheckResult, report: Report) -> str:
    body = wording.bug_report(check, wording.replay_command(Path("report.json"), check, report.plan))
    fence = "``" + _ticks(body)
    return f"### {check.status.upper()} {_code(check.id)}\n\n{fence}text\n{body}\n{fence}"


def _closing(report: Report) -> Iterator[str]:
    plan, subject = report.plan, report.subject
    if gaps := summary.gaps(report):
        yield "### Not covered"
        yield "\n".join(f"- {_text(gap, 600)}" for gap in gaps)
    facts = [
        f"Subject: {_code(subject.name)}" + (f", with {_code(wording.versions(report))}" if subject.versions else ""),
        *(f"Note: {_text(note)}" for note in subject.notes[:5]),
        f"Level {plan.level}, profile {plan.profile}, seed {report.seed}",
        f"False alarms: a correct subject fails {wording.false_alarms(report)} runs",
        f"stochcheck {_code(report.suite_version)}, {report.started:%Y-%m-%d %H:%M %Z}, {report.seconds:.1f} s",
    ]
    yield "### This run"
    yield "\n".join(f"- {fact}" for fact in facts)


def _text(text: str, most: int = 300) -> str:
    words = one_line(text, most).split()
    return " ".join(word if PLAIN_WORD.fullmatch(word) else _code_word(word) for word in words)


def _code_word(word: str) -> str:
    bare = word.rstrip(".,;:") or word
    return _code(bare, len(bare)) + word[len(bare) :]


def _code(text: str, most: int = 700) -> str:
    text = one_line(text, most) or " "
    ticks = _ticks(text)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def _ticks(text: str) -> str:
    """More backticks than any run of them in the text."""
    return "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
