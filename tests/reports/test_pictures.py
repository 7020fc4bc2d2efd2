"""Pictures show the subject's own output, and survive any of it."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stochcheck.engine import pictures
from stochcheck.picture import Axis, Panel, grid, mark
from stochcheck.report import drawing, figures, html
from stochcheck.subjects.faults import Declined
from tests.reports.records import check_of, failing, keeping
from tests.zoo.stage import CATALOGUE, SEED

LAWS = {law.name: law for law in CATALOGUE.laws}


class Altered:
    """A connection whose requests pass through `answer(request, the real connection's method)`."""

    def __init__(self, connection, answer):
        self.greeting, self.limits, self.precision = connection.greeting, connection.limits, connection.precision
        self.pace, self.recordings = connection.pace, connection.recordings
        self.request = lambda request, hurried: answer(request, connection.request)


def every_array(change):
    def changed(value):
        if isinstance(value, dict):
            return {key: item if key == "lengths" else changed(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(changed, value))
        return change(np.asarray(value, dtype=float)) if isinstance(value, float | np.ndarray) else value

    return lambda request, ask: changed(ask(request))


def marks(picture, role, panel=0):
    return [np.array(one.y, dtype=float) for one in picture.panels[panel].marks if one.role == role]


def assert_on_the_canvas(panel):
    drawn = drawing.draw(panel)
    for stroke in drawn.strokes:
        assert re.fullmatch(r"[MHVhlmz\d .-]*", stroke.path)
        assert all(
            abs(float(number)) <= max(drawn.width, drawn.height) for number in re.findall(r"[\d.]+", stroke.path)
        )
    assert all(0 <= share <= 1 for scale in (drawn.x, drawn.y) for share, _ in scale.ticks())


def test_the_reference_gets_every_picture_whole(all_pictures):
    assert [picture.law for picture in all_pictures] == ["tweedie", "gem", "crp", "dp", *["gp"] * 4, "mixture"]
    assert not any(drawing.draw(panel).undrawn for picture in all_pictures for panel in picture.panels)


def test_the_references_pictures_look_as_their_captions_say(all_pictures):
    tweedie, gem, crp, _, _, _, posterior, _, mixture = all_pictures
    # Six standard errors: of a share in 50,000 draws, of a weight's mean in 2,000, and of 79 tables in 10 restaurants.
    assert marks(tweedie, "subject")[1] == pytest.approx(marks(tweedie, "expected")[1], abs=0.014)
    assert marks(gem, "subject")[0] == pytest.approx(marks(gem, "expected")[0], abs=0.04)
    assert marks(crp, "subject", 2)[0][-1] == pytest.approx(marks(crp, "expected", 2)[1][-1], abs=15)
    assert marks(posterior, "subject")[0] == pytest.approx(marks(posterior, "expected")[1], abs=2e-3)
    trace = marks(mixture, "subject", 2)[0]
    assert np.all(np.diff(trace) >= 0)
    assert trace[-1] > trace[0]


def test_a_picture_shows_the_subjects_error(reference):
    (halved,) = pictures.draw(LAWS["gem"], Altered(reference, every_array(lambda array: array / 2)), SEED)
    assert marks(halved, "subject")[0] == pytest.approx(marks(halved, "expected")[0] / 2, abs=0.02)


def test_what_is_declined_costs_only_its_own_panel(reference):
    def answer(request, ask):
        if re.search("'matern|'gamma", repr([one for one in request["arguments"] if isinstance(one, dict)])):
            raise Declined("not implemented")
        return ask(request)

    prior, *_ = pictures.draw(LAWS["gp"], Altered(reference, answer), SEED)
    (fit,) = pictures.draw(LAWS["mixture"], Altered(reference, answer), SEED)
    assert [panel.title for panel in prior.panels] == ["RBF"]
    assert fit.panels[0].title == "Start: gaussian"


FAULTS = {
    "nan": lambda array: array * np.nan,
    "some infinite": lambda array: np.where(array > np.median(array), np.inf, array),
    "huge": lambda array: array * 1e299,
    "tiny": lambda array: array * 1e-320,
    "negative": lambda array: -array,
    "zero": np.zeros_like,
    "misshapen": lambda array: array.ravel()[1:],
    "text": lambda array: "<b>",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_wrong_answer_is_drawn_safely_or_left_out(reference, fault):
    subject = Altered(reference, every_array(FAULTS[fault]))
    drawn = [picture for law in LAWS.values() for picture in pictures.draw(law, subject, SEED)]
    for panel in (panel for picture in drawn for panel in picture.panels):
        assert_on_the_canvas(panel)
    page = html.render(keeping("pass", pictures=drawn))
    assert ("could not be drawn" in page) or fault not in ("nan", "some infinite")


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(
    st.lists(st.tuples(st.floats(), st.floats(), st.floats()), max_size=4),
    st.sampled_from(["line", "band", "bars", "stems", "dots", "crosses"]),
    st.booleans(),
)
def test_any_numbers_stay_on_the_canvas(points, shape, log):
    x, y, low = np.reshape(points, (-1, 3)).T
    one = mark(shape, "subject", x, y, low=low if shape == "band" else ())
    assert_on_the_canvas(Panel(x=Axis(log=log), y=Axis(log=log), marks=[one]))
    assert_on_the_canvas(Panel(grid=grid([x, y], 0, 1)))


@pytest.mark.parametrize(
    ("check", "parameter", "role", "border"), [("params", "p", "failed", 1.95), ("p0", "mu", "waived", 1e4)]
)
def test_a_failures_map_leads_with_the_parameter_that_matters(check, parameter, role, border):
    panel = figures.of_failure(check_of(failing(), f"tweedie.{check}"))
    sides = {one.role: one.x for one in panel.marks}
    assert panel.x.label == parameter
    assert min(sides["passed"]) < border < min(sides[role])


def test_the_map_of_a_fault_in_draws_does_not_call_the_other_cases_passed():
    check = check_of(failing(), "tweedie.distribution")
    check.cases.outcomes[0] = "passed"
    assert [one.label for one in figures.of_failure(check).marks] == ["neither failed nor cleared", "failed"]


def test_each_law_gets_its_residuals_and_its_map():
    checks = [check for check in failing().checks if check.law == "tweedie"]
    residuals, cases = figures.of_law(checks)
    shown = sorted(x for one in residuals.panels[0].marks if one.role != "expected" for x in one.x)
    assert shown == sorted(value for check in checks for value in check.cases.residuals if value is not None)
    assert {one.role for one in cases.panels[0].marks} == {"passed", "failed", "waived", "unsettled", "unjudged"}
