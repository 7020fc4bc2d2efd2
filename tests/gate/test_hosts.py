"""Real socket gateways, on this machine's loopback."""

import contextlib
import re
import shutil
import socket
import subprocess
import sys

from tests.gate.project import results


@contextlib.contextmanager
def host(folder):
    command = [sys.executable, "-u", "-m", "execnet.script.socketserver", "127.0.0.1:0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r"'127.0.0.1', (\d+)", server.stdout.readline())[1]
            yield server, f"--tx=socket=127.0.0.1:{port}"
        finally:
            server.kill()


def checkout(project, name):
    return shutil.copytree(project.folder, project.folder.with_name(name))


def test_a_check_whose_host_is_lost_is_run_on_another(project):
    # The subject takes its own host down in the middle of a check, where a file tells it to. The example has rate 2.
    doomed = "rate != 2 and os.path.exists('doomed') and os.kill(int(pathlib.Path('doomed').read_text()), 9)"
    project.subject(mean=f"({doomed}) or 1", rng=f"({doomed}) or 1.2")
    assert project.run("--out", "local").status == 1
    first, second = checkout(project, "first"), checkout(project, "second")
    before = sorted(second.iterdir())
    with host(first) as (lost, to_first), host(second) as (survivor, to_second):
        (first / "doomed").write_text(str(lost.pid))
        outcome = project.run(to_first, to_second, "-n", 0)
        assert (lost.poll(), survivor.poll()) == (-9, None)
    assert outcome.status == 1, outcome
    assert project.report().unfinished == {}
    assert results(project.report()) == results(project.report("local"))
    assert [path for path in sorted(second.iterdir()) if path.name != "__pycache__"] == [
        path for path in before if path.name != "__pycache__"
    ]


def test_a_host_with_another_subject_is_refused(project):
    elsewhere = checkout(project, "elsewhere")
    project.subject(mean="1.0")
    with host(elsewhere) as (_, gateway):
        outcome = project.run(gateway, "-n", 1)
    assert (outcome.status, "the workers differ in their subject" in outcome.err) == (2, True), outcome


def test_a_host_that_cannot_be_reached_is_named(project):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        gateway = f"socket=127.0.0.1:{closed.getsockname()[1]}"
        assert f"the worker {gateway} did not start" in project.refusal("run", "--tx", gateway, "-n", 0)
