"""A noise of 0 is taken for none given."""

import numpy as np
from scipy import linalg

CAUGHT_BY = ["gp.posterior"]


def gp_posterior(Xtr, ytr, Xte, kernel, noise):
    root = linalg.cholesky(kernel(Xtr, Xtr) + (noise or 0.1) * np.eye(len(Xtr)), lower=True)
    cross = linalg.solve_triangular(root, kernel(Xtr, Xte), lower=True)
    return cross.T @ linalg.solve_triangular(root, ytr, lower=True), kernel(Xte, Xte) - cross.T @ cross
