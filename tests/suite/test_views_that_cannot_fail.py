"""A view that no draws could fail never counts as a pass."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from stochcheck.evidence.confirm import confirm
from stochcheck.evidence.precision import FLOAT64
from stochcheck.evidence.screen import Suspect, Tally
from stochcheck.laws.common.dependence import pair_view
from stochcheck.spec import RNG, Direction, Experiment, Law, Partition, Space, Table, View
from tests.suite.own_laws import tried

GRID = np.linspace(-6, 6, 500)
UP = Direction("up", np.array([0.0, 1.0]))


def tails(x):
    return stats.norm.cdf(x), stats.norm.sf(x)


CELLS = Partition.of(tails, GRID, FLOAT64)


def signs(probabilities=(0.5, 0.5), directions=(UP,), cut=0.0):
    return View.of_outcomes("signs", "-+", np.array(probabilities), directions, lambda x: (x > cut) * 1, FLOAT64)


def with_slack(slack):
    return View.of("draws", replace(CELLS, slack=np.full(len(CELLS.edges), slack)), CELLS.shapes(), learn=True)


def of_tails(function, candidates=GRID):
    return View.of("draws", Partition.of(function, candidates, FLOAT64), [])


def trial(views, sample=lambda n, rng: rng.normal(size=n), **options):
    law = Law("own")

    @law.statistical(Space({}), "own_rng")
    def check(subject):
        """The draws are standard normal."""
        return Experiment(lambda n: subject.own_rng(n, RNG), views(), **options)

    return tried(law, "check", sample)


def strays(n, rng):
    return np.where(rng.random(n) < 1e-4, 50, rng.normal(size=n))


def shifted(n, rng):
    return rng.normal(0.05, 1, n)


@pytest.mark.parametrize(
    ("view", "wrong"),
    [
        (lambda: signs(directions=[]), shifted),
        (lambda: signs((1 - 1e-9, 1e-9), [], cut=6), strays),
        (lambda: View.of("draws", CELLS, []), shifted),
        (lambda: View.of_event("strays", "draws past 40", 0.0, lambda x: x > 40, FLOAT64), strays),
        (lambda: of_tails(lambda x: np.where((x < -5) | (x == GRID[250]), np.nan, tails(x))), shifted),
        (lambda: signs((0.5, 0.5 - 9e-7)), shifted),
    ],
    ids=["no directions", "a rare outcome", "cells", "an impossible event", "NaN that hides nothing", "a rough sum"],
)
def test_what_has_one_meaning_works(view, wrong):
    assert trial(lambda: [view()]).outcome == "passed"
    assert trial(lambda: iter([view()]), wrong).outcome == "failed"


MISTAKES = [
    (lambda: View("bare", Table(np.array([0.5, 0.5]), np.zeros(1), []), len, str), "no direction"),
    (lambda: signs(directions=[Direction("flat", np.full(2, 0.1))]), "every score is constant"),
    (lambda: signs(directions=[UP, Direction("odd", np.array([0, np.nan]))]), "scores of 'odd' .* include NaN"),
    (lambda: signs(directions=[Direction("vast", np.array([0, 1e200]))]), "scores of 'vast'"),
    (lambda: signs(directions=[Direction("long", np.arange(3.0))]), "2 cells, but .* 3 scores"),
    (lambda: signs(directions=[replace(UP, prior=np.nan)]), "prior weight of 'up'"),
    (lambda: signs(directions=[Direction("up", np.zeros(2)), UP]), "two of its directions are called 'up'"),
    (lambda: signs((0.5, np.nan)), "probabilities .* include NaN"),
    (lambda: signs((0.5, 0.6)), "sum to 1.1"),
    (lambda: signs((1.5, -0.5)), "run from -0.5 to 1.5"),
    (lambda: signs((0.5, 0.25, 0.25)), "2 outcomes, but 3 probabilities"),
    (lambda: with_slack(np.nan), "slacks .* include NaN"),
    (lambda: with_slack(-1e-3), "slacks must be finite and not negative"),
    (lambda: with_slack(1.0), "a slack of 1 or more"),
    (lambda: of_tails(lambda x: (x * np.nan, x * np.nan)), r"tails\(-6\) gives nan"),
    (lambda: of_tails(lambda x: np.where(x > 1, np.nan, tails(x))), r"tails\(1.0\d*\) gives nan"),
    (lambda: of_tails(lambda x: (tails(x)[0], tails(x)[0])), "not two probabilities that sum to 1"),
    (lambda: of_tails(lambda x: tails(x)[::-1]), "probabilities must be from 0 to 1 and sum to 1"),
    (lambda: of_tails(tails, GRID * np.nan), "every candidate for an edge is NaN"),
    (lambda: View.of("counts", Partition.of_counts(np.array([2.0]), FLOAT64), []), "sum to 2"),
]


@pytest.mark.parametrize(("view", "cause"), MISTAKES, ids=[cause for _, cause in MISTAKES])
def test_a_mistake_is_named_even_beside_a_good_view(view, cause):
    with pytest.raises(ValueError, match=cause):
        trial(lambda: [View.of("good", CELLS, CELLS.shapes()), view()])


def test_an_experiment_needs_a_view_and_a_cost():
    with pytest.raises(ValueError, match="no views"):
        trial(list)
    with pytest.raises(ValueError, match=r"cost .* must be positive"):
        trial(lambda: [signs()], cost=-1)


@pytest.mark.filterwarnings("ignore:invalid value")
def test_an_e_value_of_nan_is_an_error():
    screened = {0: Tally(signs().table, np.array([0, 100]))}
    suspect = Suspect("signs", "up", {0: np.array([-0.5, 0.5])}, bar=0.0, head_start=9.0)
    assert confirm(suspect, screened, lambda *_: np.array([0, 100]), 1e-9).outcome == "confirmed"
    with pytest.raises(ValueError, match="e-value of 'up' in the view 'signs' is NaN"):
        confirm(suspect, screened, lambda *_: np.array([0, np.nan]), 1e-9)


ONE_CELL = Partition.of_counts(np.ones(1), FLOAT64)


@pytest.mark.parametrize(
    ("views", "reason"),
    [
        (lambda: [View.of("draws", ONE_CELL, ONE_CELL.shapes())], "nothing to count"),
        (lambda: pair_view("pairs", ONE_CELL, CELLS.coarsened(8), lambda x: (x, x)), "nothing to count"),
        (lambda: [of_tails(lambda x: tails(x * 1e300 * 1e15), GRID * 1e-315)], "nothing to count"),
        (lambda: [with_slack(0.6)], "no draws could fail"),
        (lambda: [with_slack(1.0)], "no draws could fail"),
    ],
    ids=["one cell", "pairs of one cell", "a law among subnormals", "a wide slack", "a slack of 1"],
)
def test_a_case_that_nothing_could_fail_abstains(views, reason):
    found = trial(views, shifted)
    assert (found.outcome, reason in found.note) == ("abstained", True)


def test_a_wide_slack_that_draws_can_exceed_is_judged():
    assert trial(lambda: [with_slack(0.1)], shifted).outcome == "passed"
    assert trial(lambda: [with_slack(0.1)], lambda n, rng: rng.normal(2, 1, n)).outcome == "failed"
