"""The terminal: progress while a run goes, then failures first and a line for each law."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from stochcheck.report import wording
from stochcheck.report.record import CheckResult, Report
from stochcheck.report.wording import printable

STYLES = {
    "pass": "green",
    "fail": "red",
    "error": "red",
    "incomplete": "yellow",
    "waived": "yellow",
    "unsupported": "dim",
}
WORST_FIRST = ("fail", "error", "waived", "pass", "unsupported")

OnProgress = Callable[[CheckResult, int, int], None]
"""(the latest result, the number done, the number selected)"""


@contextmanager
def progress(console: Console) -> Iterator[OnProgress]:
    """A bar on a terminal, and plain lines anywhere else."""
    if not console.is_terminal:
        yield lambda result, done, total: say(console, f"[{done}/{total}] {result.status:<11} {result.id}")
        return
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, refresh_per_second=4) as bar:
        task = bar.add_task("loading the subject", total=None)
        yield lambda result, done, total: bar.update(task, completed=done, total=total, description=result.id)


def show(report: Report, record: Path, console: Console) -> None:
    plan, subject = report.plan, report.subject
    versions = ", ".join(f"{name} {version}" for name, version in subject.versions.items())
    say(console, (f"{subject.name} ({versions})" if versions else subject.name, "bold"))
    say(console, f"level {plan.level}, profile {plan.profile}, seed {report.seed}, false-alarm bound {plan.alpha:g}")
    for note in subject.notes:
        say(console, (f"note: {note}", "yellow"))
    for check in report.checks:
        if check.status in ("fail", "error"):
            show_failure(check, wording.replay_command(record, check), console)
    if report.stopped is None:
        for check_id, reason in report.unfinished.items():
            say(console, (f"\nUNFINISHED {check_id}: {reason}", "yellow"))
    console.print()
    for law, checks in wording.by_law(report.checks).items():
        status = min((check.status for check in checks), key=WORST_FIRST.index)
        say(console, f"{law:<9} ", (f"{status:<12}", STYLES[status]), _summary(checks))
    console.print()
    say(console, (report.verdict.upper(), f"bold {STYLES[report.verdict]}"), f" {wording.conclusion(report)}")
    say(console, f"{report.seconds:.1f} s; the report is in {record.parent}")


def show_failure(check: CheckResult, replay: str | None, console: Console) -> None:
    say(console, (f"\n{check.status.upper()} {check.id}", "bold red"))
    rows = [("required", check.statement)]
    for finding in check.findings:
        rows += wording.finding_rows(finding)
    for label, text in [*rows, *([("replay", replay)] if replay else [])]:
        # Every line of a subject's text is marked, so that none can pass for ours or for a CI command.
        say(console, f"  {label:<9}" + text.replace("\n", "\n         | "))


def _summary(checks: Sequence[CheckResult]) -> str:
    digits = [check.digits for check in checks if check.digits is not None]
    draws = sum(check.draws for check in checks)
    facts = [wording.tally(checks), f"{min(digits):.1f} digits" if digits else "", f"{draws:,} draws" if draws else ""]
    return "; ".join(fact for fact in facts if fact)


def say(console: Console, *pieces: str | tuple[str, str]) -> None:
    """Print one line of plain pieces and (text, style) pairs. No text is read as markup or as control codes."""
    safe = [printable(p) if isinstance(p, str) else (printable(p[0]), p[1]) for p in pieces]
    console.print(Text.assemble(*safe), soft_wrap=True)
