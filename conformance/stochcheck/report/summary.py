"""What a record adds up to: each law's standing, what was not covered, and where the time went."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stochcheck.evidence.table import FAR_TAILS
from stochcheck.report import wording
from stochcheck.report.record import LACKS, CheckResult, Estimate, Finding, Report, Throughput
from stochcheck.report.text import counted, listed, number

UNJUDGED_CASES = {
    "declined": "the subject declined {}",
    "refused": "the subject refused {}, as the spec allows there",
    "abstained": "the suite had no sure answer for {}",
    "loose": "only a gross error could have shown in {}",
    "skipped": "there was no time for {}",
}


def draws_made(checks: Sequence[CheckResult]) -> int:
    """A sample that several checks count was drawn once."""
    shared = [check.shared for check in checks if check.shared]
    once = {one.sample: one.draws for one in sorted(shared, key=lambda one: one.draws)}
    return sum(check.draws for check in checks) - sum(one.draws for one in shared) + sum(once.values())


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
        return draws_made(self.checks)

    @property
    def ruled_out(self) -> str:
        """For a law that passed, how far off its first few parameters can be in the draws, and what that leaves."""
        found = [(one, check.operations) for check in self.checks for one in check.estimates if self.status == "pass"]
        # Ratios read best. A law without any has the shares of its draws, other than those of far tails.
        chosen = [one for one in found if one[0].expected == 1] or [one for one in found if one[0].expected > 0.01]
        bounds = []
        for name in list(dict.fromkeys(_name(estimate) for estimate, _ in chosen))[:2]:
            alike = [one for one in chosen if _name(one[0]) == name]
            worst = max((one for one, _ in alike), key=lambda one: one.rules_out_in_worst_region or 0.0)
            bounds.append(f"{name} {wording.within(_of_the_worst_sampler(alike), worst)}")
        # Draws are counted in cells, so a bound on a mean knows nothing of how far out a rare one lies.
        strays = "rare strays"
        if tails := [one for one in found if one[0].direction == FAR_TAILS]:
            strays = f"strays rarer than 1 draw in {number(1 / _of_the_worst_sampler(tails).rules_out, 2, 9)}"
        return "; ".join([*bounds, f"{strays} can go unseen, however large"]) if bounds else ""


def _name(estimate: Estimate) -> str:
    return estimate.direction if estimate.expected == 1 else estimate.quantity


def _of_the_worst_sampler(found: Sequence[tuple[Estimate, list[str]]]) -> Estimate:
    """Each sampler has the bound of its sharpest check. The widest of those speaks for the law."""
    widest_first = sorted(found, key=lambda one: -one[0].rules_out)
    sharpest = {tuple(operations): estimate for estimate, operations in widest_first}
    return max(sharpest.values(), key=lambda estimate: estimate.rules_out)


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
    yield from _unsupported(report, laws)
    outcomes: Counter[str] = Counter(outcome for check in report.checks for outcome in check.cases.outcomes)
    if cases := [
        words.format(counted(outcomes[one], "case")) for one, words in UNJUDGED_CASES.items() if outcomes[one]
    ]:
        yield f"Not judged: {'; '.join(cases)}."
    if report.unfinished:
        yield f"Left without a result: {listed(list(report.unfinished))}."
    if plan.ranges:
        yield f"The settings replace the standard ranges of {listed(list(plan.ranges))}."
    if plan.level == "core":
        yield "The strict level was not run: extreme and invalid inputs, far tails, and the last digits."


def _unsupported(report: Report, laws: Sequence[Standing]) -> Iterator[str]:
    """The checks that judged nothing, under the true cause of each."""
    offered = set(report.subject.operations)
    absent = [one for one in laws if one.checks and not any(offered & set(check.operations) for check in one.checks)]
    if titles := [one.title for one in absent] + report.untouched * (not report.plan.only):
        yield f"Not supported at all: {listed(titles, 8)}."
    idle = [check for one in laws if one not in absent for check in one.checks if check.status == "unsupported"]
    lacking = [check for check in idle if not check.cases.outcomes and "".join(check.not_judged).startswith(LACKS)]
    if lacking:
        missing = dict.fromkeys(name for check in lacking for name in check.operations if name not in offered)
        yield f"Unsupported{' besides' * bool(absent)}: {counted(len(lacking), 'check')}; {LACKS}{listed([*missing])}."
    if outside := [check.id for check in idle if not check.cases.outcomes and check not in lacking]:
        yield f"Left out, having no case within the settings' ranges: {listed(outside)}."
    for outcome, words in UNJUDGED_CASES.items():
        if names := [check.id for check in idle if check.cases.outcomes and _commonest(check) == outcome]:
            yield f"Nothing was judged in {listed(names)}: {words.format('their cases')}."


def _commonest(check: CheckResult) -> str:
    return Counter(check.cases.outcomes).most_common(1)[0][0]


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
