"""EM: one step against the formula, and many steps against the likelihood."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.evidence.tolerance import Comparison
from stochcheck.families.family import Family
from stochcheck.families.shares import Shares
from stochcheck.laws.mixture.answers import read_model
from stochcheck.laws.mixture.cases import (
    AXES,
    DATA,
    DOCUMENTED,
    EACH_LAYOUT,
    EDGES,
    ENDS,
    EVERY_SET,
    FEW_COUNTS,
    LEAST_ROWS,
    LOPSIDED,
    TEXTBOOK,
    THE_EXAMPLE,
    models,
    varying,
)
from stochcheck.laws.mixture.counts import Categorical
from stochcheck.laws.mixture.data import NORMALISED, sample
from stochcheck.laws.mixture.functions import logarithms
from stochcheck.laws.mixture.law import EM, Model, law
from stochcheck.laws.mixture.oracle import Mixture, Step
from stochcheck.spec import Abstain, Case, Choice, Claims, Integer, Real, Subject, close
from stochcheck.spec.space import Axis
from stochcheck.subjects.faults import Raised

STEP = "mixture_em_step"
NEAR_THE_MAXIMUM: list[Case] = [
    {"families": "weibull", "components": 1, "shape": 0.3, "rows": 60},
    {"families": "tweedie", "components": 1, "shape": 0.5, "rows": 60},
]
"""Skewed laws, at which matching moments and maximising the likelihood part ways."""

OVERLAPPING: Case = {"families": "gaussian", "components": 3, "separation": 1.0, "rows": 60, "steps": 12}
HARD_DATA = THE_EXAMPLE | {"weighted": True, "outlier": 1000.0}
LIGHT_DATA = [one | {"weighted": True, "layout": NORMALISED} for one in TEXTBOOK]


@law.numerical(
    models(
        [*EVERY_SET, *ENDS],
        1,
        [*EDGES, *TEXTBOOK, *LOPSIDED, *NEAR_THE_MAXIMUM, HARD_DATA, *LIGHT_DATA],
        **AXES,
        **DATA,
    ),
    STEP,
    formula="r_ik = v_i P(k | x_i); w_k = sum_i r_ik / sum_i v_i; theta_k = argmax sum_i r_ik log f_k(x_i)",
    source=EM,
    sharpen=True,
)
def em_step(subject: Subject, model: Model, rows: int, weighted: bool, outlier: float, layout: int) -> Claims:
    """One step gives the exact weighted maximiser of the weights and of each component's parameters. A Weibull or
    Tweedie component must not lower its expected log-likelihood."""
    before = Mixture.of(model).held_in(subject.precision)
    yield from against_formula(subject, before, *sample(before, rows, weighted, outlier, layout))


@law.numerical(
    models(
        ("gaussian", DOCUMENTED, "weibull + lognormal + tweedie", *FEW_COUNTS),
        0.12,
        [THE_EXAMPLE | {"rows": 60, "steps": 30}, OVERLAPPING, *NEAR_THE_MAXIMUM],
        components=Integer(2, 5),
        separation=Real(0.2, 4, plain=3.0),
        steps=Integer(2, 10),
        **varying("rows", "weighted"),
    ),
    STEP,
    formula="sum_i v_i log p(x_i) never falls",
    source=EM,
    oracle=False,
)
def monotone(subject: Subject, model: Model, rows: int, weighted: bool, layout: int, steps: int) -> Claims:
    """Over many steps, each from the last one's result, the weighted log-likelihood never falls. The climb ends early
    if a component is about to collapse."""
    current = Mixture.of(model).held_in(subject.precision)
    x, weights = sample(current, rows, weighted, 0.0, layout)
    # A right step may leave a row of weight 0 without support, and what follows from that is unspecified.
    x, weights = x[weights > 0], weights[weights > 0]
    right, shares = current.step(x, weights, subject.precision), weights / weights.mean()
    for number in range(1, steps + 1):
        current = _normalised(stepped(subject, current, right, x, weights))
        scores, conditioning = current.scores(x), shares @ right.scores.conditioning
        before, after = shares @ right.scores.log_density, shares @ scores.log_density
        yield logarithms("the log-likelihood", np.minimum(after, before), before, conditioning, step=number)
        try:
            right = current.step(x, weights, subject.precision, scores=scores)
        except Abstain:
            return
        if len(right.shares) < len(current.present):
            return


FAR, LEAST_GAIN = 0.1, 0.01
"""While a component's expected log-likelihood is this much a row below another's, a step must close this share of the
gap. A damped Newton step does, and so does matching moments."""

CLIMB, MOST_SLOW = 10, 2
"""So many steps show a parameter that never moves. Where a Hessian is nearly singular a Newton step can gain next to
nothing, so this many in a row may be slow."""

CLIMBERS = ("weibull", "tweedie")
DISPLACED = {"scale or mu": ("scale", "mu"), "shape or phi": ("shape", "phi")}
STARTS: list[Case] = [
    {"families": families, "displaced": displaced, "factor": factor}
    for families in CLIMBERS
    for displaced in DISPLACED
    for factor in (0.25, 4.0)
]
OFF: dict[str, Axis] = {
    # Neither so skewed that moments say little, nor so narrow that a displaced start has no rows.
    "shape": Real(1, 10, plain=3.0),
    "displaced": Choice(list(DISPLACED)),
    "factor": Choice((0.25, 4.0)),
    **varying("scale", "weighted"),
}


@law.numerical(
    models(
        (*CLIMBERS, "weibull + gaussian", "tweedie + gamma", "gaussian + tweedie"),
        0.5,
        [
            start | other
            for start in STARTS
            for other in ({}, {"weighted": True, "layout": EACH_LAYOUT}, {"components": 5, "moved": "last"})
        ],
        components=Integer(1, 5),
        moved=Choice(("first", "last")),
        least_rows=LEAST_ROWS,
        **OFF,
    ),
    STEP,
    formula="Q(new) - Q(old) >= (Q(any) - Q(old)) / 100, where that gap exceeds 0.1 a row, also to the moment fit",
    source=EM,
)
def em_gains(
    subject: Subject,
    model: Model,
    moved: str,
    displaced: str,
    factor: float,
    least_rows: int,
    weighted: bool,
    layout: int,
) -> Claims:
    """Far from the maximum, one of any three steps in a row raises a Weibull or Tweedie component's expected
    log-likelihood, whichever component it is, and whichever of its parameters is off."""
    truth = Mixture.of(model).held_in(subject.precision)
    x, weights = sample(truth, max(60 * len(truth.components), least_rows), weighted, 0.0, layout)
    x, weights = x[weights > 0], weights[weights > 0]
    if not (climbers := [k for k, one in enumerate(truth.components) if one.name in CLIMBERS]):
        yield from against_formula(subject, truth, x, weights)
        return
    k = climbers[0 if moved == "first" else -1]
    current = displace(truth, k, displaced, factor)
    climb = Climb(truth.components[k])
    for _ in range(CLIMB):
        right = current.step(x, weights, subject.precision)
        if k not in right.shares:
            raise Abstain("the displaced component has no mass")
        old, rows = current.components[k], right.shares[k]
        # The rest is put back each time, or it would close the gap for a component that never moves.
        current = truth.replaced(k, stepped(subject, current, right, x, weights).components[k])
        before, after = (one.score(rows.x)[0] for one in (old, current.components[k]))
        yield no_lower(after, old, rows, k, climb.owed(rows, before, after))
        if climb.is_near:
            return


def displace(truth: Mixture, k: int, displaced: str, factor: float) -> Mixture:
    one = truth.components[k]
    moved = replace(one, **{name: getattr(one, name) * factor for name in DISPLACED[displaced] if name in vars(one)})
    return truth.replaced(k, moved)


@dataclass
class Climb:
    """The steps of one component towards the law that its rows came from."""

    truth: Family
    slow: int = 0
    is_near: bool = False

    def owed(self, rows: Shares, before: Floats, after: Floats) -> float:
        """What a step had to gain, given the log-densities at the rows before and after it.

        The maximiser does no worse than any law, so the oracle need not find it. A step that matches moments can do no
        better than they do, so the gap is the smaller of two.
        """
        goals = (rows.expectation(one.score(rows.x)[0]) for one in (self.truth, self.truth.matched(rows)))
        gap = min(goals) - rows.expectation(before)
        self.is_near = not gap > FAR
        gained = rows.expectation(after) - rows.expectation(before)
        self.slow = 0 if self.is_near or gained >= LEAST_GAIN * gap else self.slow + 1
        return LEAST_GAIN * gap if self.slow > MOST_SLOW else 0.0


def stepped(subject: Subject, before: Mixture, right: Step, x: Any, weights: Any) -> Mixture:
    try:
        answer = subject.call(STEP, before.plain(), x, weights)
    except Raised:
        if len(right.shares) < len(before.components):
            raise Abstain("the subject refused a component without mass, whose fate is unspecified") from None
        raise
    return read_model(answer, before, right.shares, right.points)


def against_formula(subject: Subject, before: Mixture, x: Floats, weights: Floats) -> Claims:
    right = before.step(x, weights, subject.precision)
    yield from step_claims(stepped(subject, before, right, x, weights), before, right)


def step_claims(after: Mixture, before: Mixture, right: Step) -> Iterator[Comparison]:
    yield from exact_parts(after, right)
    for k, rows in right.shares.items():
        if not right.parameters[k]:
            yield no_lower(after.components[k].score(rows.x)[0], before.components[k], rows, k)


def exact_parts(after: Mixture, right: Step) -> Iterator[Comparison]:
    """The weights, and the parameters that have to be the maximiser."""
    weights, at = right.weights, {"component": np.arange(len(after.weights))}
    yield close("the new weights", after.weights, weights.value, scale=1, conditioning=weights.conditioning, at=at)
    for k, estimates in right.parameters.items():
        one = after.components[k]
        for name, estimate in estimates.items():
            yield close(
                f"the new {one.name} {name}",
                getattr(one, name),
                estimate.value,
                scale=estimate.scale,
                conditioning=estimate.conditioning,
                at={"component": k},
            )


def no_lower(new: Floats, old: Family, rows: Shares, k: int, gain: float = 0.0) -> Comparison:
    """`new` is the new component's log-density at the rows."""
    before, conditioning = rows.average(*old.score(rows.x))
    quantity, least = f"the expected log-likelihood of a {old.name} component", before + gain
    return logarithms(quantity, np.minimum(rows.expectation(new), least), np.array(least), conditioning, component=k)


def _normalised(mixture: Mixture) -> Mixture:
    """Probabilities that sum to a little over 1 would pass for a gain, and be refused by the next step."""
    components = [
        replace(one, probabilities=np.divide(one.probabilities, sum(one.probabilities)).tolist())
        if isinstance(one, Categorical)
        else one
        for one in mixture.components
    ]
    return Mixture(mixture.weights / mixture.weights.sum(), components)
