"""What is required of any family's functions. A law gives the cases, and adds only what is its own."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.polynomial.legendre import leggauss

from stochcheck.arrays import Floats
from stochcheck.laws.common.forms import FORMS, in_form
from stochcheck.laws.common.functions import (
    LEVELS,
    Functions,
    affordable,
    comparison,
    every_level,
    is_density,
    is_quantile,
    most_points,
    usual_inputs,
)
from stochcheck.laws.common.operations import NUDGE, nudge, require_own_answers, require_unchanged_arguments, unless_nan
from stochcheck.spec import Abstain, Case, Choice, Claims, Space, Subject, close, numbers
from stochcheck.spec.requirement import Terms
from stochcheck.subjects.faults import Declined, Raised

STATEMENTS = (
    "The log-density is that of the law.",
    "The distribution function is the probability of y or less.",
    "The survival function is the probability of exceeding y.",
    "The quantile of q is a point at which the true distribution function reaches q.",
)
BATCHES: dict[str, Callable[[Floats], Floats]] = {
    "one point": lambda at: at[:1],
    "ascending": np.sort,
    "descending": lambda at: np.sort(at)[::-1],
    "each twice": lambda at: np.repeat(at, 2),
    "all equal": lambda at: np.full(3, at[0]),
    "no zero": lambda at: at[at != 0],
    "far apart": lambda at: np.array([at[at != 0].min(), at.max()]),
    "the middle and far out": lambda at: np.array([np.sort(at)[len(at) // 2], at.max()]),
}
LONG, LONG_QUANTILES = 2**12 + 1001, 2**10 + 101
"""Past the sizes at which code starts to work in blocks or to interpolate. A quantile takes a search, so has fewer."""


def visiting(cases: Space, operations: Sequence[str], density: float, examples: Sequence[Case] = ()) -> Space:
    """A space whose cases each call one of the operations. Every operation meets every example."""
    each = [case | {"operation": name} for case in examples for name in operations]
    return replace(cases.but(density, operation=Choice(operations, declinable=True)), examples=each)


def at_each_end(cases: Space, *names: str) -> list[Case]:
    """Both ends of these axes. Pairs of extremes alone would give each end to only one function."""
    return [{name: end} for name in names for end in cases.axes[name].landmarks()[:2]]


def require_right_values(functions: Functions, cases: Space, terms: Mapping[str, Terms] | None = None) -> None:
    """Each function against the oracle. `terms` may give a check, by its name, a formula and its own words."""

    def declare(operation: str, statement: str) -> None:
        name, space = operation.rpartition("_")[2], cases.but(cases.density / 2) if is_quantile(operation) else cases
        stated: Terms = {"name": name, "statement": statement, **(terms or {}).get(name, {})}

        @functions.law.numerical(space, operation, sharpen=True, **stated)
        def check(subject: Subject, **case: Any) -> Claims:
            return functions.claims(subject, operation, functions.member(case))

    for operation, statement in zip(functions.names, STATEMENTS, strict=True):
        declare(operation, statement)


def require_of_calls(functions: Functions, cases: Space, spread: Sequence[Case], long: Sequence[Case]) -> None:
    """Code keeps its caches and short cuts for where it is slow, so every function meets each of the `spread` cases,
    and in a long call each of the `long` ones. The quick profile keeps only the first example of `cases`."""
    law, names, first = functions.law, functions.names, cases.examples[:1] or [{}]
    cases = replace(cases, costly=lambda case: not first[0].items() <= case.items())

    @law.numerical(visiting(cases, names, 0.1, [*first, *spread]), *names)
    def batches(subject: Subject, operation: str, **case: Any) -> Claims:
        """A point gets the right answer whatever comes with it: alone, sorted either way, repeated, or with a wide gap
        to the next."""
        right = functions.member(case)
        at = usual_inputs(operation, right, subject.precision)
        for arrange in BATCHES.values() if at.any() else ():
            yield from functions.claims(subject, operation, right, arrange(at))

    @law.numerical(replace(visiting(cases, names, 0.1, [*first, *long]), swept=False), *names)
    def many_points(subject: Subject, operation: str, **case: Any) -> Claims:
        """In a call with thousands of points, or fewer where the series is long, each still gets the right answer, in
        its place."""
        right = functions.member(case)
        if (size := min(LONG_QUANTILES if is_quantile(operation) else LONG, most_points(operation, right))) < 10:
            raise Abstain("a plain series could not be summed at many points in one call here")
        at = subject.chance.choice(usual_inputs(operation, right, subject.precision), size)
        yield from functions.claims(subject, operation, right, at)

    every = [*functions.closed_forms, *names]

    @law.numerical(visiting(cases, every, 0.1, [*first, *spread]), *every)
    def successive_calls(subject: Subject, operation: str, **case: Any) -> Claims:
        """An answer is right just after a call that differs only in one parameter, even if only slightly."""
        right = functions.member(case)
        at = usual_inputs(operation, right, subject.precision)
        yield from functions.claims(subject, operation, right, at)
        steps = [(other, at) for other in right.nudged(NUDGE)]
        if (step := nudge(subject.precision)) != NUDGE:
            steps += [(other, usual_inputs(operation, other, subject.precision)) for other in right.strides(step)]
        for other, at in steps:
            with suppress(Raised, Declined):  # From the end of a range, a step may leave it.
                yield from functions.claims(subject, operation, other, at)

    def arguments(**case: Any) -> Case:
        points = next(iter(next(one for one in law.operations if one.name == names[0]).example))
        y = functions.member(case).points()
        return case | {points: y[[0, len(y) // 2 + 1, 1 % len(y)]] if len(y) > 2 else y, "q": LEVELS[[4, 0, 2]]}

    require_own_answers(law)
    require_unchanged_arguments(law, cases, arguments)


def require_identities(functions: Functions, cases: Space) -> None:
    """The functions against each other. Each side may use its whole tolerance, so these allow the sum."""
    law, (logpdf, cdf, sf, ppf), some = functions.law, functions.names, cases.but(density=0.2)

    def ask(subject: Subject, operation: str, at: Floats, case: Case) -> Floats:
        return numbers(subject.call(operation, at, *functions.member(case).parameters), at.shape)

    @law.numerical(some, cdf, sf, formula="F(y) + S(y) = 1", oracle=False)
    def complement(subject: Subject, **case: Any) -> Claims:
        """The distribution and survival functions sum to 1."""
        right = functions.member(case)
        total = ask(subject, cdf, y := right.points(), case) + ask(subject, sf, y, case)
        yield close("their sum", total, np.ones_like(y), scale=2, conditioning=2 * right.conditioning(y), at={"y": y})

    if functions.family.counts:
        return

    @law.numerical(some, cdf, ppf, formula="F(Q(q)) = q, for q above any atom", oracle=False)
    def round_trip(subject: Subject, **case: Any) -> Claims:
        """The distribution function undoes the quantile."""
        right = functions.member(case)
        atom = right.levels_of(np.array([right.least]), subject.precision)[1]
        q = np.minimum(atom + (1 - atom) * affordable(LEVELS, right), right.highest_level(subject.precision))
        y, top = ask(subject, ppf, q, case), right.near_quantiles(np.array([1 - 1e-9]))
        infinite = y == np.inf  # No distribution function need take that. `ppf` judges whether it is right.
        reached = np.where(infinite, 1.0, ask(subject, cdf, np.where(infinite, top, y), case))
        yield close(
            "F(Q(q))", reached, q, scale=2, conditioning=2 * right.conditioning(np.minimum(y, top)), at={"q": q}
        )

    @law.numerical(some, logpdf, cdf, formula="F(b) - F(a) = integral of f from a to b", oracle=False)
    def integral(subject: Subject, **case: Any) -> Claims:
        """The density integrates to the rise of the distribution function."""
        right, (nodes, weights) = functions.member(case), leggauss(12)
        centre = float(right.near_quantiles(np.array([0.8]))[0])
        # Within half the density's finest feature, and a quarter of the way to its end, 12 nodes are exact to 1e-15.
        reach = min(right.finest_feature(centre) / 2, (centre - right.least) / 4)
        y, ends = centre + reach * nodes, centre + reach * np.array([-1.0, 1.0])
        area = reach * weights @ np.exp(ask(subject, logpdf, y, case))
        rise = np.nan_to_num(np.diff(ask(subject, cdf, ends, case))[0], nan=-1.0)
        scale = 2 + np.maximum(1, np.abs(right.logpdf(y))).max()
        yield close("the density's integral", area, rise, scale=scale, conditioning=3 * right.conditioning(ends)[1])

    @law.numerical(visiting(some, [logpdf, cdf, sf], 0.2, cases.examples[:1]), logpdf, cdf, sf, oracle=False)
    def scaling(subject: Subject, operation: str, **case: Any) -> Claims:
        """A change of units changes the parameters as it should, and nothing else."""
        right = functions.member(case)
        y, factor = right.points(), 64.0 if right.points()[0] < 1e3 else 1 / 64
        before = ask(subject, operation, y, case)
        after = ask(subject, operation, factor * y, vars(right.mapped(factor, 0.0)))
        scale, conditioning = np.full_like(y, 2.0), right.conditioning(y)
        if is_density(operation):
            logs = right.logpdf(y)
            scale, conditioning = 2 * np.maximum(1, np.abs(logs)) + abs(np.log(factor)), right.log_conditioning(y, logs)
            after = after + np.where(y != right.least, np.log(factor), 0)
        yield close(
            f"{operation} in other units", after, before, scale=scale, conditioning=2 * conditioning, at={"y": y}
        )


def require_strictly(functions: Functions, cases: Space, extreme: Space, whole: Space) -> None:
    """`extreme` has valid parameters far outside the core, and `whole` laws that whole numbers can resolve."""
    law, names = functions.law, functions.names

    @law.numerical(visiting(cases, names, 0.75, cases.examples[:1]), *names, level="strict")
    def far_tails(subject: Subject, operation: str, **case: Any) -> Claims:
        """Down to probabilities of about 1e-260, the log-density and each tail are right in relative terms. So is the
        tail beyond a quantile."""
        return functions.far_tails(subject, operation, functions.member(case))

    if functions.family.least > -np.inf:
        space = visiting(cases, names[:3], 0.1, [*cases.examples[:1], *at_each_end(cases, *cases.ranged)[-1:]])

        @law.numerical(space, *names[:3], level="strict", may_refuse=True)
        def below_zero(subject: Subject, operation: str, **case: Any) -> Claims:
            """Below 0 the log-density is -inf, the distribution function 0 and the survival function 1, or the answer
            is NaN or a refusal. The other points of the call are not disturbed."""
            right = functions.member(case)
            inside = right.points()[0]
            y = np.array([-5 * inside, 0.0, -1e-3 * inside, inside, -1.0])
            y = y[(y != 0) | right.admits(y)]
            yield unless_nan(comparison(operation, subject.call(operation, y, *right.parameters), right, y), y < 0)

    every = [*functions.closed_forms, *names]

    @law.numerical(
        visiting(extreme, every, 1, extreme.examples), *every, name="extreme", level="strict", may_refuse=True
    )
    def at_extremes(subject: Subject, operation: str, **case: Any) -> Claims:
        """At valid but extreme parameters every function gives a right answer or refuses."""
        right = functions.member(case)
        at = every_level(right, subject.precision) if is_quantile(operation) else None
        return functions.claims(subject, operation, right, at)

    each_form = visiting(whole.but(form=Choice(list(FORMS))), names, 0.2, [{"form": form} for form in FORMS])

    @law.numerical(each_form, *names, level="strict", may_refuse=True)
    def input_forms(subject: Subject, operation: str, form: str, **case: Any) -> Claims:
        """Given a list, a scalar, a matrix, integers or single precision, a function answers rightly in that shape, or
        refuses. Single precision in allows single precision out."""
        right, levels = functions.member(case), np.array([0.75, 0.25, 0.5, 0.875])
        y = np.ceil(right.near_quantiles(levels)) * np.where(right.admits(np.zeros(4)), [1, 0, 1, 1], 1)
        at = (levels * (not form.startswith("int")) if is_quantile(operation) else y)[: 1 if form == "scalar" else None]
        return in_form(form, subject, functions.claims(subject, operation, right, at, FORMS[form]))
