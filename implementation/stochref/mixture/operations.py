"""The five `mixture_*` functions, on models given as plain data."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import Floats, as_count, as_floats, require_room
from stochref.containers import objects

from .base import Distribution
from .distribution import HeterogeneousMixtureDistribution
from .encoding import Encoding
from .errors import CollapseError, non_negative, vector
from .plain import Model, described_like
from .plain import mixture_object as mixture_object
from .sampling import in_chunks
from .shards import encode_weighted

MAX_CLIMBS = 200


def mixture_log_density(model: Model, x: ArrayLike) -> Floats:
    """The log-density at each value, in the shape of `x`."""
    dist, encoded, shape = _encoded(model, x)
    return dist.seq_log_density(encoded).reshape(shape)


def mixture_posterior(model: Model, x: ArrayLike) -> Floats:
    """For each value, the probability of each component, along a new last axis."""
    dist, encoded, shape = _encoded(model, x)
    return dist.seq_posterior(encoded).reshape(*shape, dist.num_components)


def mixture_rng(model: Model, n: int, rng: np.random.Generator) -> Floats:
    """n independent draws: doubles, or objects if the model has labels."""
    require_room("n", n := as_count("n", n))
    draw, draws = mixture_object(model).drawer(rng), np.empty(n, object if _has_labels(model) else np.float64)
    for start, chunk in in_chunks(draw, len(draws)):
        draws[start : start + len(chunk)] = chunk
    return draws


def mixture_em_step(model: Model, x: ArrayLike, weights: ArrayLike | None = None) -> dict[str, Any]:
    """The model after one plain EM step. A component that gets no mass keeps its parameters."""
    dist = mixture_object(model)
    values = dist.dist_to_encoder().as_array(x) if _has_labels(model) else vector("x", x)
    weights = np.ones(len(values)) if weights is None else non_negative("weights", weights, len(values))
    if not weights.any():
        raise ValueError("an EM step needs a row of positive weight")
    # Only ratios of weights matter. A power of two keeps them exact, and their products in range.
    weights = np.ldexp(weights, -math.frexp(weights.max())[1])
    encoded = encode_weighted(dist.dist_to_encoder(), values, weights)
    stepped = _step(dist, encoded, weights)
    components = list(stepped.components)
    if climbers := [k for k in stepped.present if not getattr(components[k], "maximises", True)]:
        posterior = dist.seq_posterior(encoded)
        for k in climbers:
            own = next(group for tags, group in zip(*encoded, strict=True) if k in tags)
            components[k] = _summit(components[k], own, weights * posterior[:, k])
    described = map(described_like, components, model["components"])
    return {"weights": stepped.w.tolist(), "components": list(described)}


def _has_labels(model: Model) -> bool:
    return any("labels" in component for component in model["components"])


def _encoded(model: Model, x: Any) -> tuple[HeterogeneousMixtureDistribution, Encoding, tuple[int, ...]]:
    """The distribution, the encoded values and their shape."""
    dist = mixture_object(model)
    encoder = dist.dist_to_encoder()
    if not _has_labels(model):
        values = as_floats("x", x)
    elif isinstance(x, np.ndarray):
        values = x
    elif np.isscalar(x):
        values = objects([x]).reshape(())
    else:
        values = encoder.as_array(x)  # a flat sequence, since a tuple in it is one label
    return dist, encoder.seq_encode(values.ravel()), values.shape


def _step(dist: Distribution, encoded: Encoding, weights: Floats) -> Any:
    estimator = dist.estimator()
    accumulator = estimator.accumulator_factory().make()
    accumulator.seq_update(encoded, weights, dist)
    return estimator.estimate(None, accumulator.value())


def _summit(leaf: Any, encoded: Encoding, weights: Floats) -> Any:
    """Repeat an M-step that only climbs, on the same weights, until it has reached the maximum."""
    for _ in range(MAX_CLIMBS):
        try:
            higher = _step(leaf, encoded, weights)
        except CollapseError:
            break
        # Convergence is quadratic, so after a step this short the rest is below rounding.
        arrived = np.allclose(higher.prior(), leaf.prior(), rtol=1e-8, atol=0)
        leaf = higher
        if arrived:
            break
    return leaf
