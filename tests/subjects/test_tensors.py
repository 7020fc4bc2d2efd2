"""A subject may answer with tensors that NumPy cannot read by itself."""

import re

import numpy as np
import pytest

import stochcheck
from stochcheck.spec import Subject, WrongAnswer, numbers
from stochcheck.subjects.python_host import results
from tests.test_docs import ROOT

SUBJECT = """
import torch

def values(dtype, listed):
    made = torch.arange(12, dtype=getattr(torch, dtype), requires_grad=True) / 4
    return list(made) if listed else made

def imaginary():
    return torch.tensor([1j], requires_grad=True)
"""


def test_tensors_are_read_as_their_numbers(write, connect):
    pytest.importorskip("torch")
    subject, right = Subject(connect(write("subject.py", SUBJECT))), (np.arange(12) / 4).tolist()
    for arguments in [(dtype, listed) for dtype in ("float32", "float16", "bfloat16") for listed in (False, True)]:
        assert numbers(subject.values(*arguments), (12,)).tolist() == right
        assert subject.repeat(2, "values", *arguments)[0].rows(12).tolist() == [right, right]
    with pytest.raises(WrongAnswer, match="expected numbers"):
        numbers(subject.imaginary(), None)


GEM = """
import numpy as np
import torch

{seeding}

def gem_rng(alpha, K, n, rng):
    uniforms = torch.rand((n, K), generator=torch_rng(rng), dtype=torch.{dtype})
    left = torch.exp(torch.log1p(-uniforms).cumsum(1) / alpha / {factor})
    return -torch.expm1(torch.log1p(-uniforms) / alpha / {factor}) * torch.cat([torch.ones((n, 1)), left[:, :-1]], 1)
"""


@pytest.mark.parametrize(("dtype", "factor"), [("float32", 1), ("float64", 1), ("float32", 1.1)])
def test_the_guides_seeding_works_and_the_precision_is_the_tensors(dtype, factor):
    pytest.importorskip("torch")
    seeding = re.search(r"def torch_rng.*?\n\n", (ROOT / "docs" / "testing.md").read_text("utf-8"), re.DOTALL)[0]
    exec(GEM.format(seeding=seeding, dtype=dtype, factor=factor), subject := {})
    report = stochcheck.run(subject, config=False, only="gem", profile="quick", seed=1)
    assert (bool(report), report.subject.precision) == (factor == 1, dtype)


@pytest.mark.parametrize("value", [np.zeros(2, dtype="f8,f8"), np.zeros(2, dtype="V2"), [[1.0], [1.0, 2.0]], ["1"]])
def test_what_is_not_an_array_of_numbers_is_not_read_as_one(value):
    assert results.numbers(value) is None
