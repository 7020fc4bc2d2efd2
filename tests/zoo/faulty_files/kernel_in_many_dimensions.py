"""Above 8 dimensions the square is expanded and not clipped, which puts NaN on the diagonal."""

import numpy as np

CAUGHT_BY = ["gp.matern52_kernel"]


def matern52_kernel(X1, X2, lengthscale, variance):
    if X1.shape[1] > 8:
        squares = (X1 * X1).sum(1)[:, None] + (X2 * X2).sum(1) - 2 * X1 @ X2.T
    else:
        squares = ((X1[:, None] - X2) ** 2).sum(-1)
    s = np.sqrt(5 * squares) / lengthscale
    return variance * (1 + s + s * s / 3) * np.exp(-s)
