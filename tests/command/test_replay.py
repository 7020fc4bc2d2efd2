import shutil
from pathlib import Path

import pytest


@pytest.mark.parametrize("kind", ["numerical", "statistical", "pooled"])
def test_a_failure_replays_from_the_report_alone_until_it_is_fixed(project, monkeypatch, kind):
    project.subject(**{"mean" if kind == "numerical" else "rng": "1.2"})
    first = project.run_until_pooled("--only", "wait.location") if kind == "pooled" else project.run()
    Path("stochcheck.toml").unlink()
    monkeypatch.chdir(project.folder.parent)
    again = project("replay", project.folder / "reports/latest")
    assert again.status == 1
    assert set(again.out.splitlines()) <= set(first.out.splitlines())
    project.subject()
    assert project("replay", project.folder / "reports/latest").status == 0


def test_a_report_from_elsewhere_replays_in_a_checkout(project, tmp_path):
    project.subject(mean="2")
    project.run()
    downloaded = shutil.copy("reports/latest/report.json", tmp_path)
    assert project("replay", downloaded).status == 1
    Path("mended.py").write_text("def wait_mean(rate, delay, unit): return delay + 1 / rate")
    assert project("replay", downloaded, "--subject", "mended.py").status == 0
    assert "records no failure of wait.median" in project.refusal("replay", "--only", "wait.median")
