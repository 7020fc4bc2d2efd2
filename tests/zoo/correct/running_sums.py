import numpy as np
from _running_sums import operations

globals().update(operations(np.float64))
