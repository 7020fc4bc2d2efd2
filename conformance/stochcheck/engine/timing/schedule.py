"""Share a run's time among its checks. Quick ones get all that they need, and slow ones share the rest equally."""

import math
from collections.abc import Sequence

from stochcheck.engine.timing.pilot import time_operations
from stochcheck.laws.catalogue import Catalogue
from stochcheck.plan import PROFILES, Plan
from stochcheck.spec import Check
from stochcheck.subjects.source import Source

USABLE = 0.8
"""The share of the minutes that is planned for. The rest is for starting, for overruns and for the reports."""

MARGIN = 1.5
"""The checks that are still to come are left this many times their expected seconds."""

SURE = 5
"""A check seldom takes more than this many times its expected seconds."""

SHAPES_OF_AN_OPERATION = 4
"""About as many as a subject with `FEW_SHAPES` meets after the first, each as costly to compile."""

# The suite's own seconds, and what it asks of a subject, roughly as in a default run of the reference.
SECONDS_PER_CASE, SECONDS_PER_WORK = 6e-3, 4e-9
VALUES_PER_WORK, CALLS_PER_WORK = 0.2, 1 / 4000
CASES_PER_SWEPT, CALLS_PER_CASE, VALUES_PER_CALL = 1.7, 4, 60


class Schedule:
    """One worker's view. It cannot see the others, and takes them to be as far on in the list of checks."""

    def __init__(self, plan: Plan, catalogue: Catalogue, source: Source, checks: Sequence[Check], workers: int) -> None:
        """`checks` are those that the subject supports, in the order in which they are dealt out."""
        self._profile, self._source, self._workers = PROFILES[plan.profile], source, workers
        self._waiting = {check.id: check for check in checks}
        self._drawn: set[str] = set()
        self.seconds_left = USABLE * 60 * (plan.bound_in_minutes or math.inf)
        self._even_share = self.seconds_left * min(1, workers / max(1, len(checks)))
        offered = dict.fromkeys(name for check in checks for name in self._offered(check))
        first, rest = time_operations(source, [catalogue.operations[n] for n in offered if n in catalogue.operations])
        self._compiling = source.greeting.few_shapes * SHAPES_OF_AN_OPERATION * first
        source.compiling_left = min(self._compiling, self.seconds_left / 2)
        self.seconds_left -= rest + source.compiling_left

    def expected_in_full(self) -> float:
        """The seconds that the run would take if nothing shrank."""
        each = list(
            {
                check.sample_name if check.effort else check.id: self.expected(check)
                for check in self._waiting.values()
            }.values()
        )
        return self._compiling + max([sum(each) / self._workers, *each])

    def expected(self, check: Check) -> float:
        """A check's seconds, to within a factor of a few."""
        profile, space, pace = self._profile, check.space, self._source.pace
        swept = profile.numerical_cases if check.kind == "numerical" else profile.statistical_cases
        cases = len(space.examples) + space.is_swept * CASES_PER_SWEPT * swept * space.density
        calls, work = CALLS_PER_CASE * cases, check.effort * profile.work
        values = VALUES_PER_WORK * work or VALUES_PER_CALL * calls
        theirs = [
            (calls + CALLS_PER_WORK * work) * pace.per_call(name) + values * pace.per_value(name)
            for name in self._offered(check)
        ]
        return SECONDS_PER_CASE * cases + SECONDS_PER_WORK * work + sum(theirs) / max(1, len(theirs))

    def allot(self, check: Check) -> float:
        """The seconds that a check may take, now that its turn has come."""
        names = list(self._waiting)
        later = [self._waiting[name] for name in names[names.index(check.id) + 1 :]] if check.id in names else []
        left = max(self.seconds_left, 0.0)
        capacity, sharing = left * self._workers, len(later) + 1
        for need in sorted(MARGIN * self.expected(other) for other in later):
            if need * sharing < capacity:
                capacity, sharing = capacity - need, sharing - 1
        # Whatever earlier checks have overrun by, a quick one is not starved, and a slow one gets something.
        expected = self.expected(check)
        floor = min(self._even_share, SURE * expected + 1) if expected < self._even_share else self._even_share / 4
        # The first check of a sample draws it for the others too.
        first = check.sample_name not in self._drawn
        shares = 1 + first * sum(other.sample_name == check.sample_name for other in later)
        return max(min(shares * capacity / sharing, left), floor)

    def finish(self, check: Check, seconds: float) -> None:
        self._waiting.pop(check.id, None)
        self._drawn.add(check.sample_name)
        self.seconds_left -= seconds

    def _offered(self, check: Check) -> list[str]:
        return [name for name in check.operations if name in self._source.greeting.operations]
