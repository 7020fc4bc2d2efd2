"""Far tails, extreme parameters, other forms of input, and invalid parameters."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.evidence.precision import FLOAT32, FLOAT64
from stochcheck.evidence.tolerance import Comparison
from stochcheck.laws.common.operations import require_refusal_of_invalid, unless_nan
from stochcheck.laws.tweedie.cases import CORE, EXTREME
from stochcheck.laws.tweedie.draws import OVERHEAD, sampler
from stochcheck.laws.tweedie.functions import (
    CLOSED_FORMS,
    EACH_FUNCTION,
    ENDS,
    NUMERICAL,
    against_oracle,
    at_each_rate,
    comparison,
    every_level,
)
from stochcheck.laws.tweedie.law import FUNCTIONS, law
from stochcheck.laws.tweedie.oracle import Tweedie
from stochcheck.spec import Choice, Claims, Experiment, Real, Subject, View, close, holds, numbers

OF_Y = FUNCTIONS[:3]
FAR_EXPONENTS = np.array([20.0, 30, 45, 100, 250, 600])

FORMS: dict[str, Callable[[Floats], Any]] = {
    "list": lambda values: values.tolist(),
    "column": lambda values: values[:, None],
    "matrix": lambda values: values.reshape(2, -1),
    "int64": lambda values: values.astype(np.int64),
    "int32": lambda values: values.astype(np.int32),
    "float32": lambda values: values.astype(np.float32),
    "scalar": lambda values: values.item(),
}


@law.numerical(CORE.but(density=0.75, operation=EACH_FUNCTION), *FUNCTIONS, level="strict")
def far_tails(subject: Subject, operation: str, mu: float, phi: float, p: float) -> Claims:
    """Down to probabilities of about 1e-260, the log-density and each tail are right in relative terms. So is the
    tail beyond a quantile."""
    right = Tweedie(mu, phi, p)
    exponents = FAR_EXPONENTS[-np.log(subject.precision.tiny) - 30 > FAR_EXPONENTS]
    low, high = right.at_exponents(exponents, -1), right.at_exponents(exponents, +1)
    low = low[low > right.floor(subject.precision)]
    if operation == "tweedie_logpdf":
        yield from against_oracle(subject, operation, right, np.concatenate([low, high]))
    elif operation == "tweedie_ppf":
        yield from _far_quantiles(subject, right, right.tails(low)[0])
    else:
        upper = operation == "tweedie_sf"
        y = high if upper else np.append(low, 0.0)
        tail = right.tails(y)[upper]
        quantity = "P(Y > y)" if upper else "P(Y <= y)"
        yield close(
            quantity,
            subject.call(operation, y, mu, phi, p),
            tail,
            conditioning=tail * right.log_conditioning(y, np.log(np.maximum(tail, FLOAT64.tiny))),
            at={"y": y},
        )


def _far_quantiles(subject: Subject, right: Tweedie, lower_levels: Floats) -> Claims:
    # Powers of two, so that 1 - q is exact.
    q = np.concatenate([lower_levels[lower_levels > 0], 1 - subject.precision.eps * 2.0 ** np.array([4, 12])])
    y = numbers(subject.tweedie_ppf(q, right.mu, right.phi, right.p), q.shape)
    yield holds(np.all((y >= 0) & (y < np.inf)), "the quantiles", "finite and from 0", y)
    wanted, reached = np.minimum(q, 1 - q), np.where(q < 0.5, *right.tails(y))
    conditioning = wanted * right.conditioning(np.minimum(y, right.at_exponents(FAR_EXPONENTS, +1)[-1]))
    wanted = np.where(np.isnan(reached), np.nan, wanted)
    yield close("the tail beyond the quantile", reached, wanted, conditioning=conditioning, at={"q": q, "y": y})


@law.numerical(
    replace(ENDS.but(0.1, operation=Choice(OF_Y, declinable=True)), examples=at_each_rate(OF_Y, 1e4)),
    *OF_Y,
    level="strict",
    may_refuse=True,
)
def below_zero(subject: Subject, operation: str, mu: float, phi: float, p: float) -> Claims:
    """Below 0 the log-density is -inf, the distribution function 0 and the survival function 1, or the answer is
    NaN or a refusal. The other points of the call are not disturbed."""
    y = np.array([-5 * mu, 0.0, -1e-3 * mu, mu, -1.0])
    yield unless_nan(comparison(operation, subject.call(operation, y, mu, phi, p), Tweedie(mu, phi, p), y), y < 0)


# Libraries change method near the ends of p. A sweep seldom meets that with the other parameters ordinary.
ENDS_OF_P = [{"operation": name, "p": p, "rate": 20.0} for name in FUNCTIONS for p in (1.0001, 1.9999)]


@law.numerical(
    replace(EXTREME.but(density=1, operation=Choice(NUMERICAL, declinable=True)), examples=ENDS_OF_P),
    *NUMERICAL,
    level="strict",
    may_refuse=True,
)
def extreme(subject: Subject, operation: str, mu: float, phi: float, p: float) -> Claims:
    """At valid but extreme parameters every function gives a right answer or refuses."""
    if operation in CLOSED_FORMS:
        yield from CLOSED_FORMS[operation](subject, mu, phi, p)
    else:
        right = Tweedie(mu, phi, p)
        at = every_level(right, subject.precision) if operation == "tweedie_ppf" else None
        yield from against_oracle(subject, operation, right, at)


@law.statistical(
    EXTREME.but(density=0.3, rate=Real(1e-4, 1e6, plain=2.0)), "tweedie_rng", level="strict", may_refuse=True
)
def extreme_draws(subject: Subject, mu: float, phi: float, p: float) -> Experiment:
    """At valid but extreme parameters the sampler follows the law or refuses. Neither its time nor its memory may
    grow with the Poisson rate so far that it runs out."""
    made = replace(sampler(subject, mu, phi, p), cost=OVERHEAD)
    cells = made.partition
    return made.experiment(View.of("draws", cells, cells.shapes(4, stated=True) + cells.tail_sets(), learn=True))


EVERY_FORM = replace(
    CORE.but(
        0.2,
        mu=Real(20, 1e5, plain=20.0),
        rate=Real(0.5, 50, plain=2.0),
        operation=EACH_FUNCTION,
        form=Choice(list(FORMS)),
    ),
    examples=[{"operation": operation, "form": form} for operation in FUNCTIONS for form in FORMS],
)


@law.numerical(EVERY_FORM, *FUNCTIONS, level="strict", may_refuse=True)
def input_forms(subject: Subject, operation: str, mu: float, phi: float, p: float, form: str) -> Claims:
    """Given a list, a scalar, a matrix, integers or single precision, a function answers rightly in that shape, or
    refuses. Single precision in allows single precision out."""
    whole = np.round(mu * np.array([1.0, 0.0, 0.5, 2.0]))
    levels = np.zeros(4) if form.startswith("int") else np.array([0.75, 0.25, 0.5, 0.875])
    at = (levels if operation == "tweedie_ppf" else whole)[: 1 if form == "scalar" else None]
    for claim in against_oracle(subject, operation, Tweedie(mu, phi, p), at, FORMS[form]):
        if form == "float32" and isinstance(claim, Comparison) and subject.precision is FLOAT64:
            yield replace(claim, conditioning=np.multiply(claim.conditioning, FLOAT32.eps / FLOAT64.eps))
        else:
            yield claim


require_refusal_of_invalid(
    law,
    {
        # Wider libraries know Tweedie laws with p above 2, but none of those is a Poisson sum with an atom.
        "p above 2": {"p": 2.5, "only": ["tweedie_params", "tweedie_p0"]},
        "p between 0 and 1": {"p": 0.5},
        "y that is NaN": {"y": np.array([0.5, np.nan])},
        "q that is NaN": {"q": np.array([0.5, np.nan])},
        "negative mu": {"mu": -3.0},
        "negative phi": {"phi": -1.5},
        "mu that is NaN": {"mu": np.nan, "only": ["tweedie_p0", "tweedie_rng", "tweedie_logpdf"]},
        "q above 1": {"q": np.array([1.5])},
        "negative q": {"q": np.array([-0.5])},
    },
)
