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
    from rich.console import Console

    from stochcheck.engine.replay import replay_report
    from stochcheck.report import terminal
    from stochcheck.report.verdict import ExitStatus
    from stochcheck.subjects.target import Target

    other = Target(subject=subject, python=python, command=command) if subject or python or command else None
    console, statuses = Console(), set()
    try:
        for result in replay_report(report, only or (), other):
            statuses.add(result.status)
            if result.findings:
                terminal.show_failure(result, None, console)
            else:
                words = "no longer fails" if result.status == "pass" else "; ".join(result.not_judged)
                terminal.say(
                    console, (f"\n{result.status.upper()} ", terminal.STYLES[result.status]), f"{result.id}: {words}"
                )
    except KeyboardInterrupt:
        raise Exit(ExitStatus.INCOMPLETE) from None
    if statuses & {"fail", "error", "waived"}:
        raise Exit(ExitStatus.DOES_NOT_CONFORM)
    raise Exit(ExitStatus.NOTHING_JUDGED if "unsupported" in statuses else ExitStatus.CONFORMS)
