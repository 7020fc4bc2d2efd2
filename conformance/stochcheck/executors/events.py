"""What a worker tells the controller. Each event travels as JSON, from this process as from any other."""

from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from stochcheck.picture import Picture
from stochcheck.report.record import CheckResult, Record

TOGETHER = " & "
"""Joins the names of jobs that go to one worker as one item."""


class Outlined(Record):
    """The subject has loaded, and the jobs are known."""

    kind: Literal["outlined"] = "outlined"
    outline: dict[str, Any]
    seconds: float
    """What the run is expected to take, unless it shrinks."""


class Refused(Record):
    """The plan or the subject cannot be used."""

    kind: Literal["refused"] = "refused"
    reason: str


class Finished(Record):
    kind: Literal["finished"] = "finished"
    job: str
    result: CheckResult | None = None
    pictures: list[Picture] = Field(default_factory=list)
    error: str = ""
    """The traceback, if the job's own code failed."""


EVENT: TypeAdapter[Outlined | Refused | Finished] = TypeAdapter(
    Annotated[Outlined | Refused | Finished, Field(discriminator="kind")]
)
