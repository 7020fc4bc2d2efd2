"""Declaring float32 excuses rounding, and nothing more. The zoo holds the correct subjects to every check."""

import pytest

from tests.subjects.judging import judge
from tests.zoo import FOLDER


@pytest.mark.parametrize(
    ("subject", "right", "wrong", "check"),
    [
        ("tweedie", 'PRECISION = "float32"', "", "tweedie.params"),
        ("tweedie", "np.exp(-tweedie_params", "np.exp(-1.001 * tweedie_params", "tweedie.p0"),
        ("tweedie", "return scale * rng", "return 1.02 * scale * rng", "tweedie.mean"),
        ("dirichlet", "dtype=np.float32)) / np.float32(alpha)", "dtype=np.float32)) / (alpha + 0.1)", "gem.fractions"),
        ("mixture", "2 * np.pi", "6.28", "mixture.log_density"),
    ],
)
def test_a_fault_in_a_single_precision_subject_is_still_caught(write, connect, subject, right, wrong, check):
    source = (FOLDER / "correct" / f"float32_{subject}.py").read_text()
    assert right in source
    assert judge(connect(write("subject.py", source.replace(right, wrong))), check)[check].status == "fail"
