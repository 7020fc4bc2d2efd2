"""One worker's jobs: the checks and the pictures. Only workers load the laws and the subject."""

import traceback
import warnings
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from stochcheck.errors import UsageError
from stochcheck.executors.events import TOGETHER, Finished, Outlined, Refused
from stochcheck.plan import Plan
from stochcheck.subjects.connection import Connection
from stochcheck.subjects.source import Source
from stochcheck.subjects.time_limits import TimeLimits

if TYPE_CHECKING:
    from stochcheck.gate.runner import Gate


class Assignment(BaseModel):
    plan: Plan
    today: date
    scratch: Path
    workers: int = 1
    done: set[str] = set()
    """The jobs to leave out, when a run is taken up again after losing a worker."""


class Worker:
    def __init__(self, assignment: Assignment, send: Callable[[str], None], source: Source | None = None) -> None:
        """`send` takes each event. Without a `source`, the plan's subject is started in a child process."""
        self._assignment, self._send, self._source = assignment, send, source
        self._jobs: dict[str, Callable[[], dict[str, Any]]] = {}
        self._samples: dict[str, str] = {}

    def prepare(self) -> list[str]:
        """Load the subject, and return the items to run, in order. The checks of one sample make one item."""
        try:
            self._send(self._outline().model_dump_json())
        except UsageError as error:
            self._send(Refused(reason=_as_text(str(error))).model_dump_json())
            return []
        items: dict[str, list[str]] = {}
        for name in (name for name in self._jobs if name not in self._assignment.done):
            items.setdefault(self._samples.get(name, name), []).append(name)
        return list(map(TOGETHER.join, items.values()))

    def run(self, item: str) -> None:
        for job in item.split(TOGETHER):
            self._run(job)

    def _run(self, job: str) -> None:
        try:
            event = Finished(job=job, **self._jobs[job]()).model_dump_json()
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # A user's own check may even exit, or call `pytest.fail`.
            trace = "".join(traceback.format_exception(error, limit=-4)).strip()
            event = Finished(job=job, error=_as_text(trace)).model_dump_json()
        self._send(event)

    def run_in_turn(self) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):
                for job in self.prepare():
                    self.run(job)
        finally:
            self.close()

    def close(self) -> None:
        if self._source is not None:
            self._source.close()

    def _outline(self) -> Outlined:
        plan = self._assignment.plan
        if self._source is None:
            self._source = Connection(plan.target, TimeLimits(plan.timeout, self._assignment.scratch), plan.memory)
        # Imported late, so that the subject loads while these imports do.
        from stochcheck.executors.outline import outline
        from stochcheck.gate.runner import Gate
        from stochcheck.laws import catalogue

        runner = Gate(plan, catalogue.load(plan.extensions), self._source)
        outlined = outline(runner, self._assignment.today)
        # The longest go first, so that the workers finish together.
        checks = sorted(outlined.part, key=lambda name: -runner.catalogue.checks[name].effort)
        self._samples = {name: runner.catalogue.checks[name].sample_name for name in checks}
        self._jobs = {name: partial(_check, runner, name) for name in checks}
        # Pictures belong to a run of a whole law, and go last, to fill the gaps.
        for index, law in enumerate(runner.catalogue.laws):
            ours = plan.shard is None or index % plan.shard.count == plan.shard.index - 1
            if law.illustrations and ours and (not plan.only or law.name in plan.only):
                self._jobs[f"pictures of {law.name} ({index})"] = partial(_pictures, runner, index)
        waiting = [runner.catalogue.checks[name] for name in checks if name not in self._assignment.done]
        seconds = runner.start_clock(waiting, self._assignment.workers)
        return Outlined(outline=outlined.model_dump(mode="json"), seconds=seconds)


def _check(runner: "Gate", name: str) -> dict[str, Any]:
    return {"result": runner.run(runner.catalogue.checks[name])}


def _pictures(runner: "Gate", law: int) -> dict[str, Any]:
    from stochcheck.engine import pictures

    assert runner.schedule is not None
    seconds = runner.schedule.seconds_left / len(runner.catalogue.laws)
    with runner.steady():
        return {"pictures": pictures.draw(runner.catalogue.laws[law], runner.source, runner.plan.seed, seconds)}


def _as_text(message: str) -> str:
    """Half a character, as from an undecodable file name, cannot be written as JSON."""
    return message.encode(errors="backslashreplace").decode()
