import json
import tomllib
from datetime import date
from pathlib import Path

import pytest

from stochcheck.engine import seeds
from stochcheck.engine.cases.planning import PlannedCheck
from stochcheck.gate import editing, regions, settings
from stochcheck.gate.replay import opened
from stochcheck.gate.runner import Gate
from stochcheck.gate.vetting import vet
from stochcheck.laws import catalogue
from stochcheck.plan import Plan, Waiver


def waiver(check, more="", region="{ rate = { min = 10 } }", case="{ rate = 50.0 }"):
    return f'[[waivers]]\ncheck = "wait.{check}"\nreason = "known"\nregion = {region}\ncase = {case}\n{more}\n'


def across_seeds(count):
    """Each check's result under the folder's settings, for seeds that no other run has used."""
    plan = settings.set_up(settings.find()).plan
    with opened(plan) as first:
        for seed in range(100, 100 + count):
            runner = Gate(plan.model_copy(update={"seed": seed}), first.catalogue, first.source)
            yield from map(runner.run, runner.catalogue.select(plan.only, plan.level))


def assert_green_on_other_seeds(count=8):
    assert [(one.id, one.failures, one.stale) for one in across_seeds(count) if one.failures or one.stale] == []


def written():
    return [Waiver(**entry) for entry in tomllib.loads(Path("stochcheck.toml").read_text())["waivers"]]


@pytest.mark.parametrize(("check", "function"), [("mean", "mean"), ("location", "rng")])
def test_a_failure_is_waived_inside_the_region_and_fails_outside_it(project, check, function):
    project.settings(waiver(check))
    project.subject(**{function: "1.5 if rate >= 10 else 1"})
    assert project.run("--only", f"wait.{check}").status == 0
    result = project.check(check)
    assert result.status == "waived"
    assert [finding.case["rate"] >= 10 for finding in result.findings] == [True]
    assert set(result.cases.outcomes) == {"passed", "waived"}

    # The plainest failing rates lie outside the region here, so neither finding may shrink to the other's side.
    project.subject(**{function: "1.5"})
    assert project.run("--only", f"wait.{check}").status == 1
    findings = project.check(check).findings
    assert [(one.case["rate"] >= 10, one.waiver is not None) for one in findings] == [(False, False), (True, True)]


def test_a_failure_does_not_shrink_into_a_region(project):
    project.settings(waiver("mean", region="{ rate = { max = 10 } }", case="{ rate = 1.0 }"))
    project.subject(mean="1.5")
    assert project.run().status == 1
    assert project.check("mean").failures[0].case["rate"] > 10


@pytest.mark.parametrize("fault", ["time.sleep(60)", "os._exit(9)"])
def test_a_waived_hang_or_crash_hides_no_other_case(project, fault):
    project.settings("timeout = 1\n" + waiver("median"))
    project.subject(median=f"{fault} if rate >= 10 else 2 if rate < 0.02 else 1")
    assert project.run("--only", "wait.median").status == 1
    result = project.check("median")
    assert [finding.kind for finding in result.failures] == ["wrong"]
    rates = zip(result.cases.parameters["rate"], result.cases.outcomes, strict=True)
    assert {outcome for rate, outcome in rates if rate < 10} == {"passed", "failed"}


def test_splits_share_the_level_and_no_stream(project, monkeypatch):
    effect = 'effect = { view = "draws", direction = "location", size = 0.2, work = 20000 }'
    project.settings(
        waiver("location", effect) + waiver("location", effect, "{ rate = { max = 0.1 } }", "{ rate = 0.1 }")
    )
    Path("stochcheck-cases.jsonl").write_text(json.dumps({"check": "wait.location", "case": {"rate": 1.0}}))
    levels, streams = [], []
    context, derive = Gate.context, seeds.derive
    monkeypatch.setattr(Gate, "context", lambda *given: levels.append(made := context(*given)) or made)
    monkeypatch.setattr(seeds, "derive", lambda *name: streams.append(json.dumps(name)) or derive(*name))
    project.run("--only", "wait.location")
    assert len(levels) == 6
    assert sum(one.alpha for one in levels) == pytest.approx(levels[0].catalogue.share_of(1e-9), abs=0)
    assert len(streams) == len(set(streams)) > 6


@pytest.mark.parametrize(
    ("text", "subject", "kind"),
    [
        (waiver("mean", "expires = 2020-01-31"), {"mean": "2 if rate >= 10 else 1"}, "expired"),
        (waiver("meen"), {}, "unmatched"),
        (waiver("mean"), {}, "stale"),
        (waiver("mean"), {"without": ["wait_mean"]}, "stale"),
        (waiver("mean"), {"mean": "fail(NotImplementedError)"}, "stale"),
    ],
)
def test_a_lapsed_waiver_fails_the_run(project, text, subject, kind):
    project.settings(text)
    project.subject(**subject)
    outcome = project.run()
    (problem,) = project.report().waiver_problems
    assert (outcome.status, project.report().verdict, problem.kind) == (1, "fail", kind)
    assert problem.message in outcome.out


def test_a_waiver_of_a_check_that_is_not_selected_is_no_problem(project):
    project.settings(waiver("mean", "expires = 2999-01-01") + waiver("extreme"))
    assert project.run("--only", "wait.median").status == 0


def test_the_stored_case_runs_though_no_generated_case_is_in_the_region(project):
    project.settings(waiver("mean", region="{ rate = 12.345 }", case="{ rate = 12.345 }"))
    project.subject(mean="2 if rate == 12.345 else 1")
    assert project.run().status == 0
    assert project.check("mean").status == "waived"


def test_a_fault_too_faint_to_confirm_does_not_make_its_waiver_stale(project):
    effect = 'effect = { view = "draws", direction = "location", size = 0.002, work = 20000 }'
    project.settings(waiver("location", effect))
    project.subject(rng="1.004 if rate >= 10 else 1")
    assert {(one.status, len(one.stale)) for one in across_seeds(3) if one.id == "wait.location"} == {("waived", 0)}


def test_waive_bounds_a_numerical_fault_and_the_gate_still_works_outside_it(project):
    project.subject(mean="2 if rate > 7 and unit == 'ms' else 1")
    assert project.run().status == 1
    assert project("waive", "--reason", 'the "ms" path', "--expires", "2999-01-01").status == 0
    (made,) = written()
    assert (made.reason, made.expires) == ('the "ms" path', date(2999, 1, 1))
    assert (list(made.region), made.region["unit"].values) == (["rate", "unit"], ("ms",))
    assert 1 < made.region["rate"].min < 7
    assert_green_on_other_seeds()
    assert project("waive").status == 0
    assert len(written()) == 1

    project.subject(mean="2 if rate > 7 else 1")
    assert project.run().status == 1


def test_waive_finds_the_rest_of_a_narrow_fault_that_a_run_met_once(project):
    narrow = "2 if 3.1 < rate < 3.6 else 1"
    project.subject(mean=narrow, median=narrow)
    project.settings('[[points."wait.mean"]]\nrate = 3.3')
    assert project.run("--only", "wait.mean").status == 1
    project("waive")
    assert [(one.check, list(one.region)) for one in written()] == [("wait.mean", ["rate"]), ("wait.median", ["rate"])]
    assert_green_on_other_seeds(12)


@pytest.mark.parametrize(
    "fault",
    ["1.2", None, "1 + 0.002 * rate", "math.nan if rate > 30 else 1"],
    ids=["gross", "pooled", "fading", "NaN"],
)
def test_a_waived_fault_in_draws_stays_green_until_it_is_fixed(project, fault):
    project.subject(rng=fault)
    assert (project.run() if fault else project.run_until_pooled("--only", "wait.location")).status == 1
    assert project("waive").status == 0
    (made,) = written()
    assert {made.check, *made.also} == {"wait.location", "wait.tails"}
    assert_green_on_other_seeds()

    project.subject()
    assert project.run(seed=2).status == 1
    assert [problem.kind for problem in project.report().waiver_problems] == ["stale"]
    assert project("waive", "--prune").status == 0
    assert project.run(seed=2).status == 0


def statuses(project, count=4):
    return [project.run(seed=seed).status for seed in range(200, 200 + count)]


@pytest.mark.parametrize(
    ("function", "fault", "grown", "second"),
    [
        ("mean", "1.02", "1.1", "1.02 if rate < 5 else math.nan"),
        ("mean", "1 + 1e-4 * rate**2", "1 + 5e-4 * rate**2", "1.01 + 1e-4 * rate**2"),
        ("rng", "1.02", "1.1", "1.02 * (1 + 30 * (rng.random(n) < 0.002))"),
        ("rng", "1.2 if rate > 10 else 1", "2 if rate > 10 else 1", "1.2 if rate > 10 else 0.9 if rate < 0.1 else 1"),
        # The rates from 3 to 100 are five times as much of the range as those from 50.
        ("rng", "1 / (rate < 50)", "1 / (rate < 3)", "-1 / (rate < 50)"),
        ("median", "1 / (rate < 50)", "1 / (rate < 3)", "fail(KeyError) if rate >= 50 else 1"),
        ("rng", "1 / (rng.random(n) > 0.002)", "1 / (rng.random(n) > 0.01)", "1.1 / (rng.random(n) > 0.002)"),
    ],
    ids=["number", "number over decades", "draws", "draws in a region", "raising", "raising function", "strays"],
)
def test_a_waived_fault_stays_green_until_it_grows_or_another_appears(project, function, fault, grown, second):
    project.subject(**{function: fault})
    assert project.run().status == 1
    assert project("waive").status == 0
    assert_green_on_other_seeds()
    assert "--upgrade" not in project.run().out
    for change in (grown, second):
        project.subject(**{function: change})
        assert statuses(project, 2) == [1, 1]


@pytest.mark.parametrize(("function", "fault", "grown"), [("mean", "1.02", "1.1"), ("rng", "1.05", "1.25")])
def test_a_fault_that_has_grown_can_be_accepted_under_its_old_reason(project, function, fault, grown):
    project.subject(**{function: fault})
    project.run()
    project("waive", "--reason", "ticket 812")
    project.subject(**{function: grown})
    assert "has grown" in project.run().out
    assert "0 added, 1 widened" in project("waive").out
    assert [one.reason for one in written()] == ["ticket 812"]
    assert statuses(project) == [0] * 4


def test_a_second_fault_gets_a_waiver_of_its_own(project):
    project.subject(rng="1 / (rate < 50)")
    project.run()
    project("waive", "--reason", "first")
    project.subject(rng="1.2 / (rate < 50)")
    assert project.run().status == 1
    project("waive", "--reason", "second")
    assert [(one.reason, any(a.failure for a in one.allow)) for one in written()] == [
        ("first", True),
        ("second", False),
    ]
    assert statuses(project) == [0] * 4


# As version 0.1 wrote them.
SWITCHES = """
[[waivers]]
check = "wait.location"
reason = "slow clock"
expires = 2999-01-01
also = ["wait.tails"]
case = {rate = 1.0, scale = 1.0}
effect = {view = "draws", direction = "location", size = 0.0507, work = 18182.0}

[[waivers]]
check = "wait.mean"
reason = "units"
region = {unit = ["ms"]}
case = {rate = 1.0, delay = 0.0, unit = "ms", scale = 1.0}
draws = {stream = "main, shrunk", work = 0.0, seed = 1}
"""


def test_a_stored_switch_still_works_says_what_it_hides_and_is_upgraded_by_one_command(project):
    known, worse = (
        {"rng": "1.1", "mean": "1.01 if unit == 'ms' else 1"},
        {"rng": "3", "mean": "2 if unit == 'ms' else 1"},
    )
    project.settings(SWITCHES)
    project.subject(**worse)
    outcome = project.run("--out", "before")
    assert outcome.status == 0
    assert "New faults can hide behind 2 waivers with no size: run `stochcheck waive --upgrade`." in outcome.out

    project.subject(**known)
    assert "2 upgraded" in project("waive", "--upgrade").out
    assert [(one.reason, one.expires, list(one.region)) for one in written()] == [
        ("slow clock", date(2999, 1, 1), []),
        ("units", None, ["unit"]),
    ]
    assert_green_on_other_seeds()
    assert "can hide" not in project.run().out
    for function, change in worse.items():
        project.subject(**known | {function: change})
        assert project.run().status == 1


@pytest.mark.parametrize(
    ("allowance", "named"),
    [
        ("{}", "give failure or up_to, and not both"),
        ('{ failure = "hung", check = "wait.median" }', "there is no check of this waiver called 'wait.median'"),
        ('{ failure = "hung", region = { rat = { min = 1 } } }', "has no parameter 'rat'"),
    ],
)
def test_a_mistaken_allowance_is_refused(project, allowance, named):
    project.settings(waiver("mean", f"allow = [{allowance}]"))
    assert named in project.refusal("run")


def test_pruning_waives_afresh_what_still_fails_in_the_region(project):
    project.settings(waiver("median"))
    project.subject(median="2 if rate > 60 else 1")
    assert project.run().status == 1
    assert "1 added, 1 removed" in project("waive", "--prune").out
    assert project.run(seed=2).status == 0


def test_a_fault_that_shows_on_few_draws_is_stored_with_them(project):
    project.subject(rng="math.nan if rng.random() < 0.02 else 1")
    assert project.run().status == 1
    project("waive")
    assert written()[0].draws is not None
    assert_green_on_other_seeds()


OLD = Waiver(check="wait.mean", reason="old", case={"rate": 1.0})
NEW = Waiver(check="wait.median", reason="naïve\nand \\ long", case={"rate": 1e-05}, region={"rate": {"max": 2}})
TABLE = '[[tool.stochcheck.waivers]]\ncheck = "wait.mean"\nreason = "old"\ncase = { rate = 1.0 }\n'
INLINE = 'waivers = [\n  { check = "wait.mean", reason = "old", case = { rate = 1.0 } },\n]\n'


@pytest.mark.parametrize("present", ["", TABLE, INLINE], ids=["none", "tables", "inline"])
@pytest.mark.parametrize("prune", [False, True])
def test_rewriting_keeps_everything_else_in_the_file(project, present, prune):
    head = '\ufeff# Réglages\n[project]\nname = "x"  # ours\n\n[tool.stochcheck]\nlevel   = "core"\n'
    tail = "\n# About ruff\n[tool.ruff]\nline-length = 99\n"
    path = Path("pyproject.toml")
    path.write_bytes((head + present + tail).replace("\n", "\r\n").encode())
    path.chmod(0o640)
    editing.rewrite(settings.find(path), [NEW], [OLD] * prune)
    text = path.read_bytes().decode()
    assert text.count("\n") == text.count("\r\n")
    assert text.replace("\r", "").startswith(head)
    assert tail[1:] in text.replace("\r", "")
    assert path.stat().st_mode & 0o777 == 0o640
    assert list(settings.set_up(settings.find(path)).plan.waivers) == [OLD] * (bool(present) and not prune) + [NEW]


@pytest.mark.parametrize("between", ["", "\n[tool.ruff]\nline-length = 99\n\n"])
@pytest.mark.parametrize("count", [1, 2])
def test_every_waiver_can_be_replaced_wherever_it_stands(project, between, count):
    path = Path("pyproject.toml")
    path.write_text(f'[tool.stochcheck]\nlevel = "core"  # ours\n{between}{TABLE * count}')
    editing.rewrite(settings.find(path), [NEW], [OLD])
    assert settings.set_up(settings.find(path)).plan.waivers == (NEW,)
    assert "# ours" in path.read_text()


def test_a_case_of_every_check_survives_being_written_as_a_waiver(project):
    known, quick = catalogue.load(), Plan(profile="quick", seed=1)
    made = []
    for check in known.checks.values():
        case = json.loads(json.dumps(PlannedCheck(check, quick, known).generated()[-1]))
        made.append(Waiver(check=check.id, reason="known", case=case, region=regions.enclosing(check.space, [case])))
    editing.rewrite(settings.find(), made)
    plan = settings.set_up(settings.find()).plan
    vet(plan, known)
    assert list(plan.waivers) == made


def test_declining_some_values_can_be_waived_until_they_are_answered(project):
    project.subject(median="fail(NotImplementedError) if rate > 20 else 1")
    assert project.run().status == 1
    project("waive")
    assert {one.status for one in across_seeds(4) if one.id == "wait.median"} == {"waived"}
    project.subject()
    assert project.run().status == 1


def test_a_failed_write_leaves_the_settings_as_they_were(project, monkeypatch):
    project.subject(mean="2")
    project.run()
    before = sorted(Path().iterdir()), Path("stochcheck.toml").read_bytes()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    outcome = project("waive")
    assert (outcome.status, "stochcheck.toml: No space left" in outcome.err) == (3, True)
    assert (sorted(Path().iterdir()), Path("stochcheck.toml").read_bytes()) == before


def test_a_layout_that_cannot_be_edited_is_left_alone(project):
    project.subject(mean="2")
    project.run()
    text = '[tool]\nstochcheck = { level = "core" }\n'
    Path("pyproject.toml").write_text(text)
    assert "cannot be edited safely" in project.refusal("waive", "--config", "pyproject.toml")
    assert Path("pyproject.toml").read_text() == text


def test_a_waiver_of_every_check_as_the_first_version_wrote_it_still_opens():
    plan = settings.set_up(settings.find(Path(__file__).with_name("version_1_waivers.toml"))).plan
    vet(plan, known := catalogue.load())
    assert len({waiver.check for waiver in plan.waivers} & known.checks.keys()) == len(plan.waivers) == 167
