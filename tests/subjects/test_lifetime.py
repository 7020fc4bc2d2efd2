"""No process that the subject starts outlives a run, however that ends."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from stochcheck.subjects.subject import Subject

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a daemon be traced to its parent")

SUBJECT = """
    import os, signal, subprocess, time

    def start_family():
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
        child = subprocess.Popen(["sleep", "999"])
        daemon = subprocess.check_output("sleep 999 >/dev/null & echo $!", shell=True, start_new_session=True)
        return [os.getppid(), os.getpid(), child.pid, int(daemon)]

    def tweedie_p0(*_):
        with open(f"{os.getpid()}.part", "w") as note:
            print(start_family(), file=note)
        os.rename(note.name, f"{os.getpid()}.family")
        time.sleep(999)

    tweedie_params = tweedie_p0
    """


def alive(processes):
    found = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [process] if process.is_running() and process.status() != psutil.STATUS_ZOMBIE else []
    return found


def eventually(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_closing_ends_children_and_daemons(write, connect):
    connection = connect(write("subject.py", SUBJECT))
    family = [psutil.Process(pid) for pid in Subject(connection).start_family()]
    assert alive(family) == family
    connection.close()
    assert alive(family) == []


@pytest.mark.parametrize(("ending", "workers"), [(signal.SIGINT, 2), (signal.SIGTERM, 1), (signal.SIGKILL, 2)])
def test_nothing_outlives_a_run_that_is_ended_from_outside(write, ending, workers):
    only = ["--only", "tweedie.p0", "--only", "tweedie.params"]
    words = ["run", write("subject.py", SUBJECT), *only, "-n", str(workers), "--out", "out", "--no-config"]
    run = subprocess.Popen(
        [sys.executable, "-m", "stochcheck", *words],
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )
    family = []
    try:
        assert eventually(lambda: list(Path().glob("*.family")), 120)
        # Read first, since the other worker may start a family of its own at any time.
        started = json.loads(next(Path().glob("*.family")).read_text())
        family = psutil.Process(run.pid).children(recursive=True)
        assert set(map(psutil.Process, started)) <= set(family)
        # A terminal sends Ctrl-C to the whole group; `kill` reaches one process.
        (os.killpg if ending == signal.SIGINT else os.kill)(run.pid, ending)
        assert run.wait(60) == (-ending if ending == signal.SIGKILL else 3)
        assert eventually(lambda: not alive(family), 4), [process.cmdline() for process in alive(family)]
        assert json.loads(Path("out/report.json").read_text())["verdict"] == "incomplete"
    finally:
        run.kill()
        for process in alive(family):
            process.kill()
