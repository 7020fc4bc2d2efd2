"""`stochcheck replay`"""

from typing import Annotated

from typer import Exit, Option

from stochcheck.cli.options import LATEST, Command, Only, Python, ReportArgument


def replay(
    report: ReportArgument = LATEST,
    only: Only = None,
    subject: Annotated[str | None, Option(help="Replay on this subject, not the recorded one.")] = None,
    python: Python = None,
    command: Command = None,
) -> None:
    """Run a report's failures again, with the same cases and draws.

    It starts the subject that the report names, so replay only reports that you trust.
    Exit status: 0 all now pass; 1 one still fails; 2 nothing could be replayed.
    """
    from stochcheck.gate.replay import replay_report
    from stochcheck.report import terminal
    from stochcheck.report.verdict import ExitStatus
    from stochcheck.subjects.target import Target

    other = Target(subject=subject, python=python, command=command) if subject or python or command else None
    console, results = terminal.Screen(), []
    for result in replay_report(report, only or (), other):
        results.append(result)
        if result.findings:
            terminal.show_failure(result, None, console)
        else:
            words = "; ".join(result.not_judged) if result.status == "unsupported" else "no longer fails"
            status = (f"\n{result.status.upper()} ", terminal.STYLES[result.status])
            terminal.say(console, status, f"{result.id}: {words}")
    if any(result.findings for result in results):
        raise Exit(ExitStatus.DOES_NOT_CONFORM)
    unsupported = any(result.status == "unsupported" for result in results)
    raise Exit(ExitStatus.NOTHING_JUDGED if unsupported else ExitStatus.CONFORMS)
