"""Try a check on some cases."""

from collections.abc import Sequence

import numpy as np

from stochcheck.engine.trials import numerical, statistical
from stochcheck.engine.trials.trial import Batch, Context
from stochcheck.spec import Case


def try_cases(context: Context, cases: Sequence[Case]) -> Batch:
    # A faulty subject's numbers overflow and divide by zero. They are judged, so a warning would add nothing.
    with np.errstate(all="ignore"):
        method = numerical.try_cases if context.check.kind == "numerical" else statistical.try_cases
        return method(context, cases)
