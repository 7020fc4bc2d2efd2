"""Cholesky, eigenvalue, SVD, QR and pivoted routes in single precision."""

import numpy as np

from tests.zoo.correct._gp_routes import operations

PRECISION = "float32"

globals().update(operations(np.float32))
