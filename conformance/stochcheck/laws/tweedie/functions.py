"""The closed forms, the atom, and the cases at which the four functions get the checks of any family."""

from contextlib import suppress

import numpy as np

from stochcheck.evidence.tolerance import RELATIVE_TOLERANCE, ROUNDINGS
from stochcheck.families.tweedie import Tweedie
from stochcheck.laws.common import univariate
from stochcheck.laws.common.functions import Functions
from stochcheck.laws.tweedie.cases import CORE, EXTREME
from stochcheck.laws.tweedie.law import EXAMPLE, FUNCTIONS, law
from stochcheck.spec import Case, Claims, Real, Subject, close, fields, holds, numbers, parts
from stochcheck.subjects.faults import Declined, Raised


@law.numerical(
    CORE,
    "tweedie_params",
    formula="rate = mu^(2-p) / (phi (2-p)); shape = (2-p) / (p-1); scale = phi (p-1) mu^(p-1)",
    sharpen=True,
)
def params(subject: Subject, mu: float, phi: float, p: float) -> Claims:
    """The Poisson rate and the Gamma shape and scale are those that give mean mu and variance phi mu^p."""
    right, names = Tweedie(mu, phi, p), ("the Poisson rate", "the Gamma shape", "the Gamma scale")
    answers = parts(subject.tweedie_params(mu, phi, p), *names)
    for name, answer, value in zip(names, answers, (right.rate, right.shape, right.scale), strict=True):
        yield close(name, answer, value, conditioning=value * right.parameter_conditioning)


@law.numerical(CORE, "tweedie_mean_var", formula="E Y = mu; Var Y = phi mu^p", sharpen=True)
def mean_var(subject: Subject, mu: float, phi: float, p: float) -> Claims:
    """The stated mean is mu and the stated variance is phi mu^p."""
    right = Tweedie(mu, phi, p)
    mean, variance = fields(subject.tweedie_mean_var(mu, phi, p), "mean", "var")
    # Either may be put together from the rate, shape and scale. Rounding p then drops out, but not the cancellation
    # in a shape that is taken as 1 / (p - 1) - 1.
    conditioning = 1 + 2 * abs(np.log(mu)) + 1 / (2 - p)
    yield close("the mean", mean, mu, conditioning=mu * conditioning)
    yield close("the variance", variance, right.variance, conditioning=right.variance * conditioning)


@law.numerical(CORE, "tweedie_p0", formula="P(Y = 0) = exp(-rate)", sharpen=True)
def p0(subject: Subject, mu: float, phi: float, p: float) -> Claims:
    """The stated probability of an exact zero is the chance of no jumps."""
    right = Tweedie(mu, phi, p)
    atom = np.exp(-right.rate)
    conditioning = atom * right.rate * right.parameter_conditioning
    yield close("P(Y = 0)", subject.tweedie_p0(mu, phi, p), atom, scale=1, conditioning=conditioning)


functions = Functions(law, Tweedie, {"tweedie_params": params, "tweedie_mean_var": mean_var, "tweedie_p0": p0})

univariate.require_right_values(
    functions,
    CORE,
    {
        "logpdf": {
            "statement": "The log-density is the log of the Poisson mixture of Gamma densities, and of the atom at 0.",
            "formula": "f(y) = sum over n of Poisson(n; rate) Gamma(y; n shape, scale)",
            "source": "Dunn and Smyth (2005), Series evaluation of Tweedie exponential dispersion model densities",
        },
        "cdf": {"formula": "F(y) = exp(-rate) + sum over n of Poisson(n; rate) P(n shape, y / scale)"},
        "sf": {"formula": "S(y) = 1 - F(y)"},
        "ppf": {"formula": "F(y-) <= q <= F(y)"},
    },
)


def at_rates(*rates: float) -> list[Case]:
    return [{"mu": 1.0, "p": 1.5, "rate": rate} for rate in rates]


@law.numerical(univariate.visiting(CORE, FUNCTIONS, 0.25, [EXAMPLE, *at_rates(1e4)]), *FUNCTIONS)
def endpoints(subject: Subject, operation: str, mu: float, phi: float, p: float) -> Claims:
    """At 0 the log-density, the distribution function and the survival function give the atom. The quantile of 0, and
    of any level inside the atom, is 0. That of 1 is refused, or has all the probability below it."""
    right = Tweedie(mu, phi, p)
    if operation != "tweedie_ppf":
        yield from functions.claims(subject, operation, right, np.array([0.0, mu]))
        return
    q = np.exp(-right.rate) * np.array([0.0, 0.5])
    y = numbers(subject.tweedie_ppf(q, mu, phi, p), q.shape)
    # Where the atom is below the tolerance on a probability, only the quantile of 0 itself is pinned down.
    negligible = q[1] < max(RELATIVE_TOLERANCE["core"], ROUNDINGS * subject.precision.eps)
    yield holds(y[0] == 0 and (y[1] == 0 or negligible), "the quantiles inside the atom", "0", y)
    with suppress(Raised, Declined):
        yield from functions.claims(subject, operation, right, np.array([0.5, 1.0]))


univariate.require_of_calls(
    functions,
    CORE,
    spread=at_rates(0.01, 100.0, 1e4),
    long=[*at_rates(40.0, 1e3), *univariate.at_each_end(CORE, "mu", "p", "rate")],
)
univariate.require_strictly(
    functions, CORE, EXTREME, whole=CORE.but(mu=Real(20, 1e5, plain=20.0), rate=Real(0.5, 50, plain=2.0))
)
