"""The law, its operations, and the mistakes that people make with them."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from stochcheck.spec import RNG, Law, Mixup, Operation

Model: TypeAlias = dict[str, Any]
"""{"weights": [...], "components": [{"family": ..., parameters}, ...]}"""

Rewrite: TypeAlias = Callable[[dict[str, Any]], dict[str, Any]]
"""A component -> the parameters to replace in it."""

EXAMPLE: Model = {
    "weights": [0.3, 0.45, 0.25],
    "components": [
        {"family": "exponential", "mean": 2.0},
        {"family": "gamma", "shape": 3.0, "scale": 1.5},
        {"family": "gaussian", "mean": 9.0, "variance": 4.0},
    ],
}
# An operation's example is Gaussian, since every mixture library has that family.
MODEL: dict[str, Model] = {
    "model": {
        "weights": [0.4, 0.6],
        "components": [
            {"family": "gaussian", "mean": 1.0, "variance": 2.0},
            {"family": "gaussian", "mean": 6.0, "variance": 3.0},
        ],
    }
}
X = {"x": np.array([0.5, 1.0, 2.5, 4.0, 6.0, 8.0])}
FUNCTIONS = ("mixture_log_density", "mixture_posterior")
EM = "Dempster, Laird and Rubin (1977), Maximum likelihood from incomplete data via the EM algorithm"


def _misreading(hint: str, family: str, there: Rewrite, back: Rewrite | None = None) -> Iterator[Mixup]:
    """A family's parameters are read in another convention. `there` converts to it, and `back` from it."""

    def converted(model: Model, rewrite: Rewrite) -> Model:
        return model | {
            "components": [one | rewrite(one) if one["family"] == family else one for one in model["components"]]
        }

    def before(model: Model, *rest: Any) -> tuple[Any, ...]:
        return converted(model, there), *rest

    yield Mixup(hint, [*FUNCTIONS, "mixture_rng"], before)
    yield Mixup(hint, ["mixture_em_step"], before, lambda result, *_: converted(result, back or there))


def _from_zero(model: Model) -> bool:
    return all(one["family"] == "geometric" for one in model["components"])


FROM_ZERO = "The geometric family counts failures from 0; it should count trials from 1."

law = Law(
    "mixture",
    title="Mixture",
    summary="""A draw picks a component by its weight and then comes from that component. Components may be of
        different families, and so differ in support. Cases are laid out by the families, the number of components,
        their separation, and the scale and offset of the data, from which the model follows.""",
    source="McLachlan and Peel (2000), Finite Mixture Models",
    forms=("model", "weights", "n"),  # a few draws might never reach the family that is declined
    operations=[
        Operation(
            "mixture_log_density", MODEL | X, "the log-density at each x; -inf where no component supports it", ["x"]
        ),
        Operation(
            "mixture_posterior", MODEL | X, "the probability of each component at each x: a row for each x", ["x"]
        ),
        Operation("mixture_rng", MODEL | {"n": 5, "rng": RNG}, "n draws", ["n"]),
        Operation(
            "mixture_em_step", MODEL | X | {"weights": np.ones(6)}, "the model after one plain EM step on weighted data"
        ),
        Operation("mixture_object", MODEL, "a distribution with the mixture class API"),
    ],
    mixups=[
        *_misreading(
            "The Gamma scale is used as a rate, which is 1 / scale.", "gamma", lambda c: {"scale": 1 / c["scale"]}
        ),
        *_misreading(
            "The exponential mean is used as a rate, which is 1 / mean.",
            "exponential",
            lambda c: {"mean": 1 / c["mean"]},
        ),
        *_misreading(
            "The Gaussian variance is read as a standard deviation.",
            "gaussian",
            lambda c: {"variance": c["variance"] ** 0.5},
            lambda c: {"variance": c["variance"] ** 2},
        ),
        *_misreading(
            "The Gaussian variance is read as a precision.", "gaussian", lambda c: {"variance": 1 / c["variance"]}
        ),
        *_misreading(
            "The lognormal log_variance is read as a standard deviation.",
            "lognormal",
            lambda c: {"log_variance": c["log_variance"] ** 0.5},
            lambda c: {"log_variance": c["log_variance"] ** 2},
        ),
        *(
            mixup
            for family in ("gamma", "weibull")
            for mixup in _misreading(
                f"The {family.title()} shape and scale are swapped.",
                family,
                lambda c: {"shape": c["scale"], "scale": c["shape"]},
            )
        ),
        *(
            mixup
            for family in ("geometric", "binomial")
            for mixup in _misreading(
                f"The {family} p is read as the chance of failure.", family, lambda c: {"p": 1 - c["p"]}
            )
        ),
        Mixup(
            FROM_ZERO, [*FUNCTIONS, "mixture_em_step"], lambda model, x, *rest: (model, x - _from_zero(model), *rest)
        ),
        Mixup(FROM_ZERO, ["mixture_rng"], after=lambda result, model, *_: np.add(result, _from_zero(model))),
        Mixup(
            "The result is the density; it should be its logarithm.",
            ["mixture_log_density"],
            after=lambda result, *_: np.log(result),
        ),
        Mixup(
            "The result holds logarithms; it should hold probabilities.",
            ["mixture_posterior"],
            after=lambda result, *_: np.exp(result),
        ),
        Mixup(
            "The result is transposed; it should have a row for each x.",
            ["mixture_posterior"],
            after=lambda result, *_: np.transpose(result),
        ),
        Mixup(
            "The new weights are counts; they should sum to 1.",
            ["mixture_em_step"],
            after=lambda result, *_: result | {"weights": np.divide(result["weights"], np.sum(result["weights"]))},
        ),
    ],
)
