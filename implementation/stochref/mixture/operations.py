"""The five `mixture_*` functions, on models given as plain data."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import Floats, as_count, as_floats, require_room

from .base import Distribution
from .distribution import HeterogeneousMixtureDistribution
from .encoding import Encoding
from .errors import CollapseError, non_negative, vector
from .families.categorical import CategoricalDistribution
from .families.counts import BinomialDistribution, GeometricDistribution, PoissonDistribution
from .families.exponential import ExponentialDistribution
from .families.gamma import GammaDistribution
from .families.gaussian import GaussianDistribution, LogGaussianDistribution
from .families.tweedie import TweedieDistribution
from .families.weibull import WeibullDistribution
from .leaf import LeafDistribution
from .sampling import in_chunks
from .shards import encode_weighted

Model = Mapping[str, Any]

# Each family's class, and the attribute behind each parameter of the plain form.
FAMILIES: dict[str, tuple[type[LeafDistribution], dict[str, str]]] = {
    "gaussian": (GaussianDistribution, {"mean": "mu", "variance": "sigma2"}),
    "exponential": (ExponentialDistribution, {"mean": "beta"}),
    "gamma": (GammaDistribution, {"shape": "k", "scale": "theta"}),
    "lognormal": (LogGaussianDistribution, {"log_mean": "mu", "log_variance": "sigma2"}),
    "weibull": (WeibullDistribution, {"shape": "shape", "scale": "scale"}),
    "tweedie": (TweedieDistribution, {"mu": "mu", "phi": "phi", "p": "p"}),
    "poisson": (PoissonDistribution, {"rate": "lam"}),
    "geometric": (GeometricDistribution, {"p": "p"}),
    "binomial": (BinomialDistribution, {"trials": "n", "p": "p"}),
    "categorical": (CategoricalDistribution, {"probabilities": "pmap"}),
}

MAX_CLIMBS = 200


def mixture_object(model: Model) -> HeterogeneousMixtureDistribution:
    """The distribution for {"weights": [...], "components": [{"family": ..., parameters}, ...]}."""
    if not isinstance(model, Mapping) or "weights" not in model or not isinstance(model.get("components"), Iterable):
        raise ValueError(f'a model must be a mapping with "weights" and a list of "components", got {model!r}')
    components = []
    for k, description in enumerate(model["components"]):
        try:
            components.append(_component(description))
        except ValueError as error:
            raise ValueError(f"component {k}, {description!r}: {error}") from None
    return HeterogeneousMixtureDistribution(components, model["weights"])


def mixture_log_density(model: Model, x: ArrayLike) -> Floats:
    """The log-density at each value, in the shape of `x`."""
    dist, values = mixture_object(model), as_floats("x", x)
    return dist.seq_log_density(dist.dist_to_encoder().seq_encode(values.ravel())).reshape(values.shape)


def mixture_posterior(model: Model, x: ArrayLike) -> Floats:
    """For each value, the probability of each component, along a new last axis."""
    dist, values = mixture_object(model), as_floats("x", x)
    posterior = dist.seq_posterior(dist.dist_to_encoder().seq_encode(values.ravel()))
    return posterior.reshape(*values.shape, dist.num_components)


def mixture_rng(model: Model, n: int, rng: np.random.Generator) -> Floats:
    """n independent draws."""
    require_room("n", n := as_count("n", n))
    draw, draws = mixture_object(model).drawer(rng), np.empty(n)
    for start, chunk in in_chunks(draw, len(draws)):
        draws[start : start + len(chunk)] = chunk
    return draws


def mixture_em_step(model: Model, x: ArrayLike, weights: ArrayLike | None = None) -> dict[str, Any]:
    """The model after one plain EM step. A component that gets no mass keeps its parameters."""
    dist, values = mixture_object(model), vector("x", x)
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
    described = map(_description, components, model["components"])
    return {"weights": stepped.w.tolist(), "components": list(described)}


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


def _component(description: Model) -> LeafDistribution:
    family = description.get("family") if isinstance(description, Mapping) else None
    if not isinstance(family, str) or family not in FAMILIES:
        raise ValueError(f"the family must be one of {', '.join(FAMILIES)}")
    leaf, attributes = FAMILIES[family]
    if description.keys() != {"family", *attributes}:
        raise ValueError(f"the parameters of the {family} family are {', '.join(attributes)}")
    if leaf is CategoricalDistribution:
        return CategoricalDistribution(dict(enumerate(vector("probabilities", description["probabilities"]))))
    return leaf(**{attribute: description[parameter] for parameter, attribute in attributes.items()})


def _description(leaf: Distribution, before: Model) -> dict[str, Any]:
    family = before["family"]
    if isinstance(leaf, CategoricalDistribution):
        values = range(len(before["probabilities"]))
        return {"family": family, "probabilities": [leaf.pmap.get(value, 0.0) for value in values]}
    attributes = FAMILIES[family][1]
    return {"family": family} | {parameter: getattr(leaf, attribute) for parameter, attribute in attributes.items()}
