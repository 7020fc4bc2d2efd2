"""The Tweedie law, summed term by term over the number of jumps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
from scipy.special import gammaincc, gammaincinv, logsumexp

from stochcheck.arrays import Floats
from stochcheck.evidence.partition import BINS, Partition, levels
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.tolerance import ROUNDINGS
from stochcheck.families.family import QUANTILES, Family
from stochcheck.families.shares import Shares
from stochcheck.families.special import gamma_below, log_gamma_density, log_poisson
from stochcheck.spec import Abstain

LARGEST_SHAPE = 2e6
"""Above this Gamma shape, SciPy cuts its series for the incomplete Gamma function short, and the tails abstain."""

ROUNDINGS_OF_A_TERM = 12
"""Each large term is a count times a logarithm, or a log-Gamma, made in a few operations of an ulp or two each. With
the usual 64, a distribution function in single precision could be anything at all from a rate of 2,000."""

SHORT_SERIES = 200
"""Up to this many likely jumps a mixture sums the series from its first term, and loses at most four digits."""

UNDERFLOW = 760.0
"""A tail whose Chernoff bound is below exp(-UNDERFLOW) is 0 in doubles."""


@dataclass(frozen=True)
class Tweedie(Family):
    mu: float
    phi: float
    p: float

    fixed = ("p",)

    @property
    def rate(self) -> float:
        return float(self.mu ** (2 - self.p) / (self.phi * (2 - self.p)))

    @property
    def shape(self) -> float:
        return (2 - self.p) / (self.p - 1)

    @property
    def scale(self) -> float:
        return self.mu / (self.rate * self.shape)

    @property
    def variance(self) -> float:
        return float(self.phi * self.mu**self.p)

    @property
    def spread(self) -> float:
        return float(np.sqrt(self.variance))

    @property
    def terms(self) -> float:
        return self.rate

    def admits(self, x: Floats) -> Any:
        return x >= 0

    def mapped(self, factor: float, shift: float) -> Self:
        return replace(self, mu=self.mu * factor, phi=self.phi * factor ** (2 - self.p))

    def matched(self, rows: Shares) -> Self:
        mean, variance = (float(one.value) for one in rows.moments(rows.x, rows.x))
        return replace(self, mu=mean, phi=variance / mean**self.p)

    def strides(self, factor: float) -> Iterator[Self]:
        """Towards a rate of 1, at which rounding hides least."""
        step = 16.0 if self.rate > 1 else 1 / 16
        yield replace(self, phi=self.phi * step)
        yield replace(self, mu=self.mu / step, phi=self.phi * step)

    def neighbours(self) -> list[Self]:
        return [replace(self, mu=self.mu / 2), replace(self, phi=2 * self.phi), replace(self, p=(self.p + 1.4) / 2)]

    @property
    def parameter_conditioning(self) -> float:
        """The relative change in the rate, shape or scale, in units of eps, from rounding mu, phi and p."""
        return float(2 * abs(np.log(self.mu)) + 2 / (2 - self.p) + 2 / (self.p - 1))

    def conditioning(self, y: Floats) -> Floats:
        jumps = self._likeliest_jumps(y) + 1
        shapes = jumps * (1 + self.shape)
        logarithms = np.abs(np.log(np.where(y > 0, y, self.scale) / self.scale)) + np.log(shapes) + abs(np.log(self.mu))
        sizes = self.rate * self.parameter_conditioning + np.abs(y) / self.scale + shapes * logarithms
        bound: Floats = self.parameter_conditioning + sizes * ROUNDINGS_OF_A_TERM / ROUNDINGS
        return bound

    def log_conditioning(self, y: Floats, logs: Floats) -> Floats:
        """Near p = 1, and away from a whole number of jumps, the logarithm is in proportion to the shape of a jump.
        Rounding p moves the shape by up to eps / (p - 1) of itself."""
        bound: Floats = self.conditioning(y) + np.abs(logs) / (self.p - 1) * ROUNDINGS_OF_A_TERM / ROUNDINGS
        return bound

    def tail_conditioning(self, y: Floats) -> Floats:
        """Rounding scales the terms, whose weights sum to P(Y > 0)."""
        bound: Floats = self.conditioning(y) * -np.expm1(-self.rate)
        return bound

    def highest_level(self, precision: Precision) -> float:
        """A level above this may round to 1, or lie above the sum of the rounded Poisson weights.

        The logs of those are differences of n log(rate) and log(n!). Each is about rate log(rate) in size, and may
        be off by two ulps in one direction for every n.
        """
        shortfall = precision.eps * (ROUNDINGS + 4 * self.rate * np.log1p(self.rate))
        return float(np.exp(-max(1e-9, shortfall)))

    def logpdf(self, y: Floats) -> Floats:
        result = np.where(y == 0, -self.rate, -np.inf)
        if (positive := (y > 0) & np.isfinite(y)).any():
            jumps, log_weights = self._terms(y[positive])
            densities = log_gamma_density(y[positive, None], jumps * self.shape, self.scale)
            result[positive] = logsumexp(log_weights + densities, axis=1)
        return result

    def _score(self, x: Floats) -> tuple[Floats, Floats]:
        """For a mixture's many rows. Each term is its value at mu times a power of x / mu, so they share the work."""
        log_density, likeliest = np.empty(len(x)), self._likeliest_jumps(x)
        if (short := (x > 0) & (likeliest < SHORT_SERIES)).any():
            most, logs = likeliest[short].max(), np.log(x[short] / self.mu)
            jumps = np.arange(1, most + 9 * np.sqrt(most) + 15)
            at_mu = log_poisson(jumps, self.rate) + log_gamma_density(self.mu, jumps * self.shape, self.scale)
            terms = at_mu[:, None] + np.outer(jumps * self.shape - 1, logs)
            peak = terms.max(axis=0)
            total = np.exp(np.maximum(terms - peak, -60)).sum(axis=0)
            log_density[short] = peak + np.log(total) - (x[short] - self.mu) / self.scale
        log_density[~short] = self.logpdf(x[~short])
        return log_density, self.conditioning(x)

    def tails(self, y: Floats) -> tuple[Floats, Floats]:
        """P(Y <= y) and P(Y > y). The sum is for the side away from the mean, whose terms do not cancel."""
        lower = y < self.mu
        outer = np.zeros(y.shape)
        with np.errstate(all="ignore"):
            summed = (y > 0) & (self._chernoff(y / self.mu) < UNDERFLOW)
        for side, incomplete in ((summed & lower, gamma_below), (summed & ~lower, gammaincc)):
            if side.any():
                jumps, log_weights = self._terms(y[side])
                shapes = jumps * self.shape
                total = np.sum(np.exp(log_weights) * incomplete(shapes, y[side, None] / self.scale), axis=1)
                outer[side] = np.where(self._likeliest_jumps(y[side]) * self.shape > LARGEST_SHAPE, np.nan, total)
        below = np.where(lower, np.exp(-self.rate) + outer, 1 - outer)
        above = np.where(lower, -np.expm1(-self.rate) - outer, outer)
        return np.where(y < 0, 0.0, below), np.where(y < 0, 1.0, np.maximum(above, 0))

    def at_exponents(self, exponents: Floats, side: int) -> Floats:
        logs = np.geomspace(1e-2 / np.sqrt(1 + self.rate), 600, 160)
        reached = np.maximum.accumulate(np.maximum(self._chernoff(np.exp(side * logs)), 1e-300))
        exponents = exponents[exponents < 0.999 * reached[-1]]
        found: Floats = self.mu * np.exp(side * np.exp(np.interp(np.log(exponents), np.log(reached), np.log(logs))))
        return found

    def near_quantiles(self, levels: Floats) -> Floats:
        """Quantiles of the Gamma law that has the mean and variance of the positive part."""
        positive = -np.expm1(-self.rate)
        mean = self.mu / positive
        variance = self.variance / positive - mean**2 * np.exp(-self.rate)
        quantiles: Floats = gammaincinv(mean**2 / variance, levels) * variance / mean
        return quantiles

    @lru_cache(maxsize=16)  # noqa: B019 (a member is a few numbers)
    def points(self) -> Floats:
        """With 0, the mean and far smaller values."""
        spread = [self.near_quantiles(QUANTILES), self.at_exponents(np.array([3.0, 8, 12, 15, 17]), +1)]
        y = np.concatenate([*spread, self.mu * np.array([1e-6, 1e-3, 0.1, 0.5, 2])])
        y = np.array([float(f"{value:.8g}") for value in y[y > 1e-30 * self.mu]])
        y = y[~(self.tails(y)[1] < 1e-9)]
        return np.concatenate([[self.mu], y[::2], [0.0], y[1::2][::-1]])

    def candidates(self, cells: int) -> Floats:
        exponents = np.arange(1.0, 18, 1.0 if cells > 32 else 2.0)
        far = [self.at_exponents(exponents, side) for side in (-1, 1)]
        return np.concatenate([self.near_quantiles(levels(cells, 24 if cells > 32 else 12)), *far])

    @lru_cache(maxsize=1024)  # noqa: B019 (the checks of one sample ask in turn)
    def partition(self, precision: Precision, cells: int = BINS) -> Partition:
        if self.rate * self.shape > LARGEST_SHAPE / 2:
            raise Abstain("the total Gamma shape is too large for its incomplete Gamma function")
        floor, candidates = self.floor(precision), self.candidates(cells)
        atom = [floor] if self.tails(np.array([floor]))[0] > 1e-9 else []
        return Partition.of(self.tails, candidates[candidates > floor], precision, cells=cells, keep=atom)

    def levels_of(self, x: Floats, precision: Precision) -> tuple[Floats, Floats]:
        distinct, places = np.unique(np.maximum(x, floor := self.floor(precision)), return_inverse=True)
        reached = self.tails(distinct)[0][places]
        return np.where(x <= floor, 0.0, reached), reached

    def _chernoff(self, ratio: Floats) -> Floats:
        """The tail beyond `ratio` times the mean is at most exp(-this): half the scaled deviance."""
        power = 2 - self.p
        exponent: Floats = self.rate * (power * (ratio - 1) - np.expm1(power * np.log(ratio))) / (self.p - 1)
        return exponent

    def _likeliest_jumps(self, y: Floats) -> Floats:
        jumps: Floats = self.rate * (np.abs(y) / self.mu) ** (2 - self.p)
        return jumps

    def _terms(self, y: Floats) -> tuple[Floats, Floats]:
        """For each y, the numbers of jumps that matter and the logs of their Poisson weights.

        Away from the likeliest number n, terms fall at least as a Poisson law of mean n does, so 9 deviations and
        14 more terms leave out less than 1e-17. They vary smoothly on a scale s of sqrt(n / (1 + shape)), so a sum
        over every h-th, times h, is off by about exp(-2 (pi s / h)^2): below 1e-30 for h up to s / 2.
        """
        centre = self._likeliest_jumps(y)[:, None]
        reach = 9 * np.sqrt(centre) + 14
        first = np.maximum(np.floor(centre - reach), 1)
        stride = np.where(first > 1, np.maximum(np.floor(np.sqrt(centre / (1 + self.shape)) / 2), 1), 1)
        jumps = first + stride * np.arange(np.max((centre + reach - first) / stride) + 1)
        return jumps, log_poisson(jumps, self.rate) + np.log(stride)
