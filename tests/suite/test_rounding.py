"""A partition allows for all that rounding can carry across its edges, and for little more."""

import numpy as np
import pytest
from scipy import stats

from stochcheck.evidence.partition import levels, probability_slack
from stochcheck.evidence.precision import FLOAT32, FLOAT64
from stochcheck.laws.common.sampler import Sampler, require_of_sampler
from stochcheck.spec import RNG, Law, Partition, Space, View
from tests.suite.own_laws import tried

CHECKS = {"distribution": {}, "independence": {}, "small_calls": {"n": 64}, "large_calls": {"values": 70_000}}
NEAR = np.geomspace(1e-17, 0.5, 2000)
WIDE = np.geomspace(1e-320, 50, 2000)


def tails_of(law):
    return lambda x: (law.cdf(x), law.sf(x))


def declared(right, candidates, **options):
    law = Law("own")

    def sampler(subject, **_):
        def cells():
            return Partition.of(tails_of(right), candidates, subject.precision)

        return Sampler(subject, "own_rng", lambda n: (n, RNG), cells, **options)

    @law.statistical(Space({}), "own_rng")
    def distribution(subject):
        """The draws follow the whole law."""
        made = sampler(subject)
        cells = made.partition
        return made.experiment(View.of("draws", cells, cells.shapes() + cells.tail_sets(), learn=True))

    require_of_sampler(law, Space({}), "own_rng", sampler, cheap={})
    return law


def drawn(law, rounded):
    return lambda n, rng: rounded(law.rvs(size=n, random_state=rng))


def exact(x):
    return x


def below_one(x):
    return np.minimum(x, 1 - 2**-50)


def above_zero(x):
    return np.maximum(x, np.finfo(np.float32).tiny)


def flushed(x):
    return np.where(np.abs(x) < np.finfo(float).tiny, 0, x)


LAWS = {
    "below 1": (stats.beta(1e5, 1e-4), stats.beta(1e5, 2e-4), 1 - NEAR, below_one, "float64"),
    "below 1, cut at quantiles": (stats.beta(1, 0.01), stats.beta(1, 0.0105), None, below_one, "float64"),
    "poles at both ends": (stats.beta(0.02, 0.02), stats.beta(0.02, 0.021), None, exact, "float32"),
    "a pole at a shifted end": (stats.gamma(0.05, 3), stats.gamma(0.052, 3), 3 + 60 * NEAR, exact, "float32"),
    "underflow to 0": (stats.gamma(0.02), stats.gamma(0.021), WIDE, exact, "float32"),
    "kept from underflow": (stats.gamma(0.02), stats.gamma(0.021), None, above_zero, "float32"),
    "subnormal candidates": (stats.gamma(0.001), stats.gamma(0.00105), WIDE, flushed, "float64"),
    "underflow in the middle": (stats.dgamma(0.02), stats.dgamma(0.021), np.append(-NEAR, NEAR), exact, "float32"),
    "a pole in the middle": (stats.dgamma(0.05, 1), stats.dgamma(0.052, 1), None, exact, "float64"),
    "a pole between candidates": (
        stats.dgamma(0.1, 1),
        stats.dgamma(0.11, 1),
        np.linspace(-9, 9, 2000),
        exact,
        "float64",
    ),
    "narrow and far from 0": (stats.norm(1.7e9, 1e-3), stats.norm(1.7e9, 1.05e-3), None, exact, "float64"),
}


@pytest.mark.parametrize("name", LAWS)
def test_a_law_of_ones_own_passes_a_right_sampler_and_fails_its_twin(name):
    right, twin, candidates, rounded, precision = LAWS[name]
    law = declared(right, right.ppf(levels(256)) if candidates is None else candidates)
    trials = {check: tried(law, check, drawn(right, rounded), case, precision) for check, case in CHECKS.items()}
    assert {check: trial.finding for check, trial in trials.items() if trial.outcome != "passed"} == {}
    assert tried(law, "distribution", drawn(twin, rounded), precision=precision).outcome == "failed"


@pytest.mark.parametrize("name", [name for name in LAWS if name != "below 1"])
def test_dependence_is_still_seen(name):
    right, _, candidates, rounded, precision = LAWS[name]
    law = declared(right, right.ppf(levels(256)) if candidates is None else candidates)
    twice = drawn(right, lambda x: rounded(x).repeat(2)[: len(x)])
    assert tried(law, "independence", twice, precision=precision).outcome == "failed"


class Tenths:
    """A Poisson count of tenths, which single precision rounds up as often as down."""

    def __init__(self, rate):
        self.counts, self.values = stats.poisson(rate), np.arange(40) / 10

    def cdf(self, x):
        return self.counts.cdf(self.values.searchsorted(x, side="right") - 1)

    def sf(self, x):
        return 1 - self.cdf(x)

    def rvs(self, **options):
        return self.counts.rvs(**options) / 10


@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_candidates_on_atoms_cost_nothing(precision):
    law = declared(Tenths(3), Tenths(3).values, continuous=False)
    assert tried(law, "distribution", drawn(Tenths(3), exact), precision=precision).outcome == "passed"
    assert tried(law, "distribution", drawn(Tenths(3.05), exact), precision=precision).outcome == "failed"


@pytest.mark.parametrize("keep", [[0.0], [FLOAT32.tiny], [1 - 1e-9, 1.0]])
def test_an_atom_beside_a_kept_edge_adds_no_slack(keep):
    def tails(x):
        below = 0.25 * (x >= 0) + 0.25 * (x >= 1) + 0.5 * stats.expon.cdf(x)
        return below, 1 - below

    cells = Partition.of(tails, np.zeros(0), FLOAT32, keep=keep)
    assert cells.probabilities[len(keep) - 1] == pytest.approx(0.25, abs=1e-5)
    assert np.all(cells.slack < probability_slack(np.minimum(cells.below, cells.above), FLOAT32) + 1e-6)


@pytest.mark.parametrize("precision", [FLOAT64, FLOAT32], ids=lambda precision: precision.name)
def test_an_ordinary_law_keeps_every_edge_and_all_but_the_least_slack(precision):
    candidates = stats.norm.ppf(levels(128))
    cells = Partition.of(tails_of(stats.norm()), candidates, precision)
    assert np.array_equal(cells.edges, candidates)
    assert np.all(cells.slack < 1.1 * probability_slack(np.minimum(cells.below, cells.above), precision))
