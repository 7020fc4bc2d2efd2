"""The laws' cases, and the faults as exact probabilities over their cells."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from types import SimpleNamespace

import numpy as np
from scipy import special, stats
from scipy.stats import qmc

from stochcheck.engine.cases.generation import divisions
from stochcheck.evidence.partition import levels
from stochcheck.evidence.precision import FLOAT64
from stochcheck.families.tweedie import Tweedie
from stochcheck.laws.crp import draws as crp
from stochcheck.laws.crp.oracle import new_tables
from stochcheck.laws.gem import law as gem
from stochcheck.laws.gem.oracle import fraction_tails
from stochcheck.laws.gem.sticks import Sticks
from stochcheck.laws.tweedie.cases import DRAWS
from stochcheck.laws.tweedie.draws import score
from stochcheck.spec import Choice, Integer, Partition, Real, Space, Table

CASES = int(os.environ.get("POWER_CASES", "96"))
"""By default, about as many as the default profile gives the check of the Tweedie distribution."""

STRAY_DEVIATIONS = 20
IN_DOUBLES = SimpleNamespace(precision=FLOAT64)


@dataclass(frozen=True)
class Cells:
    case: dict
    partition: Partition
    table: Table
    values: np.ndarray
    """What a draw in each cell is worth to a moment test."""
    atom: bool = False


def _middles(partition):
    edges = partition.edges
    return np.concatenate([edges[:1], (edges[:-1] + edges[1:]) / 2, edges[-1:]])


def _tweedie(case):
    right = Tweedie(case["mu"], case["phi"], case["p"])
    cells = right.partition(FLOAT64)
    atom = cells.edges[0] == right.floor(FLOAT64)
    zeros = [cells.share("zeros", np.arange(len(cells.probabilities)) == 0)] if atom else []
    named = [
        score(name, right, cells) for name in ("mean", "dispersion", "power", "power at the same variance")
    ] + zeros
    return Cells(
        case, cells, cells.table(named + cells.shapes() + cells.tail_sets(), learn=True), _middles(cells), atom
    )


def _gem(case):
    sticks = Sticks(IN_DOUBLES, case["alpha"], 1)
    return Cells(case, sticks.partition, sticks.views()[0].table, _middles(sticks.partition))


def _crp(case):
    cells, counts = crp.count_law(IN_DOUBLES, case["alpha"], 0, case["customers"])
    return Cells(case, cells, crp.table_count(IN_DOUBLES, case["alpha"], case["customers"]).views[0].table, counts)


def _normal_tails(deviation, z):
    return special.ndtr(z / deviation), special.ndtr(-z / deviation)


def _gp(case):
    cells = Partition.of(partial(_normal_tails, 1), special.ndtri(levels(128)), FLOAT64)
    variance = cells.parameter("variance", lambda factor: partial(_normal_tails, np.sqrt(factor)))
    return Cells(case, cells, cells.table([variance, *cells.shapes(), *cells.tail_sets()], learn=True), _middles(cells))


LAWS = {
    "Tweedie": (DRAWS, _tweedie),
    "GEM": (Space({"alpha": gem.CORE.axes["alpha"]}), _gem),
    "CRP": (Space({"alpha": Real(0.05, 100, plain=2), "customers": Integer(10, 1000)}), _crp),
    "GP": (Space({"variance": Real(0.01, 1e10, plain=1), "kernel": Choice(("rbf", "12", "32", "52"))}), _gp),
}


@cache
def cases_of(law):
    """The cells of each case, and the regions into which the cases fall."""
    space, build = LAWS[law]
    points = qmc.Sobol(len(space.axes), seed=0).random_base2(10)[:CASES].tolist()
    cases = [
        space.complete({name: axis.at(u) for (name, axis), u in zip(space.axes.items(), point, strict=True)})
        for point in points
    ]
    return [build(case | {"index": index}) for index, case in enumerate(cases)], divisions(space, cases)


@dataclass(frozen=True)
class Fault:
    law: str
    name: str
    cdf: Callable
    """(edges, the right cumulative probabilities, **case) -> the faulty ones"""
    where: Callable = lambda **case: True
    strays: float = 0.0

    def probabilities(self, cells):
        """A probability for each cell, and last that of a stray draw."""
        partition = cells.partition
        below = (
            self.cdf(partition.edges, partition.below, **cells.case) if self.where(**cells.case) else partition.below
        )
        masses = np.maximum(np.diff(below, prepend=0, append=1), 0)
        return np.append(masses / masses.sum() * (1 - self.strays), self.strays)


def unchanged(edges, right, **_):
    return right


def _with(mean=1.0, dispersion=1.0, power=0.0):
    return lambda y, _, mu, phi, p, **__: Tweedie(mu * mean, phi * dispersion, p - power * (p - 1)).tails(y)[0]


def _other_power_same_moments(y, _, mu, phi, p, **__):
    other = p - 0.01 * (p - 1)
    return Tweedie(mu, phi * mu ** (p - other), other).tails(y)[0]


def _compound(count_cdf, gamma_cdf=special.gammainc):
    def cdf(y, _, mu, phi, p, **__):
        right = Tweedie(mu, phi, p)
        counts = np.arange(right.rate + 10 * np.sqrt(right.rate) + 20)
        weights = np.diff(count_cdf(counts, right.rate), prepend=0)
        return weights[0] + gamma_cdf(counts[1:] * right.shape, y[:, None] / right.scale) @ weights[1:]

    return cdf


def _wilson_hilferty(shape, x):
    approximate = special.ndtr((np.cbrt(x / shape) - 1 + 1 / (9 * shape)) * 3 * np.sqrt(shape))
    return np.where(shape > 3, approximate, special.gammainc(shape, x))


def _alpha_times(factor):
    return lambda v, _, alpha, **__: fraction_tails(alpha * factor, v)[0]


def _tables(chances, share=1.0):
    def cdf(edges, right, alpha, customers, **_):
        return right + share * (np.cumsum(chances(alpha, customers))[edges.astype(int)] - right)

    return cdf


def _poisson_tables(alpha, customers):
    mean = new_tables(alpha, 0, customers) @ np.arange(customers + 1)
    return stats.poisson.pmf(np.arange(customers + 1) - 1, mean - 1)


def _variance_times(factor):
    return lambda z, _, **__: special.ndtr(z / np.sqrt(factor))


def _one_case(index, **_):
    return index == CASES // 2


_more_tables = _tables(lambda alpha, customers: new_tables(1.02 * alpha, 0, customers))

FAULTS = [
    Fault("Tweedie", "mean 0.1% high", _with(mean=1.001)),
    Fault("Tweedie", "dispersion 0.5% high", _with(dispersion=1.005)),
    Fault("Tweedie", "p - 1 too small by 0.2%", _with(power=0.002)),
    Fault("Tweedie", "another p with the same mean and variance", _other_power_same_moments),
    Fault("Tweedie", "mean 3% high at rates 20 to 32", _with(mean=1.03), lambda rate, **_: 20 <= rate <= 32),
    Fault("Tweedie", "mean 3% high at one case", _with(mean=1.03), _one_case),
    Fault(
        "Tweedie",
        "Poisson rate 1% low at rates 6 to 10",
        _compound(lambda k, rate: special.pdtr(k, 0.99 * rate)),
        lambda rate, **_: 6 <= rate <= 10,
    ),
    Fault(
        "Tweedie",
        "rounded normal for the count above rate 30",
        _compound(lambda k, rate: special.ndtr((k + 0.5 - rate) / np.sqrt(rate))),
        lambda rate, **_: rate > 30,
    ),
    Fault("Tweedie", "Wilson-Hilferty Gamma above shape 3", _compound(special.pdtr, _wilson_hilferty)),
    Fault("Tweedie", "1 draw in 100,000 is a far stray", unchanged, strays=1e-5),
    Fault("Tweedie", "draws above the 0.9999 quantile redrawn", lambda y, right, **_: np.minimum(right / 0.9999, 1)),
    Fault("GEM", "alpha 0.5% high", _alpha_times(1.005)),
    Fault("GEM", "alpha 2% high below alpha 1", _alpha_times(1.02), lambda alpha, **_: alpha < 1),
    Fault("GEM", "alpha 5% high at one case", _alpha_times(1.05), _one_case),
    Fault("GEM", "Beta(0.99, alpha) fractions", lambda v, _, alpha, **__: special.betainc(0.99, alpha, v)),
    Fault("GEM", "fractions clipped below at 1e-5", lambda v, right, **_: np.where(v < 1e-5, 0, right)),
    Fault("CRP", "alpha 2% high", _more_tables),
    Fault("CRP", "alpha 2% high above 300 customers", _more_tables, lambda customers, **_: customers > 300),
    Fault(
        "CRP",
        "newcomer counted among the seated, in 1 call of 10",
        _tables(lambda alpha, customers: np.append(0, new_tables(alpha, 2, customers + 1)), 0.1),
    ),
    Fault("CRP", "Poisson table count with the right mean, in 1 call of 100", _tables(_poisson_tables, 0.01)),
    Fault("GP", "variance 1% high", _variance_times(1.01)),
    Fault("GP", "variance 2% high under one kernel", _variance_times(1.02), lambda kernel, **_: kernel == "52"),
    Fault("GP", "variance 5% high at one case", _variance_times(1.05), _one_case),
    Fault("GP", "mean off by 0.005 deviations", lambda z, _, **__: special.ndtr(z - 0.005)),
    Fault("GP", "sum of twelve uniforms for a normal", lambda z, _, **__: stats.irwinhall.cdf(z + 6, 12)),
    Fault(
        "GP",
        "Student t with 100 degrees of freedom, rescaled",
        lambda z, _, **__: special.stdtr(100, z / np.sqrt(0.98)),
    ),
]
