"""Two calls that must agree: in another order, in other units, or with weights written out as repeated rows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.evidence.tolerance import Comparison
from stochcheck.laws.mixture.cases import ALONE, FEW_COUNTS, HETEROGENEOUS, models, varying
from stochcheck.laws.mixture.continuous import Gaussian
from stochcheck.laws.mixture.data import sample
from stochcheck.laws.mixture.functions import comparison
from stochcheck.laws.mixture.law import FUNCTIONS, Model, law
from stochcheck.laws.mixture.oracle import Mixture, Step
from stochcheck.laws.mixture.steps import STEP, exact_parts, stepped
from stochcheck.spec import Case, Choice, Claims, Integer, Real, Subject, numbers
from stochcheck.spec.space import Axis

OPERATIONS = (*FUNCTIONS, STEP)
SMALL: dict[str, Axis] = {"components": Integer(2, 5), "rows": Integer(4, 60)}
EACH_OPERATION: list[Case] = [{"operation": name, "components": 3, "layout": 1} for name in OPERATIONS]


@law.numerical(
    models(
        (HETEROGENEOUS, "gaussian", *FEW_COUNTS),
        0.15,
        EACH_OPERATION,
        **SMALL,
        **varying("weighted"),
        operation=Choice(OPERATIONS),
    ),
    *OPERATIONS,
    oracle=False,
)
def order(subject: Subject, operation: str, model: Model, rows: int, weighted: bool, layout: int) -> Claims:
    """The order of the components and of the rows changes nothing but the order of the results."""
    first = Mixture.of(model).held_in(subject.precision)
    x, weights = sample(first, rows, weighted, 0.0, layout)
    components, backwards = np.roll(np.arange(len(first.components)), 1), np.arange(len(x))[::-1]
    yield from _agree(subject, operation, first, x, weights, components, backwards)


@law.numerical(
    models(
        ("gaussian", "gaussian", HETEROGENEOUS, "weibull + lognormal + tweedie"),
        0.15,
        [*(case | {"shift": 1.7e9} for case in EACH_OPERATION), {"operation": STEP, "factor": 1e-3}],
        **SMALL,
        factor=Real(1e-3, 1e6, plain=10.0),
        shift=Choice((0.0, 1.7e9)),
        operation=Choice(OPERATIONS),
    ),
    *OPERATIONS,
    formula="p'(c x + s) = p(x) / c",
    oracle=False,
)
def equivariance(
    subject: Subject, operation: str, model: Model, rows: int, layout: int, factor: float, shift: float
) -> Claims:
    """A change of units, and for Gaussians a change of origin, leaves posteriors and weights as they were, and
    moves the log-density and the fitted parameters with it."""
    first = Mixture.of(model)
    x, weights = sample(first, rows, False, 0.0, layout)
    components, same_rows = np.arange(len(first.components)), np.arange(len(x))
    origin = shift * factor if first.all_are(Gaussian) else 0.0
    yield from _agree(subject, operation, first, x, weights, components, same_rows, factor, origin)


@law.numerical(
    models(
        (*ALONE, HETEROGENEOUS, *FEW_COUNTS),
        0.5,
        components=SMALL["components"],
        rows=Integer(4, 60, beyond=[2000]),
        weighted=Choice([True]),
    ),
    STEP,
    formula="step(x, v) = step(x_i repeated v_i times, 1)",
    oracle=False,
)
def repeated_rows(subject: Subject, model: Model, rows: int, layout: int) -> Claims:
    """A whole-number weight counts as that many copies of the row, and weight 0 as none."""
    before = Mixture.of(model).held_in(subject.precision)
    x, _ = sample(before, rows, False, 0.0, layout)
    times = np.resize([2, 1, 3, 1, 5, 0, 2], len(x))
    right = before.step(x, times.astype(float), subject.precision, times.sum())
    written_out = stepped(subject, before, right, np.repeat(x, times), np.ones(times.sum()))
    yield from _same_step(stepped(subject, before, right, x, times.astype(float)), written_out, right)


def _agree(
    subject: Subject,
    operation: str,
    first: Mixture,
    x: Floats,
    weights: Floats,
    components: Ints,
    rows: Ints,
    factor: float = 1.0,
    shift: float = 0.0,
) -> Claims:
    """Call again with the components and rows in the given orders, and with factor x + shift for x."""

    def changed(mixture: Mixture) -> Mixture:
        return (mixture if mixture.counts else mixture.mapped(factor, shift)).reordered(components)

    second, moved = changed(first).held_in(subject.precision), x[rows] * factor + shift
    if operation == STEP:
        right = second.step(moved, weights[rows], subject.precision)
        implied = changed(stepped(subject, first, first.step(x, weights, subject.precision), x, weights))
        yield from _same_step(stepped(subject, second, right, moved, weights[rows]), implied, right)
        return
    earlier = comparison(operation, subject.call(operation, first.plain(), x), first.scores(x), x)
    later = comparison(operation, subject.call(operation, second.plain(), moved), second.scores(moved), moved)
    if operation == "mixture_posterior":
        values = earlier.observed[rows][:, components]
    else:
        # A Tweedie atom is a probability, which has no units.
        values = earlier.observed[rows] - np.log(factor) * ((x[rows] != 0) | first.all_are(Gaussian))
    scale = np.maximum(np.max(earlier.scale), later.scale)
    yield _between(replace(later, scale=scale), numbers(values, later.expected.shape))


def _same_step(after: Mixture, implied: Mixture, right: Step) -> Iterator[Comparison]:
    for claim, other in zip(exact_parts(after, right), exact_parts(implied, right), strict=True):
        yield _between(claim, other.observed)


def _between(claim: Comparison, implied: Floats) -> Comparison:
    """The claim with the other call's answer in the oracle's place. Each of the two may use up its tolerance."""
    return replace(
        claim,
        quantity=f"{claim.quantity}, against the other call",
        expected=implied,
        scale=2 * np.asarray(claim.scale),
        conditioning=2 * np.asarray(claim.conditioning),
    )
