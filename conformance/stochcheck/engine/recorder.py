"""The controller's pytest plugin that files each result as it arrives."""

import json
from collections.abc import Callable
from typing import Any

import pytest

from stochcheck.engine import items
from stochcheck.errors import UsageError
from stochcheck.picture import Picture
from stochcheck.report.record import CheckResult, Report


class Recorder:
    def __init__(self, report: Report, on_progress: Callable[[CheckResult, int, int], None]) -> None:
        self._report, self._on_progress = report, on_progress
        self._outline: dict[str, Any] | None = None
        self.done: set[str] = set()
        self.refusal: UsageError | None = None

    @pytest.hookimpl
    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.nodeid != items.OUTLINE:
            return
        try:
            if report.failed:
                raise UsageError(str(report.longrepr))
            self._adopt(json.loads(str(report.longrepr)))
        except UsageError as error:
            self.refusal = error
            pytest.exit("nothing can be judged")

    @pytest.hookimpl
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        record = self._report
        if report.when != "call":
            return
        self.done.add(report.nodeid)
        for name, value in report.user_properties:
            if name == items.PICTURE:
                record.pictures.append(Picture.model_validate_json(str(value)))
            elif name == items.RESULT:
                record.checks.append(CheckResult.model_validate_json(str(value)))
                del record.unfinished[report.nodeid]
                self._on_progress(record.checks[-1], len(record.checks), len(record.checks) + len(record.unfinished))
        if report.nodeid in record.unfinished:
            record.unfinished[report.nodeid] = f"a fault of the check's own code: {report.longreprtext[-1500:]}"

    def give_up(self, name: str, reason: str) -> None:
        self.done.add(name)
        if name in self._report.unfinished:
            self._report.unfinished[name] = reason

    def _adopt(self, outline: dict[str, Any]) -> None:
        if self._outline is None:
            self._outline = outline
            outlined = Report.model_validate(self._report.model_dump() | outline)
            for field in outline.keys() & Report.model_fields.keys():
                setattr(self._report, field, getattr(outlined, field))
            self._report.unfinished = dict.fromkeys(outline["part"], "it was not reached")
        elif differing := [field for field in outline if outline[field] != self._outline[field]]:
            both = (json.dumps(one[differing[0]])[:1000] for one in (self._outline, outline))
            raise UsageError("\n".join([f"the workers differ in their {differing[0].replace('_', ' ')}:", *both]))
