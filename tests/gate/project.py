"""A user's folder: a subject, its settings, and the command, run in this process unless a test needs another."""

import contextlib
import io
import shutil
import signal
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from stochcheck import cli
from stochcheck.report import files

COMMAND = [sys.executable, "-m", "stochcheck"]
SETTINGS = 'subject = "subject.py"\nextensions = ["waiting.py"]\nonly = ["wait"]\nprofile = "quick"\nworkers = 1\n'
SUBJECT = """\
import math, os, pathlib, time

def fail(error):
    raise error

def wait_mean(rate, delay, unit):
    return (1000 if unit == "ms" else 1) * (delay + 1 / rate) * ({mean})

def wait_median(rate, delay):
    return (delay + math.log(2) / rate) * ({median})

def wait_rng(rate, n, rng):
    return rng.exponential(1 / rate, n) * ({rng})
"""


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@dataclass
class Project:
    folder: Path

    def subject(self, mean="1", median="1", rng="1", without=()):
        """Each argument is a factor by which that function is off, as an expression in its parameters."""
        source = SUBJECT.format(mean=mean, median=median, rng=rng) + "".join(f"del {name}\n" for name in without)
        (self.folder / "subject.py").write_text(source)
        shutil.rmtree(self.folder / "__pycache__", ignore_errors=True)

    def settings(self, more=""):
        (self.folder / "stochcheck.toml").write_text(SETTINGS + textwrap.dedent(more))

    def __call__(self, *arguments):
        handler = signal.getsignal(signal.SIGTERM)
        with (
            mock.patch.object(sys, "argv", ["stochcheck", *map(str, arguments)]),
            contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)) as out,
            contextlib.redirect_stderr(io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)) as err,
            pytest.raises(SystemExit) as ending,
        ):
            cli.main()
        signal.signal(signal.SIGTERM, handler)
        return Outcome(ending.value.code or 0, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def run(self, *arguments, seed=1):
        return self("run", "--seed", seed, *arguments)

    def run_until_pooled(self, *arguments):
        """A faint fault is caught on some seeds only, and on some of those no single case can be shown to have it."""
        self.subject(rng="1.01")
        for seed in range(40):
            outcome = self.run(*arguments, seed=seed)
            if any(finding.rerun is None for finding in self.check("location").findings):
                return outcome
        raise AssertionError("no seed gave a pooled finding")

    def start(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes, **options)

    def refusal(self, *arguments):
        """The one line with which the command refuses."""
        outcome = self(*arguments)
        assert (outcome.status, outcome.err.count("\n")) == (2, 1), outcome
        return outcome.err

    def report(self, folder="reports/latest"):
        return files.read(self.folder / folder)

    def check(self, name, folder="reports/latest"):
        return next(check for check in self.report(folder).checks if check.id == f"wait.{name}")


def results(report):
    """All that one seed must fix."""
    return {check.id: check.model_dump(exclude={"seconds", "throughput"}) for check in report.checks}
