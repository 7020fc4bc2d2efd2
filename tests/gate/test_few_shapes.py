"""A subject that compiles for each shape is asked for few, and is judged as strictly."""

import time
from types import SimpleNamespace

import numpy as np
import pytest

import stochcheck
import stochref
from stochcheck.subjects import padding

LAWS = ["tweedie", "gem", "gp"]
OPERATIONS = [name for name in stochref.__all__ if name.startswith((*LAWS, "rbf", "matern"))]


def compiling(seconds=0.0, **replaced):
    subject = SimpleNamespace(FEW_SHAPES=True, shapes=set(), seconds=0.0)

    def counted(name):
        def call(*arguments):
            shape = name, *(getattr(one, "shape", one) for one in arguments if isinstance(one, np.ndarray | int))
            subject.seconds += seconds * (shape not in subject.shapes)
            subject.shapes.add(shape)
            return replaced.get(name, getattr(stochref, name))(*arguments)

        return call

    vars(subject).update({name: counted(name) for name in OPERATIONS})
    return subject


@pytest.mark.parametrize(("profile", "seconds"), [("quick", 0.3), pytest.param("default", 1.5, marks=pytest.mark.slow)])
def test_a_run_asks_for_at_most_80_shapes_and_compiling_shrinks_nothing(monkeypatch, profile, seconds):
    subject = compiling(seconds)
    monkeypatch.setattr(time, "perf_counter", lambda: subject.seconds)
    report = stochcheck.run(subject, config=False, only=LAWS, profile=profile, seed=1)
    assert {check.status for check in report.checks} == {"pass"}
    assert not any(check.shrunk for check in report.checks)
    assert len(subject.shapes) <= 80


FAULTS = {
    "tweedie.mean": {"tweedie_rng": lambda mu, *rest: stochref.tweedie_rng(1.01 * mu, *rest)},
    "tweedie.cdf": {"tweedie_cdf": lambda y, *rest: stochref.tweedie_cdf(np.sort(y), *rest)},
    "tweedie.shape": {"tweedie_rng": lambda mu, phi, p, n, rng: stochref.tweedie_rng(mu, phi, p, n + 1, rng)},
    "gem.fractions": {"gem_rng": lambda alpha, *rest: stochref.gem_rng(1.05 * alpha, *rest)},
    "gp.posterior": {"gp_posterior": lambda *given: stochref.gp_posterior(*given[:-1], 1.01 * given[-1])},
}


@pytest.mark.parametrize("check", FAULTS)
def test_padding_hides_no_fault_and_explaining_one_takes_few_shapes(check):
    subject = compiling(**FAULTS[check])
    assert stochcheck.run(subject, config=False, only=check, profile="quick", seed=1).verdict == "fail"
    assert sum(shape[0] in FAULTS[check] for shape in subject.shapes) <= 8


def test_the_sizes_keep_to_the_users_ranges():
    ranges = {"gp": {"points": {"max": 20}, "dimensions": [1]}}
    report = stochcheck.run(compiling(), config=False, only="gp.posterior", ranges=ranges, seed=1)
    tried = report.checks[0].cases.parameters
    assert (set(tried["points"]), set(tried["dimensions"])) == ({8, 20}, {1})


@pytest.mark.parametrize("rows", [1, 64, 65, 513, 9000, padding.LONGEST + 1])
def test_each_row_gets_its_own_answer(rows):
    lengths = set()

    def add(arguments):
        lengths.add(len(arguments[0]))
        return arguments[0] + arguments[1] + arguments[2]

    y = np.arange(float(rows))
    assert np.array_equal(padding.joined(add, [y, 2 * y, 1.0], [0, 1, 2]), 3 * y + 1)
    assert lengths in ({padding.SHORT}, {padding.LONG}, {padding.LONGEST + 1})
