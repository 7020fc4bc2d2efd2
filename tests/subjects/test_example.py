"""The subject in C, built as the protocol page says."""

import hashlib
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.subjects.judging import judge, unpassed

SOURCES = sorted((Path(__file__).parents[2] / "examples" / "c").glob("*.c"))


def test_the_example_in_c_conforms(connect):
    if shutil.which("cc") is None:
        pytest.skip("there is no C compiler")
    subprocess.run(["cc", "-O2", "-Wall", "-Wextra", "-Werror", "-o", "tweedie", *SOURCES, "-lm"], check=True)
    connection = connect(command="./tweedie")
    names = ["p0", "logpdf", "endpoints", "invalid", "reproducible", "distribution", "small_calls"]
    assert unpassed(judge(connection, *(f"tweedie.{name}" for name in names))) == {}
    assert connection.greeting.source_hash() == hashlib.sha256(Path("tweedie").read_bytes()).hexdigest()
