"""The reader of replies, against a subject that sends whatever bytes a test gives it."""

import json
import math
import os
import random
import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from stochcheck.errors import UsageError
from stochcheck.subjects import answers
from stochcheck.subjects.faults import BrokeProtocol, SubjectFault
from stochcheck.subjects.process import LARGEST_PAYLOAD, LONGEST_HEADER
from stochcheck.subjects.python_host import wire
from stochcheck.subjects.subject import Subject
from tests.subjects.judging import only_finding

PUPPET = """
    exec <"$STOCHCHECK_REQUESTS" >"$STOCHCHECK_REPLIES"
    cat greeting
    while read -r request; do cat reply; eval "$1"; done
    """
GREETING = b'{"protocol": 1, "operations": ["tweedie_p0"]}\n'


def pointer(**changes):
    return {"$": "array", "dtype": "float64", "shape": [1], "offset": 0} | changes


def line(payload=b"", **members):
    return json.dumps({"bytes": len(payload)} | members).encode() + b"\n" + payload


@pytest.fixture
def sending(write, connect):
    def sending(reply, then="exit", greeting=GREETING, **options):
        Path("reply").write_bytes(reply)
        Path("greeting").write_bytes(greeting)
        return connect(command=f"sh {write('puppet.sh', PUPPET)} '{then}'", **options)

    return sending


BAD_REPLIES = {
    "prose": (b"Segmentation fault?\n", "malformed"),
    "a blank line": (b"\n", "malformed"),
    "not UTF-8": (b'{"result": "\xff"}\n', "malformed"),
    "C's nan": (b'{"result": nan}\n', "malformed"),
    "not an object": (b"[0.5]\n", "must be a JSON object"),
    "no result": (b"{}\n", 'neither "result" nor "error"'),
    "deep nesting": (b'{"result": ' + b"[" * 100_000 + b"]" * 100_000 + b"}\n", "malformed"),
    "a vast integer": (b'{"result": ' + b"9" * 10**6 + b"}\n", "malformed"),
    "negative bytes": (line(result=1, bytes=-1), '"bytes" must be'),
    "unknown dtype": (line(bytes(8), result=pointer(dtype="object")), "'object' is missing or unknown"),
    "negative shape": (line(bytes(8), result=pointer(shape=[-1])), "whole numbers from 0"),
    "an array past the end": (line(bytes(8), result=pointer(offset=4)), "do not fit"),
    "one array many times": (line(bytes(800), result=[pointer(shape=[100])] * 999), "do not fit"),
    "an unknown marker": (line(result={"$": "rng"}), "only arrays"),
    "an unknown error": (line(error={"kind": "oops"}), "malformed message"),
    "two replies": (line(result=0.5) * 2, "more than"),
    "half a line": (b'{"result": 0.', "truncated reply, then exited"),
    "half a payload": (line(bytes(8), result=pointer())[:-3], "truncated reply, then exited"),
    "a vast payload": (line(result=pointer(), bytes=LARGEST_PAYLOAD + 1), "oversized"),
}


@pytest.mark.parametrize(("reply", "words"), BAD_REPLIES.values(), ids=BAD_REPLIES)
def test_a_bad_reply_is_an_error_that_says_what_is_wrong(sending, reply, words):
    status, finding = only_finding(sending(reply), "tweedie.p0")
    assert status == "error"
    assert words in finding.observed
    assert len(finding.observed) < 1000


def test_an_endless_line_is_cut_off(sending):
    with pytest.raises(BrokeProtocol, match=f"oversized reply: a line of over {LONGEST_HEADER >> 20} MiB"):
        Subject(sending(b"", then="cat /dev/zero")).tweedie_p0()


def test_a_reply_that_stops_half_way_is_named_as_truncated(sending):
    with pytest.raises(SubjectFault, match="truncated reply, then gave no answer"):
        Subject(sending(b'{"result"', then="sleep 999", timeout=1)).tweedie_p0()


def test_a_late_second_reply_is_not_taken_for_the_next_answer(sending):
    subject = Subject(sending(line(result=1), then="read _ <go; cat reply; echo >sent"))
    for name in ("go", "sent"):
        os.mkfifo(name)
    assert subject.tweedie_p0() == 1
    Path("go").write_text("\n")
    Path("sent").read_text()
    with pytest.raises(BrokeProtocol, match="more than one reply"):
        subject.tweedie_p0()


def test_half_a_character_in_a_message_does_not_spoil_the_report(sending):
    reply = line(error={"kind": "raised", "message": "caf\ud800"})
    assert only_finding(sending(reply, then=":"), "tweedie.p0")[0] == "error"


@pytest.mark.parametrize(
    ("greeting", "words"),
    [
        (line(protocol=2, operations=[]), "speaks protocol 2, and this is version 1"),
        (line(protocol=1), "operations"),
        (line(protocol=1, operations=[], precision="half"), "float32"),
        (line(protocol=1, error={"kind": "raised", "message": "no licence"}), "no licence"),
        (b"hello\n", "malformed"),
    ],
)
def test_a_bad_greeting_means_that_nothing_can_be_judged(sending, greeting, words):
    with pytest.raises(UsageError, match=f"did not load: .*{words}"):
        Subject(sending(b"", greeting=greeting))


def damaged(message, chance):
    """A well-formed reply with some of its values, or some of its bytes, replaced."""
    oddities = [None, True, -1, 0, 1, 3, 2**63, 10**30, 0.5, math.nan, "", "\ud800", "array", [], [[]], {}, pointer()]

    def mutated(value):
        if chance.random() < 0.08:
            return chance.choice(oddities)
        if isinstance(value, dict):
            return {key: mutated(item) for key, item in value.items() if chance.random() > 0.03}
        return [mutated(item) for item in value] if isinstance(value, list) else value

    header, *payload = wire.encode(message)
    if chance.random() < 0.7:
        return json.dumps(mutated(json.loads(header))).encode() + b"\n" + b"".join(payload)
    data = bytearray(header + b"".join(payload))
    start = chance.randrange(len(data))
    data[start : start + chance.choice([0, 1, 9, 999])] = chance.randbytes(chance.randrange(3))
    return bytes(data)


def test_no_damaged_reply_is_anything_but_an_answer_or_a_finding(sending):
    uses = [
        ({"result": np.ones((2, 2)), "seconds": 0.0}, lambda subject: answers.numbers(subject.f(), (2, 2))),
        ({"result": [np.ones(2), [1, 2]]}, lambda subject: subject.repeat(1, "f", parts=("a", "b"))),
        ({"parts": [{"values": np.ones(3), "lengths": np.array([1, 2])}]}, lambda subject: subject.repeat(2, "f")),
        ({"result": 1.0, "changed": [0]}, lambda subject: subject.changed_arguments("f", 1.0)),
        ({"error": {"kind": "raised", "message": "no", "trace": ""}}, lambda subject: subject.f()),
    ]
    chance, kinds = random.Random(0), set()
    for message, use in uses * 20:
        connection = sending(damaged(message, chance))
        try:
            use(Subject(connection))
            kinds.add("answered")
        except SubjectFault as fault:
            kinds.add(fault.kind)
            str(fault).encode()
        connection.close()
    assert kinds >= {"answered", "protocol", "crashed", "raised", "wrong"}


def test_nan_and_infinities_arrive_in_arrays(sending):
    reply = line(
        struct.pack("<bdf", 0, -math.inf, math.nan),
        result=[pointer(shape=[], offset=1), pointer(dtype="float32", offset=9)],
    )
    low, (unknown,) = Subject(sending(reply)).f()
    assert low == -math.inf
    assert math.isnan(unknown)


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(arrays.arrays(st.sampled_from(list(wire.DTYPES)), arrays.array_shapes(min_side=0)), st.floats())
def _survives(array, number):
    header, *payload = wire.encode({"array": array.T, "number": number})
    strict = json.loads(header, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))
    again = wire.decode(strict, b"".join(payload), None)
    assert (again["array"].dtype, again["array"].shape) == (array.dtype, array.T.shape)
    assert again["array"].tobytes() == array.T.tobytes()
    assert repr(again["number"]) == repr(number)


def test_every_bit_survives_the_wire():
    _survives()
