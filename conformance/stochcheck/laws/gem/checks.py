"""The requirements on GEM weights."""

from dataclasses import replace

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.laws.common.dependence import disjoint_pairs, pair_view, suspect_lag_view
from stochcheck.laws.common.operations import require_own_answers, require_refusal_of_invalid
from stochcheck.laws.common.sampler import Sampler, require_of_sampler
from stochcheck.laws.gem import oracle
from stochcheck.laws.gem.law import CORE, EXTREME_ALPHA, law, sticks_from
from stochcheck.laws.gem.sticks import Sticks, mean_direction, require_remainder, stick_weights, weight_limits
from stochcheck.spec import RNG, Average, Claims, Experiment, Integer, Sample, Subject, View

SOME = CORE.but(density=0.25)
STICKS = Sample("sticks", CORE.but(density=0.75), effort=0.8)


def weights(subject: Subject, alpha: float, K: int, n: int) -> Floats:
    return stick_weights(subject.gem_rng(alpha, K, n, RNG), (n, K), subject)


def cost(K: int) -> float:
    return 0.5 * (K + 1)


@law.numerical(SOME, "gem_rng", formula="w_k >= 0; w_1 + ... + w_K < 1", oracle=False)
def truncated(subject: Subject, alpha: float, K: int) -> Claims:
    """The weights are not negative, and they leave a remainder: they are not renormalised."""
    yield require_remainder(weights(subject, alpha, K, 8), alpha, subject)


def weight_law(subject: Subject, alpha: float, K: int, k: int) -> Experiment:
    cells, mean = oracle.weight_partition(alpha, k, subject.precision), oracle.mean_weight(alpha, k)
    average = Average(f"the mean of weight {k}", mean, lambda w: w[:, k - 1])
    directions = [replace(mean_direction(cells, "mean weight", mean), average=average), *cells.shapes(2)]
    view = View.of("weights", cells, directions, lambda w: w[:, k - 1])
    return Experiment(lambda n: weights(subject, alpha, K, n), [view], cost(K), K)


@law.statistical(STICKS.cases, "gem_rng", formula="E w_1 = 1 / (1 + alpha)", sample=STICKS)
def first_weight(subject: Subject, alpha: float, K: int) -> Experiment:
    """The first weight has mean 1 / (1 + alpha), and the Beta(1, alpha) law."""
    return weight_law(subject, alpha, K, 1)


@law.statistical(SOME.but(K=sticks_from(2)), "gem_rng", formula="E w_2 = alpha / (1 + alpha)^2", sample=STICKS)
def second_weight(subject: Subject, alpha: float, K: int) -> Experiment:
    """The second weight has mean alpha / (1 + alpha)^2, and the law of a fraction of the first remainder."""
    return weight_law(subject, alpha, K, 2)


@law.statistical(SOME.but(K=sticks_from(3)), "gem_rng", formula="E w_k = alpha^(k-1) / (1 + alpha)^k", sample=STICKS)
def later_weight(subject: Subject, alpha: float, K: int) -> Experiment:
    """The mean weight falls geometrically. This is tested at the last weight, or at number 3 + 3 alpha if that comes
    first, since beyond it the mean rests on rare sticks."""
    return weight_law(subject, alpha, K, min(K, 3 + int(3 * alpha)))


@law.statistical(
    STICKS.cases, "gem_rng", formula="v_k = w_k / (1 - w_1 - ... - w_(k-1)) ~ Beta(1, alpha)", sample=STICKS
)
def fractions(subject: Subject, alpha: float, K: int) -> Experiment:
    """Every stick fraction, the last included, is Beta(1, alpha)."""
    sticks = Sticks(subject, alpha, K)
    return Experiment(lambda n: sticks.fractions(weights(subject, alpha, K, n)), sticks.views(), cost(K), K)


@law.statistical(SOME.but(K=sticks_from(2)), "gem_rng", effort=0.25, oracle=False)
def independent_fractions(subject: Subject, alpha: float, K: int) -> Experiment:
    """The fractions are independent, along a stick and between sticks."""
    sticks = Sticks(subject, alpha, K)
    coarse = sticks.coarse
    views = [
        *pair_view("successive fractions", coarse, coarse, lambda cells: disjoint_pairs(cells.T, 1), stated=True),
        *pair_view(
            "successive fractions, from the second", coarse, coarse, lambda cells: disjoint_pairs(cells.T, 1, skip=1)
        ),
        *pair_view("fractions two apart", coarse, coarse, lambda cells: disjoint_pairs(cells.T, 2)),
        *pair_view("a stick's first and last fractions", coarse, coarse, lambda cells: (cells[:, 0], cells[:, -1])),
        *pair_view("like fractions of successive sticks", coarse, coarse, lambda cells: disjoint_pairs(cells, 1)),
        *pair_view(
            "a stick's last fraction and the next one's first",
            coarse,
            coarse,
            lambda cells: (cells[:-1, -1], cells[1:, 0]),
        ),
        *suspect_lag_view("fractions at the lag that a trial call singled out", coarse, np.ravel),
    ]
    return Experiment(lambda n: sticks.coarse_cells(weights(subject, alpha, K, n)), views, cost(K), K)


@law.statistical(
    STICKS.cases, "gem_rng", formula="-log(1 - w_1 - ... - w_K) ~ Gamma(shape K, rate alpha)", sample=STICKS
)
def remainder(subject: Subject, alpha: float, K: int) -> Experiment:
    """What is left of the stick after K weights has its exact law."""
    cells = oracle.remainder_partition(alpha, K, subject.precision)
    directions = cells.shapes(3, stated=True) + cells.tail_sets()
    view = View.of("remainders", cells, directions, lambda w: 1 - w @ np.ones(K), learn=True)
    return Experiment(lambda n: weights(subject, alpha, K, n), [view], cost(K), K)


def early_remainders(subject: Subject, alpha: float, K: int) -> list[View]:
    """What the first 3 + 3 alpha sticks leave is large enough to resolve, and depends on each of them."""
    sticks = min(K, 3 + int(3 * alpha))
    cells = oracle.remainder_partition(alpha, sticks, subject.precision)
    return [View.of("early remainders", cells, cells.shapes(2), lambda w: 1 - w[:, :sticks] @ np.ones(sticks))]


def sampler(subject: Subject, alpha: float, K: int, **_: object) -> Sampler:
    return Sampler(
        subject,
        "gem_rng",
        lambda n: (alpha, K, n, RNG),
        lambda: oracle.weight_partition(alpha, 1, subject.precision),
        cost=cost(K),
        shape=(K,),
        summary=lambda w: w[:, 0],
        support=weight_limits(K, subject),
        neighbours=lambda n: [(alpha / 2, K, n, RNG)],
        others=lambda: early_remainders(subject, alpha, K),
    )


require_of_sampler(law, CORE, "gem_rng", sampler, cheap={"alpha": 5.0, "K": 4})
require_own_answers(law)


def small_weight_views(subject: Subject, alpha: float) -> list[View]:
    """The first three weights, each right as a share of itself."""

    def view(k: int) -> View:
        cells = oracle.weight_partition(alpha, k, subject.precision, relative=True)
        directions = cells.shapes(2, stated=k == 2) + cells.tail_sets(stated=k == 2)
        return View.of(f"weights number {k}", cells, directions, lambda w: w[:, k - 1], learn=True)

    return [view(k) for k in (1, 2, 3)]


@law.statistical(
    SOME.but(alpha=EXTREME_ALPHA, K=Integer(3, 12)), "gem_rng", level="strict", may_refuse=True, effort=0.3
)
def extreme(subject: Subject, alpha: float, K: int) -> Experiment:
    """At very small or very large alpha the sampler refuses, or its small weights follow their law and do not
    cancel to zero."""
    return Experiment(lambda n: weights(subject, alpha, K, n), small_weight_views(subject, alpha), cost(K), K)


require_refusal_of_invalid(
    law, {"negative alpha": {"alpha": -1.0}, "alpha that is NaN": {"alpha": np.nan}, "fractional K": {"K": 2.5}}
)
