"""The Tweedie family of glum."""

from typing import Any

import numpy as np
from glum import TweedieDistribution


def tweedie_logpdf(y: np.ndarray, mu: float, phi: float, p: float) -> Any:
    family = TweedieDistribution(p)
    # glum sums over the observations, so it is given them one at a time.
    y, means = np.broadcast_arrays(y, mu)
    logs = [family.log_likelihood([one], [mean], dispersion=phi) for one, mean in zip(y.flat, means.flat)]
    return np.reshape(logs, y.shape)
