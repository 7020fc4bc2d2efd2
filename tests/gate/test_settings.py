from pathlib import Path

import pytest

from stochcheck.engine.cases.planning import PlannedCheck
from stochcheck.errors import UsageError
from stochcheck.gate import settings
from stochcheck.gate.vetting import vet
from stochcheck.laws import catalogue
from stochcheck.plan import Plan
from tests.gate.project import SETTINGS

WAIVER = '[[waivers]]\ncheck = "wait.mean"\nreason = "known"\n'


def plan():
    return settings.set_up(settings.find(), seed=1).plan


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('levle = "core"', "no setting called 'levle'; did you mean level?"),
        ('level = "high"', "level: Input should be 'core' or 'strict' (got 'high')"),
        ("timeout = true", "timeout: Input should be a valid number"),
        ("python = 3", "python: Input should be a valid string"),
        ('require = "wait"', "require: Input should be a valid list"),
        ("level = ", "is not valid TOML"),
        pytest.param("seed = " + "9" * 5000, "is not valid TOML", id="a vast number"),
        ('out = "a\\u0000"', "out: String should match"),
        ('python = "a\\u0000"', "python: a name cannot hold a null character"),
        ('require = ["wiat"]', "require: there is no law, check or operation called 'wiat'; did you mean wait?"),
        ('require = ["wait.extreme"]', "require: wait.extreme is a strict check"),
        ("[[points.wiat]]\nrate = 1", "points.wiat: there is no law or check called 'wiat'"),
        ("[[points.wait]]\nrat = 1", "points.wait[1]: wait has no parameter 'rat'"),
        ("[[points.wait]]\nrate = -1", "rate must be a number from 1e-06 to 1000000 (got -1)"),
        ('[[points.wait]]\nrate = "1,5"', "rate must be a number"),
        ('[[points.wait]]\nunit = "h"', "unit must be one of s, ms (got 'h')"),
        ("[[points.wait]]\nrate = 2\nscale = 3", "scale is 3, but the other parameters make it 0.5"),
        ("[ranges.wait.meen]\nrate = { min = 1 }", "no law or check called 'wait.meen'; did you mean wait.mean?"),
        ("[ranges.wait]\nspeed = { min = 1 }", "ranges.wait: wait has no parameter 'speed'"),
        ("[ranges.wait]\nrate = [1, 2]", "write a range of numbers as { min = ..., max = ... }"),
        ("[ranges.wait]\nrate = { min = 2, max = 1 }", "ranges.wait.rate: min is above max"),
        ("[ranges.wait]\nrate = { min = 2, mxa = 3 }", "ranges.wait.rate.mxa: there is no such key"),
        ("[ranges.wait]\nrate = { max = 1e9 }", "rate must be a number from 1e-06 to 1000000"),
        (WAIVER, "waivers[1].case: Field required"),
        ('[[waivers]]\ncheck = "wait.mean"\nreason = " "\ncase = {}', "waivers[1].reason"),
        (WAIVER + "case = {}\nexpiry = 2099-01-01", "waivers[1].expiry: there is no such key"),
        (WAIVER + "case = {}\nregion = { p = { min = 1 } }", "waivers[1].region: wait.mean has no parameter 'p'"),
        (WAIVER + 'case = {}\nregion = { unit = "h" }', "waivers[1].region.unit: 'h' is not one of s, ms"),
        (WAIVER + "case = { rate = 1 }\nregion = { rate = { min = 2 } }", "outside the waiver's region, rate from 2"),
    ],
)
def test_a_bad_setting_is_refused_in_one_line_that_names_it(project, text, named):
    project.settings(text)
    assert named in project.refusal("run")


@pytest.mark.parametrize("name", ["stochcheck.toml", "pyproject.toml"])
@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_settings_read_alike_however_they_are_saved(project, name, mark, ending):
    expected = plan()
    Path("stochcheck.toml").unlink()
    text = f"{mark}# Réglages\n{'[tool.stochcheck]' * (name == 'pyproject.toml')}\n{SETTINGS}"
    Path(name).write_bytes(text.replace("\n", ending).encode())
    assert plan() == expected


def test_another_encoding_is_named_as_the_cause(project):
    Path("stochcheck.toml").write_bytes(SETTINGS.encode("utf-16"))
    assert "is not UTF-8" in project.refusal("run")


@pytest.mark.parametrize("heading", ["stochcheck", "tool.stochchek", "tool.StochCheck", "tool.stoch-check"])
def test_a_misspelt_heading_is_refused_and_the_reference_is_not_judged_instead(project, heading):
    Path("stochcheck.toml").unlink()
    Path("pyproject.toml").write_text(f"[tool.spellcheck]\n[{heading}]\n{SETTINGS}")
    assert f"under [tool.stochcheck], not [{heading}]" in project.refusal("run")


def test_two_files_of_settings_are_refused(project):
    Path("pyproject.toml").write_text("[tool.stochcheck]\n")
    assert "both stochcheck.toml and pyproject.toml" in project.refusal("run")


def test_options_override_the_seed_variable_which_overrides_settings(project, monkeypatch):
    project.settings("seed = 5\nalpha = 1e-6")
    monkeypatch.setenv("STOCHCHECK_SEED", "6")
    assert settings.set_up(settings.find()).plan.seed == 6
    chosen = settings.set_up(settings.find(), seed=7, profile="certify", command="./subject").plan
    assert (chosen.seed, chosen.profile, chosen.alpha) == (7, "certify", 1e-6)
    assert (chosen.target.subject, chosen.target.command) == (None, "./subject")


def test_paths_are_relative_to_whoever_gave_them(project, monkeypatch):
    project.settings('out = "build/report"')
    (project.folder / "deep").mkdir()
    monkeypatch.chdir("deep")
    assert project.run("--only", "wait.mean").status == 0
    assert project.report("build/report").subject.name == "subject.py"
    Path("subject.py").write_text("def wait_mean(rate, delay, unit): return 0")
    assert project.run("subject.py", "--out", "here").status == 1
    assert project.report("deep/here").plan.extensions == ("../waiting.py",)
    assert "no law or check called 'wait'" in project.refusal(
        "run", "subject.py", "--no-config", "--only", "wait", "-n1"
    )


def test_a_point_finds_a_fault_that_lies_only_there(project):
    project.subject(mean="2 if rate == 5000 and unit == 'ms' else 1")
    assert project.run("--only", "wait.mean").status == 0
    project.settings("[[points.wait]]\nrate = 5000")
    assert project.run().status == 1
    assert project.check("mean").findings[0].case["rate"] == 5000
    # A check that keeps to low rates is not given it.
    tried = {name: 5000 in project.check(name).cases.parameters["rate"] for name in ("median", "location", "tails")}
    assert tried == {"median": True, "location": True, "tails": False}


def test_ranges_replace_the_standard_ones_and_the_report_says_so(project):
    project.subject(mean="2 if rate < 20 or unit == 'ms' else 1", median="2 if rate > 50 else 1")
    project.settings("""
        [ranges.wait]
        rate = { min = 20, max = 500 }
        unit = "s"
        [ranges.wait.median]
        scale = { min = 0.02 }
    """)
    assert project.run().status == 0
    mean = project.check("mean")
    assert (mean.ranges["rate"], mean.ranges["unit"]) == ("20 to 500", "s")
    assert (min(mean.cases.parameters["rate"]), max(mean.cases.parameters["rate"])) == (20, 500)
    assert project.check("tails").ranges["rate"] == "20 to 500"  # Its own rates end at 10, so it is moved.


def test_a_tweedie_point_is_given_as_users_think_of_it():
    known, point = catalogue.load(), {"mu": 2e7, "phi": 300, "p": 1.7}
    chosen = Plan(points={"tweedie": [point]})
    vet(chosen, known)
    for name in ("tweedie.logpdf", "tweedie.mean"):
        (case,) = PlannedCheck(known.checks[name], chosen, known).points()
        assert case == point | {"rate": pytest.approx(2e7**0.3 / 90)}
    with pytest.raises(UsageError, match="rate must be"):
        vet(Plan(points={"tweedie": [point | {"phi": -1}]}), known)


def test_a_check_is_never_taken_to_a_size_at_which_it_means_nothing():
    known, name = catalogue.load(), "gem.independent_fractions"
    with pytest.raises(UsageError, match="can be run at this point"):
        vet(Plan(points={name: [{"K": 1}]}), known)
    widened = PlannedCheck(known.checks[name], Plan(ranges={name: {"K": {"min": 1}}}), known)
    assert min(case["K"] for case in widened.generated()) == 2


def test_every_generated_case_can_be_stored():
    known = catalogue.load()
    quick = Plan(profile="quick", seed=1)
    cases = [(check, PlannedCheck(check, quick, known).generated()) for check in known.checks.values()]
    kept = [{"check": check.id, "case": case} for check, found in cases for case in (found[0], found[-1])]
    stored = Plan.model_validate_json(Plan(kept=kept).model_dump_json())
    vet(stored, known)
    assert len(stored.kept) == 2 * len(known.checks)


@pytest.mark.parametrize(
    ("required", "subject", "reason"),
    [
        ("wait", {"without": ["wait_median"]}, "the subject has no wait_median (to require only a part"),
        ("wait", {"median": "fail(NotImplementedError)"}, "no answer of wait_median was judged"),
        ("wait_rng", {"without": ["wait_rng"]}, "the subject has no wait_rng"),
        ("wait.median", {"without": ["wait_median"]}, "the subject has no wait_median"),
    ],
)
def test_losing_something_required_fails_the_run(project, required, subject, reason):
    project.settings(f'require = ["{required}", "wait_mean"]')
    project.subject(**subject)
    assert project.run().status == 1
    assert list(project.report().uncovered) == [required]
    assert project.report().uncovered[required].startswith(reason)


def test_a_covered_law_passes_also_when_part_of_it_is_selected(project):
    project.settings('require = ["wait"]')
    assert [project.run().status, project.run("--only", "wait.mean").status] == [0, 0]
