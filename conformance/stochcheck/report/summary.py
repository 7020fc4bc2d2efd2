"""What a record adds up to: each law's standing, what was not covered, and where the time went."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stochcheck.report import wording
from stochcheck.report.record import CheckResult, Finding, Report, Throughput
from stochcheck.report.text import counted, listed

UNJUDGED_CASES = {
    "declined": "the subject declined {}",
    "refused": "the subject refused {}, as the spec allows there",
    "abstained": "the suite had no sure answer for {}",
}


@dataclass(frozen=True)
class Standing:
    """How one law fared."""

    law: str
    title: str
    checks: Sequence[CheckResult]
    unfinished: int

    @property
    def status(self) -> str:
        statuses = {check.status for check in self.checks}
        if self.unfinished and not statuses & {"fail", "error"}:
            return "incomplete"
        return next((status for status in wording.STATUS_WORDS if status in statuses), "not run")

    @property
    def result(self) -> str:
        partial = self.status == "pass" and any(check.status == "unsupported" for check in self.checks)
        return "pass, in part" if partial else self.status

    @property
    def tally(self) -> str:
        unfinished = f"{self.unfinished} unfinished" if self.unfinished else ""
        return ", ".join(filter(None, [wording.tally(self.checks), unfinished]))

    @property
    def source(self) -> str:
        """The source that most of its requirements cite."""
        return Counter(check.source for check in self.checks).most_common(1)[0][0]

    @property
    def digits(self) -> float | None:
        """The worst accuracy. It is unknown under a waiver, whose cases are left out of the figures."""
        if any(check.status == "waived" for check in self.checks):
            return None
        return min((check.digits for check in self.checks if check.digits is not None), default=None)

    @property
    def draws(self) -> int:
        return sum(check.draws for check in self.checks)

    @property
    def ruled_out(self) -> str:
        """For a law that passed, how far off its first few parameters can be in the draws."""
        bounds: dict[str, str] = {}
        estimates = [estimate for check in self.checks for estimate in check.estimates if self.status == "pass"]
        # Ratios read best. A law without any has the shares of its draws, other than those of far tails.
        for estimate in [e for e in estimates if e.expected == 1] or [e for e in estimates if e.expected > 0.01]:
            name = estimate.direction if estimate.expected == 1 else estimate.quantity
            bounds.setdefault(name, wording.deviation(estimate, estimate.rules_out))
        return ", ".join(f"{name} within {bound}" for name, bound in list(bounds.items())[:2])


@dataclass(frozen=True)
class Problem:
    """Something other than a check's failure that fails the run."""

    kind: str
    name: str
    message: str


def standings(report: Report) -> list[Standing]:
    """Every law of the catalogue, whether or not it was run."""
    checks = wording.by_law(report.checks)
    unfinished = Counter(name.partition(".")[0] for name in report.unfinished)
    return [
        Standing(law, report.laws.get(law, law), checks.get(law, []), unfinished[law])
        for law in dict.fromkeys([*report.laws, *checks, *unfinished])
    ]


def having(report: Report, *statuses: str) -> list[CheckResult]:
    return [check for check in report.checks if check.status in statuses]


def failed(report: Report) -> list[CheckResult]:
    """The checks that fail the run. One fault often fails many, so a log that repeats gives way to a pointer."""
    first_seen: dict[str, str] = {}

    def brief(finding: Finding, check: str) -> Finding:
        owner = first_seen.setdefault(finding.log, check) if finding.log.strip() else check
        return finding if owner == check else finding.model_copy(update={"log": f"the same as for {owner}"})

    return [
        check.model_copy(update={"findings": [brief(finding, check.id) for finding in check.findings]})
        for check in having(report, "fail", "error")
    ]


def problems(report: Report) -> list[Problem]:
    return [
        *(Problem(f"{one.kind} waiver", one.waiver.check, one.message) for one in report.waiver_problems),
        *(
            Problem("not covered", name, f"The settings require it, but {why}.")
            for name, why in report.uncovered.items()
        ),
    ]


def gaps(report: Report) -> list[str]:
    """What the verdict does not speak for, a sentence each."""
    return list(_gaps(report)) if report.checks else ["Nothing was checked."]


def _gaps(report: Report) -> Iterator[str]:
    plan, laws = report.plan, standings(report)
    if absent := [one.title for one in laws if one.status == "not run"]:
        yield f"Not selected{' for this shard' if plan.shard else ''}: {listed(absent, 8)}."
    if picked := [name for name in plan.only if "." in name and name.partition(".")[0] not in plan.only]:
        yield f"Selected without the rest of their laws: {listed(picked)}."
    if lacking := [one.title for one in laws if one.status == "unsupported"]:
        yield f"Not supported at all: {listed(lacking, 8)}."
    partly = [c for one in laws if one.status != "unsupported" for c in one.checks if c.status == "unsupported"]
    if partly:
        missing = dict.fromkeys(name for c in partly for name in c.operations if name not in report.subject.operations)
        cause = f"; the subject has no {listed(list(missing))}" if missing else ""
        yield f"Unsupported{' besides' if lacking else ''}: {counted(len(partly), 'check')}{cause}."
    outcomes: Counter[str] = Counter(outcome for check in report.checks for outcome in check.cases.outcomes)
    if cases := [
        words.format(counted(outcomes[one], "case")) for one, words in UNJUDGED_CASES.items() if outcomes[one]
    ]:
        yield f"Tried but not judged: {'; '.join(cases)}."
    if report.unfinished:
        yield f"Left without a result: {listed(list(report.unfinished))}."
    if plan.ranges:
        yield f"The settings replace the standard ranges of {listed(list(plan.ranges))}."
    if plan.level == "core":
        yield "The strict level was not run: extreme and invalid inputs, far tails, and the last digits."


def throughput(report: Report) -> dict[str, Throughput]:
    """Each operation's work, summed over the checks."""
    used: dict[str, list[Throughput]] = {name: [] for name in report.subject.operations}
    for check in report.checks:
        for name, usage in check.throughput.items():
            used.setdefault(name, []).append(usage)
    return {
        name: Throughput(
            requests=sum(usage.requests for usage in usages),
            values=sum(usage.values for usage in usages),
            seconds=sum(usage.seconds for usage in usages),
        )
        for name, usages in used.items()
        if usages
    }


def time_shares(report: Report) -> dict[str, float]:
    """The shares of the checks' time that went to the subject, the oracle and the judge."""
    seconds: dict[str, float] = {}
    for check in report.checks:
        for part, spent in check.seconds:
            seconds[part] = seconds.get(part, 0.0) + max(spent, 0.0)
    total = sum(seconds.values())
    return {part: spent / total for part, spent in seconds.items()} if total > 0 else {}
