"""The main job, from a copy that is installed outside the checkout. Its dependencies are this environment's."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.gate.project import results

ROOT = Path(__file__).parents[2]
SUBJECT = "import math\ndef tweedie_p0(mu, phi, p): return math.exp(-mu ** (2 - p) / phi)"
JOB = ["run", "wrong.py", "--no-config", "--only", "tweedie.p0", "--profile", "quick", "--seed", "1"]


def call(*command, **options):
    finished = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert finished.returncode == 0, finished.stderr


def pip(*arguments):
    call(sys.executable, "-m", "pip", *arguments, "--no-deps", "--no-build-isolation", "--no-index")


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_an_installed_copy_gives_the_checkouts_results(project, tmp_path, source):
    for tool in ("hatchling", "pip"):
        pytest.importorskip(tool)
    clone, site = tmp_path / "clone", tmp_path / "site"
    for name in ("conformance", "implementation"):
        shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, clone)
    if source == "wheel":
        pip("wheel", clone, "--wheel-dir", tmp_path)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        for step in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=test", "commit", "-m", "all"]):
            call("git", *step, cwd=clone)
        requirement = f"git+{clone.as_uri()}"
    pip("install", requirement, "--target", site, "--no-compile")
    Path("wrong.py").write_text(SUBJECT)

    installed = {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": ""}
    command = [site / "bin" / "stochcheck", *JOB, "--out", "installed"]
    assert subprocess.run(command, env=os.environ | installed, capture_output=True, check=False).returncode == 1
    assert (site / "stochcheck" / "engine" / "__pycache__").is_dir()
    assert Path("installed/report.html").is_file()
    project(*JOB)
    assert results(project.report("installed")) == results(project.report())
