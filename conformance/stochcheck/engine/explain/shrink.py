"""After the verdict, find a smaller case with the same failure, and confirm it afresh."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from stochcheck.engine.trials.allowed import FATAL
from stochcheck.engine.trials.loop import try_cases
from stochcheck.engine.trials.trial import Context, Trial
from stochcheck.report.record import Finding, Rerun
from stochcheck.spec import Case

MOST_TRIES = {"numerical": 120, "statistical": 30}
MOST_FATAL_TRIES = 3
"""Each of these costs a wait or a restart."""

STEERING_ALPHA = 1e-4
"""The level at which a candidate counts as failing. Only the last test, at the run's level, is reported."""


def signature(finding: Finding) -> tuple[str, ...]:
    """What two findings must share to be the same failure."""
    if finding.evidence is not None:
        return finding.evidence.view, finding.evidence.direction
    return finding.kind, finding.quantity


def conditions_to_show(context: Context, trial: Trial, finding: Finding) -> Rerun:
    """The conditions under which the trial's case should fail on its own."""
    view, direction = signature(finding) if finding.evidence else (None, None)
    work = max(context.conditions.work, round(trial.work_to_show))
    changes = {"stream": f"{context.conditions.stream}, shrinking", "work": work, "view": view, "direction": direction}
    return context.conditions.model_copy(update=changes | {"sweep": context.conditions.sweep and not view})


def shrink(
    context: Context, hurried: Context, trial: Trial, finding: Finding, budget: float, admits: Callable[[Case], bool]
) -> Finding:
    """The finding at the plainest admitted case that still shows it. `budget` caps the work of the search."""
    space, conditions = context.check.space, conditions_to_show(context, trial, finding)
    tries = MOST_TRIES[context.check.kind]
    if conditions.work:
        tries = min(tries, int(budget / conditions.work))
    if finding.kind == "hung" or not tries:
        return finding
    held = {name for sizes in space.few for name in sizes} if context.subject.few_shapes else set()
    ladders = {
        name: [*([] if name in held else axis.simpler(trial.case[name])), trial.case[name]]
        for name, axis in (space.axes if space.is_swept else {}).items()
    }
    top = tuple(len(ladder) - 1 for ladder in ladders.values())
    steering = replace(hurried, alpha=STEERING_ALPHA, conditions=conditions)
    failing, fatal = {top}, 0

    def case_at(rungs: tuple[int, ...]) -> Case:
        values = {name: ladder[rung] for (name, ladder), rung in zip(ladders.items(), rungs, strict=True)}
        return trial.case if rungs == top else space.complete(values)

    def same_failure(found: list[Finding]) -> Finding | None:
        return next((other for other in found if signature(other) == signature(finding)), None)

    @cache
    def fails(rungs: tuple[int, ...]) -> bool:
        nonlocal tries, fatal
        if rungs != top and tries > 0 and fatal < MOST_FATAL_TRIES and admits(case_at(rungs)):
            found = try_cases(steering, [case_at(rungs)]).findings
            tries, fatal = tries - 1, fatal + any(other.kind in FATAL for other in found)
            if same_failure(found):
                failing.add(rungs)
        return rungs in failing

    from stochcheck.engine.explain import search  # Hypothesis is slow to import, and a pass never needs it.

    lowest = search.lowest_rungs(top, fails)
    if lowest == top and finding.rerun is not None:
        return finding
    fresh = conditions.model_copy(update={"stream": f"{context.conditions.stream}, shrunk"})
    return same_failure(try_cases(replace(context, conditions=fresh), [case_at(lowest)]).findings) or finding
