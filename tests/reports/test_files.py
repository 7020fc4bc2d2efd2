"""Reports on disk: written whole, never stale, and drawn again from the record alone."""

import errno
import json
import os
import resource
import shutil
import tempfile
from pathlib import Path
from unittest import mock

import jsonschema
import pytest
from typer.testing import CliRunner

from stochcheck.cli import app
from stochcheck.errors import UsageError
from stochcheck.executors.session import blank_report
from stochcheck.plan import Plan
from stochcheck.report import files, ownership, schema
from tests.reports.records import STORED, awkward, check_of, failing, keeping, stochcheck

PUBLISHED = Path(__file__).parents[2] / "docs" / "report.schema.json"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def broken(_report):
    raise ZeroDivisionError("a fault of the renderer's")


def test_the_command_draws_the_same_files_from_the_record_alone(tmp_path):
    files.write(failing(), tmp_path / "run")
    (tmp_path / "copy").mkdir()
    shutil.copy(tmp_path / "run" / files.RECORD, tmp_path / "copy")
    finished = stochcheck("report", "copy", cwd=tmp_path)
    assert finished.returncode == 0, finished.stderr
    assert contents(tmp_path / "copy") == contents(tmp_path / "run")


def test_a_version_1_report_still_opens(tmp_path):
    assert "FAIL claims.py does not conform" in invoke("report", STORED, "--out", tmp_path).output
    assert contents(tmp_path).keys() == files.RENDERERS.keys()


def test_a_page_is_not_put_beside_another_runs_record(tmp_path):
    files.write(keeping("pass"), tmp_path)
    with pytest.raises(UsageError, match="holds another run's"):
        invoke("report", STORED, "--out", tmp_path)


def test_the_start_of_a_run_replaces_every_older_format(tmp_path):
    files.write(keeping("pass"), tmp_path)
    files.write(blank_report(Plan(), tmp_path), tmp_path)
    written = contents(tmp_path)
    assert files.read(tmp_path / files.PREVIOUS) == keeping("pass")
    del written[files.PREVIOUS]
    assert len(written) == 4
    assert all(b"incomplete" in text.lower() and b"claims.py" not in text for text in written.values())


@pytest.mark.parametrize("made", [awkward, keeping, lambda: keeping("waived"), lambda: blank_report(Plan(), None)])
def test_whatever_is_written_is_known_as_ours_even_with_other_line_ends(tmp_path, made):
    files.write(made(), tmp_path)
    for path in tmp_path.iterdir():
        assert ownership.is_ours(path), path.name
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
        assert ownership.is_ours(path), path.name


def test_a_renderers_fault_costs_only_its_own_file(tmp_path, monkeypatch, caplog):
    files.write(keeping("pass"), tmp_path)
    monkeypatch.setitem(files.RENDERERS, "report.md", broken)
    files.write(failing(), tmp_path)
    assert contents(tmp_path).keys() == {"report.json", "report.html", "junit.xml"}
    assert files.read(tmp_path) == failing()
    assert "a fault of the renderer's" in caplog.text


def test_on_a_full_disk_the_results_go_elsewhere_and_the_folder_stays_incomplete(tmp_path, monkeypatch):
    out, real_sync, outcomes = tmp_path / "out", os.fsync, [OSError(errno.ENOSPC, "No space left on device")]

    def sync(descriptor):
        if outcomes:
            raise outcomes.pop()
        real_sync(descriptor)

    files.write(blank_report(Plan(), out), out)
    monkeypatch.setattr(os, "fsync", sync)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(OSError, match="No space left on device") as raised:
        files.write(failing(), out)
    (spare,) = tmp_path.glob("stochcheck-*")
    assert str(spare) in raised.value.strerror
    assert files.read(spare) == failing()
    assert files.read(out).verdict == "incomplete"


def test_a_disk_that_is_full_from_the_start_shows_no_older_pass_and_loses_none(tmp_path, monkeypatch):
    files.write(keeping("pass"), tmp_path)
    monkeypatch.setattr(os, "fsync", mock.Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(OSError, match="No space left on device"):
        files.write(blank_report(Plan(), tmp_path), tmp_path)
    assert contents(tmp_path) == {files.PREVIOUS: files.encode(keeping("pass")).encode()}


def test_without_room_the_command_says_so_in_one_line(tmp_path):
    files.write(failing(), tmp_path)
    before = contents(tmp_path)
    finished = stochcheck("report", tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)))
    (line,) = finished.stderr.splitlines()
    assert (finished.returncode, line.startswith("stochcheck: cannot write")) == (3, True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:5000], "is damaged or is not JSON"),
        (lambda text: "", "is damaged or is not JSON"),
        (lambda text: "[" * 100_000, "is damaged or is not JSON"),
        (lambda text: "[1]", "is not a stochcheck report"),
        (
            lambda text: text.replace('"schema_version":1', '"schema_version":2'),
            "version 2, and this stochcheck reads 1",
        ),
        (lambda text: text.replace('"status":"error"', '"status":"fine"'), r"is damaged: checks\[\d+\].status"),
        (lambda text: text.replace('"x":[', '"x":[1,', 1), "columns of a mark differ in length"),
        (
            lambda text: text.replace('"verdict":"fail"', '"verdict":"pass"'),
            "verdict is pass, but its results give fail",
        ),
        (lambda text: text.replace('"status":"error"', '"status":"pass"'), "which its findings do not give"),
        (lambda text: text.replace('"selected":[', '"selected":["tweedie.lost",'), "each selected check once"),
        (lambda text: text.replace('"seed":', '"seed":1', 1), "its seed is not its plan's"),
        (lambda text: text.replace('Z","seconds"', '","seconds"'), "started: Input should have timezone"),
    ],
    ids=["cut", "empty", "deep", "other", "newer", "status", "picture", "verdict", "passed", "lost", "seed", "zone"],
)
def test_an_unreadable_record_gets_one_line_and_is_left_alone(tmp_path, damage, message):
    (tmp_path / files.RECORD).write_text(damage(STORED.read_text()))
    before = contents(tmp_path)
    with pytest.raises(UsageError, match=message) as raised:
        invoke("report", tmp_path)
    assert "\n" not in str(raised.value)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_saved_again_by_other_tools_reads_the_same(tmp_path, encoding):
    content = json.loads(STORED.read_text()) | {"a_later_field": 1}
    (tmp_path / files.RECORD).write_text(json.dumps(content, indent=2, ensure_ascii=False), encoding, newline="\r\n")
    assert files.read(tmp_path) == failing()


def test_the_published_schema_is_current():
    assert PUBLISHED.read_text() == invoke("schema").output, "run: stochcheck schema > docs/report.schema.json"


@pytest.mark.parametrize("extreme", [float("nan"), float("inf"), -float("inf"), 1.7e308, 5e-324, 0.0])
def test_extreme_numbers_are_strict_json_that_fits_the_schema_and_renders(tmp_path, extreme):
    report = keeping("fail")
    check = check_of(report, "tweedie.distribution")
    for estimate in check.estimates:
        estimate.estimate = estimate.expected = estimate.rules_out = estimate.rules_out_in_one_case = extreme
        estimate.interval = (-extreme, extreme)
    check.findings[0].evidence.log10_e_value = check.cases.residuals[0] = check.cases.parameters["mu"][0] = extreme
    files.write(report, tmp_path)
    assert len(contents(tmp_path)) == 4
    content = json.loads((tmp_path / files.RECORD).read_text(), parse_constant=pytest.fail)
    jsonschema.Draft202012Validator(json.loads(schema.render())).validate(content | {"pictures": []})
    assert repr(files.read(tmp_path).checks[0].estimates[0].estimate) == repr(extreme)


def test_the_schema_takes_a_version_1_report_and_needs_its_verdict():
    validator, content = jsonschema.Draft202012Validator(json.loads(schema.render())), json.loads(STORED.read_text())
    validator.validate(content)
    del content["verdict"]
    assert not validator.is_valid(content)
