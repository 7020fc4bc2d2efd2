import numpy as np
from _dunn_smyth import operations

globals().update(operations(np.float64))
