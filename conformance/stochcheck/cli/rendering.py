"""`stochcheck report` and `stochcheck schema`"""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, Typer

from stochcheck.cli.options import LATEST, ReportArgument
from stochcheck.errors import UsageError

if TYPE_CHECKING:
    from stochcheck.report.record import Report

commands = Typer()


@commands.command()
def report(
    report: ReportArgument = LATEST,
    out: Annotated[Path | None, Option(metavar="DIR", help="Where the files go. [default: beside the record]")] = None,
) -> None:
    """Render report.html, report.md and junit.xml again.

    It reads report.json alone, and starts no subject.
    Exit status: 0 all were written, whatever the verdict; 2 the record or the folder is refused; 3 a write failed.
    """
    from stochcheck.report import files, terminal

    path = files.locate(report)
    record, folder = files.read(path), out or path.parent
    with files.held(folder):
        # A page beside the record of another run would be taken for that run's.
        if (other := folder / files.RECORD).exists() and not _holds(other, record):
            raise UsageError(f"{folder} holds another run's {files.RECORD}: choose another folder with --out")
        files.refuse_theirs(folder, files.RENDERERS)
        problems = files.render(record, folder)
    if problems:
        terminal.say(terminal.Screen(file=sys.stderr), f"stochcheck: {problems[0]}")
        raise Exit(3)
    terminal.show(record, path, terminal.Screen(), folder)


def _holds(path: Path, record: "Report") -> bool:
    from stochcheck.report import files

    with contextlib.suppress(UsageError):
        return path.is_file() and files.encode(files.read(path)) == files.encode(record)
    return False


@commands.command()
def schema() -> None:
    """Print the JSON Schema of report.json."""
    from stochcheck.report import schema

    print(schema.render(), end="")
