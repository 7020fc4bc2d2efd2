"""The models that are tried. A case is a few plain numbers, so that it shrinks well, and its model follows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from stochcheck.laws.mixture.law import EXAMPLE, Model
from stochcheck.spec import Case, Choice, Integer, Layout, Real, Space
from stochcheck.spec.space import Axis, significant

# Components take a set's families in turn. Gaussians come often, since many libraries have nothing else.
CONTINUOUS = ("gaussian", "gamma", "exponential", "lognormal", "weibull", "tweedie")
COUNTS = ("poisson", "geometric", "binomial", "categorical")
ALONE = (*CONTINUOUS, *COUNTS)
"""A library may have only one family, and then declines every set of several. So each requirement tries each alone."""
DOCUMENTED = "exponential + gamma + gaussian"
EVERY_SET = (
    *ALONE,
    *["gaussian"] * 8,
    "gaussian + gamma",
    DOCUMENTED,
    "lognormal + gaussian + weibull",
    "gaussian + tweedie + exponential",
    "poisson + geometric",
    "binomial + poisson + categorical",
)
HETEROGENEOUS = "gamma + gaussian + exponential"
FEW_COUNTS = ("poisson + geometric", "binomial + categorical")
FEW_SETS = ("gaussian", "gaussian", HETEROGENEOUS, "weibull + lognormal", "tweedie + gamma", *FEW_COUNTS)
"""Every family in few cases, for requirements that do not turn on the family."""

AT_ENDS: dict[str, dict[str, Any]] = {
    "poisson(0)": {"rate": 0.0},
    "binomial(0)": {"p": 0.0},
    "binomial(1)": {"p": 1.0},
    "geometric(1)": {"p": 1.0},
    "categorical(1)": {"probabilities": [0.0, 1.0, 0.0]},
}
"""The closed ends of the parameters. A Poisson rate of 0, for one, is how a zero-inflated model is written."""

ENDS = [f"{end} + {end.partition('(')[0]}" for end in AT_ENDS]

WEIGHTS = {"ordinary": None, "zero": 0.0, "rare": 1e-4, "dying": 1e-10, "negligible": 1e-25}
"""What the weight of one of the components may be."""

LARGEST_TWEEDIE_RATE = 20.0
"""A plain Tweedie's cost grows with its rate, and its own law covers high ones."""

LARGEST_WEIBULL_SHAPE, MOST_CATEGORIES = 20.0, 15
HIGHEST_SHAPE = 1000.0
"""No core range goes higher. Beyond it, the three limits above are ten times theirs."""


@dataclass(frozen=True)
class Place:
    """Where a component lies, in units of the data's scale."""

    rank: int
    distance: float
    """From the lowest component."""
    start: float
    """Where the lowest component lies, if it has to be positive."""
    width: float
    chance: float
    """A number from 0 to 1, for the parameter that the place leaves free."""
    stretch: int
    """The factor on the families' own limits."""


def _component(family: str, place: Place, scale: float, offset: float) -> dict[str, Any]:
    centre = place.start + place.distance
    mean, shape = scale * centre, (centre / place.width) ** 2
    # A count's square root has deviation 1/2, which sets how far apart counts lie.
    rate = (place.start + place.distance / 2) ** 2
    parameters: dict[str, Any]
    match family:
        case "gaussian":
            # The lowest straddles 0, so that it has rows which the positive families do not support.
            middle = significant(mean if place.rank else 0, 4)
            return {"mean": offset * scale + middle, "variance": significant(2 * (scale * place.width) ** 2, 4)}
        case "categorical":
            return {"probabilities": _categories(place)}
        case "binomial":
            trials = math.ceil(rate / (0.05 + 0.9 * place.chance))
            return {"trials": trials, "p": significant(rate / trials, 4)}
        case "tweedie":
            p = round(1.1 + 0.8 * place.chance, 2)
            jumps = min(shape, place.stretch * LARGEST_TWEEDIE_RATE)
            parameters = {"mu": mean, "phi": mean ** (2 - p) / ((2 - p) * jumps), "p": p}
        case _:
            parameters = {
                "exponential": {"mean": mean},
                "gamma": {"shape": shape, "scale": mean / shape},
                "lognormal": {"log_mean": math.log(mean), "log_variance": math.log1p(1 / shape)},
                "weibull": {"shape": min(math.sqrt(shape) + 0.1, place.stretch * LARGEST_WEIBULL_SHAPE), "scale": mean},
                "poisson": {"rate": rate},
                "geometric": {"p": 1 / (1 + max(rate / 3, 0.02))},
            }[family]
    return {name: significant(value, 5) for name, value in parameters.items()}


def _categories(place: Place) -> list[float]:
    """Two values or more. Longer lists have one of probability 0, which may be the first or the last."""
    size = 2 + place.rank + int(7 * place.chance**2) + (place.stretch - 1) * MOST_CATEGORIES
    odds = [1 + (3 * value + place.rank) % 5 for value in range(size)]
    if len(odds) > 3:
        odds[int(1000 * place.chance) % len(odds)] = 0
    return _thousandths(odds)


def _thousandths(odds: Sequence[float]) -> list[float]:
    """Proportions that are short to write and still sum to 1."""
    cuts = [round(1000 * total / sum(odds)) for total in accumulate(odds, initial=0.0)]
    return [(high - low) / 1000 for low, high in pairwise(cuts)]


def _weights(odds: list[float], special: float | None, position: int) -> list[float]:
    if special is None or len(odds) == 1:
        return _thousandths(odds)
    others = [significant(weight * (1 - special), 12) for weight in _thousandths(odds[1:])]
    return [*others[:position], special, *others[position:]]


def build(
    families: str,
    components: int,
    shape: float = 3.0,
    separation: float = 3.0,
    scale: float = 1.0,
    offset: float = 0.0,
    one_weight: str = "ordinary",
    layout: int = 0,
    **_: object,
) -> Model:
    """Components `separation` deviations apart, as far as their families allow. `shape` is the lowest one's squared
    mean over its variance: a Gamma's shape, or a Poisson's rate. Gaussians are moved by `offset` times the scale."""
    names = families.split(" + ")
    order, odds, widths, chances = np.random.default_rng(layout).random((4, components))
    if not layout:
        order, odds, widths, chances = np.arange(components), np.arange(components) / 8, 0 * widths, 0 * chances + 0.5
    start = 0.0 if names == ["gaussian"] else math.sqrt(shape)
    if "tweedie" in names[:components]:
        offset = 0.0  # The Gaussians' rows would lie far outside the range in which a Tweedie series is summed.
    described = []
    for k, rank in enumerate(np.argsort(order).tolist()):
        width = 2.0 ** -float(widths[k]) if rank else 1.0
        place = Place(rank, rank * separation, start, width, float(chances[k]), 10 if shape > HIGHEST_SHAPE else 1)
        name = names[k % len(names)]
        family = name.partition("(")[0]
        described.append({"family": family} | _component(family, place, scale, offset) | AT_ENDS.get(name, {}))
    weights = _weights((0.15 + odds).tolist(), WEIGHTS[one_weight], (layout + components - 1) % components)
    return {"weights": weights, "components": described}


EACH_LAYOUT = 11
"""The layout of examples that go through a whole list. The quick profile leaves those to its sweep."""


def _form(case: Case) -> str:
    families = " + ".join(sorted({one["family"] for one in case["model"]["components"]}))
    return ", ".join([*filter(None, [case.get("operation"), families, "weighted data" * case.get("weighted", False)])])


AXES: dict[str, Axis] = {
    "components": Integer(1, 8, beyond=[80]),
    "shape": Real(0.05, 300, plain=3.0, beyond=[3000.0]),
    "separation": Real(0.2, 20, plain=3.0, beyond=[200.0]),
    "scale": Real(1e-3, 1e6, plain=1.0),
    "offset": Choice((0.0, 0.0, 0.0, 0.0, 2000.0, -1e6, 1.7e9)),
    "one_weight": Choice(("ordinary", "ordinary", "ordinary", "ordinary", "zero", "zero", "rare")),
}
"""The core range."""


def models(families: Sequence[str], density: float, examples: Sequence[Case] = (), /, **axes: Axis) -> Space:
    """Models of these sets of families. Whatever is not among the axes is held at its plain value."""
    sets = Choice([one for one in families if one not in ENDS], beyond=[one for one in families if one in ENDS])
    return Space(
        {"families": sets, "components": Integer(1, 8), **axes, "layout": Layout()},
        examples=examples,
        derive=lambda case: {} if "model" in case else {"model": build(**case)},
        form=_form,
        costly=lambda case: case["layout"] == EACH_LAYOUT,
        density=density,
    )


def each_family(*cases: Case) -> list[Case]:
    """Examples of each family alone. In a thin sweep its one case might have one component, or no row weights."""
    return [
        {"families": family, "components": 3, "layout": EACH_LAYOUT} | case
        for family in ALONE
        for case in cases or [{}]
    ]


def varying(*names: str) -> dict[str, Axis]:
    return {name: (AXES | DATA)[name] for name in names}


THE_EXAMPLE: Case = {"families": DOCUMENTED, "components": 3, "model": EXAMPLE}
EDGES: list[Case] = [
    THE_EXAMPLE,
    {"families": "gaussian", "components": 2, "offset": 1.7e9},
    {"families": "gaussian", "components": 3, "separation": 20.0, "one_weight": "zero"},
    {"families": "gaussian + gamma", "components": 2},
]
"""The documented model, and one plain case of each thing that trips libraries up."""


def _textbook(*components: dict[str, Any], weights: Sequence[float] = ()) -> Case:
    families = " + ".join(dict.fromkeys(one["family"] for one in components))
    model = {"weights": list(weights) or [1 / len(components)] * len(components), "components": list(components)}
    return {"families": families, "components": len(components), "model": model}


_STANDARD = {"family": "gaussian", "mean": 0.0, "variance": 1.0}
TEXTBOOK: list[Case] = [
    _textbook(_STANDARD, _STANDARD | {"mean": 3.0}, _STANDARD | {"variance": 4.0}, _STANDARD),
    *(
        _textbook(*({"family": family, "shape": shape, "scale": scale} for shape, scale in ((1.0, 2.0), (2.0, 1.0))))
        for family in ("gamma", "weibull")
    ),
    _textbook({"family": "lognormal", "log_mean": 0.0, "log_variance": 1.0}, {"family": "exponential", "mean": 1.0}),
    _textbook({"family": "binomial", "trials": 1, "p": 0.5}, {"family": "binomial", "trials": 10, "p": 0.5}),
    _textbook({"family": "poisson", "rate": 1.0}, {"family": "geometric", "p": 0.5}),
]
"""What a sweep never meets: equal weights, components that are alike in part or in whole, and parameters at which
a family turns into a simpler one."""

LOPSIDED: list[Case] = [
    _textbook(_STANDARD, _STANDARD | {"mean": 3.0}, _STANDARD, weights=(0.1, 0.3, 0.6)),
    {"families": "gaussian", "components": 2, "separation": 20.0, "one_weight": "dying"},
    _textbook(*({"family": "binomial", "trials": 20_000, "p": p} for p in (2e-4, 1e-3))),
    _textbook(*({"family": "geometric", "p": p} for p in (2e-5, 1e-3))),
]
"""Equal components of unequal weight, a weight that EM has all but removed, and rare events. Code merges, prunes,
clips and approximates these."""

LEAST_ROWS = Choice([1], beyond=[2000])
"""The points at which a model is scored are repeated until there are this many."""

DATA: dict[str, Axis] = {
    "rows": Integer(4, 200, beyond=[2000]),
    "weighted": Choice((False, False, True)),
    "outlier": Choice((0.0, 0.0, 0.0, 50.0, 1000.0)),
}
"""The axes of the data for an EM step. The outlier lies that many deviations above the other rows."""
