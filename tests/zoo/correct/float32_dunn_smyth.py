import numpy as np
from _dunn_smyth import operations

PRECISION = "float32"

globals().update(operations(np.float32))
