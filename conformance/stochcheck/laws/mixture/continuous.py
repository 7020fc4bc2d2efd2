"""The continuous components, with forms that are quick on many rows, and their maximisers."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import digamma, gammainc, gammaincc, gammaincinv, ndtr, ndtri, zeta

from stochcheck.arrays import Floats
from stochcheck.families import exponential, gamma, gaussian, lognormal, weibull
from stochcheck.families.shares import Estimate, Shares
from stochcheck.families.special import log_gamma_density


def _power_towards_zero(shape: float, scale: float) -> float:
    """Gamma and Weibull densities start as x^(shape - 1), and at a shape of 1 both are exponential."""
    return -math.log(scale) if shape == 1 else math.copysign(math.inf, 1 - shape)


@dataclass(frozen=True)
class Gaussian(gaussian.Gaussian):
    def _score(self, x: Floats) -> tuple[Floats, Floats]:
        z, normaliser = (x - self.mean) / self.spread, math.log(2 * math.pi * self.variance)
        moved = np.abs(z) * (np.abs(x) + abs(self.mean)) / self.spread
        return -(z * z + normaliser) / 2, moved + z * z + abs(normaliser) + 1

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        z = (x - self.mean) / self.spread
        return ndtr(z), ndtr(-z)

    def near_quantiles(self, levels: Floats) -> Floats:
        return np.asarray(self.mean + self.spread * ndtri(levels))

    def maximiser(self, rows: Shares) -> dict[str, Estimate]:
        return dict(zip(("mean", "variance"), rows.moments(rows.x, np.abs(rows.x)), strict=True))

    def mapped(self, factor: float, shift: float) -> Self:
        return replace(self, mean=self.mean * factor + shift, variance=self.variance * factor**2)


@dataclass(frozen=True)
class Exponential(exponential.Exponential):
    def _score(self, x: Floats) -> tuple[Floats, Floats]:
        return -x / self.mean - math.log(self.mean), 2 * x / self.mean + abs(math.log(self.mean)) + 1

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        exponent = -np.maximum(x, 0) / self.mean
        return -np.expm1(exponent), np.exp(exponent)

    def near_quantiles(self, levels: Floats) -> Floats:
        return -self.mean * np.log1p(-levels)

    def log_density_towards_zero(self) -> float:
        return -math.log(self.mean)

    def maximiser(self, rows: Shares) -> dict[str, Estimate]:
        return {"mean": rows.mean()}

    def mapped(self, factor: float, shift: float) -> Self:
        return replace(self, mean=self.mean * factor)


@dataclass(frozen=True)
class Gamma(gamma.Gamma):
    def _score(self, x: Floats) -> tuple[Floats, Floats]:
        logarithms = np.abs(np.log(x)) + abs(math.log(self.scale)) + abs(math.log(self.shape)) + 1
        return log_gamma_density(x, self.shape, self.scale), (1 + self.shape) * logarithms + 2 * x / self.scale

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        standard = np.maximum(x, 0) / self.scale
        return gammainc(self.shape, standard), gammaincc(self.shape, standard)

    def near_quantiles(self, levels: Floats) -> Floats:
        return np.asarray(self.scale * gammaincinv(self.shape, levels))

    def log_density_towards_zero(self) -> float:
        return _power_towards_zero(self.shape, self.scale)

    def maximiser(self, rows: Shares) -> dict[str, Estimate]:
        """The shape k solves log k - digamma(k) = log mean(x) - mean(log x), whose right side is the gap."""
        mean = rows.mean()
        ratios = rows.x / mean.value
        gap, of_gap = rows.average(ratios - 1 - np.log(ratios), rows.summing * (2 + 2 * np.abs(np.log(rows.x))))
        # The left side is nearly linear in 1 / k, so Newton's method in 1 / k is done in a few steps. At a large k
        # it has only rounding left to work on, and the start is then right to 1 / k^2.
        shape = (3 - gap + math.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
        for _ in range(5 if shape < 1e6 else 0):
            slope = shape * (shape * zeta(2, shape) - 1)
            shape = float(1 / (1 / shape - (math.log(shape) - digamma(shape) - gap) / slope))
        # The shape's relative change is at most 1.2 times the gap's.
        relative = 1.2 * (of_gap + 2 * abs(math.log(shape))) / gap
        return {
            "shape": Estimate.positive(shape, relative),
            "scale": Estimate.positive(mean.scale / shape, relative + float(mean.conditioning) / mean.scale),
        }

    def mapped(self, factor: float, shift: float) -> Self:
        return replace(self, scale=self.scale * factor)


@dataclass(frozen=True)
class Lognormal(lognormal.Lognormal):
    @property
    def logarithm(self) -> Gaussian:
        return Gaussian(self.log_mean, self.log_variance)

    def _score(self, x: Floats) -> tuple[Floats, Floats]:
        logs = np.log(x)
        log_density, conditioning = self.logarithm.score(logs)
        return log_density - logs, conditioning + np.abs(logs - self.log_mean) / self.log_variance + np.abs(logs)

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        return self.logarithm.tails(np.log(np.maximum(x, 0)))

    def near_quantiles(self, levels: Floats) -> Floats:
        return np.exp(self.logarithm.near_quantiles(levels))

    def maximiser(self, rows: Shares) -> dict[str, Estimate]:
        logs = np.log(rows.x)
        return dict(zip(("log_mean", "log_variance"), rows.moments(logs, 1 + np.abs(logs)), strict=True))

    def mapped(self, factor: float, shift: float) -> Self:
        return replace(self, log_mean=self.log_mean + math.log(factor))


@dataclass(frozen=True)
class Weibull(weibull.Weibull):
    def _score(self, x: Floats) -> tuple[Floats, Floats]:
        logs, exponent = np.log(x), self.shape * np.log(x / self.scale)
        of_exponent = (1 + self.shape) * (2 + np.abs(logs) + abs(math.log(self.scale)))
        return math.log(self.shape) - logs + exponent - np.exp(exponent), (1 + np.exp(exponent)) * of_exponent

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        return Exponential(1.0).tails((np.maximum(x, 0) / self.scale) ** self.shape)

    def near_quantiles(self, levels: Floats) -> Floats:
        return self.scale * (-np.log1p(-levels)) ** (1 / self.shape)

    def log_density_towards_zero(self) -> float:
        return _power_towards_zero(self.shape, self.scale)

    def matched(self, rows: Shares) -> Self:
        mean, variance = (one.value for one in rows.moments(rows.x, rows.x))
        shape = float(variance / mean**2) ** -0.543  # The usual approximation, good to a few percent from 1 to 10.
        return replace(self, shape=shape, scale=float(mean / math.gamma(1 + 1 / shape)))

    def mapped(self, factor: float, shift: float) -> Self:
        return replace(self, scale=self.scale * factor)
