"""The terminal: progress while a run goes, then failures first, a line for each law, and the verdict last."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import rich.progress
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeElapsedColumn
from rich.text import Text

from stochcheck.plan import Plan
from stochcheck.report import summary, wording
from stochcheck.report.files import PAGE
from stochcheck.report.ownership import is_ours
from stochcheck.report.progress import Progress
from stochcheck.report.record import CheckResult, Report
from stochcheck.report.text import barred, one_line, shortened

STYLES = {
    "pass": "green",
    "fail": "red",
    "error": "red",
    "incomplete": "yellow",
    "waived": "yellow",
    "unsupported": "dim",
}


class Screen(Console):
    """A console whose reader may leave early, as `head` does. rich would exit with 1, which blames the subject."""

    def on_broken_pipe(self) -> None:
        self.quiet = True
        # Python flushes the stream once more as it exits.
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), self.file.fileno())


@dataclass
class _Lines(Progress):
    console: Console

    def started(self, plan: Plan, seconds: float) -> None:
        say(self.console, wording.forecast(plan, seconds))

    def finished(self, result: CheckResult, done: int, total: int) -> None:
        say(self.console, f"[{done}/{total}] {result.status:<11} {result.id}")


@dataclass
class _Bar(_Lines):
    bar: rich.progress.Progress

    def finished(self, result: CheckResult, done: int, total: int) -> None:
        self.bar.update(self.bar.task_ids[0], completed=done, total=total, description=one_line(result.id))


@contextmanager
def progress(console: Console) -> Iterator[Progress]:
    """A bar on a terminal, and plain lines anywhere else."""
    if not console.is_terminal:
        yield _Lines(console)
        return
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    with rich.progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, refresh_per_second=4
    ) as bar:
        bar.add_task("loading the subject", total=None)
        yield _Bar(console, bar)


def show(report: Report, record: Path, console: Console, folder: Path | None = None) -> None:
    """`folder` is where the other formats are, if not beside the record."""
    plan, subject = report.plan, report.subject
    versions = f" ({wording.versions(report)})" if subject.versions else ""
    say(console, "subject ", (one_line(subject.name), "bold"), versions)
    say(console, f"level {plan.level}, profile {plan.profile}, seed {report.seed}, false-alarm bound {plan.alpha:g}")
    for note in subject.notes:
        say(console, (f"note: {one_line(note)}", "yellow"))
    for check in summary.failed(report):
        show_failure(check, wording.replay_command(record, check, plan), console)
    if remarks := list(_remarks(report)):
        console.print()
        for label, style, text in remarks:
            say(console, (label, f"bold {style}"), f" {shortened(text)}")
    console.print()
    _show_laws(report, console)
    say(console, (f"\n{report.verdict.upper()}", f"bold {STYLES[report.verdict]}"), f" {wording.conclusion(report)}")
    page = (folder or record.parent) / PAGE
    say(console, f"{report.seconds:.1f} s; the report is {page if is_ours(page) else record}")


def show_failure(check: CheckResult, replay: str | None, console: Console) -> None:
    say(console, (f"\n{check.status.upper()} {check.id}", f"bold {STYLES[check.status]}"))
    for line in wording.bug_report(check, replay).split("\n"):
        say(console, line)


def _remarks(report: Report) -> Iterator[tuple[str, str, str]]:
    """(label, style, text) for whatever else stands between the run and a clean pass."""
    for check in summary.having(report, "waived"):
        yield "WAIVED", "yellow", f"{check.id}: {'; '.join(map(wording.terms, check.waivers))}"
    for check in report.checks:
        for suspect in check.open_suspects:
            yield "OPEN SUSPECT", "yellow", f"{check.id}: {wording.strength(suspect)}"
    for name, reason in report.unfinished.items() if report.stopped is None else ():
        yield "UNFINISHED", "yellow", f"{name}: {reason}"
    if report.stopped is not None and "\n" in report.stopped:
        yield "STOPPED", "yellow", report.stopped
    for problem in summary.problems(report):
        yield problem.kind.upper(), "red", f"{problem.name}: {problem.message}"


def _show_laws(report: Report, console: Console) -> None:
    for one in summary.standings(report):
        if one.status != "not run":
            facts = [
                one.tally,
                "" if one.digits is None else f"{one.digits:.1f} digits",
                f"{one.draws:,} draws" + (f" ({one.ruled_out})" if one.ruled_out else "") if one.draws else "",
            ]
            say(console, f"{one.law:<9} ", (f"{one.result:<15}", STYLES[one.status]), "; ".join(filter(None, facts)))
    for gap in summary.gaps(report):
        say(console, (gap, "dim"))


def say(console: Console, *pieces: str | tuple[str, str]) -> None:
    """Print one line of plain pieces and (text, style) pairs. No text is read as markup or as control codes.

    The first piece may start with blank lines. Any other line break is barred.
    """
    line = Text()
    for piece in pieces:
        text, style = (piece, "") if isinstance(piece, str) else piece
        rest = text if line else text.lstrip("\n")
        shown = text[: len(text) - len(rest)] + barred(rest)
        # A log file or a Windows pipe may not have every character.
        line.append(shown.encode(console.encoding, "backslashreplace").decode(console.encoding), style)
    console.print(line, soft_wrap=True)
