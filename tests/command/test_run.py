import os
import signal
import time
from pathlib import Path

import pytest

from stochcheck.gate import settings
from tests.gate.project import results


@pytest.mark.parametrize(
    ("subject", "status", "verdict"),
    [
        ({}, 0, "pass"),
        ({"mean": "2"}, 1, "fail"),
        ({"mean": "fail(ValueError)"}, 1, "fail"),
        ({"without": ["wait_mean"]}, 2, "incomplete"),
        ({"without": ["wait_mean", "wait_median", "wait_rng"]}, 2, "incomplete"),
        ({"without": ["a name that does not load"]}, 2, "incomplete"),
    ],
)
def test_the_exit_status_follows_the_verdict(project, subject, status, verdict):
    project.subject(**subject)
    assert (project.run("--only", "wait.mean").status, project.report().verdict) == (status, verdict)


def test_a_fault_of_the_suites_own_exits_3_and_spares_the_other_checks(project):
    Path("waiting.py").write_text(Path("waiting.py").read_text().replace("np.log(2)", "np.lug(2)"))
    assert project.run().status == 3
    report = project.report()
    assert (report.verdict, list(report.unfinished), len(report.checks)) == ("incomplete", ["wait.median"], 3)
    assert "np.lug" in report.unfinished["wait.median"]


def test_one_seed_fixes_the_results_whatever_the_workers_the_selection_or_the_folders_pytest(project):
    project.subject(mean="1.1 if rate > 3 else 1", rng="1.05")
    project.run("--out", "one")
    project.run("--out", "only", "--only", "wait.location")
    Path("conftest.py").write_text("raise SystemExit(7)")
    Path("test_theirs.py").write_text("raise SystemExit(7)")
    Path("pytest.ini").write_text("[pytest]\naddopts = --no-such-option")
    hostile = os.environ | {"PYTEST_ADDOPTS": "-k nothing", "PYTEST_PLUGINS": "conftest", "CI": "true"}
    hostile.pop("PYTHONDONTWRITEBYTECODE", None)
    before = {path.name for path in Path().iterdir()}
    with project.start("run", "--seed", 1, "-n", 2, "--out", "two", env=hostile) as process:
        process.communicate()
    assert process.returncode == 1
    assert {path.name for path in Path().iterdir()} - before == {"two"}
    assert not {".hypothesis", ".pytest_cache"} & before
    one = results(project.report("one"))
    assert list(results(project.report("two")).items()) == list(one.items())
    assert results(project.report("only")) == {"wait.location": one["wait.location"]}


@pytest.mark.parametrize(("sent", "workers"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_an_interrupted_run_leaves_an_incomplete_report_without_waiting(project, sent, workers):
    assert project.run("--only", "wait.mean").status == 0
    project.subject(rng="pathlib.Path('reached').touch() or time.sleep(600)")
    with project.start("run", "-n", workers, "--timeout", 600) as process:
        while not Path("reached").exists() and process.poll() is None:
            time.sleep(0.05)
        assert project.report().verdict == "incomplete"
        process.send_signal(sent)
        process.communicate(timeout=60)
    assert process.returncode == 3
    assert (project.report().verdict, project.report().stopped) == ("incomplete", "the run was interrupted")


def test_a_reader_that_leaves_early_changes_neither_the_report_nor_the_status(project):
    with project.start("run", "--only", "wait.mean") as process:
        process.stdout.close()
        process.stderr.close()
    assert (process.returncode, project.report().verdict) == (0, "pass")


def test_an_interruption_at_the_very_start_leaves_no_older_pass(project, monkeypatch):
    assert project.run("--only", "wait.mean").status == 0
    find = settings.find
    monkeypatch.setattr(settings, "find", lambda named: signal.raise_signal(signal.SIGTERM) or find(named))
    assert (project.run().status, project.report().verdict) == (3, "incomplete")


@pytest.mark.slow
def test_a_check_that_kills_its_workers_is_given_up_and_the_rest_are_run(project):
    Path("waiting.py").write_text(Path("waiting.py").read_text().replace("np.log(2)", "__import__('os')._exit(1)"))
    assert project.run("--tx", "popen", "-n", 0).status == 3
    assert project.report().unfinished == {"wait.median": "2 workers were lost while running it"}
    assert len(project.report().checks) == 3


def test_an_output_folder_that_cannot_be_written_is_refused_before_the_subject_starts(project):
    Path("subject.py").write_text("open('started', 'w')")
    assert "cannot write the report to" in project.refusal("run", "--out", "subject.py/inside")
    assert not Path("started").exists()


@pytest.mark.parametrize(
    ("option", "value", "named"),
    [
        ("-n", 10**6, "workers"),
        ("-n", -1, "workers"),
        ("--seed", -1, "seed"),
        ("--seed", 10**60, "seed"),
        ("--alpha", 0, "alpha"),
        ("--alpha", "nan", "alpha"),
        ("--timeout", "inf", "timeout"),
        ("--memory", 1e-9, "memory"),
        ("--profile", "fast", "profile"),
        ("--only", "wait.meen", "did you mean wait.mean?"),
        ("--shard", "3/2", "no shard 3/2"),
        ("--shard", "0/2", "shard.index"),
        ("--shard", "1/99999", "shard.count"),
        ("--shard", "half", "--shard looks like"),
        ("--tx", "build-host", "a gateway looks like"),
        ("--tx", "999*popen", "256 workers at most"),
        ("--config", "nowhere.toml", "cannot read nowhere.toml"),
    ],
)
def test_a_silly_option_is_refused_in_one_line(project, option, value, named):
    assert named in project.refusal("run", "--seed", 1, option, value)
