"""The suite still finds what reports/ says that it finds, and passes what is known to be right."""

import pytest

from stochcheck.subjects.bundled import ADAPTERS
from stochcheck.subjects.connection import Connection
from stochcheck.subjects.time_limits import TimeLimits
from tests.published import pages
from tests.published.fault import REFUSAL, Fault, Library, confirm
from tests.published.libraries import LIBRARIES
from tests.subjects import peers
from tests.subjects.judging import judge

# For each library, checks that it passes and checks that it fails. They are the cheap ones: `tox -e reports` runs all.
# The adapters of the families are tried in tests/subjects/test_adapters.py.
EXPECTED = {
    "sklearn": ("gp.posterior gp.matern52_kernel gp.posterior_shape mixture.shape", "mixture.em_step"),
    "george": ("gp.posterior gp.log_marginal_likelihood gp.prior_reproducible gp.posterior_shape", ""),
    "mixle": ("tweedie.params crp.labels mixture.shape", "mixture.object_scores"),
    "statsmodels": ("tweedie.arguments_unchanged", "tweedie.logpdf tweedie.below_zero"),
    "glum": ("tweedie.arguments_unchanged", "tweedie.logpdf_accuracy"),
    "superglm": ("tweedie.logpdf tweedie.per_row_draws", ""),
    "tweedie": ("tweedie.zero_mass tweedie.invalid", ""),
    "r-tweedie": ("tweedie.cdf tweedie.reproducible", "tweedie.logpdf"),
    "mgcv": ("tweedie.logpdf tweedie.zero_mass", "tweedie.below_zero"),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_library_gets_its_known_verdicts(name):
    right, wrong = (checks.split() for checks in EXPECTED[name])
    with peers.library(name) as target, Connection(target, TimeLimits(60), memory_gib=4) as connection:
        statuses = {check: result.status for check, result in judge(connection, *right, *wrong).items()}
        version = connection.greeting.versions[ADAPTERS[name].library]
    assert statuses == dict.fromkeys(right, "pass") | dict.fromkeys(wrong, "fail")
    assert set(wrong) <= set(pages.read_results()[name]["failed"]), f"reports/ does not describe version {version}"


def test_the_pages_are_current_and_every_failure_in_them_is_confirmed():
    results = pages.read_results()
    assert results.keys() == LIBRARIES.keys() <= ADAPTERS.keys()
    assert {name: rest for name, result in results.items() if (rest := pages.unexplained(name, result))} == {}
    for path, text in pages.render(results).items():
        assert path.read_text(encoding="utf-8") == text, "run: tox -e reports"


def test_the_second_route_does_not_confirm_what_is_right():
    claims = {
        Fault("right value", "", "1 / 4", 0.25): False,
        Fault("wrong value", "", "1 / 4", 0.2500001): True,
        Fault("refused", "", "1 / 0", REFUSAL): False,
        Fault("not refused", "", "1 / 4", REFUSAL): True,
        Fault("answered", "", "1 / 4", "any answer"): False,
        Fault("not answered", "", "1 / 0", "any answer"): True,
    }
    outcomes = confirm(Library("", "", list(claims)), ".py", None)
    assert [outcome["confirmed"] for outcome in outcomes.values()] == list(claims.values())
