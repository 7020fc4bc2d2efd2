import shutil
from pathlib import Path

import pytest

from tests.gate.project import Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "Zoë's project"
    (folder / ".git").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("waiting.py"), folder)
    monkeypatch.chdir(folder)
    monkeypatch.delenv("STOCHCHECK_SEED", raising=False)
    made = Project(folder)
    made.subject()
    made.settings()
    return made
