"""Above 512 points the square is expanded, which single precision cannot bear when the points are years."""

import numpy as np

PRECISION = "float32"
CAUGHT_BY = ["gp.log_marginal_likelihood"]


def gp_log_marginal_likelihood(Xtr, ytr, kernel, noise):
    if kernel.name != "rbf":
        raise NotImplementedError("only the RBF kernel")
    X, y = np.float32(Xtr / kernel.lengthscale), np.float32(ytr)
    K = kernel(Xtr, Xtr)
    if len(X) > 512:
        K = kernel.variance * np.exp(np.minimum(X @ X.T - ((X * X).sum(1)[:, None] + (X * X).sum(1)) / 2, 0))
    A = np.float32(K + noise * np.eye(len(X)))
    return -(y @ np.linalg.solve(A, y) + np.linalg.slogdet(2 * np.pi * A)[1]) / 2
