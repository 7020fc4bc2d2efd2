"""`stochcheck run`"""

import contextlib
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

from typer import Exit, Option

from stochcheck.cli.options import LATEST, Command, Config, Extensions, Only, Python, SubjectArgument, Timeout
from stochcheck.cli.refusing import leaving_no_older_report
from stochcheck.errors import UsageError
from stochcheck.startup import require_posix

if TYPE_CHECKING:
    from stochcheck.report.record import Report


def run(
    subject: SubjectArgument = None,
    only: Only = None,
    level: Annotated[str | None, Option(metavar="core|strict", help="[default: core]")] = None,
    profile: Annotated[str | None, Option(metavar="quick|default|certify", help="How many cases and draws.")] = None,
    minutes: Annotated[
        float | None,
        Option(metavar="M", help="Shrink to end in this time. [default: quick 1, default 5, certify none]"),
    ] = None,
    seed: Annotated[int | None, Option(help="Repeat a run. [default: $STOCHCHECK_SEED, or fresh]")] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help=f"Where the reports go. [default: {LATEST}]")] = None,
    workers: Annotated[int | None, Option("-n", "--workers", help="[default: all cores]")] = None,
    python: Python = None,
    command: Command = None,
    timeout: Timeout = None,
    memory: Annotated[float | None, Option(metavar="GIB", help="The subject's memory limit. [default: 4]")] = None,
    alpha: Annotated[float | None, Option(help="The run's false-alarm bound. [default: 1e-9]")] = None,
    extensions: Extensions = None,
    config: Config = None,
    no_config: Annotated[bool, Option("--no-config", help="Ignore the settings and the kept cases.")] = False,
    shard: Annotated[str | None, Option(metavar="I/N", help="Run one part, for `merge`. Needs a seed.")] = None,
    tx: Annotated[list[str] | None, Option(metavar="GATEWAY", help="Work on a host, such as ssh=HOST.")] = None,
) -> None:
    """Judge a subject and write its reports.

    Exit status: 0 it conforms; 1 it does not; 2 nothing could be judged; 3 the run is incomplete.
    """
    require_posix()
    with contextlib.ExitStack() as stack:
        # An interruption waits until the last run's report has been replaced, so that it cannot pass for this one's.
        with _uninterrupted():
            from stochcheck.executors import session
            from stochcheck.gate import overlooked, settings
            from stochcheck.report import files

            with leaving_no_older_report(out, config, no_config):
                if config and no_config:
                    raise UsageError("give --config or --no-config, not both")
                found = None if no_config else settings.find(config)
                if found is not None:
                    overlooked.refuse(found, config, has_subject=(subject, command) != (None, None))
                setup = settings.set_up(
                    found,
                    subject=subject,
                    python=python,
                    command=command,
                    only=only or None,
                    level=level,
                    profile=profile,
                    minutes=minutes,
                    seed=seed,
                    alpha=alpha,
                    timeout=timeout,
                    memory=memory,
                    extensions=extensions or None,
                    out=None if out is None else str(out),
                    workers=workers,
                    tx=tx or None,
                    shard=shard,
                )
            out = setup.out or LATEST
            stack.enter_context(files.held(out))
            files.claim(session.blank_report(setup.plan, out), out)

        from stochcheck.report import terminal

        folder = out.absolute()
        with terminal.progress(terminal.Screen(file=sys.stderr)) as progress, contextlib.chdir(setup.directory):
            report = session.run(setup.plan, folder, setup.workers, progress, setup.hosts)
        conclude(report, out)


def conclude(report: "Report", out: Path) -> NoReturn:
    from stochcheck.report import files, terminal
    from stochcheck.report.verdict import exit_status

    terminal.show(report, out / files.RECORD, terminal.Screen())
    raise Exit(exit_status(report))


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
