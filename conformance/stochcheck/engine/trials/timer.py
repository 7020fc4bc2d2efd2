"""Tell a loop when its time is up, in a way that a later run can repeat without a clock."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Timer:
    now: Callable[[], float] = time.perf_counter
    deadline: float = math.inf
    least: int = 0
    """The turns that are allowed however late it is."""
    most: int | None = None
    """The turns that are allowed in all. The deadline sets it, and a repeat is given it."""
    asked: int = 0

    def allows_another(self) -> bool:
        if self.most is None and self.asked >= self.least and self.now() > self.deadline:
            self.most = self.asked
        if self.most is not None and self.asked >= self.most:
            return False
        self.asked += 1
        return True
