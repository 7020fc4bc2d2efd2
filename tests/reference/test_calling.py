"""What holds for every function: argument forms, refusals, seeds, threads and processes."""

import inspect
import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numba
import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import stochref

FUNCTIONS = [*stochref.tweedie.__all__, *stochref.dirichlet.__all__, *stochref.gp.__all__]
SAMPLERS = [name for name in FUNCTIONS if "rng" in inspect.signature(getattr(stochref, name)).parameters]

# Whole numbers, so that every dtype holds them.
ARRAYS = {"y": [0, 2, 9], "q": [0, 0, 1], "labels": [0, 1, 0], "ytr": [3, -1, 2], "Xte": [[1], [7]]}
ARRAYS |= {name: [[0], [2], [5]] for name in ("X", "X1", "X2", "Xtr")}
NUMBERS = {"mu": 3.0, "phi": 2.0, "p": 1.5, "alpha": 2.0, "lengthscale": 2.0, "variance": 3.0}
NUMBERS |= {"noise": 0.5, "jitter": 0.25, "n": 4, "K": 3, "n_customers": 20}
INVALID = {name: [-1, 0, np.nan, np.inf] for name in ("mu", "phi", "alpha", "lengthscale", "variance", "K")}
INVALID |= {name: [-1, np.nan, np.inf] for name in ("noise", "jitter")}
INVALID |= {"p": [1, 2, 2.5, np.nan, [1.5, 1.5, np.nan]], "n": [-1, 2.5, np.nan], "n_customers": [-1, 2.5]}


def parameters(name):
    return inspect.signature(getattr(stochref, name)).parameters


def call(name, **changes):
    """The function's results on usual arguments, as one flat array."""
    usual = {**ARRAYS, **NUMBERS, "kernel": stochref.rbf_kernel, "atoms_rng": np.arange}
    arguments = usual | {"rng": np.random.default_rng(0)} | changes
    result = getattr(stochref, name)(*[arguments[parameter] for parameter in parameters(name)])
    parts = result.values() if isinstance(result, dict) else result if isinstance(result, tuple) else [result]
    return np.concatenate([np.ravel(part) for part in parts])


def read_only(values):
    array = np.array(values, dtype=float)
    array.flags.writeable = False
    return array


FORMS = {
    "float64": np.float64,
    "float32": np.float32,
    "int32": np.int32,
    "int64": np.int64,
    "big-endian": lambda values: np.array(values, ">f8"),
    "flat": np.ravel,
    "strided": lambda values: np.repeat(np.float64(values), 2, axis=0)[::2],
    "read-only": read_only,
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_form_of_argument_gives_the_same_result_and_is_unchanged(name):
    expected = call(name)
    for form in FORMS.values():
        arrays = {key: form(values) for key, values in ARRAYS.items()}
        np.testing.assert_array_equal(call(name, **arrays), expected)
        for key, values in ARRAYS.items():
            np.testing.assert_array_equal(arrays[key], form(values))
    narrow = {key: np.float32(value) for key, value in NUMBERS.items()}
    np.testing.assert_array_equal(call(name, **narrow), expected)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_an_invalid_parameter_is_refused_by_name(name):
    for parameter in INVALID.keys() & parameters(name).keys():
        for value in INVALID[parameter]:
            with pytest.raises(ValueError, match=f"^{parameter} must be .*[<>]"):
                call(name, **{parameter: value})


@pytest.mark.parametrize("name", SAMPLERS)
@pytest.mark.parametrize("bits", [np.random.PCG64, np.random.MT19937, np.random.Philox, np.random.SFC64])
def test_the_state_fixes_the_draws_and_moves_on(name, bits):
    rng = np.random.Generator(bits(1))
    first, second = call(name, rng=rng), call(name, rng=rng)
    np.testing.assert_array_equal(call(name, rng=np.random.Generator(bits(1))), first)
    assert not np.array_equal(first, second)


def test_sizes_of_zero_and_one():
    rng = np.random.default_rng(0)
    for n in (0, 1):
        assert stochref.tweedie_rng(1, 1, 1.5, n, rng).shape == (n,)
        assert stochref.gem_rng(1, 3, n, rng).shape == (n, 3)
        assert [part.tolist() for part in stochref.crp_rng(1, n, rng)] == [[0] * n, [1] * n]


def large_results(_=None):
    points = np.random.default_rng(0).random((300, 2))
    return [
        call("tweedie_rng", n=300_001),
        call("tweedie_rng", n=300_001, mu=np.linspace(1, 1e3, 300_001)),
        call("tweedie_logpdf", y=np.linspace(0, 30, 100_001)),
        call("tweedie_cdf", y=np.linspace(0, 30, 100_001)),
        call("gem_rng", n=20_001, K=37),
        call("gp_prior_sample", X=points, n=1500, jitter=None),
        call("gp_posterior_sample", Xtr=points, ytr=points[:, 0], Xte=points[:150] + 0.1, n=100, jitter=None),
    ]


def same(first, second):
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))


def test_results_do_not_depend_on_the_number_of_threads(monkeypatch):
    results = []
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        with threadpool_limits(threads):
            results.append(large_results())
    assert same(*results)


def test_concurrent_callers_get_the_same_results_and_leave_blas_as_it_was():
    expected = large_results()
    before = threadpool_info()
    with ThreadPoolExecutor(3) as pool:
        assert all(same(results, expected) for results in pool.map(large_results, range(3)))
    assert threadpool_info() == before


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_gets_the_same_results():
    expected = large_results()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert same(pool.apply_async(large_results).get(timeout=120), expected)


def test_importing_leaves_the_heavy_libraries_alone():
    script = "import sys, stochref; print({'torch', 'dask', 'scipy.stats'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize("size", [10**12, 1e18, 10**30, 10**400])
def test_a_size_past_memory_is_refused_before_any_draw(size):
    rng = np.random.default_rng(0)
    state = rng.bit_generator.state
    for name in SAMPLERS:
        for parameter in {"n", "K", "n_customers"} & parameters(name).keys():
            with pytest.raises(ValueError, match=f"{parameter}.* must be at most .* memory"):
                call(name, **{parameter: size}, rng=rng)
    assert rng.bit_generator.state == state


def test_sizes_count_as_their_product():
    many = np.zeros(10**6)
    for name, sizes in [
        ("tweedie_rng", {"n": (10**6, 10**6)}),
        ("gem_rng", {"n": 10**6, "K": 10**6}),
        ("gp_prior_sample", {"X": many}),
        ("gp_posterior_sample", {"Xte": many}),
        ("rbf_kernel", {"X1": many, "X2": many}),
    ]:
        with pytest.raises(ValueError, match="memory"):
            call(name, **sizes)


def test_it_runs_where_no_cache_can_be_written(tmp_path):
    """Files stand where the folders would go, since permissions do not stop root."""
    package = tmp_path / "stochref"
    shutil.copytree(Path(stochref.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    for module in list(package.rglob("__init__.py")):
        (module.parent / "__pycache__").touch()
    (tmp_path / "home").touch()
    environment = os.environ | dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "home"))
    script = "import stochref; print(stochref.__file__, stochref.gp_log_marginal_likelihood([], [], None))"
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.stdout == f"{package / '__init__.py'} 0.0\n", run.stderr
