"""What the commands do with input that they cannot use: one line, no older pass left in view, and nothing lost."""

import errno
from pathlib import Path
from unittest import mock

import pytest

from stochcheck.report import files
from tests.reports.records import keeping


def names(folder):
    return {path.name for path in Path(folder).iterdir()}


@pytest.mark.parametrize(
    ("setting", "options", "folder"),
    [
        ("", ["--level", "high"], "reports/latest"),
        ("", ["--no-such-option"], "reports/latest"),
        ("", ["--seed", "one", "--out=my reports"], "my reports"),
        ("level = ", [], "reports/latest"),
        ('out = "build"\nlevle = "core"', [], "build"),
    ],
)
def test_a_refused_run_sets_the_last_report_aside(project, setting, options, folder):
    files.write(keeping("pass"), Path(folder))
    project.settings(setting)
    assert project("run", "--help").status == 0
    assert files.RECORD in names(folder)
    assert project("run", *options).status == 2
    assert names(folder) == {files.PREVIOUS}
    assert files.read(Path(folder, files.PREVIOUS)) == keeping("pass")
    assert files.PREVIOUS in project.refusal("replay", folder)


def test_the_last_finished_record_is_kept_until_another_run_finishes(project):
    files.write(keeping("pass"), Path("reports/latest"))
    for mistake in (["nowhere.py"], ["--only", "wait.meen"]):
        assert (project.run(*mistake).status, project.report().verdict) == (2, "incomplete")
        assert project.report("reports/latest/previous.json") == keeping("pass")
    assert project.run("--only", "wait.mean").status == 0
    assert names("reports/latest") == {files.RECORD, *files.RENDERERS}


def test_a_refused_run_touches_no_file_that_is_not_a_report(project):
    Path("report.json").write_text('{"theirs": 1}')
    Path("report.md").write_text("theirs")
    before = names(".")
    project.refusal("run", "--out", ".", "--level", "high")
    assert names(".") == before


@pytest.mark.parametrize("command", ["report", "replay", "waive", "keep", "merge", "compare bad"])
@pytest.mark.parametrize(
    ("old", "new", "named"),
    [('"schema_version":1', '"schema_version":2', "upgrade it"), ('"verdict":"fail"', '"verdict":"pass"', "damaged")],
)
def test_every_reader_refuses_a_newer_or_altered_report(project, command, old, new, named):
    Path("bad").write_text(files.encode(keeping("fail")).replace(old, new))
    assert named in project.refusal(*command.split(), "bad")


def test_a_recorded_case_that_its_check_cannot_take_is_refused(project):
    project.subject(mean="2")
    project.run("--only", "wait.mean")
    record = Path("reports/latest/report.json")
    record.write_text(record.read_text().replace('"unit":"s"', '"unit":"h"'))
    for command in ("replay", "waive"):
        assert "case of wait.mean: unit must be one of s, ms" in project.refusal(command)


@pytest.mark.parametrize(("command", "limit"), [("report /dev/zero", 64), ("run --config /dev/zero", 2), ("run", 8)])
def test_an_endless_file_is_read_only_as_far_as_its_limit(project, command, limit):
    project.settings('cases = "/dev/zero"')
    assert f"larger than the limit of {limit} MiB" in project.refusal(*command.split())


def test_an_empty_subject_is_not_taken_for_the_reference(project):
    assert "subject: it is empty" in project.refusal("run", "")


def test_a_reason_that_is_not_text_is_refused(project):
    assert "--reason is not text" in project.refusal("waive", "--reason", "caf\udce9")


def test_a_list_past_its_limit_is_refused(project):
    project.settings("[[points.wait]]\nrate = 1\n" * 1001)
    assert "points.wait: there can be 1,000 at most (got 1,001)" in project.refusal("run")


def test_running_out_of_memory_is_one_line(project, monkeypatch):
    monkeypatch.setattr(files, "read", mock.Mock(side_effect=MemoryError))
    outcome = project("report")
    assert (outcome.status, outcome.err) == (3, "stochcheck: the suite itself ran out of memory\n")


def test_init_leaves_no_part_of_a_file_on_a_full_disk(project):
    def full(path, *_, **__):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    with mock.patch.object(Path, "open", full):
        assert "No space left" in project.refusal("init", "--only", "gem")
    assert not Path("adapter.py").exists()
