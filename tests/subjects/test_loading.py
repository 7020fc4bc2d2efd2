"""Finding and importing a subject, and what the report learns of it."""

import hashlib
import importlib.metadata
import shlex
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from stochcheck.errors import UsageError
from stochcheck.subjects import bundled
from stochcheck.subjects.subject import Subject
from stochcheck.subjects.target import PYTHON_HOST
from tests.subjects import peers
from tests.subjects.judging import judge, unpassed


def sha256(*files):
    return hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()


@pytest.fixture
def package(write):
    write("my src/laws/__init__.py", "from .deep.answer import answer")
    write("my src/laws/constants.py", "ANSWER = 42")
    write("my src/laws/deep/__init__.py", "")
    return write("my src/laws/deep/answer.py", "from ..constants import ANSWER\ndef answer(): return ANSWER")


@pytest.mark.parametrize("name", ["my src/laws/deep/answer.py", "my src/laws/__init__.py", "my src/laws/"])
def test_a_file_in_a_package_may_import_relatively(connect, package, name):
    connection = connect(name)
    assert Subject(connection).answer() == 42
    assert connection.greeting.source_hash() == sha256(*sorted(Path("my src").rglob("*.py")))


def test_the_hash_covers_what_is_imported_from_beside_the_subject(write, connect):
    library = write("some code/library.py", "def answer(): return 42")
    adapter = write("some code/my adapter.v2.py", "import json, numpy\nfrom library import answer")
    write("some code/unused.py", "")
    assert connect(adapter).greeting.source_hash() == sha256(library, adapter)


def test_a_subject_may_be_named_like_a_file_of_the_host_or_a_loaded_module(write, connect):
    write("wire.py", "ANSWER = 42")
    assert Subject(connect(write("json.py", "import wire\ndef answer(): return wire.ANSWER"))).answer() == 42


def test_a_quick_edit_of_the_same_size_is_seen(write, connect):
    answers = [Subject(connect(write("subject.py", f"def answer(): return {n}"))).answer() for n in (1, 2)]
    assert answers == [1, 2]


def test_a_file_as_windows_saves_it_loads(connect):
    Path("subject.py").write_bytes("def answer():\r\n    return len('é')\r\n".encode("utf-8-sig"))
    assert Subject(connect("subject.py")).answer() == 1


def test_a_command_is_hashed_by_the_files_that_it_names(write, connect):
    script = write("subject.sh", """echo '{"protocol": 1, "operations": []}' >"$STOCHCHECK_REPLIES"; sleep 9""")
    assert connect(command=f"/bin/sh {script}").greeting.source_hash() == sha256(script)


def test_versions_are_those_of_distributions_whatever_their_import_names(write, connect):
    versions = connect(
        write("subject.py", "import json\nfrom markdown_it import MarkdownIt\nimport stochref")
    ).greeting.versions
    assert {"python", "numpy", "markdown-it-py", "stochcheck"} <= versions.keys()
    assert all(version == importlib.metadata.version(name) for name, version in versions.items() if name != "python")


def test_a_local_copy_does_not_get_the_version_of_the_installed_one(write, connect):
    write("psutil/__init__.py", "__version__ = '0.0.dev'")
    assert connect(write("subject.py", "import psutil")).greeting.versions["psutil"] == "0.0.dev"


@pytest.mark.parametrize(
    ("declared", "precision"), [("'float32'", "float32"), ("np.float32", "float32"), ("1e-8", "float64")]
)
def test_precision_is_declared_by_name_or_by_type(write, connect, declared, precision):
    assert connect(write("subject.py", f"import numpy as np\nPRECISION = {declared}")).greeting.precision == precision


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def broken(:", "SyntaxError"),
        ("import no_such_library", "No module named 'no_such_library'"),
        ("print('starting')\n1 / 0", r"ZeroDivisionError(.|\n)*starting(.|\n)*line 2"),
        (
            "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('x')\nparser.parse_args()",
            "status 2",
        ),
        ("import os\nos.abort()", "Abort"),
        ("PRECISION = 'half'", "precision.*float32"),
    ],
)
def test_a_subject_that_does_not_load_says_why(write, connect, source, words):
    with pytest.raises(UsageError, match=f"subject.py did not load(.|\n)*{words}"):
        Subject(connect(write("subject.py", source)))


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ({"subject": "absent.py"}, "there is no file absent.py"),
        ({"subject": "statsmodel"}, "did you mean statsmodels"),
        ({"subject": "no.such.module"}, "neither a module"),
        ({"subject": "program"}, "takes --command"),
        ({"subject": "tweedie"}, "for the file, say tweedie.py"),
        ({"subject": "mgcv", "python": sys.executable}, "is in R"),
        ({"python": "python0.1"}, "python0.1 was not found"),
        ({"command": "./program"}, "not a program that can be run"),
        ({"command": "true"}, "exited with status 0"),
        ({"command": "Rscript absent.R"}, "there is no file absent.R"),
        ({"command": " "}, "empty"),
        ({"command": "a 'b"}, "cannot be read"),
        ({"command": "true", "subject": "scipy"}, "one or the other"),
    ],
)
def test_a_target_that_cannot_be_started_says_why(write, connect, target, words):
    write("program", "")
    write("tweedie.py", "")
    with pytest.raises(UsageError, match=words):
        Subject(connect(**target))


def test_an_r_subject_without_r_says_what_to_install(connect, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UsageError, match="mgcv needs R"):
        connect("mgcv")


def test_an_interpreter_without_the_libraries_says_what_to_install(connect):
    venv.create("bare env", symlinks=True)
    python = str(Path("bare env/bin/python").absolute())
    with pytest.raises(UsageError, match="pip install numpy"):
        Subject(connect("sklearn", python=python))
    (site,) = Path("bare env").glob("lib/*/site-packages")
    for part in Path(sysconfig.get_path("platlib")).glob("numpy*"):
        (site / part.name).symlink_to(part)
    with pytest.raises(UsageError, match="needs scikit-learn") as error:
        Subject(connect("sklearn", python=python))
    assert str(error.value).endswith(f"{shlex.quote(python)} -m pip install scikit-learn")


def test_a_subject_runs_under_python_3_8_with_numpy_1_18_and_nothing_of_ours(write, connect):
    source = """
        import importlib.util
        import numpy as np

        assert importlib.util.find_spec("stochcheck") is None

        def tweedie_rng(mu, phi, p, n, rng):
            jumps = rng.poisson(mu ** (2 - p) / (phi * (2 - p)), n)
            return rng.gamma(jumps * (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1))

        def gp_posterior(Xtr, ytr, Xte, kernel, noise):
            root = np.linalg.cholesky(kernel(Xtr, Xtr) + noise * np.eye(len(Xtr)))
            cross = np.linalg.solve(root, kernel(Xtr, Xte))
            return cross.T @ np.linalg.solve(root, ytr), kernel(Xte, Xte) - cross.T @ cross
        """
    connection = connect(write("old.py", source), python=peers.program(peers.OLD_PYTHON))
    checks = ("tweedie.zero_mass", "tweedie.small_calls", "gp.posterior", "gp.arguments_unchanged")
    assert unpassed(judge(connection, *checks)) == {}
    assert connection.greeting.versions["python"].startswith("3.8.")
    assert connection.greeting.versions["numpy"].startswith("1.18.")


def test_all_that_runs_on_the_subject_s_side_is_python_3_8(write, connect):
    suite = PYTHON_HOST.parents[2]
    source = """
        import pathlib, runpy
        def compiles(file): return bool(compile(pathlib.Path(file).read_bytes(), file, "exec"))
        def loads(file): return bool(runpy.run_path(file))
        """
    subject = Subject(connect(write("old.py", source), python=peers.program(peers.OLD_PYTHON)))
    assert all(subject.compiles(str(file)) for file in bundled.FOLDER.glob("*.py"))
    assert all(subject.loads(str(file)) for file in suite.glob("laws/*/drivers.py"))


def test_a_global_that_objects_to_every_question_does_not_stop_the_subject_loading(write, connect):
    source = """
        class Proxy:
            def __getattribute__(self, name): raise RuntimeError("not now")
            def __call__(self): pass
        Session = Proxy()
        def answer(): return 42
        """
    assert Subject(connect(write("subject.py", source))).answer() == 42
