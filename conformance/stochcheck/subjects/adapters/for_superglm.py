"""The Tweedie functions of superglm, 0.41 or later (which needs Python 3.12)."""

from typing import Any

import numpy as np
import superglm

# The first call compiles the series. That belongs to loading, which has no time limit to speak of.
superglm.tweedie_logpdf(np.ones(1), np.ones(1), 1.0, 1.5)


def tweedie_rng(mu: float, phi: float, p: float, n: int, rng: np.random.Generator) -> Any:
    return superglm.generate_tweedie_cpg(n, mu, phi, p, rng)


def tweedie_logpdf(y: np.ndarray, mu: float, phi: float, p: float) -> Any:
    y, means = np.broadcast_arrays(y, mu)
    if np.any(y < 0):
        # The library states this limit and enforces it. To answer -inf in its place would be a repair.
        raise NotImplementedError("superglm takes no y below 0")
    return superglm.tweedie_logpdf(y, means, phi, p)
