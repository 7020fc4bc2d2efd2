"""A subject that is an object, which is called in the caller's process."""

import runpy
import subprocess
import sys
import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import stochcheck
from tests.gate.project import results
from tests.gate.test_api import own_tests


def p0_times(factor):
    return {"tweedie_p0": lambda mu, phi, p: factor * np.exp(-(mu ** (2 - p)) / (phi * (2 - p)))}


def judged(subject, only="tweedie.p0", **options):
    return stochcheck.run(subject, config=False, only=only, profile="quick", seed=1, **options)


@pytest.mark.parametrize("faults", [{}, {"mean": "2", "median": "fail(KeyError(rate))", "rng": "1.2"}])
def test_an_object_gets_the_results_of_its_file(project, faults):
    project.subject(**faults)
    apart, here = (stochcheck.run(one, seed=1) for one in ("subject.py", runpy.run_path("subject.py")))
    for finding in (finding for report in (apart, here) for check in report.checks for finding in check.findings):
        finding.log = ""  # It names the file as it was loaded.
    assert (bool(here), results(here)) == (not faults, results(apart))


def test_closures_and_methods_are_judged(project):
    class Library:
        factor = 1.0

        def tweedie_p0(self, mu, phi, p):
            warnings.warn("a notice", stacklevel=1)
            return p0_times(self.factor)["tweedie_p0"](mu, phi, p)

    library = Library()
    with warnings.catch_warnings(action="error"):
        assert judged(library).subject.name == "the Library object"
        assert judged(library)
    library.factor = 1.001
    assert judged(library).verdict == judged(p0_times(1.001)).verdict == "fail"


def test_the_precision_is_an_option_or_an_attribute(project):
    single = SimpleNamespace(tweedie_p0=lambda *law: np.float32(p0_times(1 + 2e-6)["tweedie_p0"](*law)))
    assert not judged(single)
    assert judged(single, precision=np.float32).subject.precision == "float32"
    assert judged(single, precision="float32")
    single.PRECISION = "float32"
    assert (bool(judged(single)), bool(judged(single, precision="float64"))) == (True, False)
    with pytest.raises(stochcheck.UsageError, match="precision"):
        judged(single, precision="float16")


def test_an_object_cannot_spoil_the_suites_own_arrays(project):
    def tweedie_cdf(y, mu, phi, p):
        y[:] = 0
        return y + p0_times(1)["tweedie_p0"](mu, phi, p)

    report = judged({"tweedie_cdf": tweedie_cdf}, ["tweedie.cdf", "tweedie.arguments_unchanged"])
    assert [check.status for check in report.checks] == ["fail", "fail"]


def test_an_exit_is_a_crash_and_an_interrupt_ends_the_run(project):
    def interrupt(*_):
        raise KeyboardInterrupt

    for ending in (sys.exit, pytest.skip):
        (check,) = judged({"tweedie_p0": lambda *_, ending=ending: ending()}).checks
        assert (check.status, check.findings[0].kind) == ("error", "crashed")
    with pytest.raises(KeyboardInterrupt):
        judged({"tweedie_p0": interrupt})


def test_the_record_of_an_object_never_replays_on_the_reference(project):
    assert not judged(p0_times(2), out="kept")
    assert "was an object" in project.refusal("replay", "kept/report.json")
    with pytest.raises(stochcheck.UsageError, match="takes no python"):
        judged(p0_times(1), python=sys.executable)


def test_a_fixture_gives_a_subject_for_each_of_its_parameters(project):
    Path("test_mine.py").write_text(
        "import pytest, stochcheck, subject\n"
        "@pytest.fixture(params=[1, 2])\n"
        "def library(request, monkeypatch):\n"
        "    right = subject.wait_median\n"
        "    monkeypatch.setattr(subject, 'wait_median', lambda *given: request.param * right(*given))\n"
        "    return subject\n"
        "test_fixture = stochcheck.as_tests(fixture='library', only=['wait.mean', 'wait.median'])\n"
        "test_closure = stochcheck.as_tests({'wait_median': lambda rate, delay: 0.0}, only='wait.median')\n"
    )
    items = own_tests()
    failed = {name: outcome[1] for name, outcome in items.items() if outcome != "passed"}
    assert (len(items), sorted(failed)) == (8, ["test_closure[wait.median]", "test_fixture[2-wait.median]"])
    assert all("STOCHCHECK_SEED=" in message and "stochcheck replay" not in message for message in failed.values())


def test_each_class_that_inherits_the_test_has_its_own_fixture(project):
    Path("test_mine.py").write_text(
        "import pytest, stochcheck, subject\n"
        "class TestRight:\n"
        "    median = staticmethod(subject.wait_median)\n"
        "    @pytest.fixture\n"
        "    def library(self): return {'wait_median': self.median}\n"
        "    test_it = stochcheck.as_tests(fixture='library', only='wait.median')\n"
        "class TestWrong(TestRight):\n"
        "    median = staticmethod(max)\n"
    )
    assert own_tests()["test_it[wait.median]"][0] == "failure"  # The later class's item has the same name.


def test_calls_in_this_process_import_nothing_that_windows_lacks(project):
    script = """
import sys
sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd", "grp", "tty", "pty"]))
import runpy, stochcheck
from scipy import stats
stochcheck.assert_follows(lambda n, rng: rng.random(n), stats.uniform(), draws=1000)
assert stochcheck.run(runpy.run_path("subject.py"))
"""
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stderr
