"""A subject declares its known limits. It is judged within them, and the verdict names them."""

import json
from pathlib import Path

import pytest

from stochcheck.plan import Extent, Plan
from tests.subjects import peers
from tests.subjects.judging import command

LIMITS = {"it has no small means": {"exponential": {"mean": {"min": 0.5}}}}
SUBJECT = """
import numpy as np
LIMITS = {limits!r}
def exponential_cdf(x, mean):
    return -np.expm1(-x / max(mean, 0.5))
"""


def run(write, limits):
    file = write("subject.py", SUBJECT.format(limits=limits))
    return command("run", file, "--only", "exponential.cdf", "--profile", "quick", "--workers", "1", "--out", "out")


def test_a_limit_narrows_the_cases_and_every_report_names_it(write):
    status, printed = run(write, LIMITS | {"it lacks sticks": {"gem": {"K": {"max": 9}}}})
    sentence = "Known limit: it has no small means (exponential with mean from 0.5)."
    assert (status, sentence in " ".join(printed.split()), "sticks" in printed) == (0, True, False)
    assert all("it has no small means" in Path("out", name).read_text() for name in ("report.md", "report.html"))
    record = json.loads(Path("out/report.json").read_text())
    assert record["subject"]["limits"]["it has no small means"]["exponential"]["mean"]["min"] == 0.5


def test_the_settings_override_a_limit(write):
    write("stochcheck.toml", "[ranges.exponential]\nmean = { min = 0.01 }")
    assert run(write, LIMITS)[0] == 1
    plan = Plan(ranges={"gp": {"points": {"max": 3}}}).within_limits({"why": {"gp.posterior": {"points": {"max": 9}}}})
    assert plan.ranges["gp.posterior"]["points"] == Extent(max=3)


@pytest.mark.parametrize("limits", [(0, 1), {"mean": 3}, {"mean": {"min": 0.5}}])
def test_a_constant_of_another_form_declares_nothing(write, limits):
    assert run(write, limits)[0] == 1


@pytest.mark.parametrize(
    ("limits", "said"),
    [
        ({"why": {"exponential": {"mean": {"least": 1}}}}, "limit 'why'"),
        ({"why": {"exponentiel": {"mean": 1}}}, "did you mean exponential"),
        (LIMITS | {"why": {"exponential": {"mean": {"max": 9}}}}, "two of the subject's limits"),
    ],
)
def test_a_mistaken_limit_is_refused(write, limits, said):
    status, printed = run(write, limits)
    assert (status, said in printed) == (2, True)


def test_r_declares_limits_too(write, connect, with_r):
    source = 'LIMITS <- list(why = list(gp = list(dimensions = list(max = 1), kernel = c("rbf", "matern12"))))'
    limits = connect(write("subject.R", source)).greeting.limits
    assert limits == {"why": {"gp": {"dimensions": {"max": 1}, "kernel": ["rbf", "matern12"]}}}


def test_javascript_declares_limits_too(write, connect):
    peers.needs("node")
    assert connect(write("subject.mjs", f"export const LIMITS = {json.dumps(LIMITS)};")).greeting.limits == LIMITS
