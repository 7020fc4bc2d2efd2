"""The components that are counts, with forms that are quick on many rows, and their maximisers."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import betainc, gammainc, gammaincc, ndtri, xlog1py

from stochcheck.arrays import Floats
from stochcheck.families import binomial, geometric, poisson
from stochcheck.families.formula import Formula
from stochcheck.families.shares import Estimate, Shares
from stochcheck.families.special import log_poisson


@dataclass(frozen=True)
class Counts(Formula):
    counts = True

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        low, high = self.support
        inside, passed = (x >= low) & (x < high), (x >= high).astype(float)
        below, above = passed, 1 - passed
        below[inside], above[inside] = self._tails(np.floor(x[inside]))
        return below, above

    @abstractmethod
    def _tails(self, k: Floats) -> tuple[Floats, Floats]:
        """At values of the support but the last."""


@dataclass(frozen=True)
class Poisson(Counts, poisson.Poisson):
    def _score(self, x: Floats) -> tuple[Floats, Floats]:
        return log_poisson(x, self.rate), x * (1 + abs(math.log(self.rate or 1)) + np.log1p(x)) + self.rate + 1

    def _tails(self, k: Floats) -> tuple[Floats, Floats]:
        return gammaincc(k + 1, self.rate), gammainc(k + 1, self.rate)

    def near_quantiles(self, levels: Floats) -> Floats:
        # The square root of a Poisson count is nearly normal, with deviation 1/2.
        return np.asarray(np.round(np.maximum(self.spread + ndtri(levels) / 2, 0) ** 2) * (self.rate > 0))

    def maximiser(self, rows: Shares) -> dict[str, Estimate]:
        return {"rate": rows.mean()}


@dataclass(frozen=True)
class Geometric(Counts, geometric.Geometric):
    def _score(self, x: Floats) -> tuple[Floats, Floats]:
        log_probability = xlog1py(x - 1, -self.p) + np.log(self.p)
        return log_probability, x / (1 - self.p or 1) - log_probability

    def _tails(self, k: Floats) -> tuple[Floats, Floats]:
        exponent = xlog1py(k, -self.p)
        return -np.expm1(exponent), np.exp(exponent)

    def near_quantiles(self, levels: Floats) -> Floats:
        return np.asarray(1 + np.floor(np.log1p(-levels) / np.log1p(-self.p)))

    def maximiser(self, rows: Shares) -> dict[str, Estimate]:
        mean = rows.mean()
        return {"p": Estimate.positive(1 / mean.scale, float(mean.conditioning) / mean.scale)}


@dataclass(frozen=True)
class Binomial(Counts, binomial.Binomial):
    def _score(self, x: Floats) -> tuple[Floats, Floats]:
        # Two Poisson counts, given their sum.
        n, p = self.trials, self.p
        log_probability = log_poisson(x, n * p) + log_poisson(n - x, n * (1 - p)) - log_poisson(n, n)
        return log_probability, 2 * n * math.log(2 + n) + n / (1 - p or 1) - log_probability

    def _tails(self, k: Floats) -> tuple[Floats, Floats]:
        return betainc(self.trials - k, k + 1, 1 - self.p), betainc(k + 1, self.trials - k, self.p)

    def near_quantiles(self, levels: Floats) -> Floats:
        # The arcsine of the root of the share of successes is nearly normal.
        angle = math.asin(math.sqrt(self.p)) + (not self.is_point) * ndtri(levels) / (2 * math.sqrt(self.trials))
        return np.asarray(np.round(self.trials * np.sin(np.clip(angle, 0, np.pi / 2)) ** 2))

    def maximiser(self, rows: Shares) -> dict[str, Estimate]:
        mean = rows.mean()
        return {"p": Estimate(mean.value / self.trials, 1.0, mean.conditioning / self.trials)}


@dataclass(frozen=True)
class Categorical(Counts):
    probabilities: list[float]

    @staticmethod
    def formula(*parameters: Any, **_: Any) -> Any:
        raise NotImplementedError("a table of probabilities has no formula")

    @property
    def centre(self) -> float:
        return float(np.argmax(self.probabilities))

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, len(self.probabilities) - 1

    @property
    def spread(self) -> float:
        return float(max(self.probabilities) < 1)

    def admits(self, x: Floats) -> Any:
        """Another member of the family may have more values."""
        return (x >= 0) & (x == np.floor(x))

    def _score(self, x: Floats) -> tuple[Floats, Floats]:
        padded = np.append(self.probabilities, 0.0)
        log_probability = np.log(padded[np.minimum(x, len(self.probabilities)).astype(int)])
        return log_probability, 1 - log_probability

    def _tails(self, k: Floats) -> tuple[Floats, Floats]:
        index = k.astype(int)
        return np.cumsum(self.probabilities)[index], np.cumsum(self.probabilities[::-1])[::-1][index + 1]

    def near_quantiles(self, levels: Floats) -> Floats:
        cumulative = np.cumsum(self.probabilities)
        return np.asarray(cumulative.searchsorted(levels * cumulative[-1]), dtype=float)

    def maximiser(self, rows: Shares) -> dict[str, Estimate]:
        shares = np.bincount(rows.x.astype(int), rows.shares, len(self.probabilities)).astype(float)
        return {"probabilities": Estimate(shares, 1.0, 2 * float(rows.shares @ rows.doubt) + rows.summing)}
