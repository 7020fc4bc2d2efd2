import pytest

from tests.zoo import correct_subjects, faults, faulty_files
from tests.zoo.stage import ACTOR, CATALOGUE, checks_of, connected, results


@pytest.fixture(scope="module")
def actor():
    with connected(ACTOR) as connection:
        yield connection


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(fault, id=name, marks=[] if fault.profile == "quick" else [pytest.mark.slow])
        for name, fault in faults().items()
    ],
)
def test_a_faulty_subject_is_caught(actor, fault):
    named = [CATALOGUE.checks[name] for name in fault.caught_by]
    found = results(actor, named or checks_of(fault.operation, fault.level), fault=fault, profile=fault.profile)
    if not named:
        assert any(result.status in ("fail", "error") for result in found)
        return
    found = list(found)
    assert [result.id for result in found if result.status not in ("fail", "error")] == []
    if fault.hint:
        assert any(fault.hint in hint for finding in found[0].findings for hint in finding.hints)


@pytest.mark.parametrize("path", faulty_files(), ids=lambda path: path.stem)
def test_a_faulty_file_is_caught(path):
    with connected(path) as connection:
        found = results(connection, [CATALOGUE.checks[name] for name in faulty_files()[path]], profile="default")
        assert {result.status for result in found} == {"fail"}


def test_every_check_has_a_faulty_subject_that_ci_runs():
    covered = {name for fault in faults().values() if fault.profile == "quick" for name in fault.caught_by}
    covered |= {name for names in faulty_files().values() for name in names}
    families = {law.name for law in CATALOGUE.laws if law.optional}  # They have tests of their own.
    assert [
        check.id for check in CATALOGUE.checks.values() if check.id not in covered and check.law not in families
    ] == []


@pytest.mark.parametrize("profile", ["quick", pytest.param("default", marks=pytest.mark.slow)])
@pytest.mark.parametrize("path", correct_subjects(), ids=lambda path: path.stem)
def test_a_correct_subject_passes(path, profile):
    with connected(path) as connection:
        found = list(results(connection, CATALOGUE.select((), "core"), profile=profile))
    assert [(result.id, result.findings) for result in found if result.findings] == []
    assert any(result.status == "pass" for result in found)
