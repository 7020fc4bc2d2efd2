"""The pytest plugin of an xdist worker. Each job is an item, so that xdist deals the jobs out."""

import os
import threading
import time
from typing import Any

import pytest

from stochcheck.executors.worker import Assignment, Worker
from stochcheck.startup import collect_less

ASSIGNMENT, EVENTS, PARENT = "stochcheck assignment", "stochcheck events", "stochcheck parent"
"""The keys of `workerinput`: the assignment as JSON, the channel for events, and a local controller's process id."""


class Job(pytest.Item):
    def __init__(self, *, worker: Worker, **details: Any) -> None:
        super().__init__(**details)
        self._worker = worker

    def runtest(self) -> None:
        self._worker.run(self.name)


class Jobs:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    @pytest.hookimpl
    def pytest_collection(self, session: pytest.Session) -> bool:
        names = self._worker.prepare()
        session.items = [Job.from_parent(session, name=name, nodeid=name, worker=self._worker) for name in names]
        session.testscollected = len(session.items)
        session.config.hook.pytest_collection_finish(session=session)
        return True

    @pytest.hookimpl
    def pytest_unconfigure(self) -> None:
        self._worker.close()


def pytest_configure(config: pytest.Config) -> None:
    given = getattr(config, "workerinput", {})
    if ASSIGNMENT in given:
        collect_less()
        assignment = Assignment.model_validate_json(given[ASSIGNMENT])
        config.pluginmanager.register(Jobs(Worker(assignment, given[EVENTS].send)))
    if given.get(PARENT) == os.getppid():
        threading.Thread(target=_end_with, args=(given[PARENT],), daemon=True).start()


def _end_with(parent: int) -> None:
    """If the controller is killed outright, xdist would leave this worker and its subject running for seconds."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)
