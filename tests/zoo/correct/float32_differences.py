import numpy as np
from _differences import operations

PRECISION = "float32"

globals().update(operations(np.float32))
