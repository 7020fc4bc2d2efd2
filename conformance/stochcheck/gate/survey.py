"""Measure a fault. A report shows only the part of it that one run's cases met, so the subject is tried again.

Each check that the fault may touch is swept with everything let through. The region of each symptom then grows until
several sweeps in a row, with probes along its sides, find nothing outside it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from stochcheck.engine import seeds
from stochcheck.engine.cases.generation import distinct
from stochcheck.engine.cases.planning import restored
from stochcheck.engine.trials import declining, statistical
from stochcheck.engine.trials.allowed import FATAL, Allowed
from stochcheck.engine.trials.loop import try_cases
from stochcheck.engine.trials.trial import Trial, trials_of
from stochcheck.gate import regions
from stochcheck.gate.runner import Gate
from stochcheck.gate.splits import KEPT_SHARE
from stochcheck.gate.symptoms import ERROR_MARGIN, Symptom, Symptoms
from stochcheck.plan import Region, Rerun, within
from stochcheck.spec import Case, Check

CLEAN_SWEEPS = {"numerical": 6, "statistical": 2}
MOST_SWEEPS = {"numerical": 40, "statistical": 12}

DRAWS = 4
"""A survey gives a case this many times a run's draws, so that what a run might just see is plain in it."""

RETRIED = 4
"""The cases of a failure that are tried again, to see whether it comes and goes."""


@dataclass
class Survey:
    runner: Gate
    checks: Sequence[Check]
    bounds: Region = field(default_factory=dict)
    """Only this region is looked at."""

    def __post_init__(self) -> None:
        self.symptoms = Symptoms(self.runner.plan.waivers)
        self._rng = np.random.default_rng(seeds.derive(self.runner.plan.seed, self.checks[0].id, "survey"))
        self._streams = 0
        self._works = {check.id: self.runner.case_work(self.runner.planned(check)) for check in self.checks}

    def measure(self, known: Sequence[tuple[Check, Case, float]]) -> Symptoms:
        """`known` has the cases at which the fault has shown, each with the work that it took."""
        for check, case, work in known:
            self._observe(check, [case], DRAWS * max(work, self._work(check)))
        for check in self.checks:
            self._observe(check, self._sweep(check, self.bounds), DRAWS * self._work(check))
            for kept in (kept for kept in self.runner.plan.kept if kept.check == check.id):
                work = kept.draws.work if kept.draws else KEPT_SHARE * self.runner.screen_work(check)
                self._observe(check, [restored(check.space, kept.case)], DRAWS * work)
        grown: set[Symptom] = set()
        while waiting := [symptom for symptom in self.symptoms.sightings if symptom not in grown]:
            grown.add(waiting[0])
            self._grow(waiting[0])
        if any(symptom.kind in ("shifts", "strays") for symptom in grown) or self._is_faint():
            self._fill_in()
        return self.symptoms

    def _grow(self, symptom: Symptom) -> None:
        check, clean, seen = self.symptoms.lead(symptom), 0, self.symptoms.sightings[symptom]
        if symptom.kind == "failure" and self._comes_and_goes(symptom):
            self.symptoms.fitful.add(symptom)
        for _ in range(MOST_SWEEPS[check.kind]):
            tiers, before = self.symptoms.tiers(symptom), len(seen)
            if clean == CLEAN_SWEEPS[check.kind] or not (tiers[0][0] or symptom.kind == "error"):
                return
            own = [one for one in seen if one.check.id == check.id]
            candidates = self._sweep(check, self.bounds)
            for region, size in tiers:
                worst = [one.case for one in own if within(region, one.case) and one.size * ERROR_MARGIN**3 > size]
                candidates += regions.neighbours(check.space, worst, region, self._rng)
            if symptom.kind == "error":  # Its size matters too, so the worst of it is sought.
                candidates += self._sweep(check, tiers[0][0]) if tiers[0][0] and not clean else []
                # The large cases take most of the time, and every sweep has nearly the same ones.
                candidates = [case for case in candidates if clean < 2 or not check.space.is_large(case)]
            else:
                candidates = [case for case in candidates if not within(tiers[0][0], case)]
            self._observe(check, candidates, DRAWS / 2 * self._work(check))
            foreseen = all(
                any(within(region, one.case) and one.size <= 2 * size for region, size in tiers)
                for one in seen[before:]
            )
            clean = clean + 1 if foreseen else 0

    def _comes_and_goes(self, symptom: Symptom) -> bool:
        seen = self.symptoms.sightings[symptom]
        # A failure that costs a wait is tried again once.
        for index in self._rng.permutation(len(seen))[: 1 if symptom.name in FATAL else RETRIED]:
            check, case, _ = seen[index]
            if any(symptom.name not in trial.failures for trial in self._observe(check, [case], self._work(check))):
                return symptom.name != "declined"
        return False

    def _is_faint(self) -> bool:
        return any(one.view for one in self.symptoms.allowances())

    def _fill_in(self) -> None:
        """Sweep the fault's own region in every check of the draws. One sweep of the whole may have missed it."""
        kinds = [symptom for symptom in self.symptoms.sightings if symptom.kind in ("shifts", "strays")]
        region = self.symptoms.tiers(kinds[0])[0][0] if kinds else {}
        for check in (check for check in self.checks if check.kind == "statistical"):
            self._observe(check, self._sweep(check, self.bounds | region), DRAWS / 2 * self._work(check))

    def _sweep(self, check: Check, region: Region) -> list[Case]:
        """A run's cases, moved into a region."""
        usual, self._streams = self.runner.planned(check), self._streams + 1
        if not region:
            return [*usual.points(), *usual.generated("survey", self._streams)]
        if (space := regions.narrowed(check.space, region)) is None:
            return []
        plan = self.runner.plan.model_copy(update={"ranges": {}})
        inside = replace(usual, standard=replace(check, space=space, sample=None), plan=plan)
        return inside.generated("survey", self._streams)

    def _work(self, check: Check) -> float:
        return self._works[check.id]

    def _observe(self, check: Check, candidates: Sequence[Case], work: float) -> list[Trial]:
        self._streams += 1
        chosen = [case for case in reachable(self.runner, check, candidates) if within(self.bounds, case)]
        # In no order, since a few hangs end a sweep.
        chosen = [chosen[index] for index in self._rng.permutation(len(chosen))]
        context = self.runner.context(
            check, Rerun(stream=f"survey {self._streams}", work=work, sweep=len(candidates) > 1)
        )
        context, tallies = replace(context, allowed=Allowed(everything=True)), {}
        if check.kind == "numerical":
            trials = try_cases(context, chosen).trials
        else:
            trials = trials_of(chosen)
            tallies = {id(one.trial): one.tallies for one in statistical.screened(context, trials)}
        seen = self.symptoms.sightings.get(Symptom("failure", "declined"), [])
        forms = {check.space.form_of(one.case) for one in seen if one.check.id == check.id}
        for trial in trials:
            trial.selective |= trial.outcome == "declined" and check.space.form_of(trial.case) in forms
        for trial in declining.in_part(check, trials):
            trial.failures.add("declined")
        for trial in trials:
            self.symptoms.add(check, trial, tallies.get(id(trial)))
        return trials


def reachable(runner: Gate, check: Check, candidates: Sequence[Case]) -> list[Case]:
    """The candidates that a run could meet, and that no switch covers."""
    fitted = runner.planned(check)
    own = [*fitted.points(), *(restored(check.space, kept.case) for kept in runner.plan.kept if kept.check == check.id)]
    switches = [waiver.region for waiver in runner.plan.waivers if waiver.is_switch and waiver.applies_to(check.id)]
    return [
        case
        for case in runner.answerable(distinct(candidates))
        if (within(fitted.ranges, case) or case in own) and not any(within(region, case) for region in switches)
    ]
