"""The points at which a mixture is evaluated, and the rows to which it is fitted."""

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.families.family import Family
from stochcheck.families.tweedie import Tweedie
from stochcheck.laws.mixture.continuous import Gaussian
from stochcheck.laws.mixture.oracle import Mixture, Scores

LEVELS = np.array([0.6, 0.03, 0.9, 1e-6, 0.3, 1 - 1e-7])
OUTLIERS = np.array([45.0, 2000.0])
"""In deviations. A Gaussian density underflows at 39."""

FEWEST_ROWS = 4
"""For each component, so that it has no single row to collapse on."""

NORMALISED = 2
"""The layout whose weights sum to 1, so that every component has a mass below 1."""

FARTHEST = -1e8
"""The lowest log-density that is asked for. At a Weibull's outliers it would otherwise overflow."""


def points(right: Mixture, *, unsupported: bool = False) -> tuple[Floats, Scores]:
    """Values all over each component, whatever its weight, and far beyond, with their scores. `unsupported` adds some
    outside them all."""
    near = np.concatenate([_quantiles(one, LEVELS) for one in right.components])
    far = [_beyond(right, near, OUTLIERS), _beyond(right, near, -OUTLIERS[:1])]
    if right.counts:
        edges = [-1.0, 0.0, 1.0, *(one.support[1] + past for one in right.components for past in (0, 1))]
    else:
        edges = [-float(f"{right.components[0].spread:.1g}"), *[0.0] * _defined_at_zero(right)]
    x = np.array(list(dict.fromkeys(np.concatenate([near, *far, edges]).tolist())))
    x = x[np.isfinite(x) & ((x != 0) | _defined_at_zero(right))]
    # Outside the support the log-density is exactly -inf. Inside it, that would be an overflow.
    outside = ~np.any([one.admits(x) for _, one in right.present], axis=0) | right.counts
    scores = right.scores(x)
    kept = (scores.log_density > FARTHEST) | (unsupported & outside & (scores.log_density == -np.inf))
    return x[kept], scores[kept]


def repeated(size: int, least_rows: int) -> Ints:
    """The positions of `size` points, then random ones up to that many rows. The oracle scores each point once."""
    return np.append(np.arange(size), np.random.default_rng(size).integers(size, size=max(least_rows - size, 0)))


def sample(right: Mixture, rows: int, weighted: bool, outlier: float, layout: int) -> tuple[Floats, Floats]:
    """About that many rows from the components of positive weight, in no order, and their weights.

    In half the layouts each component's rows sit at its quantiles. The model is then close to the maximum, where a
    step that only looks right loses likelihood. In the others they are displaced, so that the step has far to go.
    """
    rng = np.random.default_rng([layout, 1])
    spare = max(rows - FEWEST_ROWS * len(right.present), 0)
    sizes = FEWEST_ROWS + rng.multinomial(spare, rng.dirichlet([3.0] * len(right.present)))
    parts = []
    for size, (_, one) in zip(sizes.tolist(), right.present, strict=True):
        levels = ((np.arange(size) + 0.5) / size) ** (rng.uniform(0.6, 1.6) if layout % 2 else 1.0)
        if one.counts:
            levels[[0, -1]] = 0.002, 0.998  # Its middle quantiles may all be one value.
        values = _quantiles(one, levels)
        if isinstance(one, Tweedie) and _defined_at_zero(right):
            values[: min(round(size * np.exp(-one.rate)), size - 3)] = 0.0
        parts.append(values)
    x = np.concatenate(parts)
    if outlier:
        far = _beyond(right, x, np.array([outlier]))
        x = np.append(x, far[right.scores(far).log_density > FARTHEST])
    x = x[(x != 0) | _defined_at_zero(right)]
    weights = np.ones(len(x))
    if weighted:
        weights = np.round(rng.uniform(0.3, 3, len(x)), 2) * 10.0 ** (layout and rng.integers(-3, 4))
        weights[1 :: 2 * FEWEST_ROWS] *= layout % 3 != 1  # Rows of weight 0 must have no effect.
        if layout == NORMALISED:
            weights /= weights.sum()
    order = rng.permutation(len(x)) if layout else np.arange(len(x))
    return x[order], weights[order]


def _defined_at_zero(right: Mixture) -> bool:
    """A density that starts at 0 is a matter of convention there, and an atom cannot be weighed against one."""
    return right.counts or right.all_are(Gaussian) or right.all_are(Tweedie)


def _quantiles(one: Family, levels: Floats) -> Floats:
    values = one.near_quantiles(levels)
    if one.counts:
        return values
    if isinstance(one, Gaussian):
        return _rounded(values, np.array(one.spread))
    # A small shape has quantiles that single precision would flush to 0.
    values = np.maximum(values, 1e-20 * one.spread)
    return _rounded(values, np.minimum(values, one.spread))


def _beyond(right: Mixture, values: Floats, deviations: Floats) -> Floats:
    widest = max(one.spread for one in right.components)
    if any(isinstance(one, Tweedie) for one in right.components):
        deviations = np.minimum(deviations, OUTLIERS[0])  # Its series grows with x, and libraries cap its length.
    far = np.where(deviations > 0, values.max(), values.min()) + deviations * widest
    return np.round(far) if right.counts else _rounded(far, np.array(widest))


def _rounded(values: Floats, sizes: Floats) -> Floats:
    """To four digits of each size, so that a failure's rows are short to read."""
    decimals = np.broadcast_to(3 - np.floor(np.log10(sizes)), values.shape).astype(int)
    return np.array(list(map(round, values.tolist(), decimals.tolist())))
