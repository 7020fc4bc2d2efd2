"""Those answers, rounded to single precision."""

import numpy as np

from tests.zoo.families.tabulated import OPERATIONS

PRECISION = "float32"

globals().update({name: lambda *given, one=one: one(*given).astype(np.float32) for name, one in OPERATIONS.items()})
