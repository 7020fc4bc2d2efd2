"""The law of the draws."""

from itertools import pairwise

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.evidence.partition import BINS
from stochcheck.evidence.table import GENERIC
from stochcheck.laws.common.sampler import CALL_COST, Sampler, require_of_sampler
from stochcheck.laws.mixture.cases import (
    ALONE,
    EDGES,
    ENDS,
    FEW_SETS,
    HETEROGENEOUS,
    LOPSIDED,
    TEXTBOOK,
    each_family,
    models,
    varying,
)
from stochcheck.laws.mixture.law import Model, law
from stochcheck.laws.mixture.oracle import Mixture
from stochcheck.spec import RNG, Case, Choice, Direction, Experiment, Partition, Real, Subject, View

DRAW = "mixture_rng"

SWITCHES: list[Case] = [
    {"families": family, "shape": shape}
    for family, shapes in {
        "gaussian": (3.0,),
        "gamma": (0.05, 0.4, 0.99, 1.0, 1.2),
        "poisson": (6.5, 9.9, 10.0, 35.0),
        "binomial": (9.5, 11.0, 29.0, 32.0),
        "geometric": (0.5,),
    }.items()
    for shape in shapes
]
"""Where samplers change method: at Gamma shape 1, and at Poisson and binomial means of about 6, 10 and 30."""


def sampler(subject: Subject, model: Model, **_: object) -> Sampler:
    right = Mixture.of(model).held_in(subject.precision)
    cost = 1 + sum(weight * (3 + one.terms) for weight, one in right.present if one.terms)
    # Repeats are counted in every cell but the outermost, so they cannot be judged with an atom in the middle.
    inner_atom = right.support[0] < 0 and right.has_atom(subject.precision)
    return Sampler(
        subject,
        DRAW,
        lambda n: (model, n, RNG),
        lambda: right.partition(subject.precision, 32),
        cost=cost,
        call_cost=max(2, len(right.components)) * CALL_COST,  # Every call reads its model anew.
        support=right.support,
        neighbours=lambda n: [(model | {part: model[part][::-1]}, n, RNG) for part in ("weights", "components")],
        counts=right.counts,
        continuous=not inner_atom,
    )


def whole_law(subject: Subject, model: Model, cells: int = BINS) -> View:
    right = Mixture.of(model)
    absent = [one for weight, one in zip(right.weights, right.components, strict=True) if not weight]
    borders = [edge + right.counts / 2 for one in absent for edge in one.near_quantiles(np.array([0.2, 0.8])).tolist()]
    floor = right.floor(subject.precision)
    partition = right.partition(subject.precision, cells, [edge for edge in borders if abs(edge) > floor])
    directions = partition.shapes(stated=True) + partition.tail_sets()
    sets = {
        "exact zeros": np.append(partition.edges == floor, False),
        "draws where the mixture has almost no mass": partition.probabilities < 1e-7,
    }
    directions += [partition.share(name, chosen, stated=False) for name, chosen in sets.items() if chosen.any()]
    return View.of("draws", partition, directions, learn=True)


@law.statistical(
    models(
        [*ALONE, "gamma", "poisson"],
        0.6,
        SWITCHES,
        components=Choice([1]),
        shape=Real(0.05, 1000, plain=3.0, beyond=[1e4]),
        **varying("scale"),
    ),
    DRAW,
    effort=2,
)
def families(subject: Subject, model: Model) -> Experiment:
    """The draws of a mixture of one component follow that family's law, on both sides of the values at which
    samplers change method."""
    return sampler(subject, model).experiment(whole_law(subject, model))


@law.statistical(
    models(
        [*FEW_SETS, "gaussian + tweedie", *ENDS],
        0.35,
        EDGES[:3] + TEXTBOOK + LOPSIDED[2:],
        components=Choice((2, 2, 3, 3, 4, 8), beyond=[80]),
        **varying("shape", "separation", "offset", "one_weight"),
    ),
    DRAW,
    formula="P(X <= x) = sum over k of w_k F_k(x)",
    effort=1.5,
)
def distribution(subject: Subject, model: Model) -> Experiment:
    """The draws follow the whole law: its atoms, its far tails and the gaps between its components."""
    return sampler(subject, model).experiment(whole_law(subject, model))


@law.statistical(
    models(
        ALONE,
        0.5,
        each_family({"one_weight": "zero"}),
        components=Choice((3, 8), beyond=[80]),
        **varying("scale"),
        one_weight=Choice(("ordinary", "zero")),
    ),
    DRAW,
    effort=0.3,
)
def one_family(subject: Subject, model: Model) -> Experiment:
    """The draws of a mixture of several components of one family follow its law, whichever the family."""
    return sampler(subject, model).experiment(whole_law(subject, model, 32))


@law.statistical(
    models(
        ("gaussian", "gaussian", "gamma + gaussian + lognormal", "poisson + binomial"),
        0.25,
        [{"components": 2}, {"components": 3, "one_weight": "zero"}],
        components=Choice((2, 2, 3, 4, 5, 6, 7, 8)),
        separation=Choice([14.0]),
        one_weight=Choice(["ordinary"]),
    ),
    DRAW,
    formula="P(component k) = w_k",
    # A share of 0.005 is six standard errors in 360,000 draws, which the default profile gives to every case.
    effort=1.2,
)
def shares(subject: Subject, model: Model) -> Experiment:
    """Each of several well-separated components gets the share of the draws that its weight says, and one of weight
    0 gets none."""
    right = Mixture.of(model).held_in(subject.precision)
    ranges = np.array([one.near_quantiles(np.array([1e-3, 0.5, 1 - 1e-3])) for one in right.components])
    ranked = np.argsort(ranges[:, 1])
    midway = [float(lower[2] + upper[0]) / 2 for lower, upper in pairwise(ranges[ranked])]
    cells = right.cut(np.zeros(0), [edge // 1 + 0.5 if right.counts else edge for edge in midway], subject.precision)
    view = View.of("draws", cells, _share_directions(cells, ranked, right.weights))
    return sampler(subject, model).experiment(view)


def _share_directions(cells: Partition, owners: Ints, weights: Floats) -> list[Direction]:
    """Each component under every name by which a fault might pick it, so that the cases pool."""
    roles = {
        "the first component": 0,
        "the last component": len(weights) - 1,
        "the heaviest component": weights.argmax(),
        "the lightest component": weights.argmin(),
        "the lowest component": owners[0],
        "the highest component": owners[-1],
    } | {f"component {k}": k for k in range(1, len(weights))}
    directions = [
        cells.share(f"draws from {role}", owners == k, stated=role in ("the first component", "the last component"))
        for role, k in roles.items()
    ]
    return [
        *directions,
        Direction("a drift from earlier to later components", owners / len(weights), 2 * GENERIC),
        Direction("a drift from light to heavy components", weights[owners] / weights.max(), 2 * GENERIC),
    ]


require_of_sampler(
    law,
    models(
        ("gaussian", "gaussian", *ALONE, HETEROGENEOUS, "poisson + binomial", ENDS[0]),
        1,
        each_family(),
        components=Choice((2, 1, 5), beyond=[80]),
        **varying("shape", "scale"),
    ),
    DRAW,
    sampler,
    cheap={"families": "gaussian", "components": 3},
)
