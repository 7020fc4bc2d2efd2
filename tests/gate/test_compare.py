import pytest

from stochcheck.report import files
from stochcheck.report.verdict import decided


@pytest.mark.parametrize(
    ("before", "after", "options", "status", "line"),
    [
        ({}, {}, ["--seed", 2], 0, "No change."),
        ({}, {"mean": "2"}, [], 1, "regression     wait.mean: pass, now fail"),
        ({"mean": "2"}, {}, [], 0, "fix            wait.mean: fail, now pass"),
        ({"mean": "2"}, {"mean": "2"}, [], 0, "still failing  wait.mean"),
        ({"without": ["wait_median"]}, {}, [], 0, "new coverage   wait.median"),
        ({}, {"without": ["wait_median"]}, [], 1, "lost coverage  wait.median: pass, now unsupported"),
        ({}, {}, ["--only", "wait.mean"], 1, "lost coverage  wait.median: pass, now not run"),
        ({}, {"mean": "1 if unit == 's' else fail(NotImplementedError)"}, [], 1, "wait.mean: now declines unit ms"),
        ({}, {"mean": "1 + 1e-8"}, [], 1, "lost accuracy  wait.mean: 16.0 digits, now 8.0"),
        ({}, {"mean": "1 + 1e-15"}, [], 0, "The source changed. No check got better or worse."),
    ],
)
def test_compare_names_each_change(project, before, after, options, status, line):
    project.subject(**before)
    project.run("--out", "old")
    project.subject(**after)
    project.run("--out", "new", *options)
    outcome = project("compare", "old", "new/report.json")
    assert (outcome.status, line in outcome.out) == (status, True), outcome


def test_compare_says_how_the_subjects_differ_and_holds_none_of_it_against_them(project):
    project.run("--out", "old", "--only", "wait.mean")
    report = project.report("old")
    subject, numpy = report.subject, report.subject.versions["numpy"]
    subject.name, subject.source_sha256 = "other.py", "f" * 64
    subject.versions |= {"numpy": "1.0", "added": "2"}
    files.write(report, project.folder / "new")
    outcome = project("compare", "old", "new")
    assert (outcome.status, "No change" in outcome.out) == (0, False)
    for line in (
        "subject.py, now other.py",
        ", now ffffffffffff",
        f"numpy: {numpy}, now 1.0",
        "added: not used, now 2",
    ):
        assert line in outcome.out


def test_a_narrower_range_is_lost_coverage_and_a_wider_one_is_not(project):
    project.run("--out", "old")
    project.settings("[ranges.wait]\nrate = { min = 1 }")
    project.run("--out", "new")
    assert "wait.mean: rate was 0.01 to 100, now 1 to 100" in project("compare", "old", "new").out
    assert project("compare", "new", "old").status == 0


def test_an_incomplete_or_missing_report_is_never_a_clean_comparison(project):
    project.run("--out", "old")
    files.write(decided(project.report("old").model_copy(update={"stopped": "interrupted"})), project.folder / "new")
    assert project("compare", "old", "new").status == 3
    report = project.report("old")
    unfinished = {"checks": report.checks[1:], "unfinished": {report.checks[0].id: "a fault of the suite's own"}}
    files.write(decided(report.model_copy(update=unfinished)), project.folder / "new")
    assert project("compare", "old", "new").status == 3
    assert "cannot read" in project.refusal("compare", "old", "nowhere")
