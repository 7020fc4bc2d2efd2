"""Errors that one check is told to let through. Everything else is judged as usual."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from scipy.special import betainc

from stochcheck.plan import Allowance
from stochcheck.report.record import Finding
from stochcheck.spec import Case
from stochcheck.subjects.strays import Strays

STRAYS = "stray draws"
"""The view under which an allowance gives the shares of draws that are NaN, infinite or outside the support."""

FATAL = ("hung", "crashed", "memory", "protocol")
"""Faults that cost a wait or a restart, so that one is enough for a check."""

MOST_FATAL = 3
"""After this many that are allowed, a check skips the other cases at which one is."""


def failure_name(finding: Finding) -> str:
    """What an allowance calls a failure that has no size."""
    if finding.kind == "raised" and (error := re.search(r" raised ([A-Za-z_][\w.]*)(:|$)", finding.observed)):
        return f"raised {error[1]}"
    return f"wrong: {finding.quantity}" if finding.kind == "wrong" else finding.kind


@dataclass(frozen=True)
class Allowed:
    at: Callable[[Case], Sequence[Allowance]] = lambda case: ()
    is_cautious: Callable[[Case], bool] = lambda case: False
    """Whether a fault in the law of the draws is allowed at a case. That may show faintly along any direction."""
    everything: bool = False
    """For measuring a fault: all is let through, and noted in the trials."""
    _fatal: Counter[str] = field(default_factory=Counter)

    def sizes(self, case: Case, view: str | None = None) -> dict[str, float]:
        pairs = [pair for one in self.at(case) if one.view == view for pair in one.up_to.items()]
        return dict(sorted(pairs, key=lambda pair: pair[1]))

    def error(self, case: Case, quantity: str) -> float:
        return math.inf if self.everything else self.sizes(case).get(quantity, 0.0)

    def failure(self, case: Case, name: str) -> bool:
        return self.everything or any(one.failure == name for one in self.at(case))

    def counts_strays(self, case: Case) -> bool:
        """A whole call of strays is named as such only while they are counted."""
        lost_calls = any((one.failure or "").startswith("wrong: every draw") for one in self.at(case))
        return self.everything or lost_calls or bool(self.sizes(case, STRAYS))

    def excess_of(self, strays: Strays, case: Case, alpha: float) -> str | None:
        """The kind of stray whose count the allowed share would reach with a chance below alpha, if there is one."""
        shares = self.sizes(case, STRAYS)
        for kind, count in () if self.everything else strays.counts.items():
            if betainc(count, strays.values - count + 1, min(shares.get(kind, 0.0), 1.0)) < alpha:
                return kind
        return None

    def tier(self, case: Case) -> str:
        """The same for cases at which the same is allowed."""
        return str([id(one) for one in self.at(case)])

    def note(self, name: str) -> None:
        self._fatal[name] += name in FATAL

    def skips(self, case: Case) -> bool:
        return any(count >= MOST_FATAL and self.failure(case, name) for name, count in self._fatal.items())
