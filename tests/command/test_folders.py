"""Only files that stochcheck wrote are replaced, and by one command at a time."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

import stochcheck
from stochcheck.gate import kept
from stochcheck.plan import Plan
from stochcheck.report import files
from stochcheck.report.locking import locked
from tests.reports.records import STORED, keeping

OUT = Path("reports/latest")
NAMES = [files.RECORD, *files.RENDERERS]
RELEASED = Path(__file__).with_name("version_1_folder")
"""What the first release wrote for a pass. It is never regenerated."""
THEIRS = {
    "report.json": '{"schema_version": 1, "verdict": "pass", "tool": "stochcheck"}',
    "junit.xml": '<?xml version="1.0"?><testsuites name="stochcheck" ><testsuite name="mine"/></testsuites>',
    "report.md": "## stochcheck: PASS\n\nOur notes on the last run.",
    "report.html": "<!doctype html><html><title>stochcheck conformance report</title></html>",
}
QUICK = ("--only", "wait.mean")


def contents(folder=OUT):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.fixture
def used(project):
    """A project whose folder holds an older pass."""
    shutil.copytree(RELEASED, OUT)
    return project


def test_a_folder_of_the_first_release_is_used_again(used):
    shutil.copytree(OUT, "refused")
    Path("refused/report.json").rename("refused/previous.json")
    for folder in (OUT, Path("refused")):
        assert used.run(*QUICK, "--out", folder).status == 0
        assert contents(folder).keys() == set(NAMES)
        assert used.report(folder).subject.name == "subject.py"


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("subject", ["subject.py", "typo.py"])
def test_a_users_file_stops_the_run_and_no_older_pass_stays_in_view(used, name, subject):
    Path("subject.py").write_text("open('started', 'w')")
    (OUT / name).write_text(THEIRS[name])
    assert f"{OUT / name}, which stochcheck did not write" in used.refusal("run", subject)
    left = contents()
    assert left.pop(name) == THEIRS[name]
    assert list(left) == [files.PREVIOUS] * (name != files.RECORD)
    assert not Path("started").exists()


@pytest.mark.parametrize("name", NAMES)
def test_every_other_writer_spares_a_users_file(project, name):
    files.write(keeping("pass", plan=Plan(seed=7, shard={"index": 1, "count": 1})), Path("shard"))
    OUT.mkdir(parents=True)
    (OUT / name).write_text(THEIRS[name])
    assert name in project.refusal("merge", "shard")
    assert name in project.refusal("report", STORED, "--out", OUT)
    with pytest.raises(stochcheck.UsageError, match="did not write"):
        stochcheck.run(out=OUT)
    assert contents() == {name: THEIRS[name]}


@pytest.mark.parametrize("name", [files.RECORD, "junit.xml"])
@pytest.mark.parametrize(
    "make",
    [
        Path.mkdir,
        Path.touch,
        os.mkfifo,
        lambda path: path.symlink_to("gone"),
        lambda p: p.symlink_to(RELEASED / p.name),
    ],
    ids=["folder", "empty", "pipe", "broken link", "link to a report"],
)
def test_what_is_not_a_plain_report_is_the_users(project, name, make):
    OUT.mkdir(parents=True)
    make(OUT / name)
    before = (OUT / name).lstat().st_ino
    assert "did not write" in project.refusal("run")
    assert [path.lstat().st_ino for path in OUT.iterdir()] == [before]


def test_a_report_with_a_note_added_is_the_users(used):
    signed = (OUT / "report.md").read_text() + "\nApproved by Zoë.\n"
    (OUT / "report.md").write_text(signed)
    used.refusal("run", "--level", "high")
    assert contents()["report.md"] == signed


@pytest.mark.parametrize("text", ["theirs", STORED.read_text()], ids=["their own", "their copy of a record"])
def test_a_users_previous_json_is_left_alone_and_ours_goes_beside_it(used, text):
    (OUT / files.PREVIOUS).write_text(text)
    older = contents()[files.RECORD]
    used.refusal("run", "--level", "high")
    assert contents() == {files.PREVIOUS: text, files.OTHER_PREVIOUS: older}
    assert files.OTHER_PREVIOUS in used.refusal("replay")
    for _ in range(2):
        assert used.run(*QUICK).status == 0
        assert contents().keys() == {files.PREVIOUS, *NAMES}
        assert contents()[files.PREVIOUS] == text


@pytest.mark.parametrize(
    "change",
    [lambda text: text[:300], lambda text: json.dumps(json.loads(text) | {"schema_version": 2}, sort_keys=True)],
    ids=["cut short", "newer"],
)
def test_a_record_that_cannot_be_read_is_set_aside_like_any_other(used, change):
    record = change(contents()[files.RECORD])
    (OUT / files.RECORD).write_text(record)
    used.refusal("run", "--level", "high")
    assert contents() == {files.PREVIOUS: record}
    assert used.run(*QUICK).status == 0


def test_a_refused_call_from_python_sets_the_last_report_aside(used):
    with pytest.raises(stochcheck.UsageError, match="level"):
        stochcheck.run(level="high", out=OUT)
    assert list(contents()) == [files.PREVIOUS]


def writing(project, name, text):
    """Make the subject write a file into the folder, once the run has claimed it."""
    Path("text").write_text(text)
    project.subject(mean=f"pathlib.Path('{OUT / name}').write_text(open('text').read()) and 1")


def test_a_file_that_appears_during_the_run_stays_and_the_verdict_stands(project, caplog):
    writing(project, "report.html", "theirs")
    outcome = project.run(*QUICK)
    assert (outcome.status, contents()["report.html"], project.report().verdict) == (0, "theirs", "pass")
    assert "did not write" in caplog.text
    assert "report.html" not in outcome.out


@pytest.mark.parametrize("text", ["theirs", STORED.read_text()], ids=["the user's", "another run's"])
def test_a_record_that_appears_during_the_run_stays_and_ours_is_saved_elsewhere(project, monkeypatch, text):
    monkeypatch.setattr("tempfile.tempdir", str(project.folder))
    writing(project, files.RECORD, text)
    outcome = project.run(*QUICK)
    (spare,) = project.folder.glob("stochcheck-*")
    assert (outcome.status, contents()[files.RECORD], files.read(spare).verdict) == (3, text, "pass")
    assert str(spare) in outcome.err


def test_a_folder_is_held_until_its_run_ends_even_by_being_killed(project):
    Path("slow.py").write_text("import time\nopen('reached', 'w')\ntime.sleep(600)")
    Path("link").symlink_to(OUT)
    with project.start("run", "slow.py") as process:
        try:
            while not Path("reached").exists() and process.poll() is None:
                time.sleep(0.05)
            before = contents()
            for command in (["run"], ["run", "--out", "link"], ["merge", STORED], ["report"]):
                assert "another stochcheck command is writing" in project.refusal(*command)
            with pytest.raises(stochcheck.UsageError, match="another stochcheck command"):
                stochcheck.run(out=OUT)
            assert contents() == before
        finally:
            process.kill()
    assert project.run(*QUICK).status == 0
    assert contents().keys() == set(NAMES)


def test_a_refused_run_leaves_alone_a_folder_that_another_holds(used):
    with files.held(OUT):
        assert "level" in used.refusal("run", "--level", "high")
    assert contents() == contents(RELEASED)


def test_merge_does_not_remove_a_shard_that_was_set_aside(used):
    (OUT / files.RECORD).rename(OUT / files.PREVIOUS)
    assert "would replace the shard" in used.refusal("merge", OUT / files.PREVIOUS)


def test_keep_only_adds_lines_to_a_plain_file_that_no_other_is_writing(project):
    path, line = Path("stochcheck-cases.jsonl"), b'\r\n{"case": {"rate": 1e0},   "check": "wait.mean"}'
    path.write_bytes(line)
    with locked(path):
        assert "another stochcheck command" in project.refusal("keep", STORED)
    assert project("keep", STORED).status == 0
    assert path.read_bytes().startswith(line + b"\n{")
    assert len(kept.read(path)) > 1
    path.unlink()
    os.mkfifo(path)
    assert "not a plain file" in project.refusal("keep", STORED)
