import numpy as np
from _tweedie_in_logs import operations

PRECISION = "float32"

globals().update(operations(np.float32))
