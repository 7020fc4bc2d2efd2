"""Sum up how a fault showed in a survey as allowances: each with a margin, and within the region where it showed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from stochcheck.engine.cases.generation import divisions
from stochcheck.engine.trials.allowed import STRAYS, failure_name
from stochcheck.engine.trials.trial import Trial
from stochcheck.evidence.screen import Tally, sure_shifts
from stochcheck.gate import regions
from stochcheck.gate.runner import allowed_by
from stochcheck.gate.stored import GROWTH
from stochcheck.plan import Allowance, Region, Waiver
from stochcheck.report.record import Finding
from stochcheck.spec import Case, Check
from stochcheck.spec.space import significant

ERROR_MARGIN = 4.0
"""Fresh cases can be worse than any that the survey met. Growth is seen more sharply at the stored case."""

TIERS, TIER_STEP = 3, 32
"""An error often spans many decades. Where it is small, a ceiling for its largest would hide a second fault."""

MANY_STRAYS = 25
"""A case with fewer may have them by the same small chance as any other, and says nothing of where they lie."""


class Symptom(NamedTuple):
    kind: Literal["failure", "error", "strays", "shifts"]
    name: str = ""
    check: str | None = None


class Sighting(NamedTuple):
    check: Check
    case: Case
    size: float = 1.0


@dataclass
class Symptoms:
    """All that a survey has seen, beyond what the standing waivers allow."""

    standing: Sequence[Waiver]
    sightings: dict[Symptom, list[Sighting]] = field(default_factory=lambda: defaultdict(list))
    fitful: set[Symptom] = field(default_factory=set)
    """Failures that come and go at one case. Where they were seen is chance, so they get no region."""
    _strays: list[Trial] = field(default_factory=list)
    _tallies: dict[str, list[tuple[Case, Mapping[str, Tally]]]] = field(default_factory=lambda: defaultdict(list))
    _checks: dict[str, Check] = field(default_factory=dict)

    def add(self, check: Check, trial: Trial, tallies: Mapping[str, Tally] | None) -> None:
        allowed, case, self._checks[check.id] = allowed_by(self.standing, check.id), trial.case, check
        for name in sorted(name for name in trial.failures if not allowed.failure(case, name)):
            self.sightings[Symptom("failure", name)].append(Sighting(check, case))
        for quantity, size in trial.errors.items():
            if size > allowed.error(case, quantity):
                self.sightings[Symptom("error", quantity, check.id)].append(Sighting(check, case, size))
        self._strays.append(trial)
        for kind, count in trial.strays.counts.items():
            if count >= MANY_STRAYS or 2 * count > trial.strays.values:
                self.sightings[Symptom("strays", kind)].append(Sighting(check, case, count / trial.strays.values))
        if tallies:
            self._tallies[check.id].append((case, tallies))
            if self._shifts(check, [(case, tallies)]):
                self.sightings[Symptom("shifts")].append(Sighting(check, case))

    def add_finding(self, check: Check, finding: Finding) -> None:
        """A failure from a report. One that strikes only now and then may not show in a survey at all."""
        if finding.kind != "wrong":
            self.add(check, Trial(finding.case, failures={failure_name(finding)}), None)

    def lead(self, symptom: Symptom) -> Check:
        """The check whose axes bound a symptom: of those that showed it, the one with most to bound it on."""
        seen = self.sightings[symptom]
        counts = Counter(one.check.id for one in seen)
        shared = set.intersection(*(set(one.case) for one in seen))
        checks = (self._checks[name] for name in counts)
        return max(checks, key=lambda one: (one.space.is_swept, len(shared & one.space.axes.keys()), counts[one.id]))

    def tiers(self, symptom: Symptom) -> list[tuple[Region, float]]:
        """Nested regions, the innermost first, each with the largest size to expect in it."""
        seen, space = self.sightings[symptom], self.lead(symptom).space
        top, found = max(one.size for one in seen), list[tuple[Region, float]]()
        for cut in [*(top / TIER_STEP**step for step in range(1, TIERS) if symptom.kind == "error"), -1.0]:
            cases = [one.case for one in seen if one.size > cut]
            region = {} if symptom in self.fitful else regions.enclosing(space, cases)
            if not found or region != found[-1][0]:
                found.append((region, top))
            top = cut
        return found

    def allowances(self) -> list[Allowance]:
        found = []
        for symptom in self.sightings:
            for region, size in self.tiers(symptom):
                if symptom.kind == "failure":
                    found.append(Allowance(region=region, failure=symptom.name))
                elif symptom.kind == "error":
                    sizes = {symptom.name: significant(ERROR_MARGIN * size, 2)}
                    found.append(Allowance(check=symptom.check, region=region, up_to=sizes))
        return [*found, *self._of_strays(), *self._of_shifts()]

    def _of_strays(self) -> Iterator[Allowance]:
        for kind in sorted({kind for trial in self._strays for kind in trial.strays.counts}):
            elsewhere = self._strays
            if (symptom := Symptom("strays", kind)) in self.sightings:
                ((region, share),) = self.tiers(symptom)
                yield (inside := Allowance(region=region, view=STRAYS, up_to={kind: _with_margin(share)}))
                elsewhere = [trial for trial in elsewhere if not inside.covers(trial.case)]
            if counts := [(one.strays.counts[kind], one.strays.values) for one in elsewhere if one.strays.counts[kind]]:
                pooled = sum(count for count, _ in counts) / sum(trial.strays.values for trial in elsewhere)
                surely = max((count - 3 * count**0.5) / values for count, values in counts)
                yield Allowance(view=STRAYS, up_to={kind: _with_margin(max(pooled, surely))})

    def _of_shifts(self) -> Iterator[Allowance]:
        """In the region where single cases show the fault, and in the rest, where it may only be fainter."""
        region = self.tiers(Symptom("shifts"))[0][0] if Symptom("shifts") in self.sightings else {}
        inside = Allowance(region=region, failure="any").covers
        for name, sampled in self._tallies.items():
            check = self._checks[name]
            outer = self._shifts(check, [one for one in sampled if not inside(one[0])])
            inner = self._shifts(check, [one for one in sampled if inside(one[0])])
            inner = {key: size for key, size in inner.items() if size > outer.get(key, 0)}
            for where, shifts in (({}, outer), (region, inner)):
                for view in dict.fromkeys(view for view, _ in shifts):
                    sizes = {direction: _with_margin(size) for (own, direction), size in shifts.items() if own == view}
                    yield Allowance(check=name, region=where, view=view, up_to=sizes)

    def _shifts(
        self, check: Check, sampled: Sequence[tuple[Case, Mapping[str, Tally]]]
    ) -> dict[tuple[str, str], float]:
        if not sampled:
            return {}
        cases, allowed = [case for case, _ in sampled], allowed_by(self.standing, check.id)
        labels = [labels for _, labels in divisions(check.space, cases)]
        shifts = sure_shifts([tallies for _, tallies in sampled], labels)
        known = {view: [allowed.sizes(case, view) for case in cases] for view in {view for view, _ in shifts}}
        return {
            (view, direction): size
            for (view, direction), size in shifts.items()
            if size > min(sizes.get(direction, 0.0) for sizes in known[view])
        }


def _with_margin(size: float) -> float:
    return significant(GROWTH * size, 2)
