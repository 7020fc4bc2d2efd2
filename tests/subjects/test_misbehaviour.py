"""Whatever a Python subject does in a call, it becomes a finding with its case, and the run goes on."""

import math
import sys
import textwrap

import pytest

from stochcheck.subjects.faults import LOG_TAIL, Hung
from stochcheck.subjects.subject import RNG, Subject
from stochcheck.subjects.time_limits import SHORTEST_SHARE, TimeLimits
from tests.subjects.judging import judge, only_finding, unpassed

SUBJECT = """\
import ctypes, math, os, signal, sys, threading, time
import numpy as np

def tweedie_mean_var(mu, phi, p):
    return dict(mean=mu, var=phi * mu**p)

def tweedie_p0(mu, phi, p):
    right = math.exp(-mu ** (2 - p) / (phi * (2 - p)))
{}
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")


@pytest.fixture
def doing(write, connect):
    def doing(body, **options):
        return connect(write("subject.py", SUBJECT.format(textwrap.indent(body, "    "))), **options)

    return doing


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        ("raise ValueError('no')", "raised", "ValueError: no"),
        ("raise OSError('caf\\udce9')", "raised", "caf\\udce9"),
        ("raise ValueError('long ' * 10**6)", "raised", "long long"),
        ("ctypes.string_at(0)", "crashed", "Segmentation fault"),
        ("os.abort()", "crashed", "Abort"),
        ("os._exit(7)", "crashed", "exited with status 7"),
        ("sys.exit()", "crashed", "exited with status 0"),
        ("threading.Thread(target=time.sleep, args=(999,)).start(); sys.exit(3)", "crashed", "exited with status 3"),
        ("raise KeyboardInterrupt", "crashed", "exited with status 1"),
        ("os.killpg(0, signal.SIGKILL)", "crashed", "Killed"),
        ("os.system('sleep 999 &'); os._exit(5)", "crashed", "exited with status 5"),
        ("while True: pass", "hung", "no answer within"),
        ("while True: print('x' * 999)", "hung", "no answer within"),
        ("os.kill(os.getpid(), signal.SIGSTOP)", "hung", "no answer within"),
        pytest.param("np.ones(2**28)", "memory", "the limit is 1 GiB", marks=linux),
        ('raise RuntimeError("DefaultCPUAllocator: can\'t allocate memory")', "memory", "allocate"),
        ("return np.zeros(2**25 + 1)", "protocol", "oversized"),
    ],
)
def test_a_call_that_does_not_answer_is_an_error(doing, body, kind, words):
    connection = doing(body, timeout=0.5 if kind == "hung" else 60, memory=1)
    status, finding = only_finding(connection, "tweedie.p0")
    assert (status, finding.kind) == ("error", kind)
    assert words in finding.observed
    assert {"mu", "phi", "p"} <= finding.case.keys()
    assert len(finding.observed) + len(finding.log) < 3 * LOG_TAIL
    connection.limits.timeout = 60
    assert unpassed(judge(connection, "tweedie.mean_var")) == {}


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return math.nan", "nan"),
        ("return math.inf", "inf"),
        ("return [right, right]", "(2,)"),
        ("return None", "None"),
        ("return str(right)", "'0."),
        ("return complex(right)", "j)"),
        ("return 10**400", "1000"),
        ("return (value for value in [right])", "generator"),
        ("return {'$': 'array'}", "'$'"),
        ("loop = []; loop += [loop, loop]; return loop", "[["),
        ("return [[right], [right, right]]", "[["),
        ("return type('Lazy', (), {'__array__': lambda *_, **__: 1 / 0, '__repr__': lambda _: 1 / 0})()", "Lazy"),
    ],
)
def test_an_answer_that_is_not_the_number_is_wrong_and_never_a_refusal(doing, body, words):
    connection = doing(body)
    status, finding = only_finding(connection, "tweedie.p0")
    assert status == "fail"
    assert words in finding.observed


@pytest.mark.parametrize(
    "body",
    [
        'print(\'{"result": 0}\'); os.write(1, b"\\xff\\n"); print("warning", file=sys.stderr)',
        "sys.stdout.write('flood ' * 500_000)",
        "sys.stdout.close(); os.closerange(0, 3)",
        "assert sys.stdin.read() == ''",
        "os.chdir('/')",
        "threading.Thread(target=lambda: (time.sleep(0.01), print('late'), time.sleep(999))).start()",
        "if os.fork() == 0: return 2.0",
        "from fractions import Fraction; return Fraction(right)",
        "return np.array([right], dtype='>f8')",
        "return np.longdouble(right)",
    ],
)
def test_an_untidy_but_right_subject_passes(doing, body):
    assert unpassed(judge(doing(body + "\nreturn right"), "tweedie.p0")) == {}


def test_a_failure_shows_what_that_call_printed_and_where_it_raised(doing):
    _, finding = only_finding(doing("print('first ' * 9999, 'last words')\nsys.exit('bye')"), "tweedie.p0")
    assert "last words" in finding.log
    assert 'subject.py", line 10, in tweedie_p0' in finding.log
    assert "SystemExit: bye" in finding.log


def test_a_subject_may_use_a_pool_of_processes(write, connect):
    source = """
        import multiprocessing
        def half(number): return number / 2
        def halves(): return multiprocessing.get_context("spawn").Pool(1).map(half, [1, 2])
        """
    assert Subject(connect(write("pooled.py", source))).halves() == [0.5, 1.0]


def test_repeated_hangs_do_not_multiply_the_wait(write, connect):
    connection = connect(write("subject.py", "import time\ndef wait(): time.sleep(999)"), timeout=1.5)
    limits = []
    for _ in range(3):
        limits.append(connection.limits.limit("wait"))
        with pytest.raises(Hung):
            Subject(connection).wait()
    assert limits == [1.5, 0.5, 0.5]


def test_the_whole_wait_for_many_hanging_operations_is_a_few_limits(tmp_path):
    workers, waited = [TimeLimits(60, tmp_path), TimeLimits(60, tmp_path)], 0
    for index in range(24):
        limits = workers[index % 2]
        limits.catch_up()
        waited += limits.limit(f"operation_{index}")
        limits.hung(f"operation_{index}")
    assert waited <= 60 * (3 + 24 * SHORTEST_SHARE)  # 1 + 1 + 1/2 + 1/4 + ..., with a floor under each


def test_hangs_elsewhere_do_not_cut_short_an_operation_known_to_be_slow():
    limits = TimeLimits(60)
    limits.answered("slow", 5)
    for name in "abcde":
        limits.hung(name)
    assert limits.limit("slow") == 50


def test_a_hang_shortens_that_operations_limit_for_every_worker_and_no_other_limit(tmp_path):
    one, other = TimeLimits(60, tmp_path), TimeLimits(60, tmp_path)
    one.hung("a")
    other.withdraw()
    other.hung("pictured")
    one.catch_up()
    assert (other.limit("a"), one.limit("untried"), one.limit("pictured")) == (2, 60, 60)


def test_a_hang_does_not_cut_short_calls_as_slow_as_those_already_answered():
    limits = TimeLimits(60)
    limits.answered("slow", 5)
    limits.hung("slow")
    assert limits.limit("slow") == 15


def test_the_limit_bounds_one_call_and_not_a_batch_of_repeats(write, connect):
    source = "import time\ndef draw(rng): time.sleep(0.1); return rng.random(2)"
    (joined,) = Subject(connect(write("subject.py", source), timeout=1)).repeat(12, "draw", RNG)
    assert len(set(joined.rows(2).ravel())) == 24


def test_loading_is_not_a_call(write, connect):
    source = "import time, math\ntime.sleep(1)\ndef pi(): return math.pi"
    assert Subject(connect(write("subject.py", source), timeout=0.9)).pi() == math.pi
