"""Whoever watches a run. This one shows nothing; the terminal has its own."""

from stochcheck.plan import Plan
from stochcheck.report.record import CheckResult


class Progress:
    def started(self, plan: Plan, seconds: float) -> None:
        """The subject has loaded, and the run is expected to take this long unless it shrinks."""

    def finished(self, result: CheckResult, done: int, total: int) -> None:
        """Another check has its result."""
