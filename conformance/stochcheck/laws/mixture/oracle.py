"""A mixture of the ten families: its density, its posterior, its cells, and one EM step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.evidence.partition import BINS, Partition, levels
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.tolerance import ROUNDINGS
from stochcheck.families.family import Family
from stochcheck.families.shares import Estimate, Shares
from stochcheck.families.tweedie import Tweedie
from stochcheck.laws.mixture.continuous import Exponential, Gamma, Gaussian, Lognormal, Weibull
from stochcheck.laws.mixture.counts import Binomial, Categorical, Geometric, Poisson
from stochcheck.laws.mixture.law import Model
from stochcheck.spec import Abstain

FAMILIES: dict[str, type[Family]] = {
    family.__name__.lower(): family
    for family in (Gaussian, Exponential, Gamma, Lognormal, Weibull, Tweedie, Poisson, Geometric, Binomial, Categorical)
}

LEAST_MASS = 1e-7
"""A component with a smaller share of the data has as good as no mass, and its new parameters are unspecified."""


@dataclass(frozen=True)
class Scores:
    """A mixture at some rows. Conditionings are in units of eps; matrices have a column for each component."""

    components: Floats
    """Each component's own log-density, whatever its weight."""
    component_conditioning: Floats
    log_density: Floats
    conditioning: Floats
    posterior: Floats
    """Zeros in a row that nothing supports."""
    doubt: Floats
    """The relative conditioning of the posterior."""

    def __getitem__(self, rows: Any) -> "Scores":
        return Scores(*(values[rows] for values in vars(self).values()))


@dataclass(frozen=True)
class Step:
    """What one EM step must give."""

    scores: Scores
    weights: Estimate
    shares: dict[int, Shares]
    """For each component whose new parameters are specified, its rows."""
    parameters: dict[int, dict[str, Estimate]]
    points: list[int]
    """The components that have mass, and all of it at one value."""


@dataclass(frozen=True)
class Mixture:
    weights: Floats
    components: Sequence[Family]

    @classmethod
    def of(cls, model: Model) -> "Mixture":
        components = [
            FAMILIES[one["family"]](**{name: value for name, value in one.items() if name != "family"})
            for one in model["components"]
        ]
        return cls(np.array(model["weights"], dtype=float), components)

    def plain(self) -> Model:
        return {"weights": self.weights.tolist(), "components": [one.plain() for one in self.components]}

    def held_in(self, precision: Precision) -> "Mixture":
        """This mixture, unless the format cannot tell a component's values apart, or holds no square of one."""
        for one in self.components:
            if isinstance(one, Gaussian) and precision.eps * abs(one.mean) > 1e-3 * one.spread:
                raise Abstain(f"{precision.name} cannot resolve a component at this offset")
            if not one.is_point and not precision.tiny**0.45 < one.spread < precision.tiny**-0.45:
                raise Abstain(f"{precision.name} cannot hold a variance at this scale")
        return self

    @cached_property
    def present(self) -> list[tuple[float, Family]]:
        """The components of positive weight, each after its weight."""
        return [(weight, one) for weight, one in zip(self.weights.tolist(), self.components, strict=True) if weight]

    @property
    def counts(self) -> bool:
        return self.components[0].counts

    @property
    def support(self) -> tuple[float, float]:
        lows, highs = zip(*(one.support for _, one in self.present), strict=True)
        return min(lows), max(highs)

    def all_are(self, family: type[Family]) -> bool:
        return all(isinstance(one, family) for one in self.components)

    def replaced(self, k: int, component: Family) -> "Mixture":
        return Mixture(self.weights, [*self.components[:k], component, *self.components[k + 1 :]])

    def reordered(self, order: Ints) -> "Mixture":
        return Mixture(self.weights[order], [self.components[k] for k in order.tolist()])

    def mapped(self, factor: float, shift: float) -> "Mixture":
        return Mixture(self.weights, [one.mapped(factor, shift) for one in self.components])

    def scores(self, x: Floats) -> Scores:
        components, own = np.stack([one.score(x) for one in self.components], axis=2)
        # The weights multiply after the peak is taken off, since a far row's terms would swamp their logarithms.
        live = np.where(self.weights > 0, components, -np.inf)
        peak = live.max(axis=1, keepdims=True)
        terms = self.weights * np.exp(live - np.where(peak > -np.inf, peak, 0))
        total = terms.sum(axis=1, keepdims=True)
        posterior = terms / np.where(total > 0, total, 1)
        log_density = (peak + np.log(total))[:, 0]
        sizes = np.where(posterior > 0, own - np.log(self.weights), 0)
        conditioning = np.sum(posterior * sizes, axis=1)
        # A posterior moves with its own term and against the others, and it is the exponential of a difference.
        others = np.maximum(conditioning[:, None] - posterior * sizes, 0)
        doubt = np.where(posterior > 0, (1 - posterior) * sizes + others + np.abs(log_density)[:, None] + 1, 0)
        return Scores(components, own, log_density, conditioning, posterior, doubt)

    def step(
        self, x: Floats, weights: Floats, precision: Precision, rows: int = 0, scores: Scores | None = None
    ) -> Step:
        """`rows` is the number that the subject sums over, if x holds only the distinct ones."""
        scores, rows = scores or self.scores(x), rows or len(x)
        # Where rows repeat, as counts do, a running sum errs the same way each time. On average it is half the total,
        # so it can lose a quarter of a rounding for each row, and a ratio of two sums a half.
        summing = max(1.0, np.sqrt(rows) / 8, rows / 2 / ROUNDINGS)
        if not np.isfinite(scores.log_density).all():
            raise Abstain("no component supports one of the rows")
        split = scores.posterior * (weights / weights.sum())[:, None]
        masses = split.sum(axis=0)
        shares, parameters = {}, {}
        # A component with all its mass at one value stays at the edge of its parameters, where floors are usual.
        for k in (k for k, one in enumerate(self.components) if masses[k] and not one.is_point):
            own = split[:, k] > 0
            seen = Shares(x[own], split[own, k] / masses[k], scores.doubt[own, k], summing)
            if seen.collapse(self.components[k].spread):
                raise Abstain("a component collapses")
            if masses[k] > LEAST_MASS:
                shares[k], parameters[k] = seen, self.components[k].maximiser(seen)
        estimates = [estimate for named in parameters.values() for estimate in named.values()]
        if not all(precision.eps * np.max(one.conditioning) < 1e-2 * one.scale for one in estimates):
            raise Abstain(f"rounding in {precision.name} leaves a parameter undetermined")
        conditioning = np.sum(split * scores.doubt, axis=0) + summing
        points = [k for k, one in enumerate(self.components) if one.is_point and masses[k] > LEAST_MASS]
        return Step(scores, Estimate(masses, 1.0, conditioning), shares, parameters, points)

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        below, above = sum((weight * np.array(one.tails(x)) for weight, one in self.present), np.zeros((2, len(x))))
        return below, above

    def floor(self, precision: Precision) -> float:
        return max(one.floor(precision) for one in self.components)

    def has_atom(self, precision: Precision) -> bool:
        """Whether correct draws of a continuous mixture can be exactly 0, as a Tweedie's or by underflow."""
        floor = np.array([self.floor(precision)])
        return any(one.support[0] == 0 and not one.counts and one.tails(floor)[0] > 1e-13 for _, one in self.present)

    def partition(self, precision: Precision, cells: int = BINS, keep: Sequence[float] = ()) -> Partition:
        # Each of many components holds fewer of the cells, and so needs fewer candidates.
        spread = levels(max(cells // len(self.present), 16), 24 if cells > 32 else 12)
        candidates = np.concatenate([one.near_quantiles(spread) for _, one in self.present])
        if len(self.present) > 16:
            # Every component is summed at every candidate, so keep only some, and both tails.
            ordered = np.sort(candidates)
            candidates = np.concatenate([ordered[:16], ordered[:: len(self.present) // 4], ordered[-16:]])
        if self.counts:
            # The first few counts are rare or common in ways that the approximate quantiles miss.
            return self.cut(np.append(candidates, np.arange(16)) + 0.5, keep, precision, cells)
        floor = self.floor(precision)
        atom = [-floor, floor][self.support[0] == 0 :] if self.has_atom(precision) else []
        return self.cut(candidates[np.abs(candidates) > floor], [*keep, *atom], precision, cells)

    def cut(self, candidates: Floats, keep: Sequence[float], precision: Precision, cells: int = BINS) -> Partition:
        partition = Partition.of(self.tails, candidates, precision, cells=cells, keep=keep, rounding=np.zeros_like)
        if self.counts:
            return partition
        # A cell may span the gap between two components, so the mass that rounding carries across an edge comes
        # from the density there, doubled. A draw made as an exponential is displaced in proportion to the exponent.
        size = np.abs(partition.edges)
        shift = precision.eps * size * np.maximum(8, 2 * np.abs(np.log(size + precision.tiny)))
        carried = 2 * shift * np.exp(self.scores(partition.edges).log_density)
        return replace(partition, slack=partition.slack + carried)
