"""Models as plain data, in both directions."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from stochref.containers import objects
from stochref.data import as_labels, vector

from .base import Distribution
from .distribution import HeterogeneousMixtureDistribution
from .families.categorical import CategoricalDistribution
from .families.counts import BinomialDistribution, GeometricDistribution, PoissonDistribution
from .families.exponential import ExponentialDistribution
from .families.gamma import GammaDistribution
from .families.gaussian import GaussianDistribution, LogGaussianDistribution
from .families.tweedie import TweedieDistribution
from .families.weibull import WeibullDistribution
from .leaf import LeafDistribution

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
# The keys that a family's plain form may also have.
OPTIONAL = {"binomial": {"least"}, "categorical": {"labels"}}
# NumPy's scalars that equal one of Python's, which JSON can write.
_BOXED = {np.dtype(code).type for code in "?efdU" + np.typecodes["AllInteger"]}


def mixture_object(model: Model) -> HeterogeneousMixtureDistribution:
    """The distribution for {"weights": [...], "components": [{"family": ..., parameters}, ...]}."""
    if not isinstance(model, Mapping) or "weights" not in model or not isinstance(model.get("components"), Collection):
        raise ValueError(f'a model must be a mapping with "weights" and a list of "components", got {model!r}')
    components = []
    for k, description in enumerate(model["components"]):
        try:
            components.append(_component(description))
        except ValueError as error:
            raise ValueError(f"component {k}, {description!r}: {error}") from None
    return HeterogeneousMixtureDistribution(components, model["weights"])


def as_plain(dist: Distribution) -> dict[str, Any]:
    """The model that `mixture_object` turns into the same law. Nested mixtures are flattened."""
    weights, leaves = zip(*dist.weighted_leaves(), strict=True)
    return {"weights": list(weights), "components": [_description(leaf) for leaf in leaves]}


def described_like(leaf: Any, before: Model) -> dict[str, Any]:
    """The plain form of `leaf` with the keys of `before`, and its labels in the same places."""
    if not isinstance(leaf, CategoricalDistribution):
        return {**before} | _description(leaf)
    return _categorical_form(leaf, _labels(before, len(before["probabilities"])), "labels" in before)


def _component(description: Model) -> LeafDistribution:
    family = description.get("family") if isinstance(description, Mapping) else None
    if not isinstance(family, str) or family not in FAMILIES:
        raise ValueError(f"the family must be one of {', '.join(FAMILIES)}")
    leaf, attributes = FAMILIES[family]
    if description.keys() - OPTIONAL.get(family, ()) != {"family", *attributes}:
        raise ValueError(f"the parameters of the {family} family are {', '.join(attributes)}")
    if leaf is CategoricalDistribution:
        shares = vector("probabilities", description["probabilities"])
        labels = _labels(description, len(shares))
        if not len(set(labels)) == len(labels) == len(shares):
            raise ValueError("labels must hold a different value for each probability")
        return CategoricalDistribution(dict(zip(labels, shares, strict=True)))
    least = {"min_val": description["least"]} if "least" in description else {}
    return leaf(**{attribute: description[parameter] for parameter, attribute in attributes.items()}, **least)


def _labels(description: Model, size: int) -> list[Any]:
    if "labels" in description:
        return list(objects(as_labels("labels", description["labels"], none_is_label=True)))
    return list(range(size))


def _description(leaf: LeafDistribution) -> dict[str, Any]:
    family = next((name for name, (kind, _) in FAMILIES.items() if type(leaf) is kind), None)
    if family is None:
        raise ValueError(f"{type(leaf).__name__} has no plain form: only the built-in families do")
    if isinstance(leaf, CategoricalDistribution):
        # Small whole numbers need no labels. Truth values would come back as 0 and 1.
        places = range(max(2 * len(leaf.pmap), 256))
        labels = [label.item() if type(label) in _BOXED else label for label in leaf.pmap]
        if all(type(label) in (int, float) and label % 1 == 0 and int(label) in places for label in labels):
            return _categorical_form(leaf, list(range(int(max(labels)) + 1)), labelled=False)
        return _categorical_form(leaf, labels, labelled=True)
    parameters = {parameter: getattr(leaf, attribute) for parameter, attribute in FAMILIES[family][1].items()}
    least = {"least": int(leaf.min_val)} if isinstance(leaf, BinomialDistribution) and leaf.min_val else {}
    return {"family": family} | parameters | least


def _categorical_form(leaf: CategoricalDistribution, labels: list[Any], labelled: bool) -> dict[str, Any]:
    form = {"family": "categorical", "probabilities": [leaf.pmap.get(label, 0.0) for label in labels]}
    return form | {"labels": labels} if labelled else form
