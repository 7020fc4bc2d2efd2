"""`stochcheck run`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from stochcheck.cli.options import LATEST, Command, Extensions, Only, Python, SubjectArgument


def run(
    subject: SubjectArgument = None,
    only: Only = None,
    level: Annotated[str | None, Option(metavar="core|strict", help="[default: core]")] = None,
    profile: Annotated[str | None, Option(metavar="quick|default|certify", help="How many cases and draws.")] = None,
    seed: Annotated[int | None, Option(help="Repeat a run. [default: fresh]")] = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where the reports go.")] = LATEST,
    workers: Annotated[int | None, Option("-n", "--workers", help="[default: all cores]")] = None,
    python: Python = None,
    command: Command = None,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="The limit on one call. [default: 60]")] = None,
    memory: Annotated[float | None, Option(metavar="GIB", help="The subject's memory limit. [default: 4]")] = None,
    alpha: Annotated[float | None, Option(help="The run's false-alarm bound. [default: 1e-9]")] = None,
    extensions: Extensions = None,
) -> None:
    """Judge a subject and write its reports.

    Exit status: 0 it conforms; 1 it does not; 2 nothing could be judged; 3 the run is incomplete.
    """
    from rich.console import Console

    from stochcheck.engine import session
    from stochcheck.plan import Plan
    from stochcheck.report import files, terminal
    from stochcheck.report.verdict import exit_status

    plan = Plan.of(
        target={"subject": subject, "python": python, "command": command},
        only=only,
        level=level,
        profile=profile,
        seed=seed,
        alpha=alpha,
        timeout=timeout,
        memory=memory,
        extensions=extensions,
    )
    with terminal.progress(Console(file=sys.stderr)) as on_progress:
        report = session.run(plan, out, workers, on_progress)
    terminal.show(report, out / files.RECORD, Console())
    raise Exit(exit_status(report))
