import html
import importlib
import os
import re
import shlex
import subprocess
import sys
import types
from pathlib import Path
from xml.etree import ElementTree

import pytest

import stochcheck
from tests.gate.project import results


@pytest.mark.filterwarnings("error")
def test_run_takes_a_path_a_name_or_a_module_and_leaves_no_trace(project, monkeypatch):
    project.subject(median="2")
    (project.folder / "src").mkdir()
    path = Path("subject.py").rename("src/waits.py")
    monkeypatch.syspath_prepend(project.folder / "src")
    module = importlib.import_module("waits")
    monkeypatch.setitem(sys.modules, "waits", sys.modules.pop("waits"))
    importlib.import_module("threadpoolctl")  # which sets a variable of its own
    before = dict(os.environ), sorted(Path().iterdir())
    reports = [stochcheck.run(subject, seed=1) for subject in (path, "waits", module)]
    assert (dict(os.environ), sorted(Path().iterdir())) == before
    assert results(reports[0]) == results(reports[1]) == results(reports[2])
    assert not reports[0]
    assert stochcheck.run(path, only="wait.mean", out="kept")
    assert project.report("kept").verdict == "pass"


def test_a_report_shows_itself_in_a_notebook(project):
    project.subject(mean="fail(ValueError('\"><script>'))")
    shown = stochcheck.run(only="wait.mean")._repr_html_()
    page = html.unescape(re.fullmatch(r'<iframe [^>]*srcdoc="([^"]*)"></iframe>', shown)[1])
    assert "wait.mean" in page
    assert "&lt;script&gt;" in page


def test_run_refuses_what_it_cannot_use(project):
    with pytest.raises(stochcheck.UsageError, match="did you mean profile"):
        stochcheck.run(profil="quick")
    with pytest.raises(stochcheck.UsageError, match="made_up offers no operation"):
        stochcheck.run(types.ModuleType("made_up"))


def test_run_judges_a_real_library_through_its_adapter(project):
    pytest.importorskip("sklearn")
    report = stochcheck.run("scikit-learn", config=False, only="gp.rbf_kernel", profile="quick")
    assert report.checks[0].judged


def own_tests(*arguments):
    """The outcome and message of each item of the user's pytest run."""
    command = [sys.executable, "-m", "pytest", "--junit-xml=items.xml", "--basetemp=scratch", *arguments]
    subprocess.run(command, capture_output=True, check=False)
    items = {item.get("name"): item.find("*") for item in ElementTree.parse("items.xml").iter("testcase")}
    return {
        name: "passed" if end is None else (end.tag, f"{end.get('type')} {end.get('message')}\n{end.text}")
        for name, end in items.items()
    }


def test_each_check_is_an_item_of_the_users_own_run(project):
    project.subject(mean="2", median="2", without=["wait_rng"])
    project.settings('[[waivers]]\ncheck = "wait.median"\nreason = "known"\ncase = {}')
    Path("test_mine.py").write_text(
        "import stochcheck\n"
        "test_waits = stochcheck.as_tests()\n"
        "test_again = stochcheck.as_tests(only='wait.mean', require='wait_rng')\n"
        "test_nothing = stochcheck.as_tests(only='wait.tails')\n"
        "test_unloadable = stochcheck.as_tests('no_such_module', only='wait.mean')\n"
    )
    items = own_tests("-n2", "-k", "not location")
    assert "test_waits[wait.location]" not in items
    assert items["test_waits[coverage]"] == "passed"
    assert "pytest.xfail waived: known" in items["test_waits[wait.median]"][1]
    assert "pytest.skip wait.tails is unsupported: the subject has no wait_rng" in items["test_waits[wait.tails]"][1]
    assert "wait_rng is required" in items["test_again[coverage]"][1]
    assert "Nothing could be judged" in items["test_nothing[coverage]"][1]
    assert "no_such_module" in items["test_unloadable[wait.mean]"][1]

    outcome, message = items["test_waits[wait.mean]"]
    assert (outcome, "expected 1" in message, "observed 2" in message) == ("failure", True, True)
    seeds = [re.search(r"STOCHCHECK_SEED=\d+", items[f"test_{name}[wait.mean]"][1])[0] for name in ("waits", "again")]
    assert seeds[0] == seeds[1]
    assert project(*shlex.split(re.search(r"replay +stochcheck (.*)", message)[1])).status == 1


def test_an_operation_with_no_time_to_be_judged_fails_the_items_though_it_is_not_required(project):
    project.subject(rng="time.sleep(n / 50) or 1")
    only = ["wait.mean", "wait.location"]
    Path("test_mine.py").write_text(f"import stochcheck\ntest_it = stochcheck.as_tests(only={only}, minutes=0.02)\n")
    items = own_tests()
    assert (items["test_it[wait.mean]"], items["test_it[wait.location]"][0]) == ("passed", "skipped")
    assert "too little time to judge wait_rng" in items["test_it[coverage]"][1]
    assert project.run(*(f"--only={name}" for name in only), "--minutes", 0.02).status == 3


def test_the_items_can_be_in_a_test_class(project):
    project.subject(median="2")
    Path("test_mine.py").write_text(
        "import stochcheck\nclass TestWaits:\n    test_it = stochcheck.as_tests(only=['wait.mean', 'wait.median'])\n"
    )
    items = own_tests()
    assert (items["test_it[wait.mean]"], items["test_it[wait.median]"][0]) == ("passed", "failure")


def test_importing_the_package_and_asking_for_help_load_nothing_heavy():
    script = (
        "import sys, stochcheck, stochcheck.cli\n"
        "try: stochcheck.cli.app(['--help'])\n"
        "except SystemExit: sys.exit(' '.join({'numpy', 'pydantic', 'pytest', 'jinja2'} & set(sys.modules)) or 0)"
    )
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (finished.returncode, finished.stderr) == (0, "")
