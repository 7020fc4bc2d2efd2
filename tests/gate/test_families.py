"""The families as users meet them: only where they are wanted, and giving way to a law of the user's own."""

import math
import subprocess
import sys
from types import SimpleNamespace

import pytest

import stochcheck
from stochcheck.laws import catalogue
from stochcheck.report import summary
from tests.zoo.families._laws import OPERATIONS

POISSON = SimpleNamespace(poisson_cdf=OPERATIONS["poisson_cdf"])


def run(subject, **options):
    return stochcheck.run(subject, config=False, profile="quick", seed=1, **options)


def test_families_that_a_subject_does_not_touch_get_one_line_and_no_checks():
    report = run(POISSON)
    assert report.verdict == "pass"
    assert {check.law for check in report.checks} == {"poisson", *catalogue.READING_ORDER}
    assert "Gamma" in report.untouched
    assert sum("Not supported at all" in line for line in summary.gaps(report)) == 1


@pytest.mark.parametrize("name", ["gamma", "gamma_rng", "gamma.cdf"])
def test_a_required_family_that_is_missing_fails(name):
    report = run(POISSON, require=[name])
    assert (report.verdict, list(report.uncovered)) == ("fail", [name])


@pytest.mark.parametrize(("law", "operation"), [("exponential", "waiting_time"), ("waits", "exponential_rng")])
def test_a_users_law_or_operation_takes_the_place_of_ours(tmp_path, law, operation):
    (extension := tmp_path / "own.py").write_text(f"""
from stochcheck.spec import Law, Operation, Space, close
law = Law({law!r}, operations=[Operation({operation!r}, {{"rate": 2.0}}, "the mean")])

@law.numerical(Space({{}}), {operation!r})
def mean(subject):
    '''The mean is the inverse of the rate.'''
    yield close("the mean", subject.call({operation!r}, 4.0), 0.25)
""")
    report = run({operation: lambda rate: 1 / rate}, extensions=[str(extension)])
    assert [check.id for check in report.checks if check.status != "unsupported"] == [f"{law}.mean"]
    assert report.verdict == "pass"


def test_a_point_of_the_truncated_gaussian_is_given_by_its_ends():
    asked = []

    def cdf(x, low, high):
        asked.append((low, high))
        return OPERATIONS["truncated_gaussian_cdf"](x, low, high)

    points = {"truncated_gaussian": [{"low": 2.25, "high": 3.5}, {"high": -7.25}]}
    assert run({"truncated_gaussian_cdf": cdf}, only="truncated_gaussian.cdf", points=points)
    assert {(2.25, 3.5), (-math.inf, -7.25), (-math.inf, math.inf)} <= set(asked)


def test_as_tests_has_one_item_for_a_family_unless_it_is_selected(tmp_path):
    (tmp_path / "test_them.py").write_text("""
import stochcheck
from scipy import stats

subject = {"gamma_cdf": lambda x, a, s: stats.gamma.cdf(x, a, scale=1.01 * s), "student_t_cdf": stats.t.cdf}
test_all = stochcheck.as_tests(subject, config=False, profile="quick")
test_one = stochcheck.as_tests(subject, config=False, profile="quick", only="gamma")
""")
    command = [sys.executable, "-m", "pytest", "-v", "-k", "gamma or student_t or beta"]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout.splitlines()
    outcomes = {line.split("::")[1].split()[0]: line.split()[1] for line in lines if "::" in line and "%]" in line}
    assert [outcomes[f"test_all[{law}]"] for law in ("gamma", "student_t", "beta")] == ["FAILED", "PASSED", "SKIPPED"]
    assert (outcomes["test_one[gamma.cdf]"], outcomes["test_one[gamma.sf]"]) == ("FAILED", "SKIPPED")
