"""The categorical, Dirichlet, multinomial and multivariate Gaussian laws."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

import stochcheck
from stochcheck.evidence.precision import FLOAT32, FLOAT64
from stochcheck.evidence.tolerance import assess
from stochcheck.laws import catalogue
from stochcheck.laws.multivariate.dirichlet import Dirichlet
from stochcheck.laws.multivariate.gaussian import MultivariateGaussian
from stochcheck.laws.multivariate.law import laws
from stochcheck.laws.multivariate.multinomial import Multinomial
from stochcheck.spec import close
from stochcheck.subjects.in_process import InProcess
from stochcheck.subjects.target import Target
from tests.zoo.stage import CATALOGUE, results
from tests.zoo.vectors import faulty, plain, single, unlike

LAWS = [law.name for law in laws]
SLOW = pytest.mark.slow


def judged(subject, checks, profile="quick"):
    return list(results(InProcess(subject, Target()), checks, profile=profile))


def is_repeat(name):
    """The vector laws share their checks, so CI tries a fault that they have in common on Dirichlet alone."""
    fault = name.partition("-")[2]
    return name.startswith("multi") and any(
        one.startswith("dirichlet") and one.endswith(fault) for one in faulty.FAULTS
    )


@pytest.mark.parametrize("name", [pytest.param(name, marks=[SLOW] * is_repeat(name)) for name in faulty.FAULTS])
def test_a_faulty_subject_is_caught(name):
    for check in (CATALOGUE.checks[one] for one in faulty.FAULTS[name][2]):
        # The quick profile has so few cases that a fault in one corner may need the next.
        subject = SimpleNamespace(**faulty.subject(name))
        assert any(judged(subject, [check], profile)[0].status == "fail" for profile in ("quick", "default"))


def test_every_check_has_a_faulty_subject():
    covered = {check for _, _, checks in faulty.FAULTS.values() for check in checks}
    assert covered == {check.id for check in CATALOGUE.select(LAWS, "strict")}


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize(
    ("subject", "level", "profile"),
    [
        pytest.param(subject, level, profile, id=f"{subject.__name__.rpartition('.')[2]}-{profile}", marks=marks)
        for subject, level in ((plain, "strict"), (single, "core"), (unlike, "core"))
        for profile, marks in (("quick", [SLOW] * (subject is unlike)), ("default", [SLOW]))
    ],
)
def test_a_correct_subject_passes(subject, level, profile, law):
    found = judged(subject, CATALOGUE.select([law], level), profile)
    assert [(result.id, result.findings) for result in found if result.findings] == []
    assert [result.id for result in found if result.status != "pass" and result.level == "core"] == []


@SLOW
@pytest.mark.parametrize("law", LAWS)
def test_a_pass_rules_out_half_a_percent_in_a_parameter(law):
    (result,) = judged(plain, [CATALOGUE.checks[f"{law}.distribution"]], "default")
    assert min(one.rules_out for one in result.estimates if "as a ratio" in one.quantity) < 0.005


@pytest.mark.parametrize("law", [LAWS[0], *(pytest.param(law, marks=SLOW) for law in LAWS[1:])])
def test_a_subject_that_compiles_is_asked_for_few_shapes(law):
    shapes = set()

    def counted(name):
        def call(*arguments):
            shapes.add((name, *map(np.shape, arguments), arguments[-2] if name.endswith("_rng") else None))
            return getattr(plain, name)(*arguments)

        return call

    operations = {name: counted(name) for name in vars(plain) if name.startswith(law)}
    assert stochcheck.run(operations | {"FEW_SHAPES": True}, config=False, only=law, profile="quick", seed=1)
    assert max(Counter(shape[0] for shape in shapes).values()) <= 10


def test_the_oracles_agree_with_scipy_at_ordinary_parameters():
    for family, frozen in (
        (Dirichlet, lambda alpha: lambda rows: stats.dirichlet(alpha).logpdf(rows.T)),
        (Multinomial, lambda *parameters: stats.multinomial(*parameters).logpmf),
        (MultivariateGaussian, lambda *parameters: stats.multivariate_normal(*parameters).logpdf),
    ):
        right = family.of(family.cases.completed_examples[0])
        x = right.points(FLOAT64, np.random.default_rng(0))
        np.testing.assert_allclose(right.score(x)[0], frozen(*right.parameters)(x), rtol=1e-12)


@pytest.mark.parametrize("family", [Dirichlet, Multinomial, MultivariateGaussian])
def test_rounding_every_input_moves_the_density_by_no_more_than_its_conditioning(family):
    rng = np.random.default_rng(0)
    for _ in range(40):
        case = {name: axis.at(rng.random()) for name, axis in family.cases.axes.items()}
        # Here single precision holds every count, and the covariance stays positive definite.
        right = family.of(case | {"trials": case.get("trials", 0) % 2**24, "ratio": case.get("ratio", 1) ** 0.5})
        x = right.points(FLOAT32, rng)
        rounded = [
            one if isinstance(one, int) else one.astype(np.float32).astype(float) for one in (x, *right.parameters)
        ]
        (values, conditioning), (moved, _) = right.score(x), family(*rounded[1:]).score(rounded[0])
        claim = close("", np.float32(moved), values, scale=np.maximum(1, abs(values)), conditioning=conditioning)
        assessment = assess(claim, "strict", FLOAT32)
        assert not assessment.discrepancies
        assert assessment.nearness < 1 / 32


def test_a_users_own_dirichlet_takes_the_place_of_ours(tmp_path):
    (extension := tmp_path / "own.py").write_text("""
from stochcheck.spec import RNG, Law, Operation, Space, holds

law = Law("dirichlet", operations=[Operation("dirichlet_rng", {"alpha": [1.0, 2.0], "n": 5, "rng": RNG}, "draws")])

@law.numerical(Space({}), "dirichlet_rng")
def shape(subject):
    "A draw has two shares."
    yield holds(len(subject.dirichlet_rng([1.0, 2.0], 1, RNG)[0]) == 2, "the shares", "two", "others")
""")
    loaded = catalogue.load([str(extension)])
    assert [check.id for check in loaded.select(["dirichlet"], "strict")] == ["dirichlet.shape"]
    assert "dirichlet_logpdf" not in loaded.operations
    assert "multinomial.distribution" in loaded.checks
