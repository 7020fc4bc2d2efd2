"""The record of a run: the contents of report.json."""

from collections.abc import Collection
from typing import Any, Literal, Self, TypeAlias

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from stochcheck.evidence.tolerance import Level
from stochcheck.picture import Picture
from stochcheck.plan import Plan, Region, Waiver
from stochcheck.plan import Rerun as Rerun
from stochcheck.subjects.faults import FaultKind

SCHEMA_VERSION = 1

Status: TypeAlias = Literal["pass", "fail", "error", "unsupported", "waived"]
Verdict: TypeAlias = Literal["pass", "fail", "incomplete"]
Outcome: TypeAlias = Literal[
    "passed", "failed", "waived", "unsettled", "loose", "declined", "refused", "abstained", "unreached", "skipped"
]
"""A case is unsettled if other cases' draws failed its check, loose if only a gross error could have shown, and
skipped if there was no time for it."""

LACKS = "the subject has no "
"""How the reason begins where a check is unsupported for want of an operation."""

JUDGED: tuple[Outcome, ...] = ("passed", "failed", "waived", "unsettled")

FEWEST_CASES, FEWEST_DRAWS = 8, 200
"""A check that has shrunk below either cannot vouch for an operation by itself."""


class Record(BaseModel):
    # Strict JSON has no infinities, so they are written as "Infinity" and "NaN".
    model_config = ConfigDict(ser_json_inf_nan="strings", use_attribute_docstrings=True)


class Estimate(Record):
    """A quantity measured from the draws. Pooled over cases, it is their mean, weighted by information."""

    view: str
    direction: str
    quantity: str
    expected: float
    estimate: float
    interval: tuple[float, float]
    confidence: float
    observations: int
    rules_out: float
    """At that confidence, the quantity is no further than this from its expected value, on average over the cases."""
    rules_out_in_one_case: float
    """The same for one case taken alone: the median over the cases. Infinite where the draws bound nothing."""
    rules_out_in_worst_region: float | None = None
    """The same for the group of neighbouring cases in which the bound is widest."""
    worst_region: str = ""


class Evidence(Record):
    """The confirming test of a statistical finding, made on fresh draws."""

    view: str
    direction: str
    log10_e_value: float
    """A correct subject ever reaches an e-value of E with probability at most 1/E."""
    log10_threshold: float
    draws: int
    cases: int
    effect: Estimate | None = None
    """Null, but in records of version 0.1. A finding's `gap` is the size of its fault."""


class Finding(Record):
    kind: FaultKind
    quantity: str
    case: dict[str, Any]
    call: str = ""
    expected: str = ""
    observed: str
    gap: str = ""
    evidence: Evidence | None = None
    hints: list[str] = []
    """Common mix-ups whose repair makes the failure go away."""
    log: str = ""
    rerun: Rerun | None = None
    """Absent when the finding needs the check's other cases, and so is replayed by running the whole check."""
    seed: int | None = None
    """The seed of those draws, where they are a stored case's and not the run's."""
    waiver: Waiver | None = None
    """The waiver that excuses it, if one does."""
    exceeds_waiver: bool = False
    """Whether a waiver covers the case, but does not allow this."""


class WaiverProblem(Record):
    """A waiver that fails the run."""

    waiver: Waiver
    kind: Literal["expired", "unmatched", "stale", "outgrown"]
    message: str
    """A whole sentence that names the check and says what to do."""


class CaseTable(Record):
    """The cases tried, by column. Numbers are rounded; a finding has its case in full."""

    parameters: dict[str, list[Any]] = {}
    outcomes: list[Outcome] = []
    residuals: list[float | None] = []
    """For a statistical check, each case's leading deviation in standard errors."""


class Seconds(Record):
    subject: float = 0.0
    oracle: float = 0.0
    judge: float = 0.0


class Throughput(Record):
    requests: int
    values: int
    seconds: float


class Budget(Record):
    """What the clock decided for a check. With the plan, it fixes every case and draw."""

    share: float = Field(default=1.0, gt=0, le=1)
    """Of the profile's draws."""
    most_values: int | None = Field(default=None, ge=1)
    """The largest call whose size the suite chose."""
    largest_calls: dict[str, int] = {}
    """For each operation, the size above which a case's call was skipped."""
    cases: int | None = None
    """How many cases were begun before the time was up."""
    steps: int | None = None
    """How many steps of confirming and explaining were."""


class SharedDraws(Record):
    sample: str
    draws: int


class CheckResult(Record):
    id: str
    status: Status
    level: Level
    kind: Literal["numerical", "statistical"]
    statement: str
    formula: str
    source: str
    operations: list[str]
    ranges: dict[str, str]
    """The values that each parameter took in the cases that were judged."""
    asked: dict[str, str] = {}
    """The ranges that the spec and the settings ask for."""
    oracle: bool = True
    """False if wrong values could pass this check, which then covers no operation."""
    covers: list[str] = []
    """The operations whose answers it judged against the oracle."""
    judged: int = 0
    """The number of cases that counted."""
    not_judged: list[str] = []
    """What was missing, declined or refused, and where the oracle abstained."""
    findings: list[Finding] = []
    """Those that fail the check come first, then those that are waived."""
    waivers: list[Waiver] = []
    """The waivers in force on some of its cases. With any, it has not passed; figures are of the other cases."""
    stale: list[WaiverProblem] = []
    """Its waivers whose fault has gone, or has grown."""
    digits: float | None = None
    """Digits of accuracy: -log10 of the largest error as a share of its scale, from 0 to 16."""
    draws: int = 0
    shared: SharedDraws | None = None
    """Those of its draws that the other checks of a sample count too."""
    estimates: list[Estimate] = []
    open_suspects: list[Evidence] = []
    """Suspects that were neither confirmed nor cleared when the draws or the time ran out."""
    cases: CaseTable = CaseTable()
    budget: Budget | None = None
    """Null unless the check was fitted to the clock."""
    seconds: Seconds = Seconds()
    throughput: dict[str, Throughput] = {}

    @model_validator(mode="after")
    def _migrate(self) -> Self:
        """Records of version 0.1 lack two fields, which follow from the others as that version read them."""
        if "asked" not in self.model_fields_set:
            called = self.operations if self.findings else list(self.throughput)
            self.asked, self.covers = self.ranges, [] if self.status == "unsupported" else called
        return self

    @property
    def law(self) -> str:
        return self.id.partition(".")[0]

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.waiver is None]

    @property
    def shrunk(self) -> bool:
        """Whether it had fewer draws or cases than its profile asks for."""
        return self.budget is not None and (self.budget.share < 1 or "skipped" in self.cases.outcomes)

    @property
    def starved(self) -> bool:
        """Whether it shrank to so little that its pass says next to nothing."""
        few_cases = self.judged < FEWEST_CASES and "skipped" in self.cases.outcomes
        few_draws = self.kind == "statistical" and self.draws < FEWEST_DRAWS and bool(self.judged)
        return self.shrunk and (few_cases or few_draws)

    def is_among(self, only: Collection[str]) -> bool:
        """Whether `--only` with these laws and checks takes it in. With none, it does."""
        return not only or self.id in only or self.law in only


class SubjectInfo(Record):
    name: str
    precision: str = "float64"
    operations: list[str] = []
    versions: dict[str, str] = {}
    source_sha256: str | None = None
    notes: list[str] = []
    limits: dict[str, dict[str, Region]] = {}
    """The known limits that it declares: for each reason, the ranges that it is judged on, by law or check."""


class Report(Record):
    schema_version: int = SCHEMA_VERSION
    verdict: Verdict = "incomplete"
    seed: int
    suite_version: str
    started: AwareDatetime
    seconds: float = 0.0
    plan: Plan
    directory: str = "."
    """Where the run was started, relative to the report's folder."""
    subject: SubjectInfo
    laws: dict[str, str] = {}
    """The title of each law in the catalogue, selected or not, but for those that are untouched."""
    untouched: list[str] = []
    """The titles of the families of which the subject has no operation. Their checks are not listed."""
    selected: list[str] = []
    """The checks of the whole run, in order. A shard (`plan.shard`) has results for its own part of them."""
    merged_from: int | None = None
    """The number of shards, if this report was merged from them."""
    checks: list[CheckResult] = []
    waiver_problems: list[WaiverProblem] = []
    """Every expired, unmatched, stale or outgrown waiver. Any one fails the run."""
    required: dict[str, list[str]] = {}
    """Each law, check or operation that the settings require, with its operations."""
    uncovered: dict[str, str] = {}
    """Those of them that were not covered, each with the reason. Any one fails the run."""
    pictures: list[Picture] = []
    unfinished: dict[str, str] = {}
    """Checks that were selected but have no result, each with the reason."""
    stopped: str | None = "the run has not finished"
    """Why the run as a whole did not reach its end, if it did not."""

    def __bool__(self) -> bool:
        """So that `assert stochcheck.run(...)` means what it says."""
        return self.verdict == "pass"

    def __repr__(self) -> str:
        failed = [check.id for check in self.checks if check.failures]
        return f"<Report on {self.subject.name!r}: {self.verdict}, seed {self.seed}, failed checks {failed}>"
