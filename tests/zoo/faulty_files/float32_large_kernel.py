"""Above 512 points the square is expanded. At 500 + i / 100 the error is 0.02, and the least eigenvalue -0.8."""

import numpy as np

PRECISION = "float32"

CAUGHT_BY = ["gp.rbf_kernel"]


def rbf_kernel(X1, X2, lengthscale, variance):
    A, B, lengthscale = np.float32(X1), np.float32(X2), np.float32(lengthscale)
    if max(len(A), len(B)) > 512:
        A, B = A / lengthscale, B / lengthscale
        squares = np.maximum((A * A).sum(1)[:, None] + (B * B).sum(1) - 2 * A @ B.T, 0)
    else:
        squares = (((A[:, None] - B) / lengthscale) ** 2).sum(-1)
    return np.float32(variance) * np.exp(-squares / 2)
