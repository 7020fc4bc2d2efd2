"""The class API of fitting: accumulators and estimators."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from stochcheck.arrays import Bools, Floats, Ints
from stochcheck.evidence.tolerance import Comparison
from stochcheck.families.shares import STRAY_SHARE
from stochcheck.laws.mixture import drivers
from stochcheck.laws.mixture.cases import ALONE, ENDS, each_family, models, varying
from stochcheck.laws.mixture.counts import Categorical
from stochcheck.laws.mixture.data import sample
from stochcheck.laws.mixture.functions import logarithms
from stochcheck.laws.mixture.law import Model, law
from stochcheck.laws.mixture.objects import API, OBJECT, as_given, drive, score_claim
from stochcheck.laws.mixture.oracle import Mixture, Step
from stochcheck.laws.mixture.steps import CLIMB, CLIMBERS, OFF, STARTS, Climb, displace, no_lower
from stochcheck.spec import Abstain, Case, Choice, Claims, Real, Space, Subject, close, holds, numbers
from stochcheck.spec.space import Axis

SETS = ("gaussian", "gaussian + gamma", "poisson + geometric")
EXACT = tuple(family for family in ALONE if family not in (*CLIMBERS, "categorical"))
"""The families whose estimate is exact, and supports another mixture's rows too."""
ALL_SETS = (*ALONE, SETS[1], "exponential + lognormal + weibull + tweedie", "categorical + poisson + geometric")
ZEROS = ENDS[:2]
"""The ends at which a mean is exact. At the others, an estimate can round to just outside its range."""
DIFFERING: Case = {"families": "gaussian + gamma", "weighted": True}
OFFSET: Case = {"families": "gaussian", "offset": 1.7e9}

ROWS = 14
"""Few, since the scalar methods are slow."""


def fits(families: Sequence[str], *examples: Case, **axes: Axis) -> Space:
    """Every component has mass, since what is estimated for one without is unspecified."""
    return models(families, 0.12, [DIFFERING, *examples], components=Choice((2, 4)), **varying("weighted"), **axes)


@dataclass(frozen=True)
class Fit:
    """Rows for a model, and what one step makes of them."""

    right: Mixture
    x: Floats
    weights: Floats
    step: Step

    @classmethod
    def of(cls, subject: Subject, model: Model, weighted: bool, layout: int, rows: int = ROWS) -> "Fit":
        right = Mixture.of(model).held_in(subject.precision)
        x, weights = sample(right, rows, weighted, 0.0, layout)
        if right.all_are(Categorical):
            # The estimate is scored at the rows, and has no support for a value that was seen only with weight 0.
            x, weights = (values[np.isin(x, x[weights > 0])] for values in (x, weights))
        return cls(right, x, weights, right.step(x, weights, subject.precision))

    @property
    def arguments(self) -> tuple[Model, Floats | Ints, Floats]:
        return self.right.plain(), as_given(self.right, self.x), self.weights

    @property
    def counts(self) -> Floats:
        return np.asarray(self.weights.sum() * self.step.weights.value)

    def shares(self, quantity: str, answer: Any, expected: Floats, total: float = 1.0) -> Comparison:
        """A claim on how a total is split among the components."""
        # Weights are read from the densities of the fitted mixture, and so take on their conditioning.
        conditioning = total * (self.step.weights.conditioning + self.step.scores.conditioning.max())
        at = {"component": np.arange(len(expected))}
        return close(quantity, answer, expected, scale=total, conditioning=conditioning, at=at)

    def components(self, route: str, outcome: Any, reference: Any) -> Iterator[Comparison]:
        """Claims that two statistics estimate the same components, seen at the rows that each accounts for."""
        scores = self.step.scores
        expected = numbers(reference["components"], scores.posterior.shape)
        estimates = [one for named in self.step.parameters.values() for one in named.values()]
        of_parameters = max((np.max(one.conditioning) / one.scale for one in estimates), default=0.0)
        # Each route rounds its parameters, and a log-density's slope in one is of the order of its own size.
        conditioning = 2 * (scores.component_conditioning + of_parameters * (1 + np.abs(expected)))
        at = {"x": self.x[:, None], "component": np.arange(expected.shape[1])}
        seen = np.where((scores.posterior > 0.01) & (self.weights[:, None] > 0), expected, np.nan)
        climbers = [k for k, named in self.step.parameters.items() if not named]
        seen[:, climbers] = np.nan
        found = numbers(outcome["components"], expected.shape)
        yield logarithms(f"the log-density of a component estimated from {route}", found, seen, conditioning, **at)
        # A search compares likelihoods, which fixes its parameters only to the root of a rounding, and not at a tie.
        for k in climbers:
            rows, own = self.step.shares[k], self.rows_of(k)
            ours, theirs, rounding = (rows.expectation(values[own, k]) for values in (found, expected, conditioning))
            quantity = f"the expected log-likelihood of a component estimated from {route}"
            yield logarithms(quantity, ours, np.array(theirs), rounding, component=k)

    def rows_of(self, k: int) -> Bools:
        """Those in which a component has a share."""
        return np.asarray(self.step.scores.posterior[:, k] * (self.weights / self.weights.sum()) > 0)

    def maximised(self, k: int, answer: Floats) -> Comparison:
        """A claim that a component is its maximiser, seen at its rows: no attribute is documented to hold a parameter.

        Each parameter may use its tolerance, which moves the log-density by its slope in that parameter.
        """
        estimates, own = self.step.parameters[k], (self.step.scores.posterior[:, k] > 0.01) & (self.weights > 0)
        values: dict[str, Any] = {name: one.value for name, one in estimates.items()}
        best, x = replace(self.right.components[k], **values), self.x[own]
        expected, conditioning = best.score(x)
        scale = np.maximum(1, np.abs(expected))
        for name, one in estimates.items():
            sides = (replace(best, **{name: values[name] + step * one.scale}).score(x)[0] for step in (-1e-4, 1e-4))
            slope = 1 + np.fmax(*(np.abs(side - expected) for side in sides)) / 1e-4
            scale, conditioning = scale + slope, conditioning + slope * np.max(one.conditioning) / one.scale
        quantity, at = f"the log-density of an estimated {best.name}", {"x": x, "component": np.array(k)}
        return close(quantity, answer[own], expected, scale=scale, conditioning=conditioning, at=at)

    def agreement(self, outcomes: dict[str, Any]) -> Iterator[Comparison]:
        """Every route gives the right counts and weights, and the components of one pass of `seq_update`."""
        total = self.weights.sum()
        for route, outcome in {"seq_update": outcomes["seq_update"], **outcomes}.items():
            yield self.shares(f"the counts from {route}", outcome["counts"], self.counts, total)
            yield self.shares(f"the weights estimated from {route}", outcome["weights"], self.counts / total)
            if route != "seq_update":
                yield from self.components(route, outcome, outcomes["seq_update"])


@law.numerical(fits((*ALL_SETS, *ZEROS), OFFSET), OBJECT, formula="count_k = sum_i v_i P(k | x_i)", source=API)
def object_update(subject: Subject, model: Model, weighted: bool, layout: int) -> Claims:
    """`seq_update` shares each row's weight by the posterior, and `update`, row by row, gives the same statistics,
    also at rows that only some components support."""
    fit = Fit.of(subject, model, weighted, layout)
    yield from fit.agreement(drive(subject, drivers.updates, *fit.arguments))


@law.numerical(
    models(
        (*ALL_SETS, *ZEROS),
        0.25,
        [OFFSET, {"scale": 1e-3}, *each_family({"weighted": True})],
        **varying("components", "shape", "scale", "rows", "weighted"),
    ),
    OBJECT,
    formula="theta_k = argmax sum_i v_i P(k | x_i) log f_k(x_i)",
    source=API,
)
def object_estimate(subject: Subject, model: Model, rows: int, weighted: bool, layout: int) -> Claims:
    """`estimator()`, `seq_update` and `estimate` make one EM step. Each component becomes its exact weighted maximiser,
    but a Weibull or Tweedie one need only not lower its expected log-likelihood."""
    fit = Fit.of(subject, model, weighted, layout, rows)
    outcome = drive(subject, drivers.estimated, *fit.arguments, 1)
    yield fit.shares("the estimated weights", outcome["weights"], fit.counts / fit.weights.sum())
    found = numbers(outcome["components"], fit.step.scores.posterior.shape, "the components' log-densities")
    for k, one in enumerate(fit.right.components):
        at_own_rows = found[fit.rows_of(k), k]
        if k in fit.step.points:
            # A floor may hold the parameter off its end, which costs a binomial that much for each trial.
            stayed = np.all(np.abs(at_own_rows) <= 2 * STRAY_SHARE * getattr(one, "trials", 1))
            yield holds(
                stayed, f"the log-density of an estimated {one.name} at its one value", "0, or nearly", at_own_rows
            )
        elif fit.step.parameters.get(k):
            yield fit.maximised(k, found[:, k])
        elif k in fit.step.shares:
            yield no_lower(at_own_rows, one, fit.step.shares[k], k)


@law.numerical(models(CLIMBERS, 0.05, STARTS, components=Choice([1]), **OFF), OBJECT, source=API)
def object_gains(subject: Subject, model: Model, displaced: str, factor: float, weighted: bool, layout: int) -> Claims:
    """Far from the maximum, successive estimates of a Weibull or Tweedie component gain, as EM steps must."""
    truth = Mixture.of(model).held_in(subject.precision)
    x, weights = sample(truth, 60, weighted, 0.0, layout)
    x, weights, start = x[weights > 0], weights[weights > 0], displace(truth, 0, displaced, factor)
    climb, rows = Climb(truth.components[0]), start.step(x, weights, subject.precision).shares[0]
    before, rounding = start.components[0].score(x)
    conditioning = rows.expectation(rounding + truth.components[0].score(x)[1])
    # Each count of steps is asked for in turn, since near the maximum there is nothing more to see.
    for steps in range(1, CLIMB + 1):
        outcome = drive(subject, drivers.estimated, start.plain(), x, weights, steps)
        after = numbers(outcome["components"], (len(x), 1))[:, 0]
        least = np.array(rows.expectation(before) + climb.owed(rows, before, after))
        yield logarithms(
            "the mean log-likelihood", np.minimum(rows.expectation(after), least), least, conditioning, step=steps
        )
        if climb.is_near:
            return
        before = after


@law.numerical(fits(ALL_SETS), OBJECT, source=API)
def object_engine(subject: Subject, model: Model, weighted: bool, layout: int) -> Claims:
    """On an engine, the `backend_seq_` scores and `seq_update_engine` give what the `seq_` forms do. The engine is
    `mixture_object.engine` if the subject sets that, and otherwise NumPy, which it may refuse."""
    fit = Fit.of(subject, model, weighted, layout)
    if (found := drive(subject, drivers.on_engine, *fit.arguments)) is None:
        raise Abstain("NumPy is not one of the subject's engines, and it names none as mixture_object.engine")
    for member in ("backend_seq_log_density", "backend_seq_component_log_density"):
        yield score_claim(member, found.pop(member), fit.step.scores, fit.x)
    yield from fit.agreement(found)


@law.numerical(fits(ALL_SETS, OFFSET), OBJECT, source=API)
def object_combine(subject: Subject, model: Model, weighted: bool, layout: int) -> Claims:
    """`combine` is associative and commutative, and equals one pass over all the rows. So does the split by component
    that `decomposition` describes. `value` and `from_value` round-trip, and they copy."""
    fit = Fit.of(subject, model, weighted, layout)
    yield from fit.agreement(drive(subject, drivers.combinations, *fit.arguments))


KEYS: dict[str, list[str | None]] = {"the weights": ["w", None], "the components": [None, "c"], "both": ["w", "c"]}


@law.numerical(fits((*SETS, *EXACT), shared=Choice(list(KEYS))), OBJECT, source=API)
def object_keys(subject: Subject, model: Model, weighted: bool, layout: int, shared: str) -> Claims:
    """After `key_merge` and `key_replace`, mixtures that share the first key have pooled counts, and those that share
    the second have pooled components. Nothing else changes, nor does a mixture with other keys."""
    other = model | {"weights": model["weights"][::-1]}
    members = [Fit.of(subject, one, weighted, layout + i, ROWS + 5 * i) for i, one in enumerate((model, other, model))]
    weight_key, component_key = keys = KEYS[shared]
    given = map(list, zip(*(fit.arguments for fit in members), strict=True))
    found = drive(subject, drivers.tied, *given, [keys, keys, ["other w", "other c"]])
    first, pooled = members[0], members[0].counts + members[1].counts
    for i, (fit, outcome, alone) in enumerate(zip(members, found["tied"], found["alone"], strict=True)):
        who = f"a mixture that shares {shared}" if i < 2 else "a mixture with other keys"
        counts = pooled if weight_key and i < 2 else fit.counts
        yield first.shares(f"the counts of {who}", outcome["counts"], counts, counts.sum())
        yield first.shares(f"the weights of {who}", outcome["weights"], counts / counts.sum())
        yield from first.components(who, outcome, found["combined"] if component_key and i < 2 else alone)


@law.numerical(
    fits((*SETS[:2], *EXACT), pseudo_count=Real(0.01, 100, plain=1.0)),
    OBJECT,
    formula="fixed_weights; (c + m q) / (N + m); (c + m / K) / (N + m); c / N",
    source=API,
)
def object_weights(subject: Subject, model: Model, weighted: bool, layout: int, pseudo_count: float) -> Claims:
    """With counts c of total N, pseudo-count m and `suff_stat` q, the estimated weights follow the first of four rules
    that applies."""
    fit = Fit.of(subject, model, weighted, layout)
    counts, ranks = fit.counts, np.arange(1.0, len(fit.counts) + 1)
    target, fixed = ranks / ranks.sum(), ranks[::-1] ** 2 / (ranks @ ranks)
    evenly = (counts + pseudo_count / len(counts)) / (counts.sum() + pseudo_count)
    smoothed = {"pseudo_count": pseudo_count, "suff_stat": target}
    rules: list[tuple[dict[str, Any], Floats]] = [
        ({"fixed_weights": fixed}, fixed),
        (smoothed, (counts + pseudo_count * target) / (counts.sum() + pseudo_count)),
        ({"pseudo_count": pseudo_count}, evenly),
        ({"suff_stat": target}, counts / counts.sum()),
        ({"fixed_weights": fixed} | smoothed, fixed),
    ]
    *found, last = drive(subject, drivers.weight_rules, *fit.arguments, [options for options, _ in rules], pseudo_count)
    for (options, expected), answer in zip(rules, found, strict=True):
        yield fit.shares(f"the weights with {' and '.join(options)}", answer, expected)
    yield fit.shares("the weights from estimator(pseudo_count)", last, evenly)


@law.numerical(fits(SETS), OBJECT, source=API, oracle=False)
def object_initialize(subject: Subject, model: Model, weighted: bool, layout: int) -> Claims:
    """`seq_initialize` splits each row's whole weight at random, and gives none to a component that cannot support the
    row. `initialize`, row by row from the same seed, gives the same counts."""
    fit = Fit.of(subject, model, weighted, layout, 2 * ROWS)
    _, x, weights = fit.arguments
    total, size = weights.sum(), len(fit.right.components)
    seeds = subject.chance.choice(2**31, 4, replace=False).tolist()
    counts = numbers(drive(subject, drivers.seq_starts, model, x, weights, seeds), (len(seeds), size), "the counts")
    yield holds(np.all(counts >= 0), "the counts from seq_initialize", "none below 0", counts)
    yield close("the total count from seq_initialize", counts.sum(axis=1), [total] * len(seeds), conditioning=total)
    admitted = np.array([one.admits(fit.x) for one in fit.right.components])
    if np.sum((admitted.sum(axis=0) > 1) & (weights > 0)) >= 20:
        # Whole rows may go to one component. With weights whose sums all differ, four seeds then tie only by making
        # the same 20 choices.
        uneven = weights * np.sqrt(np.arange(2, len(x) + 2))
        again = numbers(drive(subject, drivers.seq_starts, model, x, uneven, seeds), counts.shape, "the counts")
        yield holds(np.ptp(again, axis=0).any(), "the counts from four seeds", "a random split", "the same each time")
    for k in np.flatnonzero(~admitted.all(axis=1))[:1].tolist():
        alone = x[~admitted[k]]
        (given,) = drive(subject, drivers.seq_starts, model, alone, np.ones(len(alone)), seeds[:1])
        share = numbers(given, (size,), "the counts")[k]
        yield close("the count of a component that supports none of the rows", share, 0.0, scale=1, at={"component": k})
    singly = drive(subject, drivers.scalar_start, model, x, weights, seeds[0])
    yield fit.shares("the counts from initialize, against seq_initialize", singly, counts[0], total)
