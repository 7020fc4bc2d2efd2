"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import os
import signal
import sys

import typer

from stochcheck.cli import gating, listing, refusing, rendering, replaying, running, starting, waiving
from stochcheck.errors import UsageError
from stochcheck.startup import collect_less, fill_standard_streams

app = typer.Typer(
    help="Check an implementation of statistical laws against their spec.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("run", cls=refusing.RunCommand)(running.run)
app.command("replay")(replaying.replay)
app.command("waive")(waiving.waive)
app.command("list")(listing.list_checks)
for group in (starting, rendering, gating):
    app.add_typer(group.commands)


def main() -> None:
    fill_standard_streams()
    collect_less()
    # CI cancels a job with SIGTERM, which should end a run as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="stochcheck")
    except UsageError as error:
        _leave(str(error), 2)
    except SystemExit as ending:
        if ending.code != 128 + signal.SIGINT:
            raise
        _leave("interrupted", 3)
    except OSError as error:
        _leave(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error), 3)
    except MemoryError:
        _leave("the suite itself ran out of memory", 3)
    except Exception:
        # Python's own status for an uncaught error is 1, which here would blame the subject.
        sys.excepthook(*sys.exc_info())
        _leave("this is a fault of the suite's own", 3)


def _leave(message: str, status: int) -> None:
    from stochcheck.report.text import barred

    try:
        print(f"stochcheck: {barred(message)}", file=sys.stderr)
    except OSError:  # Nobody is reading. Python would flush the stream again as it exits, and change the status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    sys.exit(status)
