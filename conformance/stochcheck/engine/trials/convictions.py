"""Put a confirmed suspect into the record's terms: which cases failed, and what is wrong at one of them."""

import math
from collections.abc import Sequence

import numpy as np

from stochcheck.arrays import Bools
from stochcheck.engine.trials.sampling import Sampling
from stochcheck.evidence.confirm import ROUNDS_PER_SCREEN, Confirmation
from stochcheck.report.record import Evidence, Finding, Rerun

CLEAR_SHIFT = 7.0
"""A fault of this many standard errors is almost sure to be caught by a screen of one case."""

MARGIN = 3.0
"""The margin of a finding's gap, in standard errors. Drawing stops when the gap looks large, which takes up a part."""


def evidence(confirmation: Confirmation, samplings: Sequence[Sampling]) -> Evidence:
    suspect, tallies = confirmation.suspect, list(confirmation.tallies.values())
    return Evidence(
        view=suspect.view,
        direction=suspect.direction,
        log10_e_value=confirmation.log_evidence / math.log(10),
        log10_threshold=confirmation.log_threshold / math.log(10),
        draws=sum(samplings[case].draws_in(confirmation.steps) for case in suspect.scores),
        cases=len(tallies),
    )


def convict(confirmation: Confirmation, samplings: Sequence[Sampling], rerun: Rerun | None) -> None:
    """Mark the suspect's cases as failed, and give the finding to the one that shows it most cheaply."""
    shifts = _squared_shifts(confirmation)
    for case, shift in shifts.items():
        trial = samplings[case].trial
        trial.outcome = "failed"
        screens = sum(confirmation.steps) / ROUNDS_PER_SCREEN * CLEAR_SHIFT**2 / max(shift, 1e-12)
        trial.work_to_show = samplings[case].screen_work * screens
    case = max(shifts, key=lambda case: (shifts[case] > CLEAR_SHIFT**2, -samplings[case].trial.work_to_show))
    sampling = samplings[case]
    quantity, expected, observed, margin = _plain_terms(sampling, confirmation, case)
    sampling.trial.finding = Finding(
        kind="wrong",
        quantity=quantity,
        case=sampling.trial.case,
        call=sampling.call,
        expected=f"{expected:.6g}",
        observed=f"{observed:.6g}",
        gap=_gap(expected, observed, margin),
        evidence=evidence(confirmation, samplings),
        rerun=rerun,
    )


def _gap(expected: float, observed: float, margin: float) -> str:
    """One size for the fault: as a share of the right value, unless that is too small to measure by."""
    if abs(expected) > 1e-4:
        return f"{100 * (observed / expected - 1):+.3g}%, give or take {100 * margin / abs(expected):.2g}%"
    return f"{observed - expected:+.3g}, give or take {margin:.2g}"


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


def _plain_terms(sampling: Sampling, confirmation: Confirmation, case: int) -> tuple[str, float, float, float]:
    """A quantity that a person can check by hand, with its expected and observed values, and the latter's margin."""
    suspect, tally = confirmation.suspect, confirmation.tallies[case]
    for direction in tally.table.directions:
        if direction.name == suspect.direction and (average := direction.average) is not None:
            observed, error = sampling.average(suspect.view, direction.name)
            # A fault can move a score and leave the plain average as it was. A share then shows it.
            if abs(observed - average.expected) > MARGIN * error:
                return average.quantity, average.expected, observed, MARGIN * error
    score, chances, size = suspect.scores[case], tally.table.probabilities, max(int(tally.counts.sum()), 1)

    def clarity(cells: Bools) -> float:
        chance = chances[cells].sum()
        return float(abs(tally.counts[cells].sum() - size * chance) / math.sqrt(1 + size * chance * abs(1 - chance)))

    # The cells that the fault favours, or only those that it favours or shuns the most.
    spread = math.sqrt(score**2 @ chances)
    cells = max([score > 0, score > spread, score < -spread], key=clarity)
    if chances[cells].sum() > 0.75:
        cells = ~cells
    expected, observed = float(chances[cells].sum()), float(tally.counts[cells].sum() / size)
    margin = MARGIN * (math.sqrt(observed * (1 - observed) / size) + 1 / size)
    return f"share of {suspect.view}: {sampling.views[suspect.view].describe(cells)}", expected, observed, margin
