"""Each figure that a report prints, against what is known to be true of the subject."""

import math
import re

import pytest

from stochcheck.laws import page
from stochcheck.report import figures, html, summary, wording
from stochcheck.report.summary import Standing
from tests.reports.records import failing
from tests.zoo import FOLDER
from tests.zoo.stage import CATALOGUE, connected, results

SAMPLER = """
import numpy as np

def tweedie_rng(mu, phi, p, n, rng):
    rate = mu ** (2 - p) / (phi * (2 - p))
    return rng.gamma(rng.poisson(rate, n) * (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)) * ({})
"""


def judged(path, *names, profile="quick"):
    with connected(path) as connection:
        return list(results(connection, [CATALOGUE.checks[name] for name in names], profile=profile))


def scaled_by(factor, folder, *names):
    (folder / "subject.py").write_text(SAMPLER.format(factor))
    return judged(folder / "subject.py", *names)


def line(checks):
    return Standing(checks[0].law, "", checks, 0).ruled_out


def test_a_pass_says_that_its_bound_is_an_average_and_gives_the_worst_regions(tmp_path):
    checks = scaled_by("1.002 if rate < 0.1 else 1", tmp_path, "tweedie.mean", "tweedie.distribution")
    found = re.match(r"mean within ([\d.]+)% on average and ([\d.]+)% in the worst region, rate 0.01\b", line(checks))
    assert float(found[1]) < 1 < float(found[2])
    rarest = re.search(r"strays rarer than 1 draw in ([\d,]+) can go unseen, however large", line(checks))[1]
    assert int(rarest.replace(",", "")) < checks[1].draws


def test_the_line_of_a_law_with_two_samplers_gives_the_wider_bound():
    checks = judged("stochref", "gp.prior_variance", "gp.posterior_variance")
    for wide in checks:
        wide.estimates[0].rules_out, before = 0.2, wide.estimates[0].rules_out
        assert line(checks).startswith("variance within 20% on average")
        wide.estimates[0].rules_out = before


def test_no_bound_is_stated_beyond_where_it_holds():
    checks = judged("stochref", *(check.id for check in CATALOGUE.select(["dp", "crp"], "core")))
    estimates = [estimate for check in checks for estimate in check.estimates]
    for estimate in estimates:
        bounds = (estimate.rules_out, estimate.rules_out_in_worst_region, estimate.rules_out_in_one_case)
        assert all(bound < 1 or bound == math.inf for bound in bounds)
    assert any(estimate.rules_out_in_one_case == math.inf for estimate in estimates)


def test_a_failed_check_states_no_bound_and_one_true_size(tmp_path):
    (check,) = scaled_by("3", tmp_path, "tweedie.mean")
    (finding,) = check.findings
    size, margin = map(float, re.fullmatch(r"\+([\d.]+)%, give or take ([\d.]+)%", finding.gap).groups())
    assert (finding.quantity, check.estimates) == ("the mean", [])
    assert abs(size - 200) <= margin + 0.5 < 20
    assert wording.bug_report(check, None).count("%") == 2
    assert "passed" not in check.cases.outcomes


def test_a_stored_failure_is_drawn_again_without_the_bounds_that_it_recorded():
    report = failing()
    report.checks = summary.having(report, "fail")
    assert any(check.estimates for check in report.checks)
    assert 'class="stacked estimates"' not in html.render(report)


def test_the_size_of_a_faint_fault_is_its_true_one():
    (check,) = judged(FOLDER / "faulty_files" / "two_bugs.py", "tweedie.distribution", profile="default")
    (finding,) = check.findings
    size, margin = map(float, re.fullmatch(r"([-+\d.]+)%, give or take ([\d.]+)%", finding.gap).groups())
    assert size == pytest.approx(100 * (float(finding.observed) / float(finding.expected) - 1), rel=0.01)
    assert margin < 2 * abs(size)


def test_a_laws_map_draws_every_failed_case(tmp_path):
    checks = scaled_by("1.5 if p > 1.5 else 1", tmp_path, "tweedie.mean", "tweedie.large_calls", "tweedie.own_answers")
    failed = sum(check.cases.outcomes.count("failed") for check in checks)
    *_, picture = figures.of_law(checks)
    assert {sum(len(one.x) for one in panel.marks if one.role == "failed") for panel in picture.panels} == {failed}
    assert failed
    assert [one.role for one in figures.of_failure(checks[0]).marks if one.role == "passed"] == []


def test_the_spec_and_the_report_give_the_largest_case():
    check = CATALOGUE.checks["gp.rbf_kernel"]
    assert re.search(r"Also, in fixed cases: points 260, 1030", page.render(CATALOGUE, [check]))
    assert judged("stochref", check.id, profile="default")[0].ranges["points"] == "1 to 1,030"
