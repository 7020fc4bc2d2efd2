"""The zoo shows that each mix-up gets its hint. A hint must also not be given where it is untrue."""

from tests.subjects.judging import judge


def test_a_repair_that_only_makes_a_subject_agree_with_itself_is_no_diagnosis(write, connect):
    # Wrong with a mean for each row, but not with a dispersion for each: swapping the two would hide the fault.
    source = """
        import numpy as np

        def tweedie_cdf(y, mu, phi, p):
            if np.ndim(phi) and np.ndim(mu):
                raise ValueError("one of the two at a time")
            return y / (y + np.ravel(mu)[0] + 2 * phi)
        """
    (result,) = judge(connect(write("subject.py", source)), "tweedie.per_row", profile="default").values()
    assert (result.status, [finding.hints for finding in result.findings]) == ("fail", [[]])
