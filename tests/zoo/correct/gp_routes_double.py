"""Cholesky, eigenvalue, SVD, QR and pivoted routes in double precision."""

import numpy as np

from tests.zoo.correct._gp_routes import operations

globals().update(operations(np.float64))
