"""The suite's cases, in a user's own Hypothesis tests."""

import random
from pathlib import Path

import hypothesis
import numpy as np
import pytest
from hypothesis import HealthCheck, Phase

from stochcheck import UsageError
from stochcheck.laws import catalogue
from stochcheck.strategies import cases

SETTINGS = hypothesis.settings(database=None, deadline=None, suppress_health_check=list(HealthCheck))


def some(strategy, count):
    found = []

    @hypothesis.seed(0)
    @hypothesis.settings(SETTINGS, max_examples=count, phases=[Phase.generate])
    @hypothesis.given(strategy)
    def collect(case):
        found.append(case)

    collect()
    return found


def least(strategy, fails):
    return hypothesis.find(strategy, fails, settings=SETTINGS, random=random.Random(0))


def test_every_check_gives_complete_cases():
    known = catalogue.load()
    families = known.untouched((), ["binomial", "dirichlet", "truncated_gaussian"])  # The others' checks are alike.
    for check in (check for check in known.checks.values() if check.law not in families):
        for case in some(cases(check.id), 3):
            assert case.keys() >= check.space.axes.keys() if check.space.is_swept else case, check.id


def test_cases_spread_over_the_ranges_with_what_follows_from_them():
    mu, phi, p, rate = np.array(
        [[c[name] for name in ("mu", "phi", "p", "rate")] for c in some(cases("tweedie"), 200)]
    ).T
    np.testing.assert_allclose(mu ** (2 - p) / (phi * (2 - p)), rate, rtol=1e-8)
    assert 1e-3 <= mu.min() < 0.01 < 1e5 < mu.max() <= 1e6
    assert len(set(mu)) > 20  # Hypothesis repeats values on purpose.


def test_a_gp_case_has_the_arguments_of_its_operation():
    for case in some(cases("gp.posterior"), 30):
        assert case["kernel"](case["Xtr"], case["Xte"]).shape == (len(case["ytr"]), case["targets"])
        assert "X1" not in case
    assert all(case["X1"].shape == (case["points"], case["dimensions"]) for case in some(cases("gp"), 5))


def test_a_case_shrinks_to_the_plain_values():
    assert least(cases("gem"), lambda case: True) == {"alpha": 2.0, "K": 1}
    case = least(cases("gem"), lambda case: case["K"] > 60 and case["alpha"] < 1)
    assert case == pytest.approx({"alpha": 1, "K": 61}, rel=0.05)


def test_a_fault_is_found_and_shrunk():
    def log_p0(mu, phi, p):  # The atom underflows past a rate of 745.
        with np.errstate(divide="ignore"):
            return np.log(np.exp(-(mu ** (2 - p)) / (phi * (2 - p))))

    case = least(cases("tweedie"), lambda case: np.isinf(log_p0(case["mu"], case["phi"], case["p"])))
    assert (case["mu"], case["p"]) == (1.0, 1.5)
    assert 745 < case["rate"] < 800


def test_a_test_may_alter_its_case():
    strategy = cases("mixture.many_rows")
    for case in some(strategy, 20):
        case["model"]["components"].clear()
    assert all(case["model"]["components"] for case in some(strategy, 20))


def test_an_extension_has_cases_too():
    path = Path(__file__).parents[1] / "gate" / "waiting.py"
    for extensions in ([path], str(path)):
        assert all(case["rate"] > 0 for case in some(cases("wait", extensions=extensions), 5))


def test_an_unknown_name_is_refused_at_once():
    with pytest.raises(UsageError, match="no law or check called 'tweedy'; did you mean tweedie"):
        cases("tweedy")
