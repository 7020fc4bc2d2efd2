import numpy as np
import pytest

from stochcheck.evidence.precision import FLOAT32, FLOAT64
from stochcheck.evidence.tolerance import assess
from stochcheck.spec import WrongAnswer, close


def verdict(observed, expected, level="core", precision=FLOAT64, **details):
    assessment = assess(close("it", observed, expected, **details), level, precision)
    return "fail" if assessment.discrepancies else "pass" if assessment.tight else "uncounted"


@pytest.mark.parametrize(
    ("error", "level", "precision", "outcome"),
    [
        (0.9e-6, "core", FLOAT64, "pass"),
        (1.1e-6, "core", FLOAT64, "fail"),
        (0.9e-10, "strict", FLOAT64, "pass"),
        (1.1e-10, "strict", FLOAT64, "fail"),
        (7e-6, "strict", FLOAT32, "pass"),
        (8e-6, "core", FLOAT32, "fail"),
    ],
)
def test_the_tolerance_is_a_share_of_the_scale(error, level, precision, outcome):
    assert verdict(50 * (1 + error), 50, level, precision) == outcome


def test_conditioning_widens_the_tolerance_until_the_case_proves_nothing():
    assert verdict(1 + 1e-5, 1, conditioning=1e9) == "pass"
    assert verdict(1 + 1e-4, 1, conditioning=1e9) == "fail"
    assert verdict(1, 1, conditioning=1e12) == "uncounted"


def test_a_comparison_too_loose_to_pass_can_still_fail():
    assert [verdict(observed, 1, conditioning=1e12) for observed in (1.01, 1.02, 4e-15)] == [
        "uncounted",
        "fail",
        "fail",
    ]


@pytest.mark.parametrize("observed", [np.nan, np.inf, -np.inf])
def test_no_tolerance_excuses_a_value_that_is_not_finite(observed):
    assert verdict(observed, 1, conditioning=1e15) == "fail"


def test_an_infinity_is_met_exactly():
    assert [verdict(observed, -np.inf) for observed in (-np.inf, -1e308, np.nan)] == ["pass", "fail", "fail"]


def test_where_the_oracle_abstains_nothing_is_counted():
    assert verdict(3.0, np.nan) == "uncounted"
    assert verdict([3.0, 2.0], [np.nan, 1.0], scale=1) == "fail"


@pytest.mark.parametrize("observed", [[[1.0, 1.0]], 1.0, "1", None, [1.0, [1.0]]])
def test_an_answer_of_another_shape_is_wrong_and_is_never_broadcast(observed):
    with pytest.raises(WrongAnswer):
        close("it", observed, [1.0, 1.0])
