"""The requirements on random measures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import numpy as np
from scipy.special import betainc, betaincinv

from stochcheck.arrays import Bools, Floats, Ints
from stochcheck.evidence.partition import levels
from stochcheck.laws.common.dependence import SIDE, disjoint_pairs, pair_view, repeats_view
from stochcheck.laws.common.operations import require_own_answers, require_refusal_of_invalid
from stochcheck.laws.common.sampler import CALL_COST, between_calls, locate, same_again
from stochcheck.laws.common.uniforms import from_uniforms
from stochcheck.laws.dp.law import ATOMS, HIGH, LOW, law
from stochcheck.laws.gem import oracle
from stochcheck.laws.gem.checks import small_weight_views
from stochcheck.laws.gem.law import CORE, EXTREME_ALPHA
from stochcheck.laws.gem.sticks import Sticks, mean_direction, require_remainder, stick_weights
from stochcheck.spec import (
    RNG,
    Claims,
    Experiment,
    Integer,
    Partition,
    Real,
    Sample,
    Subject,
    View,
    close,
    draws,
    parts,
    uniform_atoms,
)

SOME = CORE.but(density=0.25)
MEASURES = Sample("measures", CORE.but(density=0.5), effort=1.2)
PARTS = ("locations", "weights")


@dataclass(frozen=True)
class Measures:
    """A row for each call."""

    locations: Floats
    weights: Floats

    @property
    def remainders(self) -> Floats:
        remainders: Floats = np.maximum(1 - self.weights.sum(axis=1), 0)
        return remainders


def one_measure(subject: Subject, alpha: float, K: int) -> Floats:
    locations, weights = parts(subject.dp_random_measure(alpha, ATOMS, K, RNG), *PARTS)
    return np.array([draws(locations, (K,), LOW, HIGH), stick_weights(weights, (K,), subject)])


def experiment(
    subject: Subject, alpha: float, K: int, prepare: Callable[[Measures], Any], views: Sequence[View]
) -> Experiment:
    def draw(calls: int) -> Any:
        locations, weights = subject.repeat(calls, "dp_random_measure", alpha, ATOMS, K, RNG, parts=PARTS)
        located = draws(locations.rows(K, "the locations"), None, LOW, HIGH)
        return prepare(Measures(located, stick_weights(weights.rows(K, "the weights"), (calls, K), subject)))

    return Experiment(draw, views, CALL_COST + 2 * K, 2 * K)


def base_measure(subject: Subject) -> Partition:
    width = HIGH - LOW
    return Partition.of(
        lambda x: ((x - LOW) / width, (HIGH - x) / width), LOW + width * levels(32, 16), subject.precision, cells=32
    )


@law.numerical(SOME, "dp_random_measure", oracle=False)
def shape(subject: Subject, alpha: float, K: int) -> Claims:
    """A measure is K locations in the base measure's support and K weights, which are not renormalised."""
    yield require_remainder(np.array([one_measure(subject, alpha, K)[1] for _ in range(8)]), alpha, subject)


@law.numerical(CORE.but(density=0.05), "dp_random_measure", oracle=False)
def equal_atoms(subject: Subject, alpha: float, K: int) -> Claims:
    """A base measure may repeat itself. With all its mass at one point, a measure has K atoms there, unmerged."""
    locations, weights = parts(subject.dp_random_measure(alpha, uniform_atoms(-2.0, -2.0), K, RNG), *PARTS)
    stick_weights(weights, (K,), subject)
    yield close("the locations", locations, np.full(K, -2.0))


require_own_answers(law)


@law.numerical(SOME, "dp_random_measure", oracle=False)
def reproducible(subject: Subject, alpha: float, K: int) -> Claims:
    """The same generator state gives the same measure."""
    yield from same_again(subject, lambda: one_measure(subject, alpha, K))


@law.statistical(MEASURES.cases, "dp_random_measure", formula="(w_1, w_2, ...) ~ GEM(alpha)", sample=MEASURES)
def weights(subject: Subject, alpha: float, K: int) -> Experiment:
    """The weights are GEM, in stick order: every fraction is Beta(1, alpha)."""
    sticks = Sticks(subject, alpha, K)
    # Fractions cannot be recovered to the end of a long stick, but its remainder shows what they took.
    left = oracle.remainder_partition(alpha, K, subject.precision)
    views = [
        *(view.through(itemgetter(0)) for view in sticks.views()),
        View.of("remainders", left, left.shapes(2), itemgetter(1)),
    ]
    return experiment(subject, alpha, K, lambda made: (sticks.fractions(made.weights), made.remainders), views)


@law.statistical(MEASURES.cases, "dp_random_measure", formula="x_k ~ H", sample=MEASURES)
def atoms(subject: Subject, alpha: float, K: int) -> Experiment:
    """The locations are independent draws from the base measure."""
    base = base_measure(subject)
    coarse = base.coarsened(SIDE)
    views = [
        View.of("atoms", base, base.shapes(4, stated=True) + base.tail_sets(), learn=True),
        View.of("first atoms", base, base.shapes(2), lambda x: x[:, 0]),
        View.of("last atoms", base, base.shapes(2), lambda x: x[:, -1]),
        *pair_view("successive atoms", coarse, coarse, lambda x: disjoint_pairs(coarse.locate(x).T, 1)),
        *repeats_view("atoms of one measure", base, subject.precision, lambda x: x[0], K),
    ]
    return experiment(subject, alpha, K, lambda measures: measures.locations, views)


@law.statistical(MEASURES.cases, "dp_random_measure", sample=MEASURES, oracle=False)
def atoms_independent(subject: Subject, alpha: float, K: int) -> Experiment:
    """The locations are independent of the weights, and the fractions of each other."""
    sticks, base = Sticks(subject, alpha, K), base_measure(subject).coarsened(SIDE)

    def cells(measures: Measures) -> tuple[Ints, Ints]:
        return sticks.coarse_cells(measures.weights), base.locate(measures.locations[:, : sticks.reach])

    views = [
        *pair_view("a fraction and its atom", sticks.coarse, base, lambda both: both, stated=True),
        *pair_view("successive fractions", sticks.coarse, sticks.coarse, lambda both: disjoint_pairs(both[0].T, 1)),
    ]
    return experiment(subject, alpha, K, cells, views)


@law.statistical(
    SOME.but(share=Real(0.1, 0.9, plain=0.5, spacing="even")),
    "dp_random_measure",
    formula="G(A) ~ Beta(alpha H(A), alpha (1 - H(A)))",
    effort=0.6,
)
def set_mass(subject: Subject, alpha: float, K: int, share: float) -> Experiment:
    """The mass of a set is Beta. The remainder stands for a Dirichlet process of its own, so the check adds that
    part's exact contribution, and truncation needs no tolerance."""
    inside, outside, rounding = alpha * share, alpha * (1 - share), oracle.sum_rounding(K, subject.precision)
    candidates = betaincinv(inside, outside, levels(32, 14))
    cells = Partition.of(
        lambda mass: (betainc(inside, outside, mass), betainc(outside, inside, 1 - mass)),
        np.append(candidates[np.minimum(candidates, 1 - candidates) > rounding**0.5], 0.5),
        from_uniforms(subject.precision, 2 * K),
        cells=32,
        rounding=lambda _: rounding,
    )

    def masses(measures: Measures) -> Floats:
        seen = np.sum(measures.weights, axis=1, where=measures.locations < LOW + share * (HIGH - LOW))
        completed: Floats = seen + measures.remainders * subject.chance.beta(inside, outside, len(seen))
        return completed

    view = View.of(
        "masses of the set", cells, [mean_direction(cells, "mean mass of a set", share), *cells.shapes(3)], learn=True
    )
    return experiment(subject, alpha, K, masses, [view])


@law.statistical(MEASURES.cases, "dp_random_measure", formula="P(X = X') = 1 / (1 + alpha)", sample=MEASURES)
def ties(subject: Subject, alpha: float, K: int) -> Experiment:
    """Two draws from one measure coincide with probability 1 / (1 + alpha), as they also do within the remainder."""
    chance = 1 / (1 + alpha)

    def tied(measures: Measures) -> Bools:
        first, second, within = subject.chance.random((3, len(measures.weights)))
        ends = np.cumsum(measures.weights, axis=1)
        i, j = (np.sum(ends < u[:, None], axis=1) for u in (first, second))
        places, rows = np.pad(measures.locations, [(0, 0), (0, 1)], constant_values=np.nan), np.arange(len(i))
        same: Bools = np.where((i == K) & (j == K), within < chance, places[rows, i] == places[rows, j])
        return same

    view = View.of_event("pairs of draws", "ties", chance, tied, from_uniforms(subject.precision, 2 * K))
    return experiment(subject, alpha, K, lambda measures: measures, [view])


@law.statistical(MEASURES.cases, "dp_random_measure", sample=MEASURES, oracle=False)
def independence(subject: Subject, alpha: float, K: int) -> Experiment:
    """The measures of successive calls are independent, in their weights and in their atoms."""
    first, base = oracle.weight_partition(alpha, 1, subject.precision), base_measure(subject)
    first_cells, base_cells = first.coarsened(SIDE), base.coarsened(SIDE)
    views = [
        *(
            view.through(lambda m: locate(m.weights[:, :1], first_cells))
            for view in between_calls(first, subject, "first weights")
        ),
        *(
            view.through(lambda m: locate(m.locations[:, :1], base_cells))
            for view in between_calls(base, subject, "first atoms")
        ),
    ]
    return experiment(subject, alpha, K, lambda measures: measures, views)


@law.statistical(SOME.but(alpha=EXTREME_ALPHA, K=Integer(3, 12)), "dp_random_measure", level="strict", may_refuse=True)
def extreme(subject: Subject, alpha: float, K: int) -> Experiment:
    """At very small or very large alpha the sampler refuses, or its small weights follow their law and do not
    cancel to zero."""
    return experiment(subject, alpha, K, lambda measures: measures.weights, small_weight_views(subject, alpha))


require_refusal_of_invalid(
    law, {"negative alpha": {"alpha": -1.0}, "alpha that is NaN": {"alpha": np.nan}, "fractional K": {"K": 2.5}}
)
