import numpy as np
from _running_sums import operations

PRECISION = "float32"

globals().update(operations(np.float32))
