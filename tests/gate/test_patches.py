"""A patch cannot reach the subject's process, so it must not pass for tested."""

import functools
import importlib
import sys
from pathlib import Path
from unittest import mock

import pytest

import stochcheck
from tests.gate.test_api import own_tests

SUBJECT = """\
import functools, math, os, time
import helpers
from math import log

SCALE, STARTED = 1, (os.getpid(), time.time())
FACTOR = 1.0
ROOT = math.sqrt(1)
UNITS = {"s": 1, "ms": 1000}
CACHE, STATE = {}, {"calls": 0}
_table = None

class Clock:
    ticks = 0
    def tick(self):
        Clock.ticks += 1

@functools.cache
def _inverse(rate):
    return 1 / rate

def wait_mean(rate, delay, unit):
    global _table
    _table = _table or [1]
    CACHE[unit] = rate
    STATE["calls"] += 1
    Clock().tick()
    return FACTOR * ROOT * UNITS[unit] * helpers.add(delay, _inverse(rate))
"""
NUMBA = "import numba\n@numba.njit\ndef compiled(x): return x\n"


@pytest.fixture
def waits(project, monkeypatch):
    Path("waits.py").write_text(SUBJECT)
    Path("helpers.py").write_text("def add(a, b): return a + b")
    monkeypatch.syspath_prepend(project.folder)
    yield importlib.import_module("waits")
    del sys.modules["waits"], sys.modules["helpers"]


@pytest.mark.parametrize(
    ("name", "patch"),
    [
        ("waits.wait_mean", lambda m: mock.patch.object(m, "wait_mean", functools.wraps(m.wait_mean)(lambda *_: 0))),
        ("waits._inverse", lambda m: mock.patch.object(m, "_inverse", autospec=True)),
        ("waits.log", lambda m: mock.patch.object(m, "log", m.math.log2)),
        ("waits.FACTOR", lambda m: mock.patch.object(m, "FACTOR", 2.0)),
        ("waits.UNITS.ms", lambda m: mock.patch.dict(m.UNITS, ms=1)),
        ("waits.Clock.tick", lambda m: mock.patch.object(m.Clock, "tick")),
        ("helpers.add", lambda m: mock.patch.object(m.helpers, "add", max)),
    ],
)
def test_run_refuses_a_patched_module(waits, name, patch):
    with patch(waits), pytest.raises(stochcheck.UsageError, match=f"{name} is patched in this process"):
        stochcheck.run(waits)


@pytest.mark.parametrize("subject", ["waits", "waits.py"])
def test_run_refuses_a_patched_module_that_is_given_by_name(waits, subject):
    waits.wait_mean = lambda *_: 0
    with pytest.raises(stochcheck.UsageError, match="wait_mean is patched"):
        stochcheck.run(subject)


def test_a_module_that_has_been_used_or_edited_is_not_patched(waits):
    Path("waits.py").write_text(SUBJECT + NUMBA)
    importlib.reload(waits)
    waits.compiled(waits.wait_mean(1, 1, "s"))
    assert stochcheck.run(waits, only="wait.mean")
    Path("waits.py").write_text("\n" + SUBJECT.replace("FACTOR = 1.0", "FACTOR = 2.0"))
    assert stochcheck.run("waits.py", only="wait.mean").verdict == "fail"


def test_an_item_fails_for_as_long_as_its_subject_is_patched(waits):
    Path("early.py").write_text("import helpers\ndef wait_mean(*_): pass")
    Path("test_mine.py").write_text(
        "import importlib, pytest, stochcheck, early, waits\n"
        "early.wait_mean = lambda *_: 0\n"
        "@pytest.fixture(autouse=True, params=['used', 'wait_mean', 'ROOT', 'reloaded'])\n"
        "def change(request, monkeypatch):\n"
        "    waits.wait_mean(1, 1, 's')\n"
        "    if request.param == 'reloaded': importlib.reload(waits)\n"
        "    elif request.param != 'used': monkeypatch.setattr(waits, request.param, 2.0)\n"
        "test_module = stochcheck.as_tests(waits, only='wait.mean')\n"
        "test_name = stochcheck.as_tests('waits', only='wait.mean')\n"
        "test_early = stochcheck.as_tests('early.py', only='wait.mean')\n"
    )
    items = own_tests("-k", "not coverage and (not early or used)")
    assert "early.wait_mean is patched" in items["test_early[used-wait.mean]"][1]
    assert items["test_module[used-wait.mean]"] == items["test_name[used-wait.mean]"] == "passed"
    assert items["test_module[reloaded-wait.mean]"] == "passed"
    for item in ("test_module[wait_mean", "test_module[ROOT", "test_name[wait_mean"):
        outcome, message = items[f"{item}-wait.mean]"]
        assert (outcome, f"waits.{item.partition('[')[2]} is patched" in message) == ("failure", True)
