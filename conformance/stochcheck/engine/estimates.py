"""Put the judge's counts into the record's terms: what was measured, and what was found."""

import math
import statistics
from collections.abc import Mapping, Sequence

import numpy as np

from stochcheck.engine.sampling import Sampling
from stochcheck.evidence.confirm import ROUNDS_PER_SCREEN, Confirmation
from stochcheck.evidence.interval import CONFIDENCE, measure
from stochcheck.evidence.screen import Tally
from stochcheck.evidence.table import Direction
from stochcheck.report.record import Estimate, Evidence, Finding, Rerun

CLEAR_SHIFT = 7.0
"""A fault of this many standard errors is almost sure to be caught by a screen of one case."""


def estimate(view: str, direction: Direction, tallies: Sequence[Tally]) -> Estimate | None:
    if (pooled := measure(tallies, direction.name)) is None:
        return None
    # A dozen cases, spread over the list, give the median well enough.
    singles = (measure([tally], direction.name) for tally in tallies[:: max(1, len(tallies) // 12)])
    value = pooled.expected + pooled.deviation
    return Estimate(
        view=view,
        direction=direction.name,
        quantity=direction.effect.quantity if direction.effect else f"shift in {direction.name}",
        expected=pooled.expected,
        estimate=value,
        interval=(value - pooled.margin, value + pooled.margin),
        confidence=CONFIDENCE,
        observations=pooled.observations,
        rules_out=pooled.bound,
        rules_out_in_one_case=statistics.median([one.bound for one in singles if one] or [pooled.bound]),
    )


def stated(tallies: Sequence[Mapping[str, Tally]], undecided: Sequence[Confirmation]) -> list[Estimate]:
    """The quantities that the check names, from the screen's draws, whose number was fixed in advance."""
    named = {
        (view, direction.name): direction
        for case in tallies
        for view, tally in case.items()
        for direction in tally.table.directions
        if direction.effect is not None
    }
    found = []
    for (view, _), direction in named.items():
        if (result := estimate(view, direction, [case[view] for case in tallies if view in case])) is None:
            continue
        # An open suspect is an error that has not been ruled out.
        for confirmation in undecided:
            if confirmation.suspect.view == view and (
                there := measure(list(confirmation.tallies.values()), direction.name)
            ):
                result.rules_out = max(result.rules_out, there.bound)
        found.append(result)
    return found


def evidence(confirmation: Confirmation, samplings: Sequence[Sampling]) -> Evidence:
    suspect, tallies = confirmation.suspect, list(confirmation.tallies.values())
    direction = _direction(tallies[0], suspect.direction)
    return Evidence(
        view=suspect.view,
        direction=suspect.direction,
        log10_e_value=confirmation.log_evidence / math.log(10),
        log10_threshold=confirmation.log_threshold / math.log(10),
        draws=confirmation.rounds * sum(samplings[case].draws_per_round for case in suspect.scores),
        cases=len(tallies),
        effect=estimate(suspect.view, direction, tallies) if direction else None,
    )


def convict(confirmation: Confirmation, samplings: Sequence[Sampling], rerun: Rerun | None) -> None:
    """Mark the suspect's cases as failed, and give the finding to the one that shows it most cheaply."""
    shifts = _squared_shifts(confirmation)
    for case, shift in shifts.items():
        trial = samplings[case].trial
        trial.outcome = "failed"
        screens = confirmation.rounds / ROUNDS_PER_SCREEN * CLEAR_SHIFT**2 / max(shift, 1e-12)
        trial.work_to_show = samplings[case].screen_work * screens
    case = max(shifts, key=lambda case: (shifts[case] > CLEAR_SHIFT**2, -samplings[case].trial.work_to_show))
    sampling = samplings[case]
    quantity, expected, observed = _plain_terms(sampling, confirmation, case)
    sampling.trial.finding = Finding(
        kind="wrong",
        quantity=quantity,
        case=sampling.trial.case,
        call=sampling.call,
        expected=f"{expected:.6g}",
        observed=f"{observed:.6g}",
        gap=f"{observed - expected:+.3g}" + (f" ({observed / expected - 1:+.2%})" if abs(expected) > 1e-4 else ""),
        evidence=evidence(confirmation, samplings),
        rerun=rerun,
    )


def _direction(tally: Tally, name: str) -> Direction | None:
    return next((direction for direction in tally.table.directions if direction.name == name), None)


def _squared_shifts(confirmation: Confirmation) -> dict[int, float]:
    """Each case's squared shift in the fresh draws: its share of the pool's, or its own where that is clear."""
    scores, tallies = confirmation.suspect.scores, confirmation.tallies
    totals = np.array([scores[case] @ tally.counts for case, tally in tallies.items()])
    variances = np.array([t.counts.sum() * (scores[case] ** 2 @ t.table.probabilities) for case, t in tallies.items()])
    variances = np.maximum(variances, 1e-300)
    shared = (totals.sum() / variances.sum()) ** 2 * variances
    # The best of many cases looks better than it is, by about this much.
    own = np.maximum(totals, 0) ** 2 / variances - 2 * math.log(len(tallies))
    return dict(zip(tallies, np.where(own > 4, own, np.minimum(shared, 4)).tolist(), strict=True))


def _plain_terms(sampling: Sampling, confirmation: Confirmation, case: int) -> tuple[str, float, float]:
    """A quantity that a person can check by hand, with its expected and observed values."""
    suspect, tally = confirmation.suspect, confirmation.tallies[case]
    direction = _direction(tally, suspect.direction)
    if direction is not None and direction.average is not None:
        average = direction.average
        return average.quantity, average.expected, sampling.average(suspect.view, direction.name)
    cells = suspect.scores[case] > 0
    if tally.table.probabilities[cells].sum() > 0.75:
        cells = ~cells
    share = float(tally.counts[cells].sum() / max(tally.counts.sum(), 1))
    quantity = f"share of {suspect.view}: {sampling.views[suspect.view].describe(cells)}"
    return quantity, float(tally.table.probabilities[cells].sum()), share
