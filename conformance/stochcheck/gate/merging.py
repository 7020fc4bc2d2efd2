"""Join the reports of a run's shards into the report that one run would have written."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from stochcheck.errors import UsageError
from stochcheck.report.record import Report
from stochcheck.report.verdict import decided


def merge(shards: Mapping[Path, Report]) -> Report:
    parts: dict[int, Path] = {}
    for path, report in shards.items():
        if report.plan.shard is None:
            raise UsageError(f"{path} is not a shard: it was run without --shard")
        if report.stopped is not None:
            raise UsageError(f"shard {report.plan.shard} in {path} did not finish: {report.stopped}")
        first = next(iter(shards))
        _refuse_mismatch(first, _identity(shards[first]), path, _identity(report))
        if (other := parts.setdefault(report.plan.shard.index, path)) != path:
            raise UsageError(f"shard {report.plan.shard} is given twice: in {other} and in {path}")
        count = report.plan.shard.count
    if missing := [f"{index}/{count}" for index in range(1, count + 1) if index not in parts]:
        raise UsageError(f"shard {', '.join(missing[:20])} {'is' if len(missing) == 1 else 'are'} missing")
    reports = [shards[parts[index]] for index in sorted(parts)]
    checks = [check for report in reports for check in report.checks]
    unfinished = {name: reason for report in reports for name, reason in report.unfinished.items()}
    if sorted([*(check.id for check in checks), *unfinished]) != sorted(reports[0].selected):
        raise UsageError("the shards do not hold each selected check once")
    whole = {
        "plan": reports[0].plan.model_copy(update={"shard": None}),
        "merged_from": count,
        "started": min(report.started for report in reports),
        "seconds": round(sum(report.seconds for report in reports), 2),
        "checks": checks,
        "unfinished": unfinished,
        "pictures": [picture for report in reports for picture in report.pictures],
        # If a waiver expired between two shards, the later one knows.
        "waiver_problems": max(reports, key=lambda report: report.started).waiver_problems,
    }
    return decided(reports[0].model_copy(update=whole))


def _identity(report: Report) -> dict[str, Any]:
    """All that shards must share. Where the subject and its interpreter lie on each machine is not part of it."""
    assert report.plan.shard is not None
    subject = report.subject
    return {
        "number of shards": report.plan.shard.count,
        "version of stochcheck": report.suite_version,
        **report.plan.model_dump(mode="json", exclude={"shard", "target", "extensions"}),
        "subject": subject.source_sha256 or subject.name,
        "operations": subject.operations,
        "precision": subject.precision,
        "versions": subject.versions,
        "checks": report.selected,
    }


def _refuse_mismatch(one: Path, ours: dict[str, Any], other: Path, theirs: dict[str, Any]) -> None:
    for name, value in ours.items():
        if value != theirs[name]:
            both = f"{value!s:.200} and {theirs[name]!s:.200}"
            raise UsageError(f"{one} and {other} are not shards of one run: they differ in {name} ({both})")
