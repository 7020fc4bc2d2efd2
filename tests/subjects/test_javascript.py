"""A subject in JavaScript, under the suite's own host."""

from pathlib import Path

import numpy as np
import pytest

from stochcheck.errors import UsageError
from stochcheck.spec import RNG, Subject
from stochcheck.subjects.faults import Crashed, Declined, Raised
from stochcheck.subjects.python_host.arguments import Kernel
from stochcheck.subjects.subject import kernel_argument, uniform_atoms
from tests.subjects import peers
from tests.subjects.judging import command, judge, unpassed

SUBJECT = """
exports.echo = async (value) => value;
exports.draws = (n) => Array.from({ length: n }, Math.random);
exports.pair = (rng) => [[rng(), rng()], new Float32Array(3)];
exports.apply = (f, ...given) => [f(...given), f.name, f.lengthscale];
exports.edits = (a, b) => b.reverse();
exports.declines = () => decline("not here");
exports.throws = () => null.x;
exports.circular = () => { const x = []; x.push(x); return x; };
exports.exits = () => process.exit(3);
exports.exponential_rng = (mean, n, rng) => Array.from({ length: n }, () => -mean * Math.log1p(-rng()));
"""


@pytest.fixture(autouse=True)
def _with_node():
    peers.needs("node")


@pytest.fixture
def connection(write, connect):
    return connect(write("subject.js", SUBJECT))


def test_values_travel_exactly(connection):
    subject = Subject(connection)
    long, labels = np.random.default_rng(1).normal(size=(50_000, 3)), np.array([0, -1, 2**40])
    for value in (0.1, 3e20, 5e-324, np.nan, -np.inf, np.array([np.nan, 1e19, 1]), np.empty(0), long, labels):
        np.testing.assert_array_equal(answer := np.asarray(subject.echo(value)), value)
        assert answer.dtype.kind in "if"
    assert subject.echo(model := {"weights": [0.5], "components": [{"family": "gamma"}]}) == model


def test_the_generator_is_seeded_by_every_word_and_is_sound(connection):
    subject, firsts = Subject(connection), []
    for words in ([1, 2, 3, 4], [1, 2, 3, 4], [9, 2, 3, 4], [1, 9, 3, 4], [1, 2, 9, 4], [1, 2, 3, 2**32 - 1]):
        subject.seed(words)
        firsts.append(subject.draws(1)[0])
    assert (firsts[0] == firsts[1], len(set(firsts))) == (True, 5)
    checks = [f"exponential.{name}" for name in ("distribution", "independence", "small_calls", "reproducible")]
    assert unpassed(judge(connection, *checks)) == {}


def test_repeats_kernels_atoms_and_altered_arguments(connection):
    subject, X = Subject(connection), np.array([[0.0, 1.0], [0.5, 3.0]])
    first, second = subject.repeat(5, "pair", RNG, parts=("a", "b"))
    assert (len(set(first.values)), second.lengths.tolist()) == (10, [3] * 5)
    for name in ("rbf", "matern12", "matern32", "matern52"):
        values, *attributes = subject.apply(kernel_argument(name, 1.5, 2.0), X, X)
        np.testing.assert_allclose(values, Kernel(name, 1.5, 2.0)(X, X))
        assert attributes == [name, 1.5]
    assert all(3 <= atom < 7 for atom in subject.apply(uniform_atoms(3, 7), 20)[0])
    assert subject.changed_arguments("edits", X, X) == [1]


def test_a_subject_may_decline_throw_or_exit_and_is_asked_again(connection):
    subject = Subject(connection)
    for name, fault in {"declines": Declined, "throws": Raised, "circular": Raised, "exits": Crashed}.items():
        with pytest.raises(fault):
            subject.call(name)
        assert subject.echo(1) == 1


def test_the_greeting_has_the_packages_and_the_sources(write, connect):
    write("node_modules/library/package.json", '{"name": "library", "version": "1.2.3"}')
    write("node_modules/library/index.js", "module.exports = () => 1")
    write("own.cjs", "")
    source = 'import f from "library"; import "./own.cjs"; export { f }; export const PRECISION = "float32";'
    greeting = connect(write("subject.mjs", source)).greeting
    assert (greeting.operations, greeting.precision, greeting.versions["library"]) == (["f"], "float32", "1.2.3")
    assert {Path(file).name for file in greeting.sources} == {"subject.mjs", "own.cjs"}


@pytest.mark.parametrize(
    ("source", "said"), [('import "absent";', "npm install absent"), ("export function (", "SyntaxError")]
)
def test_a_subject_that_does_not_load_says_why(write, connect, source, said):
    with pytest.raises(UsageError, match=said):
        _ = connect(write("subject.mjs", source)).greeting


def test_the_template_works_once_it_is_filled_in():
    assert command("init", "--language", "javascript", "--only", "tweedie")[0] == 0
    file, stub = Path("adapter.mjs"), "tweedie_p0(mu, phi, p) {\n  decline()"
    file.write_text(file.read_text().replace(stub, stub.replace("decline()", "return 0.25")))
    status, printed = command("doctor", "adapter.mjs")
    assert (status, "| 0.25" in printed, "  error " in printed) == (0, True, False)
    status, printed = command("run")
    assert (status, "adapter.mjs" in printed) == (2, True)
