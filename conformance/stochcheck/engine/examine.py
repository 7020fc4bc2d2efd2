"""Try a check on some cases."""

from collections.abc import Sequence

import numpy as np

from stochcheck.engine import numerical, statistical
from stochcheck.engine.examination import Examination, Examiner
from stochcheck.spec import Case


def examine(examiner: Examiner, cases: Sequence[Case]) -> Examination:
    # A faulty subject's numbers overflow and divide by zero. They are judged, so a warning would add nothing.
    with np.errstate(all="ignore"):
        method = numerical.examine if examiner.check.kind == "numerical" else statistical.examine
        return method(examiner, cases)
