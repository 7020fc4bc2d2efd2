"""The univariate families share their checks. CI tries every check on two of them, and each family's own law."""

import contextlib
import functools
from types import SimpleNamespace

import pytest

from stochcheck.subjects.in_process import InProcess
from stochcheck.subjects.target import Target
from tests.zoo import FOLDER
from tests.zoo.families._laws import OPERATIONS
from tests.zoo.families.faults import FAMILIES, FIELD, GENERIC, draws_off_by
from tests.zoo.stage import CATALOGUE, connected, results

CHECKS = CATALOGUE.select(FAMILIES, "strict")


def in_ci(chosen):
    return [] if chosen else [pytest.mark.slow]


def status(check, operation, function, profile="quick"):
    source = InProcess(SimpleNamespace(**{operation: function}), Target())
    (result,) = results(source, [check], profile=profile)
    return result.status


def is_tried_in_ci(check):
    return check.law in ("gamma", "poisson") or check.id.endswith((".logpdf", ".logpmf", ".cdf", ".distribution"))


@pytest.mark.parametrize("check", [pytest.param(one, id=one.id, marks=in_ci(is_tried_in_ci(one))) for one in CHECKS])
def test_each_check_catches_its_fault(check):
    ending, spoil = GENERIC[check.id.partition(".")[2]]
    operation = f"{check.law}_{ending}"
    # The quick profile gives each function only a case or two in some checks.
    statuses = (status(check, operation, spoil(OPERATIONS[operation]), profile) for profile in ("quick", "default"))
    assert "fail" in statuses


@pytest.mark.parametrize("fault", FIELD, ids=lambda fault: fault.__name__)
def test_a_kind_of_fault_from_the_field_is_found_from_generated_cases(fault):
    check = CATALOGUE.checks[FIELD[fault]]
    operation = "poisson_cdf" if check.id == "poisson.outside" else check.operations[0]
    assert status(check, operation, fault, "default") == "fail"


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_half_a_percent_in_a_parameter_is_caught(family):
    operation = f"{family}_rng"
    spoilt = draws_off_by(0.005)(OPERATIONS[operation])
    assert status(CATALOGUE.checks[f"{family}.distribution"], operation, spoilt, "default") == "fail"


@pytest.mark.parametrize(
    "family", [pytest.param(name, marks=in_ci(name in ("gamma", "poisson", "von_mises"))) for name in FAMILIES]
)
@pytest.mark.parametrize(
    ("subject", "level", "profile"),
    [
        ("double", "core", "quick"),
        pytest.param("single", "core", "quick", marks=pytest.mark.slow),
        pytest.param("tabulated", "strict", "quick", marks=pytest.mark.slow),
        pytest.param("tabulated_single", "strict", "quick", marks=pytest.mark.slow),
    ],
)
def test_a_correct_subject_passes(subjects, subject, level, profile, family):
    # The tables are not asked about invalid parameters.
    checks = [check for check in CATALOGUE.select([family], level) if not check.id.endswith(".invalid")]
    found = list(results(subjects(subject), checks, profile=profile))
    assert [(result.id, result.findings) for result in found if result.findings] == []
    assert sum(result.status == "pass" for result in found) > 10


@pytest.fixture(scope="module")
def subjects():
    with contextlib.ExitStack() as stack:
        yield functools.cache(lambda name: stack.enter_context(connected(FOLDER / "families" / f"{name}.py")))
