"""A subject may decline a whole form of input, but not some of its core values. A setting can leave those out."""

import json
from collections.abc import Sequence
from typing import Any

from stochcheck.engine.trials.trial import Trial
from stochcheck.report.record import Finding
from stochcheck.spec import Case, Check, Choice, Layout

ANSWERED = ("passed", "failed", "loose")


def in_part(check: Check, trials: Sequence[Trial]) -> list[Trial]:
    """The declined trials of a form that the subject otherwise answers."""
    form = check.space.form_of
    answered = {form(trial.case) for trial in trials if trial.outcome in ANSWERED}
    declined = [trial for trial in trials if trial.outcome == "declined" and check.must_answer(trial.case)]
    return [trial for trial in declined if trial.selective or form(trial.case) in answered]


def finding(trial: Trial) -> Finding:
    observed = f"declined this core case but answered others like it: {trial.note}"
    return Finding(kind="declined", quantity="the core range", case=trial.case, observed=observed)


def hint(check: Check, declined: Sequence[Case], answered: Sequence[Case]) -> str:
    """It gives the setting itself only where one parameter, and no other, sets the declined cases apart."""
    extents = {
        name: extent
        for name in declined[0]
        if answered
        and all(name in case for case in [*declined, *answered])
        and (extent := _extent(check.space.axes.get(name), *([c[name] for c in some] for some in (declined, answered))))
    }
    # A derived parameter often only mirrors the one that it follows from.
    names = [name for name in extents if name in check.space.axes] or list(extents)
    opening = "If the library is not meant for such cases, leave them out with `ranges` in the settings."
    if len(names) != 1:
        return f"{opening} It takes the parameters of the case line."
    setting = f"ranges.{check.law}.{names[0]} = {extents[names[0]]}"
    return f"{opening} For just those that it answered, put this beside `subject`: {setting}"


def _extent(axis: object, declined: list[Any], answered: list[Any]) -> str | None:
    """A range, as TOML, that holds every answered value and no declined one."""
    if isinstance(axis, Layout) or any(value in answered for value in declined):
        return None
    if all(type(value) in (int, float) for value in declined + answered):
        low, high = min(answered), max(answered)
        if not any(low < value < high for value in declined):
            ends = [f"min = {low!r}"] * (min(declined) < low) + [f"max = {high!r}"] * (max(declined) > high)
            return f"{{ {', '.join(ends)} }}"
    if isinstance(axis, Choice):
        return json.dumps([value for value in axis.landmarks() if value in answered], ensure_ascii=False)
    return None
