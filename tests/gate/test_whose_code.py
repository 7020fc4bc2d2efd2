"""The reference is never judged in place of the user's code, nor their code without their settings."""

import html
from pathlib import Path

import pytest

import stochcheck
from tests.gate.project import SETTINGS

SAID = "stochref (stochcheck's own reference, not your code)"
QUICK = ("--only", "tweedie.p0", "--profile", "quick")
WITHOUT_SUBJECT = SETTINGS.partition("\n")[2]


@pytest.fixture
def bare(project):
    Path("stochcheck.toml").unlink()
    return project


def assert_refused(project, cause, subject=None, config=None):
    words = [*([subject] if subject else []), *(["--config", config] if config else [])]
    assert cause in project.refusal("run", *words, *QUICK)
    assert cause in project.refusal("doctor", *words)
    with pytest.raises(stochcheck.UsageError, match=cause):
        stochcheck.run(subject, config=config or True, only="tweedie.p0")
    with pytest.raises(stochcheck.UsageError, match=cause):
        # As if from a test file in the project, beside which it looks.
        exec(
            compile("stochcheck.as_tests(subject, config=config or True)", "test_mine.py", "exec"), globals(), locals()
        )


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("stochcheck.toml", 'require = ["tweedie"]', "stochcheck.toml names no subject"),
        ("stochcheck.toml", 'python = "python3"', "stochcheck.toml names no subject"),
        ("stochcheck.toml", "", "stochcheck.toml holds no settings"),
        ("stochcheck.toml", '# subject = "subject.py"', "stochcheck.toml holds no settings"),
        ("pyproject.toml", "[tool.stochcheck]", "pyproject.toml holds no settings"),
        ("stochcheck-ci.toml", SETTINGS, "stochcheck-ci.toml looks like settings"),
        ("stochcheck.toml.bak", SETTINGS, "stochcheck.toml.bak looks like settings"),
        ("adapter.py", "def tweedie_p0(mu, phi, p): return 0", "adapter.py is an adapter"),
    ],
)
def test_what_names_no_subject_needs_one_to_be_given(bare, name, text, cause):
    Path(name).write_text(text)
    assert_refused(bare, cause)
    assert bare("doctor", "subject.py", "--extension", "waiting.py").status == 0


@pytest.mark.parametrize("subject", [None, "subject.py"])
def test_a_named_file_must_hold_our_table(bare, subject):
    Path("pyproject.toml").write_text('[project]\ndependencies = ["stochcheck"]')
    assert_refused(bare, "pyproject.toml has no ", subject, "pyproject.toml")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".stochcheck.toml", SETTINGS),
        ("Stochcheck.toml", ""),
        ("stochcheck.TOML", SETTINGS),
        ("stochcheck.toml.txt", SETTINGS),
        ("stochcheck.toml ", SETTINGS),
        ("stochchek.toml", SETTINGS),
        ("stoch-check.toml", SETTINGS),
        ("stochcheck.tmol", SETTINGS),
        ("stochcheck.txt", SETTINGS),
        (".stochcheckrc", SETTINGS),
        ("stochcheck.yaml", "subject: subject.py"),
        ("stochcheck.json", '{"only": ["wait"], "subject": "subject.py"}'),
        ("stochcheck.ini", "[stochcheck]\nonly = wait"),
        ("setup.cfg", "[metadata]\n[tool:stochcheck]\n"),
        ("Pyproject.toml", "[tool.stochcheck]\n"),
    ],
)
def test_a_near_miss_of_the_files_name_is_refused_with_or_without_a_subject(bare, name, text):
    Path(name).write_text(text, "utf-16" if name.endswith(".txt") else "utf-8")
    for subject in (None, "subject.py"):
        assert_refused(bare, f"{name} looks like settings", subject)


def test_a_near_miss_counts_wherever_the_settings_would(project, monkeypatch):
    Path("deep/deeper").mkdir(parents=True)
    Path("deep/.stochcheck.toml").touch()
    monkeypatch.chdir("deep/deeper")
    assert "../.stochcheck.toml looks like" in project.refusal("doctor")
    Path("../.stochcheck.toml").rename("../../.stochcheck.toml")
    assert project("doctor").status == 0


def test_a_broken_link_to_the_settings_is_refused(bare):
    Path("stochcheck.toml").symlink_to("gone.toml")
    assert_refused(bare, "cannot read stochcheck.toml")


@pytest.mark.parametrize("name", ["adapter.py", "mine.R"])
def test_a_bare_run_after_init_is_refused(bare, name):
    assert bare("init", name, "--only", "gem").status == 0
    assert_refused(bare, f"stochcheck run {name}")


def test_with_nothing_of_the_users_the_reference_is_judged_and_said_to_be_ours(bare):
    unrelated = {
        "pyproject.toml": "[project]",
        "tox.ini": "[testenv:stochcheck]",
        "spellcheck.toml": 'level = "high"',
        "stochcheck.txt": "subject ./subject.py\nlevel core, profile quick",
        "stochcheck-cases.jsonl": "",
        "adapter.py": "class Plug: pass",
    }
    for name, text in unrelated.items():
        Path(name).write_text(text)
    outcome = bare.run(*QUICK)
    assert (outcome.status, f"PASS {SAID} conforms" in outcome.out) == (0, True)
    for name in ("report.md", "report.html"):
        assert f"{SAID} conforms" in html.unescape(Path("reports/latest", name).read_text())
    assert f"{SAID} loads" in bare("doctor", "--only", "gem").out
    with pytest.warns(UserWarning, match="own reference, not your code"):
        stochcheck.as_tests(config=False, only="tweedie.p0")


def test_settings_without_a_subject_serve_every_command_that_is_given_one_or_needs_none(bare):
    bare.subject(mean="2")
    run = ("subject.py", "--extension", "waiting.py", "--only", "wait.mean", "--profile", "quick")
    assert bare.run(*run).status == 1
    assert [bare(command).status for command in ("waive", "keep", "list", "init")] == [0] * 4
    assert "names no subject" in bare.refusal("run")
    assert bare.run(*run).status == 0
    Path("stochcheck-cases.jsonl").unlink()
    Path("stochcheck.toml").write_text(WITHOUT_SUBJECT)
    assert "PASS stochref conforms" in bare.run("stochref", *QUICK).out
