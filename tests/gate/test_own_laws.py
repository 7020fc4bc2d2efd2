"""An author's slip is refused with its cause. The manual's own examples are run by test_docs."""

import sys
import textwrap
from pathlib import Path

import pytest

from stochcheck import UsageError
from stochcheck.evidence.precision import FLOAT64
from stochcheck.laws import catalogue
from stochcheck.laws.common.sampler import Sampler, require_of_sampler
from stochcheck.spec import Experiment, Integer, Law, Space, View

HEADER = """\
import numpy as np
from stochcheck.spec import *
law = Law("own", operations=[Operation("total", {"x": [1.0]}, "the sum")])
CASES = Space({"x": Choice([[1.0, 2.0], [1.0, 2.0, 3.0]])})
"""


def extension(arguments='CASES, "total"', takes="x", body='yield close("the sum", subject.total(x), sum(x))'):
    check = f'''\
        @law.numerical({arguments})
        def adds(subject, {takes}):
            """The sum is right."""
            {body}
    '''
    Path("own.py").write_text(HEADER + textwrap.dedent(check))
    return ["own.py"]


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ({"arguments": 'CASES, "totl"'}, "'totl', which no law declares; did you mean total"),
        ({"arguments": '"total"'}, "line 5, .* needs a Space"),
        ({"arguments": 'CASES, "total", level="Strict"'}, "level of own.adds"),
        ({"arguments": 'Space({"x": Real(0, 1, plain=1)}), "total"'}, 'give spacing="even"'),
        ({"arguments": 'Space({"x": Real(1, 2, plain=3)}), "total"'}, "3 is not in the range 1 to 2"),
        ({"arguments": 'Space({}, examples=[{"x": np.ones(2)}]), "total"'}, "numbers, text and lists"),
        ({"arguments": 'Law("my.law")'}, "cannot have a dot"),
        ({"takes": "y"}, "takes y, but its cases have only: x"),
    ],
)
def test_a_slip_in_a_declaration_is_refused_on_loading(project, slip, words):
    with pytest.raises(UsageError, match=words):
        catalogue.load(extension(**slip))


@pytest.mark.parametrize("body", ["yield False", "yield [close('it', 1, 2)]", "close('it', 1, 2)"])
def test_what_is_not_a_claim_is_never_a_pass(project, body):
    check = catalogue.load(extension(body=body)).checks["own.adds"]
    with pytest.raises(TypeError, match="must yield close, holds or refuses"):
        list(check(None, {"x": [1.0]}))


def test_views_that_share_a_name_are_refused():
    view = View.of_event("signs", "positive draws", 0.5, lambda sample: sample > 0, FLOAT64)
    with pytest.raises(ValueError, match="called 'signs'"):
        Experiment(range, [view, view])


def test_an_extension_imports_from_its_own_folder(project):
    Path("laws").mkdir()
    Path("laws/own_oracle.py").write_text("NAME = 'own'")
    Path("laws/own.py").write_text("import own_oracle\nfrom stochcheck.spec import Law\nlaw = Law(own_oracle.NAME)")
    before = list(sys.path)
    assert catalogue.load(["laws/own.py"]).laws[-1].name == sys.modules.pop("own_oracle").NAME
    assert sys.path == before


def test_a_choice_of_lists_is_tried_and_waived(project):
    settings = f'subject = "s.py"\nextensions = {extension()}\nonly = ["own"]\nprofile = "quick"\nworkers = 1\n'
    Path("stochcheck.toml").write_text(settings)
    Path("s.py").write_text("def total(x): return x[0] + x[1]")
    assert project.run().status == 1
    assert "waived own.adds for x [1.0, 2.0, 3.0]" in project("waive", "--reason", "known").out
    assert project.run().status == 0


def test_a_parameter_that_the_samplers_checks_would_overwrite_is_refused():
    with pytest.raises(ValueError, match="use the name 'n'"):
        require_of_sampler(Law("own"), Space({"n": Integer(1, 9)}), "own_rng", Sampler, cheap={})


def test_list_and_init_know_the_laws_that_the_settings_name(project):
    assert "wait.mean" in project("list", "--only", "wait").out
    assert project("init", "--only", "wait").status == 0
    assert "def wait_mean" in Path("adapter.py").read_text()


def test_a_view_that_cannot_be_judged_leaves_the_run_unfinished(project):
    law = Path("waiting.py").read_text()
    Path("waiting.py").write_text(law.replace("cells.tail_sets()", '[cells.share("none", cells.probabilities > 1)]'))
    outcome = project.run()
    assert (outcome.status, list(project.report().unfinished)) == (3, ["wait.tails"])
    assert "the view 'draws' cannot be judged: every score is constant" in " ".join(outcome.out.split())
