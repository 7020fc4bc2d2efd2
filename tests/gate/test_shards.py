import shutil

import pytest

from tests.gate.project import results


def shards(project, count):
    outcomes = [project.run("--shard", f"{i}/{count}", "--out", f"shard{i}") for i in range(1, count + 1)]
    return [outcome.status for outcome in outcomes], [f"shard{i}" for i in range(1, count + 1)]


@pytest.mark.parametrize(("subject", "status"), [({}, 0), ({"rng": "1.2", "mean": "2"}, 1)])
def test_merged_shards_are_the_whole_run(project, subject, status):
    project.subject(**subject)
    assert project.run("--out", "whole").status == status
    _, folders = shards(project, 3)
    assert project("merge", *reversed(folders)).status == status
    whole, merged = project.report("whole"), project.report()
    assert list(results(merged).items()) == list(results(whole).items())
    assert (merged.verdict, merged.plan, merged.merged_from) == (whole.verdict, whole.plan, 3)
    assert project("replay").status == (1 if status else 2)


def test_a_shard_with_nothing_to_judge_exits_2_and_requirements_wait_for_the_merge(project):
    project.subject(without=["wait_rng", "wait_median"])
    project.settings('require = ["wait"]')
    statuses, folders = shards(project, 3)
    assert statuses == [0, 2, 2]
    assert [project.report(folder).verdict for folder in folders] == ["pass", "incomplete", "incomplete"]
    assert project("merge", *folders).status == 1
    assert list(project.report().uncovered) == ["wait"]


@pytest.mark.parametrize("subject", [{"without": ["wait_mean"]}, {"mean": "fail(NotImplementedError)"}])
def test_shards_that_judged_nothing_are_no_pass_alone_or_merged(project, subject):
    project.subject(**subject)
    statuses = [project.run("--shard", f"{i}/2", "--only", "wait.mean", "--out", f"shard{i}").status for i in (1, 2)]
    assert statuses == [2, 2]
    assert project("merge", "shard1", "shard2").status == 2


def test_merge_refuses_what_is_not_one_whole_run(project):
    shards(project, 2)
    assert project("merge", "shard1", "shard2").status == 0
    assert "shard 2/2 is missing" in project.refusal("merge", "shard1")
    assert [path.name for path in (project.folder / "reports/latest").iterdir()] == ["previous.json"]
    assert "given twice" in project.refusal("merge", "shard1", "shard2", "shard1/report.json")
    shutil.copytree("shard1", "copy")
    assert "shard 1/2 is given twice" in project.refusal("merge", "shard1", "shard2", "copy")
    assert "would replace the shard" in project.refusal("merge", "shard1", "shard2", "--out", "shard1")
    for options, cause in [
        (["--shard", "2/2", "--seed", 2], "differ in seed (1 and 2)"),
        (["--shard", "2/3"], "differ in number of shards"),
        (["--shard", "2/2", "--level", "strict"], "differ in level"),
        ([], "is not a shard"),
    ]:
        project.run("--out", "other", *options)
        assert cause in project.refusal("merge", "shard1", "other")
    project.subject(mean="1.0")
    project.run("--shard", "2/2", "--out", "other")
    assert "differ in subject" in project.refusal("merge", "shard1", "other")


def test_shards_need_a_seed(project, monkeypatch):
    assert "shards must share a seed" in project.refusal("run", "--shard", "1/2")
    monkeypatch.setenv("STOCHCHECK_SEED", "18234567890")
    assert project("run", "--shard", "1/2").status == 0
    assert project.report().seed == 18234567890
