import numpy as np
from _tweedie_in_logs import operations

globals().update(operations(np.float64))
