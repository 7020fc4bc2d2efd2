from pathlib import Path

import pytest

from stochcheck.gate import kept


@pytest.mark.parametrize(("check", "function"), [("mean", "mean"), ("location", "rng")])
def test_a_kept_case_runs_first_and_catches_the_fault_again(project, check, function):
    fault = {function: "1.5 if rate == 12.345 else 1"}
    project.subject(**fault)
    project.settings(f'[[points."wait.{check}"]]\nrate = 12.345')
    assert project.run().status == 1
    assert "1 added" in project("keep").out
    assert "0 added" in project("keep").out

    project.settings()
    project.subject()
    assert project.run(seed=2).status == 0
    assert project.check(check).cases.parameters["rate"][0] == 12.345
    project.subject(**fault)
    assert project.run(seed=3).status == 1

    Path("stochcheck-cases.jsonl").unlink()
    assert project("replay").status == 1
    assert project.run(seed=3).status == 0


def test_any_case_can_be_dropped_by_deleting_its_line_in_any_editor(project):
    project.subject(mean="2", median="2")
    project.run("--only", "wait.mean", "--only", "wait.median")
    project("keep")
    path = Path("stochcheck-cases.jsonl")
    for line, case in list(zip(path.read_text().splitlines(), kept.read(path), strict=True)):
        path.write_bytes(f"{line}\r\n\r\n".encode("utf-8-sig"))
        assert kept.read(path) == [case]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("<<<<<<< HEAD", "stochcheck-cases.jsonl, line 1: each line must be one case"),
        ('{"check": "wait.mean"}', "stochcheck-cases.jsonl, line 1: case: Field required"),
        ('{"check": "wait.meen", "case": {}}', "kept case 1: there is no check called 'wait.meen'"),
        ('{"check": "wait.mean", "case": {"rate": null}}', "kept case 1: rate must be a number"),
    ],
)
def test_a_damaged_file_of_cases_is_refused(project, text, named):
    Path("stochcheck-cases.jsonl").write_text(text)
    assert named in project.refusal("run")
