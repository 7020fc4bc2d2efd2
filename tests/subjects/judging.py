"""Run checks and commands in this process, which is far quicker than starting one."""

import contextlib
import io
import signal
import sys
from unittest import mock

from stochcheck import cli
from tests.zoo.stage import CATALOGUE, results


def judge(connection, *names, profile="quick"):
    """The results of those checks, by id."""
    found = list(results(connection, [CATALOGUE.checks[name] for name in names], profile=profile))
    for result in found:
        # Whatever the subject did, its result must be fit for the report.
        assert type(result).model_validate_json(result.model_dump_json()).id == result.id
    return {result.id: result for result in found}


def only_finding(connection, name):
    result = judge(connection, name)[name]
    (finding,) = result.findings
    return result.status, finding


def unpassed(found):
    return {name: result.findings or result.not_judged for name, result in found.items() if result.status != "pass"}


def command(*words):
    """The exit status, and all that was printed."""
    with (
        contextlib.redirect_stdout(io.StringIO()) as printed,
        contextlib.redirect_stderr(printed),
        mock.patch.object(sys, "argv", ["stochcheck", *words]),
        mock.patch.object(signal, "signal"),
    ):
        try:
            cli.main()
        except SystemExit as ending:
            return ending.code or 0, printed.getvalue()
    return 0, printed.getvalue()
