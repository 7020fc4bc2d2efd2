"""File each event in the run's record as it arrives."""

import json
from typing import Any

from stochcheck.errors import UsageError
from stochcheck.executors.events import EVENT, TOGETHER, Finished, Outlined, Refused
from stochcheck.report.progress import Progress
from stochcheck.report.record import Report


class Recorder:
    def __init__(self, report: Report, progress: Progress) -> None:
        self._report, self._progress = report, progress
        self._outline: dict[str, Any] | None = None
        self.done: set[str] = set()
        self.refusal: UsageError | None = None

    def receive(self, text: str) -> None:
        match EVENT.validate_json(text):
            case Refused(reason=reason):
                self.refusal = UsageError(reason)
            case Outlined() as event:
                self._adopt(event.outline, event.seconds)
            case Finished() as event:
                self._file(event)

    def give_up(self, item: str, reason: str) -> None:
        for name in item.split(TOGETHER):
            self.done.add(name)
            if name in self._report.unfinished:
                self._report.unfinished[name] = reason

    def _file(self, event: Finished) -> None:
        record = self._report
        self.done.add(event.job)
        record.pictures += event.pictures
        if event.error:
            self.give_up(event.job, f"a fault of the check's own code: {event.error[-1500:]}")
        elif event.result is not None:
            record.checks.append(event.result)
            del record.unfinished[event.job]
            self._progress.finished(event.result, len(record.checks), len(record.checks) + len(record.unfinished))

    def _adopt(self, outline: dict[str, Any], seconds: float) -> None:
        if self._outline is None:
            self._outline = outline
            outlined = Report.model_validate(self._report.model_dump() | outline)
            for field in outline.keys() & Report.model_fields.keys():
                setattr(self._report, field, getattr(outlined, field))
            self._report.unfinished = dict.fromkeys(outline["part"], "it was not reached")
            self._progress.started(self._report.plan, seconds)
        elif differing := [field for field in outline if outline[field] != self._outline[field]]:
            both = (json.dumps(one[differing[0]])[:1000] for one in (self._outline, outline))
            self.refusal = UsageError(
                "\n".join([f"the workers differ in their {differing[0].replace('_', ' ')}:", *both])
            )
