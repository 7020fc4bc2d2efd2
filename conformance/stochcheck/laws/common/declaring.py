"""Make a whole law of a family that is declared by its formula: its operations, and every generic check."""

import math
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

import numpy as np

from stochcheck.evidence.partition import BINS
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.tolerance import ROUNDINGS
from stochcheck.families.formula import Formula
from stochcheck.laws.common import univariate
from stochcheck.laws.common.functions import Functions, by_row, is_density, is_quantile
from stochcheck.laws.common.operations import require_refusal_of_invalid
from stochcheck.laws.common.rows import draws_by_row
from stochcheck.laws.common.sampler import Sampler, require_of_sampler
from stochcheck.spec import (
    RNG,
    Abstain,
    Case,
    Choice,
    Claims,
    Direction,
    Experiment,
    Integer,
    Law,
    Layout,
    Operation,
    Partition,
    Real,
    Sample,
    Space,
    Subject,
    View,
    close,
    holds,
    numbers,
)
from stochcheck.spec.space import Axis

FARTHEST = 1e17
ROWS = 1200
SOURCE = "Johnson, Kotz and others, Univariate Discrete Distributions and Continuous Univariate Distributions"


def family_law(family: type[Formula], *, source: str = SOURCE, optional: bool = False) -> Law:
    """The law's name is the class's, in lower case with underscores."""
    cases = family.cases
    example = family.of(cases.complete(cases.examples[0] if cases.examples else {}))
    law = Law(
        example.name,
        title=example.name.replace("_", " ").capitalize().replace("gaussian", "Gaussian").replace("mises", "Mises"),
        summary=family.__doc__ or "",
        source=source,
        operations=_operations(example),
        forms=list(vars(example)),
        optional=optional,
    )
    functions, extreme = Functions(law, family, plain_density=True), _widened(cases)
    # One list of cases serves every function, so that the oracle tabulates each law once.
    members = Sample("functions", cases, effort=0)
    thin = replace(cases, axes={name: _within(axis) for name, axis in cases.axes.items()})
    ends = univariate.at_each_end(thin, next(iter(cases.axes)))
    univariate.require_right_values(functions, cases, sample=members)
    _require_ends(functions, cases)
    univariate.require_of_calls(functions, thin, spread=ends, long=ends, density=0.02)
    univariate.require_strictly(functions, cases, extreme, whole=_resolved_by_whole_numbers(thin), outside="outside")
    _require_draws(law, family, cases, thin, extreme)
    _require_rows(functions, family, thin)
    require_refusal_of_invalid(law, _defects(example))
    return law


def _operations(example: Formula) -> list[Operation]:
    name, parameters = example.name, vars(example)
    x = np.floor(example.centre) + np.zeros(1) if example.counts else example.centre + np.zeros(1)
    x = np.append(x, [x[0] + 1] if example.counts else [x[0] + example.spread / 2])
    what, kind = ("probability", "pmf") if example.counts else ("density", "pdf")
    returns = {f"log{kind}": f"the log-{what}", kind: f"the {what}", "cdf": "P(X <= x)", "sf": "P(X > x)"}
    levels = {"q": np.array([0.05, 0.5, 0.99])}
    return [
        Operation(f"{name}_rng", parameters | {"n": 5, "rng": RNG}, "n draws", ["n", *parameters]),
        *(
            Operation(f"{name}_{ending}", {"x": x} | parameters, f"{text} at each x", ["x", *parameters])
            for ending, text in returns.items()
        ),
        Operation(
            f"{name}_ppf", levels | parameters, "the least x with P(X <= x) >= q, for each q", ["q", *parameters]
        ),
    ]


def _within(axis: Axis) -> Axis:
    """Without switches and closed ends, for requirements that do not turn on them."""
    return replace(axis, switches=(), beyond=()) if isinstance(axis, Real | Integer) else axis


def _widened(cases: Space) -> Space:
    def wide(axis: Axis) -> Axis:
        if isinstance(axis, Integer):
            return Integer(axis.low, int(FARTHEST))
        if not isinstance(axis, Real) or axis.spacing == "even":
            return _within(axis)
        high = 1 - 1e-15 if axis.spacing == "odds" else FARTHEST
        return Real(1 / FARTHEST, high, plain=axis.plain, spacing=axis.spacing)

    return replace(cases, axes={name: wide(axis) for name, axis in cases.axes.items()}, examples=[], density=1)


def _resolved_by_whole_numbers(cases: Space) -> Space:
    def ordinary(axis: Axis) -> Axis:
        if isinstance(axis, Real) and axis.spacing == "log":
            return Real(2, 50, plain=20.0)
        return Real(axis.plain, axis.plain, plain=axis.plain, spacing="even") if isinstance(axis, Real) else axis

    axes = {
        name: Integer(20, 500) if isinstance(axis, Integer) else ordinary(axis) for name, axis in cases.axes.items()
    }
    return replace(cases, axes=axes)


def _defects(example: Formula) -> dict[str, Case]:
    defects: dict[str, Case] = {"x that is NaN": {"x": np.array([np.nan])}, "q above 1": {"q": np.array([1.5])}}
    for name, value in vars(example).items():
        defects |= {} if name in example.locations else {f"negative {name}": {name: -value}}
        defects |= {f"{name} that is NaN": {name: np.nan}} if isinstance(value, float) else {}
        defects |= {"p above 1": {name: 1.5}} if name == "p" else {}
    return defects


def _require_ends(functions: Functions, cases: Space) -> None:
    bounded = np.isfinite(functions.member(cases.complete({})).support).any()
    operations = [name for name in functions.every if bounded or is_quantile(name)]

    @functions.law.numerical(univariate.visiting(cases, operations, 0.1, cases.examples), *operations, may_refuse=True)
    def ends(subject: Subject, operation: str, **case: Any) -> Claims:
        """At a finite end of the support a density is 0 or its limit, and each tail is 0 or 1. The quantiles of 0 and 1
        leave nothing beyond them. A subject may refuse these by raising, but NaN is wrong."""
        right = functions.member(case)
        assert isinstance(right, Formula)
        if is_quantile(operation):
            yield from functions.claims(subject, operation, right, np.array([0.0, 1.0]))
            return
        finite = [end for end in right.support if math.isfinite(end)]
        # A rounded end may lie on either side of the true one, where a pole or a step leaves any answer possible.
        held = [end for end in finite if float(np.float32(end)) == end or subject.precision.eps < 1e-10]
        if not (x := np.array(held, dtype=float)).size:
            raise Abstain("the support has no end that the format holds")
        if right.counts:
            yield from functions.claims(subject, operation, right, x[right.resolves(x, subject.precision)])
        elif is_density(operation):
            yield from _density_at_ends(subject, operation, right, x)
        else:
            yield from functions.claims(subject, operation, right, x)


def _density_at_ends(subject: Subject, operation: str, right: Formula, x: Any) -> Claims:
    answer = numbers(subject.call(operation, x, *right.parameters), x.shape)
    logs = answer if "_log" in operation else np.log(answer)
    limits = np.array([right.limit_at(end) for end in x.tolist()])
    yield holds(not np.isnan(logs).any(), "the density at an end of the support", "0, or its limit", answer)
    # A plain density may have underflowed or overflowed, and then its logarithm says no more than this.
    expected = np.where(
        logs == -np.inf, logs, np.where(np.abs(limits) < -np.log(subject.precision.tiny), limits, np.nan)
    )
    expected = np.where(np.isinf(limits) & (logs != -np.inf), limits, expected)
    conditioning = right.conditioning(x) + np.abs(np.nan_to_num(limits, posinf=0, neginf=0))
    scale = np.maximum(1, np.abs(expected))
    yield close("the log-density at an end", logs, expected, scale=scale, conditioning=conditioning, at={"x": x})


def _require_held(right: Formula, precision: Precision) -> None:
    """A format that cannot tell two of the law's values apart leaves nothing to judge, and may well give NaN."""
    if ROUNDINGS * precision.eps * right.sensitivity > 1:
        raise Abstain(f"rounding the parameters to {precision.name} could change the law wholly")


def _sampler(subject: Subject, operation: str, right: Formula, cells: int = 32) -> Sampler:
    _require_held(right, subject.precision)
    made = Sampler.of(subject, operation, right, cells)
    # Single precision puts a function of one uniform on a coarser lattice than the test for repeats allows.
    return replace(made, continuous=subject.precision.eps < subject.precision.grain)


def _scores(right: Formula, cells: Partition, precision: Precision) -> list[Direction]:
    """The direction of an error in each parameter alone, by a step that moves the law a hundredth at most."""
    step, found = -min(1e-5, 0.01 / max(right.sensitivity, 1)), []
    for name, value in vars(right).items():
        if isinstance(value, float) and value and math.isfinite(value) and not right.is_point and len(cells.edges):
            with suppress(Abstain):
                moved = replace(right, **{name: value * (1 + step)})
                found.append(cells.parameter(name, lambda _, moved=moved: moved.tails, step=step))  # type: ignore[misc]
    return found


def _require_draws(law: Law, family: type[Formula], cases: Space, thin: Space, extreme: Space) -> None:
    operation = f"{law.name}_rng"

    def sampler(subject: Subject, **case: Any) -> Sampler:
        return _sampler(subject, operation, family.of(case))

    def whole_law(subject: Subject, case: Case, cells: int, *, scored: bool) -> Experiment:
        made = _sampler(subject, operation, right := family.of(case), cells)
        partition = made.partition
        directions = _scores(right, partition, subject.precision) if scored else []
        directions += partition.shapes(stated=True) + partition.tail_sets()
        return made.experiment(View.of("draws", partition, directions, learn=True))

    @law.statistical(replace(cases, density=1.5 * cases.density), operation, effort=3)
    def distribution(subject: Subject, **case: Any) -> Experiment:
        """The draws follow the whole law, far into both tails."""
        return whole_law(subject, case, BINS, scored=True)

    @law.statistical(extreme, operation, level="strict", may_refuse=True, effort=0.5)
    def extreme_draws(subject: Subject, **case: Any) -> Experiment:
        """At valid but extreme parameters the sampler follows the law or refuses."""
        return whole_law(subject, case, 32, scored=False)

    require_of_sampler(
        law, thin, operation, sampler, cheap=dict(cases.examples[0]) if cases.examples else {}, effort=0.4
    )


def _require_rows(functions: Functions, family: type[Formula], cases: Space) -> None:
    law, names = functions.law, [field.name for field in fields(family)]
    ways = list(dict.fromkeys([", ".join(names), *names]))
    cases = replace(cases.but(layout=Layout(), varying=Choice(ways, declinable=True)), few=[{"varying": ways[0]}])
    examples = [{**next(iter(cases.examples), {}), "varying": varying, "layout": 1} for varying in ways]

    def laws(subject: Subject, case: Case) -> list[Formula]:
        right = family.of(case)
        _require_held(right, subject.precision)
        held = [name for name in names if name not in case["varying"].split(", ")]
        return [
            one for one in (right, *right.neighbours()) if all(vars(one)[name] == vars(right)[name] for name in held)
        ]

    space = univariate.visiting(cases, functions.every, 0.02, examples)

    @law.numerical(space, *functions.every, may_refuse=True, oracle=False)
    def per_row(subject: Subject, operation: str, layout: int, **case: Any) -> Claims:
        """Given parameters for each of over a thousand rows, a function answers as it does row by row, or refuses."""
        return by_row(subject, operation, laws(subject, case), case["varying"], ROWS, layout)

    @law.statistical(replace(cases, density=0.1, examples=examples), f"{law.name}_rng", may_refuse=True, effort=0.2)
    def per_row_draws(subject: Subject, layout: int, **case: Any) -> Experiment:
        """Given parameters for each of over a thousand rows, the sampler follows each row's law, or refuses."""
        return draws_by_row(subject, f"{law.name}_rng", laws(subject, case), case["varying"], ROWS, layout)
