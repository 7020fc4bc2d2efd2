import numpy as np
from _differences import operations

globals().update(operations(np.float64))
