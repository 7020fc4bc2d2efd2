"""Write waivers that let a report's faults through on any seed, and nothing else.

- A fault in a function gets a waiver of its check. Its failing cases are then tried in the law's other checks, which
  may share the faulty code.
- A fault in draws shows, strongly or faintly, in every check of those draws. They share one waiver.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from stochcheck.engine import seeds
from stochcheck.engine.cases.planning import allows, restored, span
from stochcheck.engine.trials import declining
from stochcheck.engine.trials.allowed import Allowed
from stochcheck.engine.trials.loop import try_cases
from stochcheck.errors import UsageError
from stochcheck.evidence.screen import LEARNED
from stochcheck.gate import regions, stored
from stochcheck.gate.kept import draws_of
from stochcheck.gate.runner import Gate
from stochcheck.gate.survey import Survey, reachable
from stochcheck.gate.symptoms import Symptoms
from stochcheck.plan import MOST_WORK, Rerun, Waiver, within
from stochcheck.report.record import Finding, Report
from stochcheck.spec import Case, Check, Integer, Real
from stochcheck.spec.space import significant

TRANSPLANTS = {"numerical": 48, "statistical": 6}
RECORDING_SCREENS = 16
"""An effect that a whole screen barely shows takes about this many to pin down in one case."""

STORED_MARGIN = 3.0
"""An error at the stored case is the same in every run, but another machine may round it otherwise."""


@dataclass
class Fault:
    """What is known of one check's failure."""

    check: Check
    findings: list[Finding]


def for_failures(
    runner: Gate, report: Report, only: Sequence[str], reason: str, expires: date | None
) -> Iterator[Waiver]:
    queue = list(_reported(runner, report, only))
    # Not only those of the report, which may be of one check.
    unwaived = [runner.planned(check).check for check in runner.catalogue.select((), report.plan.level)]
    unwaived = [check for check in unwaived if runner.supports(check)]
    reported = {result.id for result in report.checks if result.failures}
    while queue:
        # Faults in draws go first, the plainest first, since their waivers take in other checks.
        fault = min(queue, key=lambda one: (one.check.kind == "numerical", _work_to_show(one.findings[0])))
        check, group = fault.check, _sharing_draws(fault.check, unwaived)
        alike = [one for one in queue if any(one.check.id == member.id for member in group)]
        with runner.steady():
            waiver, symptoms = _waiver(
                runner, fault, group, alike, Waiver(check=check.id, reason=reason, expires=expires, case={})
            )
        yield waiver
        queue = [other for other in queue if not waiver.applies_to(other.check.id)]
        unwaived = [other for other in unwaived if not waiver.applies_to(other.id)]
        failing = [one.case for seen in symptoms.sightings.values() for one in seen if one.check.id == check.id]
        for other in (other for other in unwaived if other.law == check.law and other.id not in reported):
            with runner.steady():
                found = _transplanted(runner, check, failing or [waiver.case], other)
            if found:
                queue.append(Fault(other, found))
                reported.add(other.id)


def measured_again(runner: Gate, waiver: Waiver) -> Waiver:
    """The waiver, for its own checks and region, with the size that its fault has now. The runner must not have it."""
    named = [_check(runner, name) for name in (waiver.check, *waiver.also)]
    check, case = named[0], restored(named[0].space, waiver.case)
    if not runner.supports(check):
        raise UsageError(f"the waiver of {check.id} cannot be measured: the subject does not support that check")
    work = waiver.effect.work if waiver.effect else waiver.draws.work if waiver.draws else 0.0
    with runner.steady():
        symptoms = Survey(runner, [*filter(runner.supports, named)], waiver.region).measure([(check, case, work)])
        measured = waiver.model_copy(update={"allow": tuple(symptoms.allowances())})
        return _with_stored_sizes(runner, check, measured, case, work)


def _check(runner: Gate, name: str) -> Check:
    if name not in runner.catalogue.checks:
        raise UsageError(f"this stochcheck has no check called {name}")
    return runner.planned(runner.catalogue.checks[name]).check


def _reported(runner: Gate, report: Report, only: Sequence[str]) -> Iterator[Fault]:
    """The failures that are still there under the waivers that stand now."""
    for result in report.checks:
        check = _check(runner, result.id)
        added = [one for one in runner.plan.waivers if one.applies_to(check.id) and one not in report.plan.waivers]
        failures = [one for one in result.failures if not any(within(waiver.region, one.case) for waiver in added)]
        if failures and result.is_among(only):
            yield Fault(check, failures)


def _sharing_draws(check: Check, others: Sequence[Check]) -> list[Check]:
    """The check, and if it is of a sampler, the sampler's others."""
    alike = [other for other in others if set(other.operations) >= set(check.operations) and other.id != check.id]
    return [check, *(other for other in alike if check.kind == "statistical" and not other.visits_operations)]


def _waiver(
    runner: Gate, fault: Fault, group: Sequence[Check], alike: Sequence[Fault], blank: Waiver
) -> tuple[Waiver, Symptoms]:
    check, finding = fault.check, fault.findings[0]
    known = [(one.check, found) for one in alike for found in one.findings]
    for operation in check.operations if any(found.kind == "hung" for _, found in known) else ():
        runner.source.limits.hung(operation)
    survey = Survey(runner, group)
    for own, found in known:
        survey.symptoms.add_finding(own, found)
    symptoms = survey.measure([(own, found.case, found.rerun.work if found.rerun else 0.0) for own, found in known])
    allow, draws = symptoms.allowances(), draws_of(finding, runner.plan.seed)
    work = finding.rerun.work if finding.rerun else runner.screen_work(check) / 4
    if check.kind == "numerical":
        seen = [one.case for some in symptoms.sightings.values() for one in some]
        fitful = symptoms.fitful or any(one.view for one in allow)
        region = {} if fitful else regions.enclosing(check.space, [finding.case, *seen])
        allow = [
            one.model_copy(update={"check": None, "region": {} if one.region == region else one.region})
            for one in allow
        ]
        details: dict[str, object] = {"region": region}
    else:
        # A wrong law cannot fail a numerical check of the sampler, but a NaN or a crash can.
        touched = {one.check for one in allow}
        also = [one.id for one in group[1:] if one.kind == "statistical" or touched & {None, one.id}]
        details = {"also": tuple(also)}
        if finding.evidence is not None:
            draws = None
        elif draws is None:
            draws = stored.record_draws(runner.context(check, Rerun(stream="recording", work=work)), finding.case)
    waiver = blank.model_copy(update=details | {"case": finding.case, "draws": draws, "allow": tuple(allow)})
    return _with_stored_sizes(runner, check, waiver, finding.case, work), symptoms


def _with_stored_sizes(runner: Gate, check: Check, waiver: Waiver, case: Case, work: float) -> Waiver:
    """The waiver with what its stored case shows, by which later runs tell whether the fault has gone or grown."""
    context = runner.context(check, Rerun(stream="recording", work=work or runner.screen_work(check) / 4))
    context = replace(context, allowed=Allowed(everything=True))
    if check.kind == "numerical":
        errors = try_cases(stored.on_recorded_draws(context, waiver.draws), [case]).trials[0].errors
        ceilings = {quantity: significant(STORED_MARGIN * size, 2) for quantity, size in errors.items()}
        return waiver.model_copy(update={"errors": ceilings})
    if waiver.draws is not None:
        return waiver
    effect = stored.record_effect(context, case, RECORDING_SCREENS * runner.screen_work(check))
    return waiver.model_copy(update={"effect": effect or waiver.effect})


def _transplanted(runner: Gate, source: Check, failing: Sequence[Case], check: Check) -> list[Finding]:
    """What another check finds at the values where a fault shows."""
    axes, fitted = check.space.axes if check.space.is_swept else {}, runner.planned(check)
    hosts = runner.answerable(fitted.generated("transplant", source.id))
    hosts = [case for case in hosts if not check.space.is_large(case)]
    rng = np.random.default_rng(seeds.derive(runner.plan.seed, check.id, source.id))
    grafted = []
    for _ in range(TRANSPLANTS[check.kind] if hosts and axes.keys() & source.space.axes.keys() else 0):
        host, case = hosts[rng.integers(len(hosts))], failing[int(rng.integers(len(failing)))]
        shared = {name: case[name] for name in axes if name != "operation" and _fits(check, name, case)}
        grafted.append(check.space.complete({name: host[name] for name in axes} | shared))
    # A check of fixed cases cannot be brought to the fault, but may be there already.
    candidates = reachable(runner, check, grafted if axes else hosts if check.kind == "numerical" else [])
    # Twice the draws that a run gives a case, so that what a run might just see is seen here.
    conditions = Rerun(stream=f"transplant from {source.id}", work=2 * runner.case_work(fitted))
    batch = try_cases(runner.context(check, conditions), candidates)
    declined = declining.in_part(check, batch.trials)
    return batch.findings + [declining.finding(trial) for trial in declined]


def _work_to_show(finding: Finding) -> float:
    if finding.evidence is None:
        return 0.0 if finding.rerun else MOST_WORK
    # A direction that was learned from the draws has no name by which to measure it again.
    named = finding.evidence.direction != LEARNED
    return finding.rerun.work if finding.rerun and named else MOST_WORK + finding.evidence.draws


def _fits(check: Check, name: str, source: Case) -> bool:
    axis = check.space.axes[name]
    return name in source and allows(axis, source[name], *(span(axis) if isinstance(axis, Real | Integer) else (0, 0)))
