"""A library that declines some core values is told how to leave them out."""

from pathlib import Path

import pytest

ONE_DIMENSION = """\
import numpy as np

def rbf_kernel(X1, X2, lengthscale, variance):
    if X1.shape[1] > 1:
        raise NotImplementedError("one dimension only")
    return variance * np.exp(-0.5 * ((X1 - X2.T) / lengthscale) ** 2)
"""


def pasted(outcome):
    return next(line for line in outcome.out.splitlines() if "hint" in line).partition("`subject`: ")[2]


def test_a_gp_library_for_one_dimension_passes_with_the_setting_that_it_is_given(project):
    Path("line.py").write_text(ONE_DIMENSION)
    run = ("line.py", "--only", "gp.rbf_kernel", "--profile", "default")
    outcome = project.run(*run)
    assert (outcome.status, pasted(outcome)) == (1, "ranges.gp.dimensions = { max = 1 }")
    project.settings(pasted(outcome))
    assert project.run(*run, seed=2).status == 0


@pytest.mark.parametrize(("answered", "ends"), [("rate < 5", 1), ("0.1 < rate < 5", 2)])
def test_a_range_of_numbers_holds_only_what_was_answered(project, answered, ends):
    project.subject(median=f"1 if {answered} else fail(NotImplementedError)")
    setting = pasted(project.run("--only", "wait.median", "--profile", "default"))
    assert (setting.startswith("ranges.wait.rate = "), setting.count("= ") - 1) == (True, ends)
    project.settings(setting)
    assert project.run("--only", "wait.median", seed=2).status == 0


def test_no_setting_is_guessed_where_no_one_parameter_explains_it(project):
    project.subject(median="1 if (rate > 1) == (delay > 5) else fail(NotImplementedError)")
    outcome = project.run("--only", "wait.median", "--profile", "default")
    assert ("`ranges`" in outcome.out, pasted(outcome)) == (True, "")
