"""Slowness is never a wrong answer. Most of these subjects are slow on a clock that only they move."""

import itertools
import math
import time

import numpy as np
import pytest

import stochcheck
from stochcheck.engine.timing.fitting import Allotment
from stochcheck.gate.comparing import compare
from stochcheck.gate.replay import opened
from stochcheck.report import wording
from stochcheck.subjects.in_process import InProcess
from stochcheck.subjects.pace import Pace
from tests.gate.project import results


class Slow:
    def __init__(self, per_draw=0.0, per_call=0.0, scale=1.0):
        self.seconds, self._per_draw, self._per_call, self._scale = 0.0, per_draw, per_call, scale

    def tweedie_rng(self, mu, phi, p, n, rng):
        self.seconds += self._per_call + self._per_draw * np.prod(n)
        jumps = rng.poisson(mu ** (2 - p) / (phi * (2 - p)), n)
        return rng.gamma(jumps * (2 - p) / (p - 1), self._scale * phi * (p - 1) * mu ** (p - 1))


@pytest.fixture
def timed(monkeypatch):
    def run(subject, only="tweedie", **options):
        with monkeypatch.context() as patch:
            patch.setattr(time, "perf_counter", lambda: subject.seconds)
            return stochcheck.run(subject, config=False, only=only, seed=1, **options)

    return run


def mean_of(report):
    return next(check for check in report.checks if check.id == "tweedie.mean")


@pytest.mark.parametrize("pace", [{"per_draw": 1e-3}, {"per_call": 0.05}], ids=str)
def test_a_slow_sampler_gets_its_verdict_within_the_minutes(timed, pace):
    right, wrong = Slow(**pace), Slow(**pace, scale=1.1)
    report = timed(right, profile="quick")
    assert (report.verdict, timed(wrong, profile="quick").verdict) == ("pass", "fail")
    assert 25 < right.seconds <= 60
    assert wrong.seconds <= 60
    assert "To fit --minutes 1 " in wording.conclusion(report)


def test_a_shrunk_run_states_the_wider_bound_that_it_reached(timed):
    fast, slow = (mean_of(timed(Slow(per_draw), "tweedie.mean", profile="quick")) for per_draw in (1e-8, 1e-3))
    assert (fast.budget, slow.shrunk) == (None, True)
    assert 3 * fast.estimates[0].rules_out < slow.estimates[0].rules_out < 0.1


def test_a_run_that_need_not_shrink_is_fixed_by_its_seed(timed):
    instant, leisurely = Slow(), Slow(per_draw=1.4e-5)
    reports = [timed(subject, profile="quick") for subject in (instant, leisurely)]
    assert leisurely.seconds > 15
    assert results(reports[0]) == results(reports[1])
    assert "To fit" not in wording.conclusion(reports[1])


@pytest.mark.parametrize("pace", [{"per_draw": 1e-3}, {"per_call": 0.2}], ids=str)
def test_the_record_repeats_a_shrunk_run_at_any_speed(timed, pace):
    report = timed(Slow(**pace, scale=1.1), profile="quick")
    assert any(check.shrunk for check in report.checks)
    # Fewer draws are enough for a subject that is slow by the draw. One that is slow by the call loses cases.
    assert "per_draw" in pace or any(check.budget and check.budget.cases for check in report.checks)
    with opened(report.plan, InProcess(Slow(scale=1.1), report.plan.target)) as runner:
        runner.allotments = {check.id: Allotment.recorded(check.budget) for check in report.checks if check.budget}
        again = report.model_copy(update={"checks": [runner.run(runner.catalogue.checks[n]) for n in report.selected]})
    assert results(type(report).model_validate_json(again.model_dump_json())) == results(report)


def test_a_spent_clock_does_not_excuse_a_plain_fault(timed):
    options = {"only": "tweedie.large_calls", "profile": "quick", "minutes": 0.001}
    assert [timed(Slow(per_call=1.0, scale=scale), **options).verdict for scale in (1, 2)] == ["incomplete", "fail"]


def test_a_slow_operation_does_not_starve_a_quick_one(timed):
    subject = Slow(per_call=5.0)
    subject.tweedie_p0 = lambda mu, phi, p: np.exp(-(mu ** (2 - p)) / (phi * (2 - p))) / (1 + (p > 1.7))
    report = timed(subject, ["tweedie.mean", "tweedie.p0"], profile="quick")
    assert {check.id: (check.status, check.shrunk) for check in report.checks}["tweedie.p0"] == ("fail", False)


def test_too_little_time_is_no_verdict_even_on_what_is_required(timed):
    report = timed(Slow(per_draw=1.0), profile="quick", minutes=0.01, require="tweedie_rng")
    assert (report.verdict, report.uncovered) == ("incomplete", {})
    assert "too few to judge tweedie_rng" in wording.conclusion(report)


def test_compare_takes_shrinking_for_lost_coverage_and_never_for_a_fix(timed):
    full, slow, wrong = (timed(one, "tweedie.mean", profile="quick") for one in (Slow(), Slow(1e-3), Slow(scale=1.01)))
    assert [change.kind for old in (full, wrong) for change in compare(old, slow)] == ["lost coverage"] * 2
    assert compare(slow, full) == []


@pytest.mark.parametrize("first", ["2", "fail(KeyError())"])
def test_timing_the_subject_does_not_hide_a_fault_in_its_first_call(project, first):
    project.subject(median=f"1 if 'warm' in globals() else globals().update(warm=True) or {first}")
    assert project.run("--only", "wait.median").status == 1


SLEEPY = "time.sleep(n / 10_000) or {}"


def test_calls_are_sized_to_stay_within_the_time_limit(project):
    project.subject(rng=SLEEPY.format(1))
    outcome = project.run("--only", "wait.location", "--profile", "certify", "--timeout", 3, "--minutes", 0.05)
    assert (outcome.status, "so it will shrink to fit --minutes 0.05" in outcome.err) == (0, True), outcome
    assert project.check("location").budget.most_values < 3000


def test_a_shrunk_failure_replays_and_a_hang_is_still_a_hang(project):
    project.subject(rng=SLEEPY.format(2), median="time.sleep(99) if rate > 2 else 1")
    assert project.run("--only", "wait.location", "--only", "wait.median", "--timeout", 1, "--minutes", 0.05).status
    assert (project.check("location").status, project.check("median").findings[0].kind) == ("fail", "hung")
    observed = project.check("location").findings[0].observed
    outcome = project("replay", "reports/latest/report.json", "--only", "wait.location")
    assert (outcome.status, f"observed {observed}" in outcome.out) == (1, True), outcome


def test_a_run_says_first_how_long_it_will_take(project):
    assert project.run().err.startswith("this will take about ")
    assert "minutes" in project.refusal("run", "--minutes", 0)


def pace_of(seconds, sizes):
    pace = Pace()
    for size in sizes:
        pace.answered("draw", size, seconds(size))
    return pace


def test_a_time_limit_is_excused_only_for_a_far_larger_call_of_a_slow_operation():
    quadratic = pace_of(lambda size: 1e-8 * size**2, [10, 1000, 10_000])
    assert [quadratic.explains("draw", size, 60) for size in (10_000, 30_000, 100_000)] == [False, False, True]
    # Neither a quick operation nor one with a slow start has an excuse.
    for seconds in (lambda size: 1e-6 * size, lambda size: 3.0):
        assert not pace_of(seconds, [10, 1000, 10_000]).explains("draw", 10**9, 60)


def test_a_stall_or_a_compilation_does_not_make_an_operation_slow():
    stalls = itertools.cycle([3.0, 0.0])
    pace = pace_of(lambda size: 1e-8 * size + next(stalls), [5, 5, 40, 40, 20_000, 20_000])
    assert pace.largest_within("draw", 1) == math.inf
    assert pace_of(lambda size: 0.1 + size / 1000, [5, 80]).largest_within("draw", 1) == pytest.approx(1005)
