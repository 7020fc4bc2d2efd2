"""Spread the jobs over other processes and hosts with pytest-xdist. Events come back on a channel of their own."""

import contextlib
import io
import os
import queue
import re
import socket
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import pytest

from stochcheck.errors import UsageError
from stochcheck.executors import xdist_worker
from stochcheck.executors.recorder import Recorder
from stochcheck.executors.worker import Assignment
from stochcheck.subjects.process import ONE_THREAD

MOST_WORKERS = 256
MOST_LOSSES = 2
"""A job that this many workers die of is given up, before it takes the others with it."""

# Whatever the folder or the environment says about pytest is about the user's tests, not ours.
ENVIRONMENT = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": "", **ONE_THREAD}
OPTIONS = [f"-c{os.devnull}", "--noconftest", "--capture=no", "--assert=plain", "--tb=native", "--no-summary"]
OPTIONS += [f"-pno:{name}" for name in ("cacheprovider", "faulthandler", "logging", "stepwise", "warnings")]
OPTIONS += ["-pno:unraisableexception", "-pno:threadexception"]
SPREAD = ["-pxdist.plugin", f"-p{xdist_worker.__name__}", "--dist=load", "--maxschedchunk=1", "--max-worker-restart=0"]


def gateways(local: int, hosts: Sequence[str]) -> list[str]:
    """An xdist gateway for each worker. A host written as 4*SPEC stands for four."""
    specs = ["popen"] * local
    for host in hosts:
        if not (match := re.fullmatch(r"(?:([1-9]\d{0,2})\*)?((?:popen|(?:socket|ssh)=[^/]+)(?://.+)?)", host)):
            raise UsageError(f"--tx {host}: a gateway looks like ssh=HOST, socket=HOST:PORT or popen")
        # Left alone, xdist would move to a new folder of its own, where the subject is not.
        specs += [match[2] + ("" if "//chdir=" in host else "//chdir=.")] * int(match[1] or 1)
    if len(specs) > MOST_WORKERS:
        raise UsageError(f"there can be {MOST_WORKERS} workers at most (got {len(specs)})")
    return specs


def work(assignment: Assignment, specs: Sequence[str], recorder: Recorder) -> str | None:
    """Run every job. Returns why the run stopped short, if it did."""
    controller = Controller(assignment, specs, recorder)
    # xdist would reconnect to a lost host, and fail with it. So a loss ends the round, and those left start another.
    while True:
        assignment.done, assignment.workers = recorder.done, len(controller.specs)
        ending = _pytest([*SPREAD, *(f"--tx={spec}" for spec in controller.begin_round())], controller)
        if recorder.refusal is not None:
            return None
        if not controller.needs_another_round():
            return ending
        if not controller.specs:
            return "every worker was lost"


def _pytest(arguments: list[str], controller: "Controller") -> str | None:
    """Run pytest out of sight, and apart from any pytest run that this one is inside."""
    with (
        _environment(),
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(io.StringIO()) as output,
        contextlib.redirect_stderr(output),
    ):
        status = pytest.main([*OPTIONS, *arguments], [controller])
    if controller.hand_on_events() and status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED):
        return None
    return f"the suite failed: {output.getvalue()[-2000:]}"


@contextlib.contextmanager
def _environment() -> Iterator[None]:
    before = {name: os.environ[name] for name in ENVIRONMENT if name in os.environ}
    os.environ.update(ENVIRONMENT)
    try:
        yield
    finally:
        for name in ENVIRONMENT:
            del os.environ[name]
        os.environ.update(before)


class Controller:
    """The pytest plugin that gives the workers their assignment, and keeps track of those that are lost."""

    def __init__(self, assignment: Assignment, specs: Sequence[str], recorder: Recorder) -> None:
        self.specs = list(specs)
        self._assignment, self._recorder = assignment, recorder
        self._reached: list[Any] = []
        self._lost: dict[int, str] = {}
        self._losses: Counter[str] = Counter()
        self._rounds = 0
        self._group: Any = None
        self._events: queue.SimpleQueue[str] = queue.SimpleQueue()  # execnet fills it from threads of its own.

    def hand_on_events(self) -> bool:
        """Give the recorder what has arrived, and say whether the run may go on."""
        while not self._events.empty():
            self._recorder.receive(self._events.get())
        return self._recorder.refusal is None

    def begin_round(self) -> list[str]:
        self._reached, self._lost, self._rounds = [], {}, self._rounds + 1
        return self.specs

    def needs_another_round(self) -> bool:
        """Drop the hosts that were lost, and say whether another round is needed."""
        if self._rounds == 1 and self._lost and not (self._recorder.done or self._losses):
            index, cause = next(iter(self._lost.items()))
            raise UsageError(f"the worker {self.specs[index].removesuffix('//chdir=.')} did not start: {cause}")
        # A process on this machine can be started again, for as long as it is the job that kills it.
        again = self._rounds <= MOST_LOSSES * (1 + len(self._losses))
        self.specs = [
            spec
            for index, spec in enumerate(self.specs)
            if index not in self._lost or (again and spec.startswith("popen"))
        ]
        return bool(self._lost)

    @pytest.hookimpl
    def pytest_xdist_setupnodes(self, config: pytest.Config, specs: Sequence[Any]) -> None:
        session: Any = config.pluginmanager.getplugin("dsession")
        # No hook gives the gateways' execnet group, and nothing else can kill them.
        self._group = session.nodemanager.group
        # Each host has its own pytest. xdist would copy this one into the user's folder there, whatever its options.
        session.nodemanager.roots = []
        for spec in specs:
            spec.env.update(ENVIRONMENT)

    @pytest.hookimpl
    def pytest_xdist_newgateway(self, gateway: Any) -> None:
        self._reached.append(gateway)
        if (link := getattr(gateway._io, "sock", None)) is not None:
            # A host that loses power closes nothing. This notices within about a minute. execnet has no option for it.
            link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for name, value in (("TCP_KEEPIDLE", 20), ("TCP_KEEPINTVL", 10), ("TCP_KEEPCNT", 4)):
                if hasattr(socket, name):
                    link.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)

    @pytest.hookimpl
    def pytest_configure_node(self, node: Any) -> None:
        channel = node.gateway.newchannel()
        channel.setcallback(self._events.put)
        node.workerinput |= {xdist_worker.ASSIGNMENT: self._assignment.model_dump_json(), xdist_worker.EVENTS: channel}
        if node.gateway.spec.popen:
            node.workerinput[xdist_worker.PARENT] = os.getpid()

    @pytest.hookimpl
    def pytest_xdist_node_collection_finished(self) -> None:
        if not self.hand_on_events():
            pytest.exit("nothing can be judged")

    @pytest.hookimpl
    def pytest_runtest_logreport(self) -> None:
        self.hand_on_events()

    @pytest.hookimpl
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        if error is not None:
            self._lost[self._reached.index(node.gateway)] = str(error).strip().rpartition("\n")[2]

    @pytest.hookimpl
    def pytest_handlecrashitem(self, crashitem: str) -> None:
        self._losses[crashitem] += 1
        if self._losses[crashitem] >= MOST_LOSSES:
            self._recorder.give_up(crashitem, f"{MOST_LOSSES} workers were lost while running it")

    @pytest.hookimpl
    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if len(self._reached) < len(self.specs):
            self._lost[len(self._reached)] = f"{excinfo.typename}: {excinfo.value}"
        self.pytest_keyboard_interrupt()

    @pytest.hookimpl
    def pytest_keyboard_interrupt(self) -> None:
        if self._group is not None:
            # Left alone, xdist would wait for each worker to finish its check.
            self._group.terminate(timeout=0.05)
