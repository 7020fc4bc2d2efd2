"""Where the other interpreters and libraries are. `.ci/install-peers` installs them and prints these variables."""

import importlib.util
import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest

from stochcheck.subjects import bundled
from stochcheck.subjects.target import Target

PYTHON, OLD_PYTHON = "STOCHCHECK_TEST_PYTHON", "STOCHCHECK_TEST_OLD_PYTHON"
RSCRIPT, TWEEDIE_RSCRIPT = "STOCHCHECK_TEST_RSCRIPT", "STOCHCHECK_TEST_TWEEDIE_RSCRIPT"
JAX_PYTHON, FAULTY_NUMPY_PYTHON = "STOCHCHECK_TEST_JAX_PYTHON", "STOCHCHECK_TEST_FAULTY_NUMPY_PYTHON"
NODE_MODULES = "STOCHCHECK_TEST_NODE_MODULES"


def needs(name):
    if not shutil.which(name):
        pytest.skip(f"{name} is not on the PATH: run .ci/install-peers")


def program(variable):
    if not (found := shutil.which(os.environ.get(variable, ""))):
        pytest.skip(f'{variable} names no program: run eval "$(.ci/install-peers)"')
    return found


@contextmanager
def r_on_path(variable=RSCRIPT):
    folder = Path(program(variable)).parent
    with mock.patch.dict(os.environ, PATH=f"{folder}{os.pathsep}{os.environ['PATH']}"):
        yield


@contextmanager
def library(name):
    """The target for a bundled adapter, in the environment that has its library."""
    if name in ("torch", "gpytorch"):  # They are too large to install twice.
        if importlib.util.find_spec(name) is None:
            pytest.skip(f"{name} is not installed")
        yield Target(subject=name)
    elif name == "cpp":
        needs("c++")
        yield Target(subject=name)
    elif name == "jstat":
        needs("node")
        if not Path(modules := os.environ.get(NODE_MODULES, ""), name).is_dir():
            pytest.skip(f'{NODE_MODULES} has no {name}: run eval "$(.ci/install-peers)"')
        with mock.patch.dict(os.environ, NODE_PATH=modules):
            yield Target(subject=name)
    elif bundled.ADAPTERS[name].suffix == ".py":
        yield Target(subject=name, python=program(JAX_PYTHON if name in ("jax", "jax-x64", "tinygp") else PYTHON))
    else:
        with r_on_path(TWEEDIE_RSCRIPT if name == "r-tweedie" else RSCRIPT):
            yield Target(subject=name)
