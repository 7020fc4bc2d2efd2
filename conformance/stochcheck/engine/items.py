"""The pytest plugin of a run: each selected check is an item, here or on an xdist worker."""

from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from stochcheck.plan import Plan
from stochcheck.subjects.connection import Connection
from stochcheck.subjects.patience import Patience

RESULT = "stochcheck_result"
"""The name of the item's user property that carries its result, as JSON."""

PICTURE = "stochcheck_picture"


class Workbench:
    """One process's plan and subject."""

    def __init__(self, plan: Plan, connection: Connection) -> None:
        self.plan, self.connection = plan, connection

    @cached_property
    def runner(self) -> Any:
        # Imported late, so that the subject loads while these imports do.
        from stochcheck.engine.runner import Runner
        from stochcheck.laws import catalogue

        return Runner(self.plan, catalogue.load(self.plan.extensions), self.connection)

    @pytest.hookimpl
    def pytest_collection(self, session: pytest.Session) -> bool:
        checks = self.runner.catalogue.select(self.plan.only, self.plan.level)
        # The longest go first, so that the workers finish together.
        session.items = [
            CheckItem.from_parent(session, name=check.id, nodeid=check.id, workbench=self)
            for check in sorted(checks, key=lambda check: -check.effort)
        ]
        # Pictures belong to a run of a whole law, and go last, to fill the gaps.
        session.items += [
            PicturesItem.from_parent(session, name=name, nodeid=name, workbench=self, law=law)
            for index, law in enumerate(self.runner.catalogue.laws)
            if law.illustrations and (not self.plan.only or law.name in self.plan.only)
            for name in [f"pictures of {law.name} ({index})"]
        ]
        session.testscollected = len(session.items)
        session.config.hook.pytest_collection_finish(session=session)
        return True

    @pytest.hookimpl
    def pytest_unconfigure(self) -> None:
        self.connection.close()


class CheckItem(pytest.Item):
    def __init__(self, *, workbench: Workbench, **details: Any) -> None:
        super().__init__(**details)
        self._workbench = workbench

    def runtest(self) -> None:
        runner = self._workbench.runner
        result = runner.run(runner.catalogue.checks[self.name])
        self.user_properties.append((RESULT, result.model_dump_json()))


class PicturesItem(pytest.Item):
    def __init__(self, *, workbench: Workbench, law: Any, **details: Any) -> None:
        super().__init__(**details)
        self._workbench, self._law = workbench, law

    def runtest(self) -> None:
        from stochcheck.engine import pictures

        for picture in pictures.draw(self._law, self._workbench.connection, self._workbench.plan.seed):
            self.user_properties.append((PICTURE, picture.model_dump_json()))


def pytest_configure(config: pytest.Config) -> None:
    """On an xdist worker, set up from what the controller sent."""
    if (given := getattr(config, "workerinput", {}).get("stochcheck")) is not None:
        plan = Plan.model_validate_json(given["plan"])
        connection = Connection(plan.target, Patience(plan.timeout, Path(given["scratch"])), plan.memory)
        config.pluginmanager.register(Workbench(plan, connection))
