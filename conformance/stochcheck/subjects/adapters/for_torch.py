"""torch.distributions, in its default precision."""

from typing import Any

import numpy as np
import torch
from torch import distributions as laws

PRECISION = "float32"

# Each family's class, and its arguments. They are converted in double precision, and then rounded once.
_FAMILIES: Any = {
    "gaussian": (laws.Normal, lambda mean, variance: {"loc": mean, "scale": np.sqrt(variance)}),
    "lognormal": (laws.LogNormal, lambda mean, variance: {"loc": mean, "scale": np.sqrt(variance)}),
    "exponential": (laws.Exponential, lambda mean: {"rate": 1 / mean}),
    "gamma": (laws.Gamma, lambda shape, scale: {"concentration": shape, "rate": 1 / scale}),
    "weibull": (laws.Weibull, lambda shape, scale: {"concentration": shape, "scale": scale}),
    "beta": (laws.Beta, lambda a, b: {"concentration1": a, "concentration0": b}),
    "student_t": (laws.StudentT, lambda df: {"df": df}),
    "pareto": (laws.Pareto, lambda shape, scale: {"alpha": shape, "scale": scale}),
    "von_mises": (laws.VonMises, lambda kappa: {"loc": 0, "concentration": kappa}),
    "poisson": (laws.Poisson, lambda rate: {"rate": rate}),
    "binomial": (laws.Binomial, lambda trials, p: {"total_count": trials, "probs": p}),
    # Its `probs` is 1 - p, which would lose a small p.
    "negative_binomial": (laws.NegativeBinomial, lambda r, p: {"total_count": r, "logits": np.log1p(-p) - np.log(p)}),
    "geometric": (laws.Geometric, lambda p: {"probs": p}),
    "categorical": (laws.Categorical, lambda probabilities: {"probs": probabilities}),
    "dirichlet": (laws.Dirichlet, lambda alpha: {"concentration": alpha}),
    "multinomial": (laws.Multinomial, lambda trials, probabilities: {"total_count": trials, "probs": probabilities}),
    "multivariate_gaussian": (laws.MultivariateNormal, lambda mean, matrix: {"loc": mean, "covariance_matrix": matrix}),
}
_COUNTS = ("poisson", "binomial", "negative_binomial", "geometric", "categorical", "multinomial")


def _tensor(values: Any) -> Any:
    return torch.tensor(values, dtype=torch.get_default_dtype())


def _seed(rng: np.random.Generator) -> None:
    """`torch.manual_seed` keeps 32 bits on the CPU, so this fills the global generator's whole state."""
    state = torch.Generator().get_state()
    state[24 : 24 + 624 * 8] = torch.from_numpy(rng.integers(2**32, size=624, dtype=np.uint64).view(np.uint8))
    torch.set_rng_state(state)


def _operations(family: str, kind: Any, arguments: Any) -> Any:
    start = int(family == "geometric")  # It counts the failures.

    def law(parameters: Any) -> Any:
        given = arguments(*parameters)
        whole = {"total_count": given.pop("total_count")} if family == "multinomial" else {}
        return kind(**whole, **{name: _tensor(value) for name, value in given.items()})

    def sample(*given: Any) -> Any:
        *parameters, n, rng = given
        made = law(parameters)
        _seed(rng)
        return made.sample(() if made.batch_shape else (n,)).double() + start

    def function(method: str) -> Any:
        return lambda x, *parameters: getattr(law(parameters), method)(_tensor(x - start))

    methods = {"logpmf" if family in _COUNTS else "logpdf": "log_prob", "cdf": "cdf", "ppf": "icdf"}
    own = {name: m for name, m in methods.items() if getattr(kind, m) is not getattr(laws.Distribution, m)}
    return {f"{family}_rng": sample, **{f"{family}_{name}": function(method) for name, method in own.items()}}


for _family, (_kind, _arguments) in _FAMILIES.items():
    globals().update(_operations(_family, _kind, _arguments))
