"""The pytest plugin of a run: each selected check is an item, here or on an xdist worker.

Everything goes back to the controller as pytest's own reports, so the controller loads neither the laws nor the
subject, and starts its workers at once.
"""

import os
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pytest
from pydantic import BaseModel

from stochcheck.errors import UsageError
from stochcheck.plan import Plan
from stochcheck.startup import collect_less
from stochcheck.subjects.connection import Connection
from stochcheck.subjects.patience import Patience

if TYPE_CHECKING:
    from stochcheck.engine.runner import Runner

RESULT, PICTURE = "stochcheck_result", "stochcheck_picture"
"""The names of the user properties that carry an item's results, as JSON."""

OUTLINE = "stochcheck outline"
"""The node id of the collection report whose text is the outline, or, if it failed, why there is none."""

Job = Callable[[], Iterator[tuple[str, BaseModel]]]


class Briefing(BaseModel):
    plan: Plan
    today: date
    scratch: Path
    done: set[str] = set()
    """The items to leave out, when a run is taken up again after losing a worker."""


class Workbench:
    """One process's plan and subject."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._connection: Connection | None = None

    @pytest.hookimpl
    def pytest_collection(self, session: pytest.Session) -> bool:
        outcome: Literal["skipped", "failed"]
        try:
            (text, jobs), outcome = self._prepare(), "skipped"  # xdist passes on no report that passed.
        except UsageError as error:
            (text, jobs), outcome = (str(error), {}), "failed"
        session.config.hook.pytest_collectreport(report=pytest.CollectReport(OUTLINE, outcome, text, []))
        session.items = [
            Item.from_parent(session, name=name, nodeid=name, job=job)
            for name, job in jobs.items()
            if name not in self._briefing.done
        ]
        session.testscollected = len(session.items)
        session.config.hook.pytest_collection_finish(session=session)
        return True

    @pytest.hookimpl
    def pytest_unconfigure(self) -> None:
        if self._connection is not None:
            self._connection.close()

    def _prepare(self) -> tuple[str, dict[str, Job]]:
        plan = self._briefing.plan
        self._connection = Connection(plan.target, Patience(plan.timeout, self._briefing.scratch), plan.memory)
        # Imported late, so that the subject loads while these imports do.
        from stochcheck.engine.outline import outline
        from stochcheck.engine.runner import Runner
        from stochcheck.laws import catalogue

        runner = Runner(plan, catalogue.load(plan.extensions), self._connection)
        outlined = outline(runner, self._briefing.today)
        # The longest go first, so that the workers finish together.
        checks = sorted(outlined.part, key=lambda name: -runner.catalogue.checks[name].effort)
        jobs: dict[str, Job] = {name: partial(_check, runner, name) for name in checks}
        # Pictures belong to a run of a whole law, and go last, to fill the gaps.
        for index, law in enumerate(runner.catalogue.laws):
            ours = plan.shard is None or index % plan.shard.count == plan.shard.index - 1
            if law.illustrations and ours and (not plan.only or law.name in plan.only):
                jobs[f"pictures of {law.name} ({index})"] = partial(_pictures, runner, index)
        return outlined.model_dump_json(), jobs


class Item(pytest.Item):
    def __init__(self, *, job: Job, **details: Any) -> None:
        super().__init__(**details)
        self._job = job

    def runtest(self) -> None:
        self.user_properties += [(name, record.model_dump_json()) for name, record in self._job()]

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: object = None) -> str:
        return "".join(traceback.format_exception(excinfo.value, limit=-4))


def _check(runner: "Runner", name: str) -> Iterator[tuple[str, BaseModel]]:
    yield RESULT, runner.run(runner.catalogue.checks[name])


def _pictures(runner: "Runner", law: int) -> Iterator[tuple[str, BaseModel]]:
    from stochcheck.engine import pictures

    with runner.steady():
        drawn = pictures.draw(runner.catalogue.laws[law], runner.connection, runner.plan.seed)
    yield from ((PICTURE, picture) for picture in drawn)


def pytest_configure(config: pytest.Config) -> None:
    """On an xdist worker, set up from what the controller sent."""
    if (given := getattr(config, "workerinput", {}).get("stochcheck")) is not None:
        collect_less()
        config.pluginmanager.register(Workbench(Briefing.model_validate_json(given)))
    if (parent := getattr(config, "workerinput", {}).get("stochcheck parent")) == os.getppid():
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """If the controller is killed outright, xdist would leave this worker and its subject running for seconds."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)
