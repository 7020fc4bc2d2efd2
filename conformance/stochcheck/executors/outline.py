"""What a run will do, worked out from the plan, the catalogue and the subject's greeting before any check runs."""

import difflib
import importlib.metadata
from collections.abc import Sequence
from datetime import date

from pydantic import BaseModel

from stochcheck.engine.doctor import learn_precision
from stochcheck.errors import UsageError
from stochcheck.gate.runner import Gate
from stochcheck.gate.vetting import vet
from stochcheck.laws.catalogue import Catalogue
from stochcheck.plan import Plan
from stochcheck.report.record import SubjectInfo, WaiverProblem
from stochcheck.spec import Check
from stochcheck.subjects.source import Source

NUMERICAL_EFFORT = 0.3
"""What a numerical check costs, roughly, beside a statistical one of effort 1."""


class Outline(BaseModel):
    """Every worker makes one, and they must agree. All but `part` are fields of the report."""

    suite_version: str
    subject: SubjectInfo
    laws: dict[str, str]
    untouched: list[str]
    selected: list[str]
    required: dict[str, list[str]]
    waiver_problems: list[WaiverProblem]
    part: list[str]
    """The checks that fall to this shard, or all those selected."""


def outline(runner: Gate, today: date) -> Outline:
    """Raises UsageError if the plan or the subject cannot be used."""
    plan, catalogue = runner.plan, runner.catalogue
    selected = catalogue.select(plan.only, plan.level)
    vet(plan, catalogue)
    named = [*plan.only, *plan.require, *(waiver.check for waiver in plan.waivers)]
    untouched = catalogue.untouched(runner.source.greeting.operations, named)
    selected = [check for check in selected if check.law not in untouched]
    titles = {law.name: law.title for law in reversed(catalogue.laws) if law.title}
    return Outline(
        suite_version=importlib.metadata.version("stochcheck"),
        subject=introduce(runner.source, catalogue, _operations(list(catalogue.checks.values()))),
        laws={law.name: titles.get(law.name, law.name) for law in catalogue.laws if law.name not in untouched},
        untouched=[titles.get(name, name) for name in sorted(untouched)],
        selected=[check.id for check in selected],
        required={name: _required(name, plan, catalogue) for name in plan.require},
        waiver_problems=runner.lapsed_waivers(today),
        part=_part(runner, selected),
    )


def introduce(source: Source, catalogue: Catalogue, known: Sequence[str]) -> SubjectInfo:
    """What the subject offers of the known operations. A name that nearly matches one is pointed out."""
    learn_precision(source, catalogue.operations.values())
    greeting = source.greeting
    offered = [name for name in dict.fromkeys(known) if name in greeting.operations]
    missing = [name for name in dict.fromkeys(known) if name not in offered]
    notes = [
        f"{name} is not an operation, so it is not checked; did you mean {near[0]}?"
        for name in greeting.operations
        if name not in known and (near := difflib.get_close_matches(name.lower(), missing, n=1, cutoff=0.8))
    ]
    if not offered:
        advice = notes or ["`stochcheck list --operations` shows the functions that it can define."]
        raise UsageError("\n".join([f"{source.target.name} offers no operation.", *advice]))
    return SubjectInfo(
        name=source.target.name,
        precision=source.precision.name,
        operations=offered,
        versions=greeting.versions,
        source_sha256=greeting.source_hash(),
        notes=notes,
        limits={reason: Plan().within_limits({reason: given}).ranges for reason, given in greeting.limits.items()},
    )


def _operations(checks: Sequence[Check]) -> list[str]:
    return list(dict.fromkeys(name for check in checks for name in check.operations))


def _required(name: str, plan: Plan, catalogue: Catalogue) -> list[str]:
    if name in catalogue.checks:
        check = catalogue.checks[name]
        return [] if check.visits_operations else list(check.operations)
    if name in catalogue.operations:
        return [name]
    return _operations(catalogue.select([name], plan.level))


def _part(runner: Gate, selected: Sequence[Check]) -> list[str]:
    """Deal out the checks, the costliest first, each to the shard that has least to do. A sample's stay together."""
    if (shard := runner.plan.shard) is None:
        return [check.id for check in selected]
    costs = {check.sample_name: (check.effort or NUMERICAL_EFFORT) * runner.supports(check) for check in selected}
    loads, owners = [0.0] * shard.count, {}
    for name in sorted(costs, key=lambda name: -costs[name]):
        owners[name] = loads.index(min(loads))
        loads[owners[name]] += costs[name]
    return [check.id for check in selected if owners[check.sample_name] == shard.index - 1]
