"""The part of the array API that the families' formulas use, on Python floats.

Where an array would get an infinity or a NaN, these may raise. The caller then turns to arrays.
"""

import math
import sys
from typing import Any

FLOATS: Any = sys.modules[__name__]  # to pass as `xp`

abs, asarray = math.fabs, float
exp, log, log1p = math.exp, math.log, math.log1p


def where(condition: bool, chosen: float, other: float) -> float:
    return chosen if condition else other


def zeros_like(_value: float) -> float:
    return 0.0
