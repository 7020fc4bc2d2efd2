"""Each function against the oracle."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stochcheck.arrays import Floats
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.tolerance import RELATIVE_TOLERANCE, ROUNDINGS, Comparison
from stochcheck.laws.common.operations import require_unchanged_arguments
from stochcheck.laws.tweedie.cases import CORE, QUANTILES, points
from stochcheck.laws.tweedie.law import EXAMPLE, FUNCTIONS, law
from stochcheck.laws.tweedie.oracle import Tweedie
from stochcheck.spec import Case, Choice, Claims, Space, Subject, close, fields, holds, numbers, parts
from stochcheck.subjects.faults import Declined, Raised

SERIES = "Dunn and Smyth (2005), Series evaluation of Tweedie exponential dispersion model densities"
LEVELS = np.concatenate([QUANTILES[::2], [1 - 1e-9], QUANTILES[1::2]])
EACH_FUNCTION = Choice(FUNCTIONS, declinable=True)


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


@law.numerical(
    CORE,
    "tweedie_logpdf",
    formula="f(y) = sum over n of Poisson(n; rate) Gamma(y; n shape, scale)",
    source=SERIES,
    sharpen=True,
)
def logpdf(subject: Subject, mu: float, phi: float, p: float) -> Claims:
    """The log-density is the log of the Poisson mixture of Gamma densities, and of the atom at 0."""
    yield from against_oracle(subject, "tweedie_logpdf", Tweedie(mu, phi, p))


@law.numerical(
    CORE,
    "tweedie_cdf",
    formula="F(y) = exp(-rate) + sum over n of Poisson(n; rate) P(n shape, y / scale)",
    sharpen=True,
)
def cdf(subject: Subject, mu: float, phi: float, p: float) -> Claims:
    """The distribution function is the atom plus the Poisson mixture of Gamma distribution functions."""
    yield from against_oracle(subject, "tweedie_cdf", Tweedie(mu, phi, p))


@law.numerical(CORE, "tweedie_sf", formula="S(y) = 1 - F(y)", sharpen=True)
def sf(subject: Subject, mu: float, phi: float, p: float) -> Claims:
    """The survival function is the probability of exceeding y."""
    yield from against_oracle(subject, "tweedie_sf", Tweedie(mu, phi, p))


@law.numerical(CORE.but(density=0.5), "tweedie_ppf", formula="F(y-) <= q <= F(y)", sharpen=True)
def ppf(subject: Subject, mu: float, phi: float, p: float) -> Claims:
    """The quantile of q is a point at which the true distribution function reaches q; inside the atom it is 0."""
    yield from against_oracle(subject, "tweedie_ppf", Tweedie(mu, phi, p))


def at_each_rate(operations: Sequence[str], *rates: float) -> list[Case]:
    """The worked example, and a plain case at each of these rates, for each operation."""
    cases = [EXAMPLE, *({"mu": 1.0, "p": 1.5, "rate": rate} for rate in rates)]
    return [case | {"operation": name} for case in cases for name in operations]


def at_each_end(cases: Space, *names: str) -> list[Case]:
    """Each function at both ends of these axes. Pairs of extremes alone would give each end to only one function."""
    ends = [{name: end} for name in names for end in cases.axes[name].landmarks()[:2]]
    return [end | {"operation": name} for end in ends for name in FUNCTIONS]


ENDS = replace(CORE.but(density=0.25, operation=EACH_FUNCTION), examples=at_each_rate(FUNCTIONS, 1e4))


@law.numerical(ENDS, *FUNCTIONS)
def endpoints(subject: Subject, operation: str, mu: float, phi: float, p: float) -> Claims:
    """At 0 the log-density, the distribution function and the survival function give the atom. The quantile of 0, and
    of any level inside the atom, is 0. That of 1 is refused, or has all the probability below it."""
    right = Tweedie(mu, phi, p)
    if operation != "tweedie_ppf":
        yield from against_oracle(subject, operation, right, np.array([0.0, mu]))
        return
    q = np.exp(-right.rate) * np.array([0.0, 0.5])
    y = numbers(subject.tweedie_ppf(q, mu, phi, p), q.shape)
    # Where the atom is below the tolerance on a probability, only the quantile of 0 itself is pinned down.
    negligible = q[1] < max(RELATIVE_TOLERANCE["core"], ROUNDINGS * subject.precision.eps)
    yield holds(y[0] == 0 and (y[1] == 0 or negligible), "the quantiles inside the atom", "0", y)
    with suppress(Raised, Declined):
        yield from against_oracle(subject, operation, right, np.array([0.5, 1.0]))


CLOSED_FORMS = {"tweedie_params": params, "tweedie_mean_var": mean_var, "tweedie_p0": p0}
NUMERICAL = (*CLOSED_FORMS, *FUNCTIONS)

require_unchanged_arguments(
    law,
    CORE,
    lambda mu, phi, p, **_: {"y": np.array([mu, 0, mu / 2]), "q": LEVELS[[4, 0, 2]], "mu": mu, "phi": phi, "p": p},
)


def affordable(levels: Floats, right: Tweedie) -> Floats:
    """Each level takes a search over a series. Past the range of rates, a few cost what all do at its end."""
    return levels[[0, 4, 7]] if right.rate > 1.1e4 else levels


def most_points(operation: str, rate: float) -> int:
    """As many as plain Python can sum a series for in some seconds. A quantile takes a search, so has fewer."""
    return int((2e5 if operation == "tweedie_ppf" else 3e6) / (100 + rate))


def every_level(right: Tweedie, precision: Precision) -> Floats:
    # Quantiles just above the atom are minute, and a root finder with an absolute tolerance misses them.
    atom = np.exp(-right.rate)
    return np.append(LEVELS, atom + (1 - atom) * np.array([1e-3, 0.03])).clip(max=right.highest_level(precision))


def usual_inputs(operation: str, right: Tweedie, precision: Precision) -> Floats:
    return affordable(every_level(right, precision), right) if operation == "tweedie_ppf" else points(right)


def against_oracle(
    subject: Subject,
    operation: str,
    right: Tweedie,
    at: Floats | None = None,
    send: Callable[[Floats], Any] = np.asarray,
) -> Claims:
    """Call one of the four functions and compare. `send` puts the input in another form."""
    at = usual_inputs(operation, right, subject.precision) if at is None else at
    sent = send(at)
    answer = numbers(subject.call(operation, sent, right.mu, right.phi, right.p), np.shape(sent)).ravel()
    if operation == "tweedie_ppf":
        conditioning = right.tail_conditioning(np.fmin(answer, right.near_quantiles(np.array(1 - 1e-9))))
        # A distribution function that is right to its rounding may never reach a level that close to 1.
        reachable = 1 - at > ROUNDINGS * subject.precision.eps * np.maximum(conditioning, 1)
        possible = (answer >= 0) & ((answer < np.inf) | ~reachable)
        yield holds(possible.all(), "the quantiles", "finite and from 0", answer)
        low, high = jump_at(np.minimum(answer, 1 / subject.precision.tiny), right, subject)
        at_y = {"q": at, "y": answer}
        yield close(
            "the probability up to the quantile",
            np.clip(at, low, high),
            np.where(np.isnan(high), np.nan, at),
            scale=1,
            conditioning=conditioning,
            at=at_y,
        )
        yield from larger_tail(at, np.clip(at, low, high), conditioning, subject.precision, at_y)
        return
    yield (claim := comparison(operation, answer, right, at))
    if operation != "tweedie_logpdf":
        yield from larger_tail(claim.observed, claim.expected, right.tail_conditioning(at), subject.precision, claim.at)


def larger_tail(
    answer: Floats, right: Floats, conditioning: Floats, precision: Precision, at: Mapping[str, ArrayLike]
) -> Claims:
    """Where rounding allows a probability to be off by 1, it still does not allow 0 for 1.

    An error of s in the logs of the terms scales a tail by at most exp(s). So the larger tail T keeps exp(-s) of
    itself if it is summed, and also if it is 1 less the other, provided that T / (1 - T) is at least exp(s).
    """
    step = ROUNDINGS * precision.eps
    growth = np.exp(step * conditioning)
    tail, given = np.maximum(right, 1 - right), np.where(right > 0.5, answer, 1 - answer)
    if (telling := (growth > 2) & (tail >= growth * (1 - tail))).any():
        factor = np.maximum(tail / (np.maximum(given, 0) + step), 1)
        yield close(
            "the factor by which the larger tail falls short",
            factor,
            np.where(telling, 1.0, np.nan),
            conditioning=conditioning,
            at=at,
        )


def jump_at(y: Floats, right: Tweedie, subject: Subject) -> tuple[Floats, Floats]:
    """The levels of which y is a quantile: one, or all that the atom and underflow account for. NaN if unknown."""
    floor = right.floor(subject.precision)
    distinct, places = np.unique(np.maximum(y, floor), return_inverse=True)
    reached = right.tails(distinct)[0][places]
    return np.where(y <= floor, 0.0, reached), reached


def comparison(operation: str, answer: Floats, right: Tweedie, y: Floats) -> Comparison:
    """An answer at its natural scale, against the oracle's."""
    distinct, places = np.unique(y, return_inverse=True)
    if operation == "tweedie_logpdf":
        values = right.logpdf(distinct)[places]
        return close(
            "the log-density",
            answer,
            values,
            scale=np.maximum(1, np.abs(values)),
            conditioning=right.log_conditioning(y, values),
            at={"y": y},
        )
    upper = operation == "tweedie_sf"
    values = right.tails(distinct)[upper][places]
    conditioning = np.where(y < 0, 0.0, right.tail_conditioning(y))
    return close("P(Y > y)" if upper else "P(Y <= y)", answer, values, scale=1, conditioning=conditioning, at={"y": y})
