"""Draw from the subject for one case, in rounds, keeping only the counts."""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.engine.trials.trial import SCREEN, Context, Trial
from stochcheck.evidence.confirm import ROUNDS_PER_SCREEN
from stochcheck.evidence.screen import Tally
from stochcheck.spec import Experiment, View
from stochcheck.subjects import padding

# One call stays small enough for a plain subject, which may hold every intermediate value in memory.
MOST_WORK_IN_A_CALL = 2e6
MOST_VALUES_IN_A_CALL = 1 << 18

COSTLY = 2
"""In a sweep, a draw that costs this many times its case's work is made only once in a screen."""


class Sampling:
    """Every call of a case has one size, so a fault that shows only at that size can be confirmed too."""

    def __init__(self, context: Context, trial: Trial) -> None:
        self.trial = trial
        self._context = context
        context.start_stream(trial.case, "design")
        self._experiment: Experiment = context.check(context.subject, trial.case)
        self.views = {view.name: view for view in self._experiment.views}
        cost, self.loose = self._experiment.cost, self._experiment.loose
        work = context.conditions.work * (context.sample.weight(trial.case) if context.sample else 1)
        # Some calls are costly however few their draws, so there a whole screen makes one batch.
        costly = context.check.space.is_large(trial.case) or (context.conditions.sweep and cost > COSTLY * work)
        self._rounds_per_batch = ROUNDS_PER_SCREEN if costly else 1
        wanted = max(1.0, round(work / cost * self._rounds_per_batch / ROUNDS_PER_SCREEN))
        most_values = context.conditions.most_values or MOST_VALUES_IN_A_CALL
        most_values = min(most_values, padding.LONGEST) if context.subject.few_shapes else most_values
        largest = max(1.0, min(MOST_WORK_IN_A_CALL / cost, most_values / self._experiment.values) // 1)
        self._calls_per_batch = math.ceil(wanted / largest)
        self._call_size = round(wanted / self._calls_per_batch)
        self.draws = 0
        self.call = ""
        self._averages: dict[tuple[str, str], Floats] = defaultdict(lambda: np.zeros(4))
        focus = context.conditions.view
        views = [view for view in self.views.values() if focus in (None, view.name)]
        context.start_stream(trial.case, SCREEN)
        sizes = self._call_size, self._calls(ROUNDS_PER_SCREEN)
        with context.subject.sharing(context.check.sample_name, *sizes) if context.sample else nullcontext():
            counts = self._count(views, ROUNDS_PER_SCREEN)
        self.shared_draws = self.draws if context.sample else 0
        self.tallies = {
            view.name: Tally(view.table, found, context.allowed.sizes(trial.case, view.name))
            for view, found in zip(views, counts, strict=True)
        }

    def draws_in(self, steps: Sequence[int]) -> int:
        """The draws that steps of so many rounds take."""
        return sum(map(self._calls, steps)) * self._call_size * self._experiment.size

    @property
    def screen_work(self) -> float:
        return self._calls(ROUNDS_PER_SCREEN) * self._call_size * self._experiment.cost

    def fresh(self, view: str, rounds: int, *stage: object) -> Ints:
        self._context.start_stream(self.trial.case, "confirm", *stage)
        (counts,) = self._count([self.views[view]], rounds, keep_averages=True)
        self.call = self.call or self._context.last_call()
        return counts

    def average(self, view: str, direction: str) -> tuple[float, float]:
        """A direction's plain average over the fresh draws, and its standard error."""
        size, total, gaps, squares = self._averages[view, direction]
        return float(total / size), float(np.sqrt(np.maximum(squares - gaps**2 / size, 0) / (size - 1) / size))

    def _calls(self, rounds: int) -> int:
        return math.ceil(rounds / self._rounds_per_batch) * self._calls_per_batch

    def _count(self, views: Sequence[View], rounds: int, *, keep_averages: bool = False) -> list[Ints]:
        totals = [np.zeros(len(view.table.probabilities), dtype=np.int64) for view in views]
        for _ in range(self._calls(rounds) if views else 0):
            sample = self._experiment.draw(self._call_size)
            self.draws += self._call_size * self._experiment.size
            for view, total in zip(views, totals, strict=True):
                total += view.count(sample)
                for direction in view.table.directions if keep_averages else ():
                    if (average := direction.average) is not None:
                        values = np.ravel(average.of(sample))
                        gaps = values - average.expected
                        sums = np.array([values.size, values.sum(), gaps.sum(), gaps @ gaps])
                        self._averages[view.name, direction.name] += sums
        return list(totals)
