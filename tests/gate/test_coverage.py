"""A pass speaks only for what was judged, wherever the settings put the ranges."""

from pathlib import Path

import pytest

from stochcheck.engine.cases.planning import PlannedCheck
from stochcheck.engine.runner import Runner
from stochcheck.engine.trials.loop import try_cases
from stochcheck.gate.vetting import vet
from stochcheck.laws import catalogue
from stochcheck.plan import Plan, Rerun, within
from stochcheck.report import summary
from tests.zoo import FOLDER
from tests.zoo.stage import connected

KNOWN = catalogue.load()

SAMPLER = """
import numpy as np

def tweedie_rng(mu, phi, p, n, rng):
    rate, shape, scale = mu ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)
    return {}
"""


def run(project, source, settings, *arguments):
    Path("subject.py").write_text(source)
    Path("stochcheck.toml").write_text(f'subject = "subject.py"\nprofile = "quick"\nworkers = 1\n{settings}')
    outcome = project.run(*arguments)
    return outcome, {check.id: check for check in project.report().checks}


@pytest.mark.parametrize(
    ("answer", "status"), [("np.full(n, -7.0)", 1), ("rng.gamma(rng.poisson(rate, n) * shape, scale)", 0)]
)
def test_a_range_above_that_of_the_draws_moves_their_checks(project, answer, status):
    settings = 'require = ["tweedie_rng"]\n[ranges.tweedie]\nrate = { min = 2000, max = 10000 }'
    outcome, checks = run(project, SAMPLER.format(answer), settings, "--only", "tweedie")
    assert outcome.status == status
    assert checks["tweedie.mean"].status == ("fail" if status else "pass")
    assert status or checks["tweedie.mean"].ranges["rate"] == "2000 to 10000"


@pytest.mark.parametrize(("scale", "status"), [("np.ravel(scale)[0]", "fail"), ("scale", "pass")])
def test_a_range_of_low_rates_keeps_the_checks_of_rows_and_of_large_calls(project, scale, status):
    source = SAMPLER.format(f"rng.gamma(rng.poisson(rate, n) * shape, {scale})")
    _, checks = run(project, source, "[ranges.tweedie]\nrate = { min = 0.001, max = 0.5 }", "--only", "tweedie")
    assert (checks["tweedie.per_row_draws"].status, checks["tweedie.large_calls"].status) == (status, "pass")


@pytest.mark.parametrize(
    "ranges",
    [
        {"tweedie": {"rate": {"min": 2000}}},
        {"tweedie": {"rate": {"max": 0.005}, "mu": {"min": 1e4}, "p": 1.7}},
        {"gem": {"K": 1000, "alpha": {"min": 200, "max": 500}}},
        {"gp": {"dimensions": 10, "variance": {"min": 50, "max": 60}, "noise_ratio": {"min": 0.5}}},
        {"gp": {"dimensions": [1, 2], "spacing": {"min": 1}}},
    ],
    ids=str,
)
def test_every_core_check_is_moved_into_a_range(ranges):
    plan, (law,) = Plan(ranges=ranges, profile="quick", seed=1), ranges
    vet(plan, KNOWN)
    lost = []
    for check in KNOWN.select([law], "core"):
        fitted = PlannedCheck(check, plan, KNOWN)
        assert all(within(fitted.ranges, case) for case in fitted.cases)
        lost += [check.id] * (not fitted.cases)
    assert lost == []


def test_a_range_of_a_derived_parameter_gets_its_share_of_cases():
    check, wide = KNOWN.checks["tweedie.cdf"], Plan(seed=1)
    narrow = PlannedCheck(check, Plan(ranges={"tweedie": {"phi": {"min": 1, "max": 3}}}, seed=1), KNOWN).cases
    assert all(1 <= case["phi"] <= 3 for case in narrow)
    assert 2 * len(narrow) >= len(PlannedCheck(check, wide, KNOWN).cases)


def test_a_check_that_no_range_can_move_is_named_with_the_cause(project):
    source = (FOLDER / "correct" / "spawned_streams.py").read_text()
    settings = 'only = ["crp.ewens", "crp.concentration"]\n[ranges.crp]\ncustomers = { min = 50, max = 90 }'
    outcome, checks = run(project, source, settings)
    assert checks["crp.ewens"].not_judged == [
        "the settings ask for customers from 50 up to 90, and it needs customers 2 to 6"
    ]
    assert "Left out, having no case within the settings' ranges: crp.ewens." in outcome.out
    assert "the subject has no" not in outcome.out


def test_answers_that_only_agree_with_themselves_cover_nothing(project):
    source = "def tweedie_rng(mu, phi, p, n, rng):\n    return [7.0] * n"
    # No check against the oracle is left a case, since none is at a rate of 1e8 with so low a power.
    ranges = "[ranges.tweedie]\nrate = 1e8\np = 1.01\n"
    only = 'only = ["tweedie.own_answers", "tweedie.shape", "tweedie.mean"]\n'
    outcome, checks = run(project, source, f'{only}require = ["tweedie_rng"]\n{ranges}')
    assert (checks["tweedie.shape"].status, checks["tweedie.shape"].covers, outcome.status) == ("pass", [], 1)
    assert "against an oracle: the oracle abstained" in project.report().uncovered["tweedie_rng"]
    assert run(project, source, only + ranges)[0].status == 2


def test_an_operation_that_is_always_declined_is_not_covered_by_a_check_that_visits_it(project):
    source = "from stochref import tweedie_cdf\ndef tweedie_sf(*_): raise NotImplementedError"
    outcome, checks = run(project, source, 'only = ["tweedie.endpoints"]\nrequire = ["tweedie_sf"]')
    assert (checks["tweedie.endpoints"].covers, outcome.status) == (["tweedie_cdf"], 1)


def test_a_report_gives_the_ranges_that_were_judged_and_why_not_the_rest(project):
    source = (FOLDER / "correct" / "float32_tweedie.py").read_text()
    _, checks = run(project, source, 'only = ["tweedie.cdf"]')
    cdf = checks["tweedie.cdf"]
    rates = zip(cdf.cases.parameters["rate"], cdf.cases.outcomes, strict=True)
    highest = max(rate for rate, outcome in rates if outcome == "passed")
    assert float(cdf.ranges["rate"].split(" to ")[1]) == pytest.approx(highest, rel=1e-4)
    assert highest < 1000
    assert cdf.asked["rate"] == "0.01 to 10000"
    assert "rounding in float32 could hide a small error" in cdf.not_judged[0]
    assert any("only a gross error could have shown" in gap for gap in summary.gaps(project.report()))


@pytest.mark.parametrize(
    "name", ["matern32_kernel", "posterior", "log_marginal_likelihood", "prior_variance", "posterior_variance"]
)
def test_single_precision_is_judged_at_the_largest_size(name):
    check = KNOWN.checks[f"gp.{name}"]
    large = [case for case in check.space.completed_examples if case["points"] == 1030]
    with connected(FOLDER / "correct" / "gp_single_precision.py") as connection:
        context = Runner(Plan(seed=1), KNOWN, connection).context(check, Rerun(stream="main", work=1e5))
        assert "passed" in [trial.outcome for trial in try_cases(context, large).trials]


@pytest.mark.parametrize(("point", "status"), [("", "pass"), ("[[points.gem]]\nK = 1000", "error")])
def test_a_size_beyond_the_range_may_be_refused_unless_the_user_asks_for_it(project, point, status):
    source = "import stochref\ndef gem_rng(a, K, *rest):\n    assert K <= 200\n    return stochref.gem_rng(a, K, *rest)"
    _, checks = run(project, source, f'only = ["gem.truncated"]\n{point}', "--profile", "default")
    assert checks["gem.truncated"].status == status
    assert "(beyond its ranges)" in checks["gem.truncated"].not_judged[0]
