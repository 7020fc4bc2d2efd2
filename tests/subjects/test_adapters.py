"""The bundled adapters translate each parameter rightly, and known faults are found from generated cases alone."""

import runpy
from contextlib import contextmanager

import numpy as np
import pytest

from stochcheck.engine.doctor import learn_precision
from stochcheck.spec import Subject
from stochcheck.subjects.bundled import ADAPTERS
from stochcheck.subjects.connection import Connection
from stochcheck.subjects.target import Target
from stochcheck.subjects.time_limits import TimeLimits
from tests.published.test_published import EXPECTED as PUBLISHED
from tests.subjects import peers
from tests.subjects.judging import command, judge
from tests.zoo.stage import CATALOGUE

# For each adapter, checks that it passes, and checks that a known fault of the pinned release fails.
EXPECTED = {
    # The log-probability cancels at a large rate.
    "scipy": ("exponential.logpdf", "poisson.logpmf_accuracy"),
    "numpy": ("inverse_gaussian.distribution", ""),
    "numpy-legacy": ("pareto.distribution", ""),
    "random": ("von_mises.distribution", ""),
    # At small shapes a quarter of the draws are exactly 0.5.
    "torch": ("gamma.reproducible exponential.logpdf", "beta.distribution"),
    "jax": ("gaussian.reproducible", ""),
    # The variance is too large from a rate of about 1e6.
    "jax-x64": ("", "poisson.distribution"),
    "r-stats": ("geometric.cdf gamma.reproducible", ""),
    # The logarithm of 1 - p loses a tiny p.
    "cpp": ("negative_binomial.distribution", "binomial.extreme_draws"),
    # The power overflows from a rate of about 150.
    "jstat": ("exponential.distribution", "poisson.pmf"),
    "gpytorch": ("gp.posterior_shape", ""),
    "tinygp": ("gp.matern32_kernel", ""),
}


@contextmanager
def connected(name):
    with peers.library(name) as target, Connection(target, TimeLimits(60), memory_gib=4) as connection:
        learn_precision(connection, CATALOGUE.operations.values())
        yield connection


def assert_verdicts(connection, right, wrong):
    statuses = {check: result.status for check, result in judge(connection, *right.split(), *wrong.split()).items()}
    assert statuses == dict.fromkeys(right.split(), "pass") | dict.fromkeys(wrong.split(), "fail")


def assert_agrees_with_scipy(connection):
    """Each operation at one case, which has no parameter at 0 or 1, where a scale could pass for a rate."""
    moved = {"mean": 1.7, "variance": 2.3, "log_mean": 0.4, "log_variance": 0.3, "scale": 1.4, "successes": 3.0}
    subject, scipy = Subject(connection), runpy.run_path(ADAPTERS["scipy"].file)
    for name in filter(subject.offers, CATALOGUE.operations):
        example = CATALOGUE.operations[name].example
        given = {key: moved.get(key, value) if isinstance(value, float) else value for key, value in example.items()}
        if "rng" not in given:
            right = scipy[name](*given.values())
            np.testing.assert_allclose(subject.call(name, *given.values()), right, rtol=1e-3, atol=1e-5, err_msg=name)
            continue
        given["n"] = 4000
        ours = np.asarray(subject.call(name, *given.values()), float)
        theirs = scipy[name](*(given | {"rng": np.random.default_rng(1)}).values())
        assert ours.shape == theirs.shape, name
        # The bound is seven standard errors.
        for level in np.quantile(theirs, [0.1, 0.5, 0.9], axis=0):
            assert np.abs(np.mean(ours <= level, axis=0) - np.mean(theirs <= level, axis=0)).max() < 0.08, name


def test_every_adapter_is_tried():
    assert {*EXPECTED, *PUBLISHED} == ADAPTERS.keys()


@pytest.mark.parametrize("name", EXPECTED)
def test_a_library_gets_its_known_verdicts(name):
    with connected(name) as connection:
        assert_verdicts(connection, *EXPECTED[name])
        assert ADAPTERS[name].library in connection.greeting.versions
        assert connection.precision.name == ("float32" if name in ("torch", "jax") else "float64")
        # JAX would compile each of its operations, which takes a minute.
        if name not in ("scipy", "jax", "jax-x64", "gpytorch", "tinygp"):
            assert_agrees_with_scipy(connection)


def test_the_faults_of_an_older_numpy_are_found():
    target = Target(subject="numpy", python=peers.program(peers.FAULTY_NUMPY_PYTHON))
    with Connection(target, TimeLimits(60), memory_gib=4) as connection:
        assert_verdicts(connection, "", "binomial.extreme_draws inverse_gaussian.distribution")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["jax", "jax-x64"])
def test_jax_agrees_with_scipy(name):
    with connected(name) as connection:
        assert_agrees_with_scipy(connection)


@pytest.mark.parametrize("name", ["random", "numpy"])
def test_an_adapter_runs_by_the_name_of_the_module_that_it_imports(name):
    words = ("--only", "exponential.reproducible", "--profile", "quick", "--workers", "1")
    status, printed = command("run", name, *words)
    assert (status, f"{name} conforms" in printed) == (0, True)


def test_a_missing_compiler_is_named(monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    status, printed = command("doctor", "cpp")
    assert (status, "install a C++ compiler" in printed) == (2, True)
