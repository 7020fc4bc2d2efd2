"""Screen, then confirm: the whole statistical verdict on a set of cases."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from stochcheck.arrays import Ints
from stochcheck.evidence.confirm import Confirmation, confirm
from stochcheck.evidence.screen import Tally, screen

FreshCounts = Callable[[str, int, int, int, int], Ints | None]
"""(view, suspect's rank, case, rounds, step) -> counts of draws that nothing else has seen; None ends the test."""

MOST_OPEN = 2
"""An open suspect has cost the most draws that one may, so the search ends at this many."""


@dataclass(frozen=True)
class Judgement:
    confirmed: Confirmation | None
    open: Sequence[Confirmation]


def judge(
    tallies: Sequence[Mapping[str, Tally]],
    fresh: FreshCounts,
    alpha: float,
    divisions: Sequence[Ints] = (),
    only: str | None = None,
    weakest: float = 0.0,
    has_time: Callable[[], bool] = lambda: True,
    orders: Sequence[Ints] = (),
    thrift: float = 1.0,
) -> Judgement:
    """Confirm a fault with probability at most `alpha` when every table's null holds."""
    undecided = []
    for rank, suspect in enumerate(screen(tallies, divisions, only, weakest, orders, thrift), start=1):
        screened = {case: tallies[case][suspect.view] for case in suspect.scores}
        # These levels sum to alpha however many suspects there are.
        result = confirm(suspect, screened, partial(fresh, suspect.view, rank), alpha / (rank * (rank + 1)), has_time)
        if result.outcome == "confirmed":
            return Judgement(result, [])
        if result.outcome == "open":
            undecided.append(result)
            if len(undecided) == MOST_OPEN:
                break
    return Judgement(None, undecided)
