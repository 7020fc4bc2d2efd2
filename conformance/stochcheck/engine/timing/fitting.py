"""Fit one check into its seconds: by smaller calls, then fewer draws, and as a last resort fewer cases."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from stochcheck.engine.timing.schedule import Schedule
from stochcheck.engine.trials.sampling import MOST_VALUES_IN_A_CALL
from stochcheck.engine.trials.timer import Timer
from stochcheck.engine.trials.trial import Batch
from stochcheck.evidence.confirm import ROUNDS_PER_SCREEN
from stochcheck.report.record import Budget
from stochcheck.spec import Check
from stochcheck.subjects.source import Source

CHOSEN_CALL, GIVEN_CALL = 1 / 12, 1 / 3
"""The share of the time limit that a call should take at most: if we choose its size, and if the case does."""

FITS, SHRUNK_SCREEN = 0.7, 0.5
"""A screen that needs up to the first share of a check's seconds runs in full. A longer one is shrunk to the second."""

REHEARSAL = 1 / 12
"""The share of a check's seconds that a rehearsal aims at. A check that is expected to take less has none."""

FOLLOWING_UP = 3
"""Confirming and explaining a fault matter most, and may stretch a check to this many times its seconds."""


@dataclass
class Allotment:
    """What one check may spend. As it stands, that is all that the profile asks for."""

    share: float = 1.0
    most_values: int | None = None
    largest_calls: dict[str, int] = field(default_factory=dict)
    cases: Timer = field(default_factory=Timer)
    steps: Timer = field(default_factory=Timer)

    @classmethod
    def recorded(cls, budget: Budget) -> "Allotment":
        timers = Timer(most=budget.cases), Timer(most=budget.steps)
        return cls(budget.share, budget.most_values, dict(budget.largest_calls), *timers)

    def for_the_record(self, skipped: bool) -> Budget | None:
        """None if the clock changed nothing. `skipped` says whether any case was left out."""
        budget = Budget(
            share=self.share,
            most_values=self.most_values,
            largest_calls=self.largest_calls if skipped else {},
            cases=self.cases.most,
            steps=self.steps.most,
        )
        return None if budget == Budget() else budget


def fitted(
    check: Check, source: Source, schedule: Schedule, screen: Callable[[Allotment], Batch], first: Allotment | None
) -> Allotment:
    """`screen` makes a statistical check's first draws, on a stream that nothing judges. `first` is the allotment of
    the check that has drawn this one's sample already, if any has."""
    started, seconds, timeout = source.now(), schedule.allot(check), source.limits.timeout
    allotment = Allotment(cases=Timer(source.now, started + seconds, least=1))
    stretched = max(1.2 * seconds, min(FOLLOWING_UP * seconds, schedule.seconds_left / 2))
    allotment.steps = Timer(source.now, started + stretched)
    if first is not None and check.sample is not None and check.kind == "statistical":
        return replace(first, largest_calls=dict(first.largest_calls), cases=allotment.cases, steps=allotment.steps)
    for operation in check.operations:
        if (
            size := source.pace.largest_within(operation, min(GIVEN_CALL * timeout, seconds / ROUNDS_PER_SCREEN))
        ) < math.inf:
            allotment.largest_calls[operation] = int(size)
    if check.kind == "statistical":
        size = min(source.pace.largest_within(operation, CHOSEN_CALL * timeout) for operation in check.operations)
        allotment.most_values = int(size) if size < MOST_VALUES_IN_A_CALL else None
        if (expected := schedule.expected(check)) > REHEARSAL * seconds:
            allotment.share = _share(allotment, source, seconds, expected, screen)
    return allotment


def _share(
    allotment: Allotment, source: Source, seconds: float, expected: float, screen: Callable[[Allotment], Batch]
) -> float:
    """Time ever larger rehearsals, until one shows that the whole screen fits, or is long enough to go by."""
    share = max(REHEARSAL * seconds / expected, 1e-9) / 4
    while True:
        began, waited = source.now(), source.waited - source.lost
        timer = Timer(source.now, began + 2 * REHEARSAL * seconds, least=2)
        batch = screen(Allotment(share, allotment.most_values, allotment.largest_calls, timer))
        whole = len(batch.trials) / max(1, timer.asked)
        # Only the wait for the subject is taken to grow with the draws.
        drawing = max((source.waited - source.lost - waited) * whole, 1e-6)
        fixed = (source.now() - began) * whole - drawing
        if fixed + drawing / share <= FITS * seconds:
            return 1.0
        if batch.findings or drawing + fixed >= REHEARSAL * seconds / 2 or share == 1:
            room = max(SHRUNK_SCREEN * seconds - fixed, SHRUNK_SCREEN * seconds / 2, 1e-6)
            return min(1.0, float(f"{share * room / drawing:.2g}"))
        share = min(1.0, share * REHEARSAL * seconds / (drawing + fixed))
