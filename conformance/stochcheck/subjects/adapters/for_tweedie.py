"""The PyPI package tweedie: a SciPy distribution that takes p first."""

from typing import Any

import numpy as np
from tweedie import tweedie as _distribution


def tweedie_rng(mu: float, phi: float, p: float, n: int, rng: np.random.Generator) -> Any:
    return _distribution.rvs(p, mu, phi, size=n, random_state=rng)


def tweedie_logpdf(y: np.ndarray, mu: float, phi: float, p: float) -> Any:
    return _distribution.logpdf(y, p, mu, phi)


def tweedie_cdf(y: np.ndarray, mu: float, phi: float, p: float) -> Any:
    return _distribution.cdf(y, p, mu, phi)


def tweedie_sf(y: np.ndarray, mu: float, phi: float, p: float) -> Any:
    return _distribution.sf(y, p, mu, phi)


def tweedie_ppf(q: np.ndarray, mu: float, phi: float, p: float) -> Any:
    return _distribution.ppf(q, p, mu, phi)
