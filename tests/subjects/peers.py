"""Where the other interpreters and libraries are. `.ci/install-peers` installs them and prints these variables."""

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
    if bundled.ADAPTERS[name].suffix == ".py":
        yield Target(subject=name, python=program(PYTHON))
    else:
        with r_on_path(TWEEDIE_RSCRIPT if name == "r-tweedie" else RSCRIPT):
            yield Target(subject=name)
