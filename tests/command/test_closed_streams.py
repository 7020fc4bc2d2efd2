"""A service or a scheduler may start a command with its standard streams closed. That changes no result."""

import os
import subprocess
import sys

import pytest

from tests.gate.project import COMMAND

TWO_CHECKS = ["--only", "wait.mean", "--only", "wait.median"]


def status(command, closed):
    def close():
        for descriptor in closed:
            os.close(descriptor)

    return subprocess.run(command, preexec_fn=close, capture_output=True, check=False).returncode


@pytest.mark.parametrize(("closed", "workers"), [([0], "1"), ([1], "1"), ([2], "1"), ([0, 1, 2], "2")])
def test_a_run_passes(project, closed, workers):
    project.subject(mean="print('chatter') or 1")
    assert status([*COMMAND, "run", *TWO_CHECKS, "-n", workers], closed) == 0
    assert project.report().verdict == "pass"


def test_doctor_is_answered(project):
    assert status([*COMMAND, "doctor"], [0, 1, 2]) == 0


def test_a_run_from_python_passes(project):
    script = "import stochcheck; assert stochcheck.run(only='wait.mean', out='out')"
    assert status([sys.executable, "-c", script], [0, 1, 2]) == 0


def test_a_refusal_that_nobody_reads_is_still_one(project):
    with project.start("run", "--level", "high") as process:
        process.stdout.close()
        process.stderr.close()
    assert process.returncode == 2
