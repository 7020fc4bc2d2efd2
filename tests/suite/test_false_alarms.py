"""The judge's promises, at levels that can be observed. The benchmark runs the same code at length."""

import numpy as np
import pytest
from scipy.stats import binom

from stochcheck.evidence.confirm import confirm
from stochcheck.evidence.judge import judge
from stochcheck.evidence.screen import Suspect, Tally
from stochcheck.laws import catalogue
from tests.benchmarks.false_alarms import LEVELS, alarm_rates, coverage, nulls

TRIALS = 200


def most_by_chance(rate):
    """A true rate this low exceeds this observed one once in a million seeds."""
    return binom.isf(1e-6, TRIALS, rate) / TRIALS


@pytest.mark.parametrize("alpha", LEVELS)
@pytest.mark.parametrize("kind", nulls())
def test_a_correct_subject_fails_no_more_often_than_alpha(kind, alpha):
    assert max(alarm_rates(kind, alpha, TRIALS, np.random.default_rng(0))) <= most_by_chance(alpha)


def test_reusing_the_screens_draws_would_break_the_bound():
    """So the trials above can fail."""
    (table, truth, size), rng, alarms = nulls()["learned direction"], np.random.default_rng(0), 0
    for _ in range(TRIALS):
        tally = Tally(table, rng.multinomial(4 * size, truth))
        score = tally.counts / (4 * size * truth + 1)
        suspect = Suspect("view", "direction", {0: score - score @ truth}, bar=-np.inf, head_start=0.0)
        alarms += confirm(suspect, {0: tally}, lambda *_, again=tally.counts: again, 0.01).outcome == "confirmed"
    assert alarms / TRIALS > most_by_chance(0.01)


@pytest.mark.parametrize("kind", [kind for kind, (table, _, _) in nulls().items() if table.directions])
def test_intervals_cover_a_faulty_subjects_true_effect(kind):
    assert 1 - coverage(kind, TRIALS, np.random.default_rng(0), miss=0.01) <= most_by_chance(0.01)


def test_a_subject_just_outside_the_slack_is_caught():
    (table, _, size), rng = nulls()["repeats, at their bound"], np.random.default_rng(0)

    def draw(rounds):
        return rng.multinomial(rounds * 100 * size, [0.988, 0.012])

    assert judge([{"view": Tally(table, draw(4))}], lambda *at: draw(at[3]), 1e-9).confirmed


def test_a_suspect_that_neither_sinks_nor_convicts_is_left_open():
    table, truth, size = nulls()["smooth components"]
    leaning = truth * (1 + 1.3 / np.sqrt(4e3 * size) * table.scores[0])
    screened = Tally(table, np.round(4e3 * size * truth * (1 + 4 / np.sqrt(4e3 * size) * table.scores[0])).astype(int))
    judgement = judge([{"view": screened}], lambda *at: np.round(at[3] * 1e3 * size * leaning).astype(int), 1e-40)
    assert judgement.confirmed is None
    assert [suspect.outcome for suspect in judgement.open] == ["open"]


def test_the_checks_shares_of_alpha_sum_to_it():
    known = catalogue.load()
    statistical = [check for check in known.checks.values() if check.kind == "statistical"]
    assert len(statistical) * known.share_of(1e-9) == pytest.approx(1e-9, rel=1e-12, abs=0)
