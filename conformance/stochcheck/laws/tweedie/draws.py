"""The law of the draws."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from stochcheck.evidence.partition import BINS, probability_slack
from stochcheck.families.tweedie import Tweedie
from stochcheck.laws.common.sampler import OVERHEAD, Sampler, require_of_sampler
from stochcheck.laws.tweedie.cases import DRAWS, TEXTBOOK, rates
from stochcheck.laws.tweedie.law import law
from stochcheck.spec import Average, Case, Direction, Experiment, Integer, Partition, Sample, Subject, View

FEWEST_DRAWS, MOST_DRAWS, BEST_SPENT = 1 / 36, 1.15, 0.018
"""Draws for each unit of a case's work, and the information in one draw at which a case gets the most. Under the
default profile that is 1.5 million draws, and a standard error of 0.6% in the mean."""


def _weight(case: Case) -> float:
    """Equal work would leave the mean least known at low rates, so those get more. Where a draw tells even less, at
    p near 2, the draws do more for the region at its other cases."""
    cost, information = OVERHEAD + case["rate"], case["rate"] * (2 - case["p"])
    extra = MOST_DRAWS * min(information / BEST_SPENT, BEST_SPENT / information) ** 2
    return float(cost * max(min(2 / cost, FEWEST_DRAWS), extra))


CASES = replace(DRAWS.but(2), examples=TEXTBOOK)
SHARED = Sample("draws", CASES, effort=14, weight=_weight, lead="mean")


def sampler(subject: Subject, mu: float, phi: float, p: float, cells: int = 32, **_: object) -> Sampler:
    return Sampler.of(subject, "tweedie_rng", Tweedie(mu, phi, p), cells)


def score(name: str, right: Tweedie, partition: Partition) -> Direction:
    """The direction of an error in one parameter alone."""
    mu, phi, p = right.mu, right.phi, right.p

    def with_power(factor: float, variance_kept: bool) -> Tweedie:
        # The step is in p - 1, backwards, so that it stays below 2.
        other = 1 + (p - 1) / factor
        return Tweedie(mu, phi * mu ** ((p - other) * variance_kept), other)

    scaled: dict[str, Callable[[float], Tweedie]] = {
        "mean": lambda factor: Tweedie(mu * factor, phi, p),
        "dispersion": lambda factor: Tweedie(mu, phi * factor, p),
        "power": lambda factor: with_power(factor, False),
        "power at the same variance": lambda factor: with_power(factor, True),
    }
    averages = {
        "mean": Average("the mean", mu, lambda y: y),
        "dispersion": Average("the mean squared distance from mu", right.variance, lambda y: (y - mu) ** 2),
    }
    direction = partition.parameter(name, lambda factor: scaled[name](factor).tails, averages.get(name))
    return direction if name in averages else replace(direction, effect=None)


@law.statistical(CASES, "tweedie_rng", formula="E Y = mu", sample=SHARED)
def mean(subject: Subject, mu: float, phi: float, p: float) -> Experiment:
    """The draws have mean mu."""
    made = sampler(subject, mu, phi, p)
    return made.experiment(View.of("draws", made.partition, [score("mean", Tweedie(mu, phi, p), made.partition)]))


@law.statistical(CASES, "tweedie_rng", formula="Var Y = phi mu^p", sample=SHARED)
def variance(subject: Subject, mu: float, phi: float, p: float) -> Experiment:
    """The draws have variance phi mu^p."""
    made = sampler(subject, mu, phi, p)
    # This score ignores an error in the mean, which moves the variance too. So what it measures is phi.
    return made.experiment(View.of("draws", made.partition, [score("dispersion", Tweedie(mu, phi, p), made.partition)]))


@law.statistical(CASES.but(rate=rates(0.01, 20, 1e-3)), "tweedie_rng", formula="P(Y = 0) = exp(-rate)", sample=SHARED)
def zero_mass(subject: Subject, mu: float, phi: float, p: float) -> Experiment:
    """The share of exact zeros is exp(-rate), plus at most the share of sums so small that they underflow."""
    right = Tweedie(mu, phi, p)
    atom, with_underflow = np.exp(-right.rate), right.tails(np.array([right.floor(subject.precision)]))[0]
    zero = (atom + with_underflow) / 2
    slack = (with_underflow - atom) / 2 + probability_slack(np.minimum(zero, 1 - zero), subject.precision)
    cells = Partition(np.zeros(1), zero, 1 - zero, slack)
    by_rate = Direction("Poisson rate", np.array([-right.rate, right.rate / np.expm1(right.rate)]))
    view = View.of("draws", cells, [cells.share("exact zeros", np.array([True, False])), by_rate])
    return sampler(subject, mu, phi, p).experiment(view)


@law.statistical(
    CASES,
    "tweedie_rng",
    formula="Y = G_1 + ... + G_N; N ~ Poisson(rate); G ~ Gamma(shape, scale)",
    sample=SHARED,
)
def distribution(subject: Subject, mu: float, phi: float, p: float) -> Experiment:
    """The draws follow the whole law, from the atom to far in both tails."""
    made, right = sampler(subject, mu, phi, p, BINS), Tweedie(mu, phi, p)
    cells = made.partition
    powers = [score(name, right, cells) for name in ("power", "power at the same variance")]
    return made.experiment(View.of("draws", cells, cells.shapes(stated=True) + powers + cells.tail_sets(), learn=True))


@law.statistical(
    DRAWS.but(0.2, rate=rates(0.01, 100), terms=Integer(2, 10)),
    "tweedie_rng",
    formula="the mean of m draws ~ Tweedie(mu, phi / m, p)",
    effort=0.3,
)
def convolution(subject: Subject, mu: float, phi: float, p: float, terms: int) -> Experiment:
    """The mean of successive draws is Tweedie again, with the dispersion divided by their number."""
    made, cells = sampler(subject, mu, phi, p), Tweedie(mu, phi / terms, p).partition(subject.precision, 32)
    view = View.of("means of draws", cells, cells.shapes(4, stated=True), learn=True)
    return Experiment(
        lambda n: made.draw(n * terms).reshape(n, terms).mean(axis=1), [view], terms * made.cost, terms, terms
    )


require_of_sampler(law, DRAWS, "tweedie_rng", sampler, cheap={"mu": 2.0, "p": 1.4, "rate": 1.0})
