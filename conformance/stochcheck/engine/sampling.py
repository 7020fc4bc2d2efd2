"""Draw from the subject for one case, in rounds, keeping only the counts."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from stochcheck.arrays import Ints
from stochcheck.engine.examination import Examiner, Trial
from stochcheck.evidence.confirm import ROUNDS_PER_SCREEN
from stochcheck.evidence.screen import Tally
from stochcheck.spec import Experiment, View

# One call stays small enough for a plain subject, which may hold every intermediate value in memory.
MOST_WORK_IN_A_CALL = 2e6
MOST_VALUES_IN_A_CALL = 1 << 18


class Sampling:
    """Every call of a case has one size, so a fault that shows only at that size can be confirmed too."""

    def __init__(self, examiner: Examiner, trial: Trial) -> None:
        self.trial = trial
        self._examiner = examiner
        examiner.start_stream(trial.case, "design")
        self._experiment: Experiment = examiner.check(examiner.subject, trial.case)
        self.views = {view.name: view for view in self._experiment.views}
        cost = self._experiment.cost
        wanted = max(1.0, round(examiner.conditions.work / cost / ROUNDS_PER_SCREEN))
        largest = max(1.0, min(MOST_WORK_IN_A_CALL / cost, MOST_VALUES_IN_A_CALL / self._experiment.values) // 1)
        self._calls_per_round = math.ceil(wanted / largest)
        self._call_size = round(wanted / self._calls_per_round)
        self.draws = 0
        self.call = ""
        self._averages: dict[tuple[str, str], list[float]] = defaultdict(lambda: [0.0, 0])
        focus = examiner.conditions.view
        views = [view for view in self.views.values() if focus in (None, view.name)]
        counts = self._count(views, ROUNDS_PER_SCREEN, "screen")
        self.tallies = {view.name: Tally(view.table, found) for view, found in zip(views, counts, strict=True)}

    @property
    def draws_per_round(self) -> int:
        return self._calls_per_round * self._call_size * self._experiment.size

    @property
    def screen_work(self) -> float:
        return ROUNDS_PER_SCREEN * self._calls_per_round * self._call_size * self._experiment.cost

    def fresh(self, view: str, rounds: int, *stage: object) -> Ints:
        (counts,) = self._count([self.views[view]], rounds, "confirm", *stage, keep_averages=True)
        self.call = self.call or self._examiner.last_call()
        return counts

    def average(self, view: str, direction: str) -> float:
        """A direction's plain average, over the fresh draws."""
        total, calls = self._averages[view, direction]
        return total / calls if calls else math.nan

    def _count(self, views: Sequence[View], rounds: int, *stage: object, keep_averages: bool = False) -> list[Ints]:
        self._examiner.start_stream(self.trial.case, *stage)
        totals = [np.zeros(len(view.table.probabilities), dtype=np.int64) for view in views]
        for _ in range(rounds * self._calls_per_round if views else 0):
            sample = self._experiment.draw(self._call_size)
            self.draws += self._call_size * self._experiment.size
            for view, total in zip(views, totals, strict=True):
                total += view.count(sample)
                for direction in view.table.directions if keep_averages else ():
                    if direction.average is not None:
                        running = self._averages[view.name, direction.name]
                        running[:] = running[0] + direction.average.of(sample), running[1] + 1
        return list(totals)
