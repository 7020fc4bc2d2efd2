"""Checks that share a sample draw it once, and none can tell whether the others ran."""

import numpy as np
import pytest

import stochcheck
from stochcheck.engine.runner import Runner
from stochcheck.plan import Plan
from stochcheck.report.summary import draws_made
from stochcheck.subjects import recordings
from stochcheck.subjects.in_process import InProcess
from stochcheck.subjects.target import Target
from tests.gate.project import results
from tests.zoo.stage import CATALOGUE

SHARING = ["tweedie.mean", "tweedie.variance", "tweedie.zero_mass", "tweedie.distribution"]


class Counting:
    def __init__(self, factor=1.0):
        self.states, self.draws, self._factor = [], 0, factor

    def tweedie_rng(self, mu, phi, p, n, rng):
        self.states.append(rng.bit_generator.state["state"]["state"])
        self.draws += n
        jumps = rng.poisson(mu ** (2 - p) / (phi * (2 - p)), n)
        return self._factor * rng.gamma(jumps * (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1))


def run(subject, only):
    return stochcheck.run(subject, config=False, only=only, profile="quick", seed=3)


def test_the_sample_is_drawn_once_and_counted_once():
    subject = Counting()
    checks = run(subject, SHARING).checks
    # The rest are the calls that time the subject.
    assert 0 <= subject.draws - draws_made(checks) < 0.1 * subject.draws
    assert sum(check.draws for check in checks) > 2.5 * subject.draws


@pytest.mark.parametrize("factor", [1.0, 1.02])
def test_a_result_is_the_same_alone_together_or_with_nothing_kept(monkeypatch, factor):
    together = run(Counting(factor), SHARING)
    for check in together.checks:
        (alone,) = run(Counting(factor), check.id).checks
        assert alone.model_dump(exclude={"seconds", "throughput"}) == check.model_dump(
            exclude={"seconds", "throughput"}
        )
    monkeypatch.setattr(recordings, "MOST_BYTES", 0)
    assert results(run(Counting(factor), SHARING)) == results(together)


def test_no_confirmation_sees_a_draw_that_another_has(monkeypatch):
    monkeypatch.setattr(Runner, "explain", lambda self, context, batch, admits: batch.findings)
    subject = Counting(1.02)
    runner = Runner(Plan(profile="quick", seed=3), CATALOGUE, InProcess(subject, Target()))
    assert sum(runner.run(CATALOGUE.checks[name]).status == "fail" for name in SHARING) >= 2
    assert len(set(subject.states)) == len(subject.states)


def test_the_mean_is_bounded_at_low_rates_too():
    (check,) = stochcheck.run(Counting(), config=False, only="tweedie.mean", seed=3).checks
    low = np.array(check.cases.parameters["rate"]) < 0.1
    assert low.sum() > 20
    assert check.estimates[0].rules_out_in_worst_region < 0.04
