"""A family's log-density, two tails and quantiles, each against the oracle. `univariate` declares checks of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stochcheck.arrays import Floats
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.tolerance import ROUNDINGS, Comparison
from stochcheck.families.family import QUANTILES, Family
from stochcheck.spec import Abstain, Case, Claims, Law, Subject, close, holds, numbers
from stochcheck.spec.claims import Held

LEVELS = np.concatenate([QUANTILES[::2], [1 - 1e-9], QUANTILES[1::2]])
FAR_EXPONENTS = np.array([20.0, 30, 45, 100, 250, 600])


@dataclass(frozen=True)
class Functions:
    """The operations that a law has for a family. Each takes its points, and then the family's parameters."""

    law: Law
    family: type[Family]
    closed_forms: Mapping[str, Callable[..., Claims]] = field(default_factory=dict)
    """Operations of the parameters alone, each with its check."""
    plain_density: bool = False
    """Whether the density is an operation too, beside its logarithm."""

    @property
    def names(self) -> list[str]:
        """The log-density, the distribution function, the survival function and the quantile."""
        return [
            f"{self.law.name}_{kind}" for kind in ("logpmf" if self.family.counts else "logpdf", "cdf", "sf", "ppf")
        ]

    @property
    def every(self) -> list[str]:
        return self.names + [self.names[0].replace("_log", "_")] * self.plain_density

    def member(self, case: Case) -> Family:
        return self.family.of(case)

    def claims(
        self,
        subject: Subject,
        operation: str,
        right: Family,
        at: Floats | None = None,
        send: Callable[[Floats], Any] = np.asarray,
    ) -> Claims:
        """Call a function, by default at its usual inputs, and compare. `send` puts the input in another form."""
        if operation in self.closed_forms:
            yield from self.closed_forms[operation](subject, *right.parameters)
            return
        at = usual_inputs(operation, right, subject.precision) if at is None else at
        sent = send(at)
        answer = numbers(subject.call(operation, sent, *right.parameters), np.shape(sent)).ravel()
        if is_quantile(operation):
            yield from _quantiles(answer, right, at, subject.precision)
            return
        yield (claim := comparison(operation, answer, right, at))
        if not is_density(operation):
            yield from _larger_tail(claim.observed, claim.expected, claim.conditioning, subject.precision, claim.at)

    def far_tails(self, subject: Subject, operation: str, right: Family) -> Claims:
        exponents = FAR_EXPONENTS[-np.log(subject.precision.tiny) - 30 > FAR_EXPONENTS]
        low, high = right.at_exponents(exponents, -1), right.at_exponents(exponents, +1)
        low = low[(np.abs(low) > right.floor(subject.precision)) | right.counts]
        low, high = (x[right.resolves(x, subject.precision)] for x in (low, high))
        if is_density(operation):
            yield from self.claims(subject, operation, right, _some(np.concatenate([low, high])))
        elif is_quantile(operation):
            yield from _far_quantiles(subject, operation, right, right.tails(low)[0])
        else:
            upper = operation.endswith("_sf")
            y = high if upper else np.append(low, [0.0] * bool(right.least == 0 and right.admits(np.zeros(1))))
            tail = right.tails(y)[upper]
            conditioning = tail * right.relative_tail_conditioning(y, tail)
            answer = subject.call(operation, _some(y), *right.parameters)
            yield close(_tail_name(upper), answer, tail, conditioning=conditioning, at={"y": y})


def is_density(operation: str) -> bool:
    return operation.endswith(("pdf", "pmf"))


def is_quantile(operation: str) -> bool:
    return operation.endswith("_ppf")


def affordable(levels: Floats, right: Family) -> Floats:
    """Each level takes a search over a series. Where that is very long, a few cost what all do elsewhere."""
    return levels[[0, 4, 7]] if right.terms > 1.1e4 else levels


def most_points(operation: str, right: Family) -> int:
    """As many as plain Python can sum a series for in some seconds. A quantile takes a search, so has fewer."""
    return int((2e5 if is_quantile(operation) else 3e6) / (100 + right.terms))


def every_level(right: Family, precision: Precision) -> Floats:
    # Quantiles just above an atom are minute, and a root finder with an absolute tolerance misses them.
    atom = right.tails(np.array([right.support[0]]))[0]
    return np.append(LEVELS, atom + (1 - atom) * np.array([1e-3, 0.03])).clip(max=right.highest_level(precision))


def usual_inputs(operation: str, right: Family, precision: Precision) -> Floats:
    if is_quantile(operation):
        return affordable(every_level(right, precision), right)
    return _some((x := right.points())[right.resolves(x, precision)])


def _some(x: Floats) -> Floats:
    if not x.size:
        raise Abstain("the format resolves none of the values that would be asked for")
    return x


def comparison(operation: str, answer: Floats, right: Family, y: Floats) -> Comparison:
    """An answer at its natural scale, against the oracle's."""
    distinct, places = np.unique(y, return_inverse=True)
    if is_density(operation):
        values = right.logpdf(distinct)
        conditioning, values = right.log_conditioning(distinct, values)[places], values[places]
        scale = np.maximum(1, np.abs(values))
        if "_log" not in operation:  # It may be made as the exponential of its logarithm.
            density = np.exp(values)
            conditioning = np.where(density > 0, density * (conditioning + scale), 0)
            return close("the density", answer, density, conditioning=conditioning, at={"y": y})
        return close("the log-density", answer, values, scale=scale, conditioning=conditioning, at={"y": y})
    upper = operation.endswith("_sf")
    conditioning = np.where(y < right.support[0], 0.0, right.tail_conditioning(distinct)[places])
    values = right.tails(distinct)[upper][places]
    return close(_tail_name(upper), answer, values, scale=1, conditioning=conditioning, at={"y": y})


def by_row(subject: Subject, operation: str, laws: Sequence[Family], varying: str, rows: int, layout: int) -> Claims:
    """Claim that rows with the parameters of these laws get the answers that each gets alone."""
    rng, distinct = np.random.default_rng([layout, 1]), len(laws)
    logs_of = np.log if is_density(operation) and "_log" not in operation else np.asarray
    rows = max(distinct, min(rows, most_points(operation, min(laws, key=lambda law: law.terms))))
    levels = rng.uniform(0.3, 0.98, distinct)
    y = np.concatenate([one.near_quantiles(levels[[i]]) for i, one in enumerate(laws)])
    if not all(one.admits(y[[i]]) & one.resolves(y[[i]], subject.precision) for i, one in enumerate(laws)):
        raise Abstain("the format does not resolve the middle of these laws")
    if laws[0].admits(np.zeros(1)) and laws[0].least == 0 and not laws[0].counts:
        y[[-1] * (distinct > 2) + [-2] * (distinct > 4)] = 0
    if distinct > 4:
        # Equal inputs need not have equal answers. The lesser y is in the core range of both its rows.
        y[:2], levels[1] = y[:2].min(), levels[0]
    at = np.minimum(levels, [one.highest_level(subject.precision) for one in laws]) if is_quantile(operation) else y
    order = np.concatenate([np.arange(distinct), rng.integers(distinct, size=rows - distinct)])
    alone = np.array([numbers(subject.call(operation, at[[i]], *one.parameters), ()) for i, one in enumerate(laws)])
    together = numbers(subject.call(operation, at[order], *row_arguments(laws, order, varying)), order.shape).copy()
    alone, together = logs_of(alone), logs_of(together)
    for i, one in enumerate(laws if is_quantile(operation) else ()):  # It is judged through the distribution function.
        answers, inverse = np.unique(np.append(together[order == i], alone[i]), return_inverse=True)
        reached = np.where(answers >= one.support_in(subject.precision)[0], one.tails(answers)[0], np.nan)[inverse]
        together[order == i], alone[i] = reached[:-1], reached[-1]
    # Each of the two answers may use its whole tolerance.
    scale, logs = 2 * np.maximum(1, np.abs(alone)), alone * is_density(operation)
    conditioning = 2 * np.concatenate([one.log_conditioning(y[[i]], logs[[i]]) for i, one in enumerate(laws)])
    first = next(iter(vars(laws[0])))
    inputs = {"row": np.arange(rows), "input": at[order], first: np.array([one.parameters[0] for one in laws])[order]}
    yield close(
        f"{operation} by row", together, alone[order], scale=scale[order], conditioning=conditioning[order], at=inputs
    )


def row_arguments(laws: Sequence[Family], rows: Any, varying: str) -> list[Floats | float]:
    """The parameters for those rows of the laws: an array for each that is named as varying, and else a scalar."""
    named = varying.replace(",", "").split()
    return [
        np.array([getattr(law, name) for law in laws])[rows] if name in named else value
        for name, value in vars(laws[0]).items()
    ]


def _tail_name(upper: bool) -> str:
    return "P(Y > y)" if upper else "P(Y <= y)"


def _wanted_quantiles(right: Family) -> str:
    low, high = right.support
    return "finite" + f" and from {low:g}" * (low > -np.inf) + f" up to {high:g}" * (high < np.inf)


def _within_support(answer: Floats, right: Family, q: Floats, unreachable: Any, precision: Precision) -> Held:
    low, high = right.support_in(precision)
    finite = np.isfinite(answer) | (unreachable & (answer > 0)) | right.overflows(precision)
    # By some conventions the quantiles of 0 and 1 are infinite, and by others that of 0 is a count before the first.
    earlier = (answer == -np.inf) | (right.counts & (answer >= -1) & (answer <= low))
    conventional = ((q == 0) & earlier) | ((q == 1) & (answer == np.inf))
    possible = ((answer >= low) & (answer <= high) & finite) | conventional
    return holds(possible.all(), "the quantiles", _wanted_quantiles(right), answer)


def _quantiles(answer: Floats, right: Family, q: Floats, precision: Precision) -> Claims:
    conditioning = right.tail_conditioning(np.fmin(answer, right.near_quantiles(np.array([1 - 1e-9]))))
    # A distribution function that is right to its rounding may never reach a level that close to 1.
    reachable = 1 - q > ROUNDINGS * precision.eps * np.maximum(conditioning, 1)
    yield _within_support(answer, right, q, ~reachable, precision)
    low, high = right.levels_of(np.clip(answer, -precision.huge, precision.huge), precision)
    nearest, known, at = np.clip(q, low, high), np.where(np.isnan(high), np.nan, q), {"q": q, "y": answer}
    yield close("the probability up to the quantile", nearest, known, scale=1, conditioning=conditioning, at=at)
    yield from _larger_tail(q, nearest, conditioning, precision, at)


def _far_quantiles(subject: Subject, operation: str, right: Family, lower_levels: Floats) -> Claims:
    # Powers of two, so that 1 - q is exact.
    q = np.concatenate([lower_levels[lower_levels > 0], 1 - subject.precision.eps * 2.0 ** np.array([4, 12])])
    y = numbers(subject.call(operation, q, *right.parameters), q.shape)
    yield _within_support(y, right, q, False, subject.precision)
    wanted = np.minimum(q, 1 - q)
    reach = 4 * subject.precision.eps * np.abs(y)
    sides = np.nan_to_num([y + reach, y - reach - right.counts], nan=np.nan)
    beyond = np.array([np.where(q < 0.5, *right.tails(side)) for side in sides])
    reached = np.clip(wanted, beyond.min(axis=0), beyond.max(axis=0))
    conditioning = wanted * right.relative_tail_conditioning(
        np.minimum(y, right.at_exponents(FAR_EXPONENTS, +1).max(initial=0)), wanted
    )
    wanted = np.where(np.isnan(reached) | ~right.resolves(y, subject.precision), np.nan, wanted)
    yield close("the tail beyond the quantile", reached, wanted, conditioning=conditioning, at={"q": q, "y": y})


def _larger_tail(
    answer: Floats, right: Floats, conditioning: Any, precision: Precision, at: Mapping[str, ArrayLike]
) -> Claims:
    """Where rounding allows a probability to be off by 1, it still does not allow 0 for 1.

    An error of s in the logs of the terms scales a tail by at most exp(s). So the larger tail T keeps exp(-s) of
    itself if it is summed, and also if it is 1 less the other, provided that T / (1 - T) is at least exp(s).
    """
    step = ROUNDINGS * precision.eps
    growth = np.exp(step * conditioning)
    tail, given = np.maximum(right, 1 - right), np.where(right > 0.5, answer, 1 - answer)
    if (telling := (growth > 2) & (tail >= growth * (1 - tail))).any():
        factor, quantity = (
            np.maximum(tail / (np.maximum(given, 0) + step), 1),
            "the factor by which the larger tail falls short",
        )
        yield close(quantity, factor, np.where(telling, 1.0, np.nan), conditioning=conditioning, at=at)
