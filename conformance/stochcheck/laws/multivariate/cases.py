"""A case describes its arrays by a few numbers, so that it can be swept, shrunk and read."""

import math
from dataclasses import replace

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.spec import Case, Choice, Integer, Layout, Real, Space

APART = Choice(["last", "first", "half", "all but one", "graded"])
"""Which members are set apart from the usual size. Graded ones take every size in between."""

FEW = [{"d": 4}, {"d": 50}]

RATIO, EXTREME_RATIO = Real(1e-9, 1, plain=0.3, beyond=[0.0]), Real(1e-17, 1, plain=0.3)
"""That of the rare probabilities to the usual ones."""

PROBABILITIES = Space({"d": Integer(2, 50, beyond=[1]), "ratio": RATIO, "apart": APART, "layout": Layout()}, few=FEW)

INVALID_PROBABILITIES = {
    "a negative probability": {"probabilities": np.array([0.7, -0.2, 0.5])},
    "a probability that is NaN": {"probabilities": np.array([0.5, np.nan, 0.5])},
}


def sizes(case: Case, usual: float, other: float) -> Floats:
    """A size for each member. An even layout keeps ties and round values, and an odd one draws them together a bit."""
    d, rng = case["d"], np.random.default_rng([case["layout"], 0])
    ranks = rng.permutation(d) if case["layout"] else np.arange(d)
    masks = {
        "last": np.arange(d) == d - 1,
        "first": np.arange(d) == 0,
        "half": 2 * ranks >= d,
        "all but one": ranks > 0,
    }
    apart = masks.get(case["apart"], ranks / max(d - 1, 1)) * float(d > 1)
    found: Floats = usual ** (1 - apart) * other**apart
    if case["layout"] % 2 and found.max():
        middle = math.sqrt(found.max() * found[found > 0].min())
        found *= np.clip(middle / np.where(found > 0, found, middle), 0.5, 2) ** rng.random(d)
    return found


def probabilities(case: Case) -> Floats:
    weights = sizes(case, 1.0, case["ratio"])
    # Among many usual members a rare one would fall below the range.
    return normalised(np.maximum(weights / weights.sum(), min(case["ratio"], 1e-9)))


def normalised(weights: Floats) -> Floats:
    return weights / math.fsum(weights)


def within(cases: Space) -> Space:
    """Without switches and closed ends, for requirements that do not turn on them."""
    axes = {
        name: replace(axis, switches=(), beyond=())
        for name, axis in cases.axes.items()
        if isinstance(axis, Real | Integer)
    }
    return replace(cases, axes={**cases.axes, **axes})
