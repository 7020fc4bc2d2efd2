"""`stochcheck report` and `stochcheck schema`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option, Typer

from stochcheck.cli.options import LATEST, ReportArgument
from stochcheck.errors import UsageError

commands = Typer()


@commands.command()
def report(
    report: ReportArgument = LATEST,
    out: Annotated[Path | None, Option(metavar="DIR", help="Where the files go. [default: beside the record]")] = None,
) -> None:
    """Render report.html, report.md and junit.xml again.

    It reads report.json alone, and starts no subject.
    Exit status: 0 all were written, whatever the verdict; 2 the record cannot be read; 3 a file cannot be written.
    """
    from stochcheck.report import files, terminal

    path = files.locate(report)
    record, folder = files.read(path), out or path.parent
    # A page beside the record of another run would be taken for that run's.
    if (other := folder / files.RECORD).exists() and other.read_bytes() != path.read_bytes():
        raise UsageError(f"{folder} holds another run's {files.RECORD}: choose another folder with --out")
    folder.mkdir(parents=True, exist_ok=True)
    if problems := files.render(record, folder):
        terminal.say(terminal.Screen(file=sys.stderr), f"stochcheck: {problems[0]}")
        raise Exit(3)
    terminal.show(record, path, terminal.Screen(), folder)


@commands.command()
def schema() -> None:
    """Print the JSON Schema of report.json."""
    from stochcheck.report import schema

    print(schema.render(), end="")
