"""A subject may answer with tensors that NumPy cannot read by itself."""

import numpy as np
import pytest

from stochcheck.spec import Subject, WrongAnswer, numbers
from stochcheck.subjects.python_host import results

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


@pytest.mark.parametrize("value", [np.zeros(2, dtype="f8,f8"), np.zeros(2, dtype="V2"), [[1.0], [1.0, 2.0]], ["1"]])
def test_what_is_not_an_array_of_numbers_is_not_read_as_one(value):
    assert results.numbers(value) is None
