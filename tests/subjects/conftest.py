import textwrap
from contextlib import ExitStack
from pathlib import Path

import pytest

from stochcheck.subjects.connection import Connection
from stochcheck.subjects.target import Target
from stochcheck.subjects.time_limits import TimeLimits
from tests.subjects import peers


@pytest.fixture(autouse=True)
def _in_a_folder_with_awkward_name(tmp_path, monkeypatch):
    folder = tmp_path / "Zoë's work (2)"
    folder.mkdir()
    monkeypatch.chdir(folder)


@pytest.fixture
def write():
    def write(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text), encoding="utf-8")
        return name

    return write


@pytest.fixture
def connect():
    with ExitStack() as stack:

        def connect(subject=None, *, timeout=60.0, memory=4.0, **target):
            return stack.enter_context(Connection(Target(subject=subject, **target), TimeLimits(timeout), memory))

        yield connect


@pytest.fixture
def with_r():
    with peers.r_on_path():
        yield
