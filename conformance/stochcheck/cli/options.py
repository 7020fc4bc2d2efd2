"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

SubjectArgument = Annotated[
    str | None,
    Argument(
        metavar="[SUBJECT]",
        help="A .py, .R or .js file, a module or a bundled adapter. [default: as the settings say, or stochref]",
        show_default=False,
    ),
]
Python = Annotated[str | None, Option(metavar="INTERPRETER", help="Run the subject under this Python.")]
Command = Annotated[str | None, Option(help="Start a subject in another language, in place of SUBJECT.")]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="The limit on one call. [default: 60]")]
Only = Annotated[list[str] | None, Option(metavar="LAW_OR_CHECK", help="Only this law or check. May be repeated.")]
Extensions = Annotated[
    list[str] | None, Option("--extension", metavar="FILE", help="A file or module that declares your own laws.")
]
ReportArgument = Annotated[Path, Argument(metavar="[REPORT]", help="A report.json, or its folder.")]
Config = Annotated[
    Path | None, Option(metavar="FILE", help="The settings. [default: the nearest stochcheck.toml or pyproject.toml]")
]

LATEST = Path("reports/latest")
