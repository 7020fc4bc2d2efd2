"""Nested mixtures as flat lists of leaves, depth first, and the way back."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..distribution import HeterogeneousMixtureDistribution as Mixture
from ..encoding import Block, MixtureBlock
from ..estimator import HeterogeneousMixtureEstimator
from ..leaf import LeafDistribution

Weighted = tuple[LeafDistribution, float]


def leaf_blocks(block: Block | MixtureBlock) -> list[Block]:
    return [leaf for part in block.parts for leaf in leaf_blocks(part)] if isinstance(block, MixtureBlock) else [block]


def templates(estimator: Any) -> list[LeafDistribution]:
    if isinstance(estimator, HeterogeneousMixtureEstimator):
        return [template for child in estimator.estimators for template in templates(child)]
    return [estimator.template]


def is_constrained(estimator: Any) -> bool:
    """Whether anything but the likelihood has a say: fixed weights, ties or pseudo-counts."""
    if isinstance(estimator, HeterogeneousMixtureEstimator):
        own = estimator.fixed_weights is not None or any(key is not None for key in estimator.keys)
        return own or estimator.penalised or any(map(is_constrained, estimator.estimators))
    return estimator.penalised or estimator.keys is not None


def flattened(model: Any, weight: float = 1.0) -> list[Weighted]:
    if isinstance(model, Mixture):
        pairs = zip(model.components, model.w.tolist(), strict=True)
        return [leaf for child, share in pairs for leaf in flattened(child, weight * share)]
    return [(model, weight)]


def nested(estimator: Any, leaves: Iterator[Weighted]) -> tuple[Any, float]:
    """The next leaves in the shape of `estimator`, and their total weight."""
    if not isinstance(estimator, HeterogeneousMixtureEstimator):
        leaf, weight = next(leaves)
        if (leaf.name, leaf.keys) != (estimator.name, estimator.keys):  # the search moves leaves between places
            leaf = leaf.replace(name=estimator.name, keys=estimator.keys)
        return leaf, weight
    components, weights = zip(*(nested(child, leaves) for child in estimator.estimators), strict=True)
    total = sum(weights)
    return Mixture(components, np.divide(weights, total) if total else estimator.idle_weights, estimator.name), total
