"""What is required of any family's functions. A law gives the cases, and adds only what is its own."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.families.family import Family
from stochcheck.laws.common.forms import FORMS, in_form, precision_of
from stochcheck.laws.common.functions import (
    LEVELS,
    Functions,
    comparison,
    every_level,
    is_quantile,
    most_points,
    usual_inputs,
)
from stochcheck.laws.common.operations import NUDGE, nudge, require_own_answers, require_unchanged_arguments, unless_nan
from stochcheck.spec import Abstain, Case, Choice, Claims, Sample, Space, Subject, numbers
from stochcheck.spec.requirement import Terms
from stochcheck.subjects.faults import Declined, Raised

STATEMENTS = (
    "The log-density is that of the law.",
    "The distribution function is the probability of y or less.",
    "The survival function is the probability of exceeding y.",
    "The quantile of q is a point at which the true distribution function reaches q.",
    "The density is that of the law, in relative terms.",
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


def require_right_values(
    functions: Functions, cases: Space, terms: Mapping[str, Terms] | None = None, sample: Sample | None = None
) -> None:
    """Each function against the oracle. `terms` may give a check, by its name, a formula and its own words."""

    def declare(operation: str, statement: str) -> None:
        name, space = (
            operation.rpartition("_")[2],
            cases.but(cases.density / 2) if is_quantile(operation) and not sample else cases,
        )
        stated: Terms = {"name": name, "statement": statement, **(terms or {}).get(name, {})}

        @functions.law.numerical(space, operation, sharpen=True, sample=sample, **stated)
        def check(subject: Subject, **case: Any) -> Claims:
            return functions.claims(subject, operation, functions.member(case))

    for operation, statement in zip(functions.every, STATEMENTS, strict=False):
        declare(operation, statement)


def require_of_calls(
    functions: Functions, cases: Space, spread: Sequence[Case], long: Sequence[Case], density: float = 0.1
) -> None:
    """Code keeps its caches and short cuts for where it is slow, so every function meets each of the `spread` cases,
    and in a long call each of the `long` ones. The quick profile keeps only the first example of `cases`."""
    law, names, first = functions.law, functions.every, cases.examples[:1] or [{}]
    cases = replace(cases, costly=lambda case: not first[0].items() <= case.items())

    @law.numerical(visiting(cases, names, density, [*first, *spread]), *names)
    def batches(subject: Subject, operation: str, **case: Any) -> Claims:
        """A point gets the right answer whatever comes with it: alone, sorted either way, repeated, or with a wide gap
        to the next."""
        right = functions.member(case)
        at = usual_inputs(operation, right, subject.precision)
        for arrange in BATCHES.values() if at.any() else [np.asarray]:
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

    @law.numerical(visiting(cases, every, density, [*first, *spread]), *every)
    def successive_calls(subject: Subject, operation: str, **case: Any) -> Claims:
        """An answer is right just after a call that differs only in one parameter, even if only slightly."""
        right = functions.member(case)
        at = usual_inputs(operation, right, subject.precision)
        yield from functions.claims(subject, operation, right, at)
        steps: list[tuple[Family, Floats | None]] = [(other, at) for other in right.nudged(NUDGE)]
        if (step := nudge(subject.precision)) != NUDGE:
            steps += [(other, None) for other in right.strides(step)]
        for other, inputs in steps:
            with suppress(Raised, Declined, Abstain):  # From the end of a range, a step may leave it.
                yield from functions.claims(subject, operation, other, inputs)

    def arguments(**case: Any) -> Case:
        points = next(iter(next(one for one in law.operations if one.name == names[0]).example))
        right = functions.member(case)
        y = right.points()
        return vars(right) | {points: y[np.array([0, len(y) // 2 + 1, 1]) % len(y)], "q": LEVELS[[4, 0, 2]]}

    require_own_answers(law)
    require_unchanged_arguments(law, cases, arguments)


def require_strictly(
    functions: Functions, cases: Space, extreme: Space, whole: Space, outside: str = "below_zero"
) -> None:
    """`extreme` has valid parameters far outside the core, and `whole` laws that whole numbers can resolve."""
    law, names = functions.law, functions.every

    @law.numerical(visiting(cases, names, 0.75, cases.examples[:1]), *names, level="strict")
    def far_tails(subject: Subject, operation: str, **case: Any) -> Claims:
        """Down to probabilities of about 1e-260, the log-density and each tail are right in relative terms. So is the
        tail beyond a quantile."""
        return functions.far_tails(subject, operation, functions.member(case))

    of_values = [name for name in names if not is_quantile(name)]
    examples = [*cases.examples[:1], *at_each_end(cases, *cases.ranged)[-1:]]

    def beyond_the_support(subject: Subject, operation: str, **case: Any) -> Claims:
        """Outside the support, and between two counts, the density is 0 and each tail is flat, or the answer is NaN or
        a refusal. The other points of the call are not disturbed."""
        right = functions.member(case)
        (low, high), inside = right.support, usual_inputs(operation, right, subject.precision)[:2]
        gaps = np.array([1.0, 5.0]) * max(1.0, abs(inside[0]), abs(low) if low > -np.inf else 0)
        beyond = np.concatenate(
            [np.floor(low - gaps), np.ceil(high + gaps), [low - 1e-3 * gaps[0]] * (not right.counts)]
        )
        beyond = np.append(beyond, inside[np.abs(inside) < 1e6] + 0.5) if right.counts else beyond
        y = np.concatenate(
            [inside[:1], beyond[np.isfinite(beyond)], inside[1:], [0.0] * bool(low == 0 and right.admits(np.zeros(1)))]
        )
        answer = numbers(subject.call(operation, y, *right.parameters), y.shape)
        yield unless_nan(comparison(operation, answer, right, y), np.isin(y, beyond))

    if np.isfinite(functions.member(cases.complete(examples[0])).support).any():
        space = visiting(cases, of_values, 0.1, examples)
        law.numerical(space, *of_values, name=outside, level="strict", may_refuse=True)(beyond_the_support)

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
        y = right.near_quantiles(levels)
        y = np.ceil(y) if form.startswith("int") or y.min() > 1 else y.astype(np.float32).astype(float)
        y = y * np.where(right.admits(np.zeros(4)), [1, 0, 1, 1], 1)
        if not is_quantile(operation) and not (right.admits(y) & right.resolves(y, precision_of(form, subject))).all():
            raise Abstain("whole numbers do not resolve this law")
        at = (levels * (not form.startswith("int")) if is_quantile(operation) else y)[: 1 if form == "scalar" else None]
        return in_form(form, subject, functions.claims(subject, operation, right, at, FORMS[form]))
