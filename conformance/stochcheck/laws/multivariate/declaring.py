"""Make a whole law of a family of vectors: its two operations, and every check that such families share."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.evidence.precision import FLOAT32, FLOAT64
from stochcheck.evidence.tolerance import Comparison
from stochcheck.laws.common.forms import FORMS, in_form, precision_of
from stochcheck.laws.common.operations import (
    NUDGE,
    nudge,
    require_own_answers,
    require_refusal_of_invalid,
    require_unchanged_arguments,
    unless_nan,
)
from stochcheck.laws.common.sampler import OVERHEAD, Sampler, require_of_sampler
from stochcheck.laws.common.univariate import LONG
from stochcheck.laws.multivariate.cases import FEW, within
from stochcheck.laws.multivariate.vector import ROWS, Statistic, Vector
from stochcheck.spec import (
    RNG,
    Abstain,
    Case,
    Choice,
    Claims,
    Experiment,
    Integer,
    Law,
    Operation,
    Space,
    Subject,
    WrongAnswer,
    close,
    numbers,
)
from stochcheck.subjects.faults import Declined, Raised

SENT = {"list": FORMS["list"], "one vector": lambda x: x[0], "int64": FORMS["int64"], "float32": FORMS["float32"]}


def vector_law(family: type[Vector]) -> Law:
    def arguments(**case: Any) -> Case:
        right = family.of(family.cases.completed_examples[0] | case)
        return vars(right) | {"x": right.points(FLOAT32, np.random.default_rng(0))}

    example = family.of(family.cases.completed_examples[0])
    density = f"{family.name}_{'logpmf' if family.counts else 'logpdf'}"
    x = example.points(FLOAT64, np.random.default_rng(0))[:2]
    law = Law(
        family.name,
        title=family.name.replace("_", " ").capitalize().replace("gaussian", "Gaussian"),
        summary=" ".join((family.__doc__ or "").split()),
        source=family.source,
        operations=[
            Operation(f"{family.name}_rng", vars(example) | {"n": 5, "rng": RNG}, "n draws, as (n, d)", ["n"]),
            Operation(
                density,
                {"x": x} | vars(example),
                f"the log-{'probability' if family.counts else 'density'} of each row of x, which is (n, d)",
            ),
        ],
        forms=(),
        arguments=lambda case: vars(family.of(case)) if "layout" in case else {},
        optional=True,
    )
    _require_density(law, family, density)
    _require_draws(law, family)
    require_own_answers(law)
    require_unchanged_arguments(law, Space({"d": Integer(2, 50)}, few=FEW), arguments)
    require_refusal_of_invalid(law, {**family.invalid, "x that is NaN": {"x": x * np.nan}})
    return law


def _comparison(answer: Any, right: Vector, x: Floats, rows: Ints | None = None) -> Comparison:
    """The answer for these rows of x, by default all in order, against the oracle's."""
    rows = np.arange(len(x)) if rows is None else rows
    values, conditioning = (part[rows] for part in right.score(x))
    scale, at = np.maximum(1, np.abs(values)), {"row": np.arange(len(rows))}
    return close("the log-density", answer, values, scale=scale, conditioning=conditioning, at=at)


def _require_density(law: Law, family: type[Vector], operation: str) -> None:
    cases = family.density_cases()
    thin = cases.only([*cases.examples, *({"d": d, "apart": "graded", "layout": d} for d in (2, 9, 50))])

    def points(subject: Subject, right: Vector) -> Floats:
        right.require_resolved(subject.precision, density=True)
        return right.points(subject.precision, subject.chance)

    def claim(subject: Subject, right: Vector, x: Floats, rows: Ints | None = None) -> Comparison:
        return _comparison(subject.call(operation, x if rows is None else x[rows], *right.parameters), right, x, rows)

    def values(subject: Subject, **case: Any) -> Claims:
        """The log-density is that of the law, in its bulk and far out."""
        yield claim(subject, right := family.of(case), points(subject, right))

    law.numerical(cases, operation, name=operation.rpartition("_")[2], sharpen=True)(values)
    statement = "At valid but extreme parameters the log-density is right, or is refused."
    law.numerical(family.extreme, operation, name="extreme", statement=statement, level="strict", may_refuse=True)(
        values
    )

    @law.numerical(thin, operation)
    def batches(subject: Subject, **case: Any) -> Claims:
        """A row gets the right answer in its place: alone, in a square array, and among thousands."""
        x = points(subject, right := family.of(case))
        for size in (1, right.d, LONG):
            yield claim(subject, right, x, subject.chance.integers(ROWS, size=size))

    @law.numerical(thin, operation)
    def successive_calls(subject: Subject, **case: Any) -> Claims:
        """An answer is right just after a call that differs only in one parameter, even if only slightly."""
        x = points(subject, right := family.of(case))
        for other in (one for step in sorted({NUDGE, nudge(subject.precision)}) for one in right.nudged(step)):
            yield claim(subject, right, x)
            with suppress(Raised, Declined, Abstain):  # From the end of a range, a step may leave it.
                same_support = not family.counts or other.total(FLOAT64) == right.total(FLOAT64)
                yield claim(subject, other, x if same_support else points(subject, other))

    forms = thin.but(form=Choice(list(SENT))).only([cases.examples[0] | {"form": form} for form in SENT])

    @law.numerical(forms, operation, level="strict", may_refuse=True)
    def input_forms(subject: Subject, form: str, **case: Any) -> Claims:
        """Given a list, one vector, integers or single precision, the log-density is right or is refused. Single
        precision in allows single precision out."""
        right = family.of(case)
        x = right.points(precision_of(form, subject), subject.chance)[: 1 if form == "one vector" else None]
        if form == "int64" and right.total(FLOAT64) and not family.counts:
            raise Abstain("whole numbers do not resolve this law")
        x = np.round(x) if form == "int64" else x
        answer = numbers(subject.call(operation, SENT[form](x), *right.parameters), () if len(x) == 1 else None)
        return in_form(form, subject, [_comparison(np.atleast_1d(answer), right, x)])

    def outside(subject: Subject, **case: Any) -> Claims:
        """A row with the wrong sum or a negative member has no density, or the answer is NaN or a refusal. The other
        rows of the call are not disturbed."""
        x, last = points(subject, right := family.of(case)), np.arange(ROWS) == ROWS - 1
        answered = False
        for row in right.outside(x[-1]):  # Each has a call of its own, since one that is refused would hide the rest.
            with suppress(Raised):
                found = _comparison(subject.call(operation, np.vstack([x[:-1], row]), *right.parameters), right, x)
                yield unless_nan(replace(found, expected=np.where(last, -np.inf, found.expected)), last)
                answered = True
        if not answered:
            raise Raised("every row outside the support is refused")

    if family.outside is not Vector.outside:
        law.numerical(thin, operation, level="strict", may_refuse=True)(outside)


@dataclass(frozen=True, kw_only=True)
class _VectorSampler(Sampler):
    total: tuple[float, float] | None
    first: Callable[[], Statistic]

    @property
    def never_repeats(self) -> bool:
        return self.first().continuous

    def _vetted(self, answer: Any, shape: tuple[int, ...] | None) -> Floats:
        sample = super()._vetted(answer, shape)
        if self.total is not None:
            # Not the sample's sums: under a waiver it has stand-ins for the draws that are not finite.
            sums, (total, leeway) = numbers(answer, shape) @ np.ones(self.width), self.total
            if (wrong := sums[np.isfinite(sums) & (np.abs(sums - total) > leeway)]).size:
                raise WrongAnswer("the sum of a draw", str(total), repr(float(wrong[0])))
        return sample


def telling(statistics: Iterable[Statistic], most: int | None = None) -> list[Statistic]:
    if not (found := list(islice((one for one in statistics if one.tells), most))):
        raise Abstain("the format leaves nothing of this law to count")
    return found


def sampler_of(subject: Subject, right: Vector, layout: int) -> Sampler:
    right.require_resolved(subject.precision, density=False)

    @cache
    def statistics(most: int) -> list[Statistic]:
        return telling(right.statistics(subject.precision, np.random.default_rng([layout, 2])), most)

    return _VectorSampler(
        subject,
        f"{right.name}_rng",
        lambda n: (*right.parameters, n, RNG),
        lambda: statistics(1)[0].cells,
        cost=OVERHEAD + right.d,
        shape=(right.d,),
        summary=lambda sample: statistics(1)[0].of(sample),
        support=right.support(subject.precision),
        counts=right.counts,
        neighbours=lambda n: [(*other.parameters, n, RNG) for other in right.nudged(2.0)],
        others=lambda: [one.view() for one in statistics(2)[1:]],
        total=right.total(subject.precision),
        first=lambda: statistics(1)[0],
    )


def _require_draws(law: Law, family: type[Vector]) -> None:
    operation = f"{law.name}_rng"

    def sampler(subject: Subject, **case: Any) -> Sampler:
        return sampler_of(subject, family.of(case), case["layout"])

    def whole_law(subject: Subject, case: Case, *, scored: bool) -> Experiment:
        made, rng = sampler(subject, **case), np.random.default_rng([case["layout"], 2])
        statistics = telling(family.of(case).statistics(subject.precision, rng))
        return made.experiment(*(one.view(scored=scored, stated=scored and k < 2) for k, one in enumerate(statistics)))

    @law.statistical(family.cases, operation, effort=2)
    def distribution(subject: Subject, **case: Any) -> Experiment:
        """The draws follow the whole law: in single members, and in how the members depend on each other. They keep to
        its support, which may be a simplex or a subspace."""
        return whole_law(subject, case, scored=True)

    @law.statistical(family.extreme, operation, level="strict", may_refuse=True, effort=0.5)
    def extreme_draws(subject: Subject, **case: Any) -> Experiment:
        """At valid but extreme parameters the sampler follows the law or refuses."""
        return whole_law(subject, case, scored=False)

    cheap = family.cases.examples[0] | {"d": 4}
    require_of_sampler(law, within(family.cases), operation, sampler, cheap, effort=0.3)
