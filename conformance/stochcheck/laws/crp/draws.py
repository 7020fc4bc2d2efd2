"""The law of the seatings."""

from dataclasses import replace

import numpy as np

from stochcheck.arrays import Bools, Floats, Ints
from stochcheck.laws.common.dependence import SIDE
from stochcheck.laws.common.sampler import between_calls, locate, same_again
from stochcheck.laws.common.uniforms import from_uniforms
from stochcheck.laws.crp import oracle
from stochcheck.laws.crp.law import CORE, EXTREME_ALPHA, UNIT, customers_from, law
from stochcheck.laws.crp.seatings import TRAITS, experiment, one_seating, preferences
from stochcheck.spec import (
    Average,
    Claims,
    Direction,
    Effect,
    Experiment,
    Integer,
    Partition,
    Real,
    Sample,
    Space,
    Subject,
    View,
    holds,
)

# At this density the longest run meets both ends of alpha. One run says little unless it opens many tables.
RUNS = Sample("runs", CORE.but(density=0.5, customers=customers_from(2)), effort=11)
# A customer says most about alpha when there are a few of them for each unit of it.
TELLING = Space(
    {"alpha": Real(0.5, 100, plain=2.0, beyond=[1000.0])},
    examples=[UNIT, {"alpha": 2.0}],
    derive=lambda case: {"customers": case.get("customers", 2 + int(4 * case["alpha"]))},
    density=0.25,
    few=CORE.few,
)
SHORT_RUNS = Sample("short runs", TELLING, effort=9)
ALPHA = Effect("alpha, as a ratio to its right value")


def tables(labels: Ints) -> Floats:
    counts: Floats = labels.max(axis=1) + 1.0
    return counts


def count_law(subject: Subject, alpha: float, start: int, stop: int) -> tuple[Partition, Floats]:
    """Cells for the number of tables opened by some customers, and the mean number in each."""
    probabilities = oracle.new_tables(alpha, start, stop)
    cells = Partition.of_counts(probabilities, from_uniforms(subject.precision, stop - start))
    counts = np.arange(len(probabilities))
    return cells, np.bincount(cells.edges.searchsorted(counts), counts * probabilities) / cells.probabilities


@law.numerical(CORE.but(density=0.25), "crp_rng", oracle=False)
def labels(subject: Subject, alpha: float, customers: int) -> Claims:
    """Labels are whole numbers from 0 in order of first appearance, and the sizes are their counts."""
    seating = one_seating(subject, alpha, customers)
    yield holds(len(seating) == customers, "the number of labels", str(customers), len(seating))


@law.numerical(CORE.but(density=0.1, customers=Integer(1, 1100)), "crp_rng", oracle=False)
def reproducible(subject: Subject, alpha: float, customers: int) -> Claims:
    """The same generator state gives the same seating."""
    yield from same_again(subject, lambda: one_seating(subject, alpha, customers).astype(float))


@law.statistical(RUNS.cases, "crp_rng", formula="E K = sum for i = 1..n of alpha / (alpha + i - 1)", sample=RUNS)
def mean_tables(subject: Subject, alpha: float, customers: int) -> Experiment:
    """The mean number of tables is the exact sum."""
    cells, counts = count_law(subject, alpha, 0, customers)
    mean = float(counts @ cells.probabilities)
    effect = Effect("the mean number of tables, as a ratio to its right value", slope=1)
    average = Average("the mean number of tables", mean, tables)
    # The first pools an error in alpha best; the second weighs every run alike, as the stated ratio should.
    directions = [Direction("alpha", counts, average=average), Direction("mean", counts / mean, 1, effect, average)]
    return experiment(subject, alpha, customers, [View.of("table counts", cells, directions, tables)])


@law.statistical(TELLING, "crp_rng", formula="P(new table | i seated) = alpha / (alpha + i)", sample=SHORT_RUNS)
def concentration(subject: Subject, alpha: float, customers: int) -> Experiment:
    """New tables open at the rate that alpha sets. With 2 + 4 alpha customers, a small error in it shows soonest."""
    cells, counts = count_law(subject, alpha, 0, customers)
    average = Average("the mean number of tables", float(counts @ cells.probabilities), tables)
    view = View.of("table counts", cells, [Direction("alpha", counts, effect=ALPHA, average=average)], tables)
    return experiment(subject, alpha, customers, [view])


@law.statistical(
    RUNS.cases,
    "crp_rng",
    formula="P(K = k) = |s(n, k)| alpha^k Gamma(alpha) / Gamma(alpha + n)",
    sample=RUNS,
)
def table_count(subject: Subject, alpha: float, customers: int) -> Experiment:
    """The number of tables has its exact law, and so has the number opened late in the run."""

    def view(name: str, start: int) -> View:
        cells, counts = count_law(subject, alpha, start, customers)
        directions = [
            Direction("alpha", counts, effect=None if start else ALPHA),
            *cells.shapes(3)[1:],
            *cells.tail_sets(stated=False),
        ]
        return View.of(
            name, cells, directions, lambda s: tables(s) - (tables(s[:, :start]) if start else 0), learn=True
        )

    late = {"tables opened in the second half": customers // 2, "tables opened by the last customer": customers - 1}
    return experiment(
        subject, alpha, customers, [view("table counts", 0), *(view(name, start) for name, start in late.items())]
    )


@law.statistical(
    CORE.but(0.25, customers=Integer(2, 6)),
    "crp_rng",
    formula="P = alpha^K Gamma(alpha) / Gamma(alpha + n) (n_1 - 1)! ... (n_K - 1)!",
    source="Ewens (1972), The sampling theory of selectively neutral alleles",
    effort=4,
)
def ewens(subject: Subject, alpha: float, customers: int) -> Experiment:
    """Every partition of a few customers comes with its probability under Ewens's formula."""
    seatings = oracle.partitions(customers)
    digits = customers ** np.arange(customers)[::-1]
    directions = [
        Direction("alpha", tables(seatings), effect=ALPHA),
        Direction("size of the first table", np.sum(seatings == 0, axis=1, dtype=float)),
        Direction("pairs seated together", np.sum(seatings[:, :, None] == seatings[:, None], axis=(1, 2), dtype=float)),
    ]
    view = View.of_outcomes(
        f"seatings of {customers}",
        [str(seating) for seating in seatings.tolist()],
        np.exp([oracle.log_probability(seating, alpha) for seating in seatings]),
        directions,
        lambda sample: (seatings @ digits).searchsorted(sample @ digits),
        subject.precision,
        learn=True,
    )
    return experiment(subject, alpha, customers, [view])


@law.statistical(
    CORE.but(0.25, customers=Integer(3, 100)), "crp_rng", formula="P(i and j share a table) = 1 / (1 + alpha)", effort=4
)
def exchangeability(subject: Subject, alpha: float, customers: int) -> Experiment:
    """The order of arrival does not matter: any two customers share a table equally often, and the size of a
    customer's table has one law for the first and the last."""
    precision = from_uniforms(subject.precision, customers)
    company = Partition.of_counts(oracle.table_sizes(alpha, customers), precision)

    def together(name: str, i: int, j: int) -> View:
        return View.of_event(
            name,
            "shared tables",
            1 / (1 + alpha),
            lambda s: s[:, i] == s[:, j],
            precision,
            stated=(i, j) == (0, -1),
        )

    def others(name: str, i: int) -> View:
        return View.of(
            f"others at the {name} customer's table",
            company,
            company.shapes(2),
            lambda s: np.sum(s == s[:, [i]], axis=1) - 1.0,
        )

    pairs = [
        together("the first and last customers", 0, -1),
        together("the first two customers", 0, 1),
        together("the last two customers", -2, -1),
    ]
    return experiment(subject, alpha, customers, [*pairs, others("first", 0), others("last", -1)])


@law.statistical(
    # Below an alpha of 0.5 right code seldom has two tables to choose between, so one case stands for those.
    replace(
        CORE.but(0.25, alpha=Real(0.5, 100, plain=2.0), customers=customers_from(20)),
        examples=[{}, {"alpha": 0.05, "customers": 1000}],
    ),
    "crp_rng",
    formula="P(table t | i seated) = n_t / (alpha + i)",
    effort=12,
)
def seating(subject: Subject, alpha: float, customers: int) -> Experiment:
    """Early and late in long runs, a customer joins a table in proportion to its size: its size, its age and its last
    arrival compare evenly with those of a random earlier customer's table."""

    def view(trait: str, period: str, part: slice) -> View:
        def won(signs: dict[str, Ints]) -> Bools:
            decided = signs[trait][:, part]
            return np.extract(decided != 0, decided > 0)

        name, stated = f"contests for the {trait}, in {period}", trait == TRAITS[0] and period == "the run"
        return View.of_event(name, f"choices of the {trait}", 0.5, won, subject.precision, stated=stated)

    periods = {
        "the run": slice(None),
        "its first half": slice(customers // 2),
        "its second half": slice(customers // 2, None),
    }
    views = [view(trait, period, part) for period, part in periods.items() for trait in TRAITS]
    return experiment(subject, alpha, customers, views, lambda sample: preferences(sample, subject.chance))


@law.statistical(TELLING.but(alpha=Real(0.5, 10, plain=2.0)), "crp_rng", sample=SHORT_RUNS, oracle=False)
def independence(subject: Subject, alpha: float, customers: int) -> Experiment:
    """The seatings of successive calls are independent."""
    cells, _ = count_law(subject, alpha, 0, customers)
    coarse, views = cells.coarsened(SIDE), between_calls(cells, subject, "table counts", continuous=False)
    return experiment(subject, alpha, customers, views, lambda sample: locate(tables(sample)[:, None], coarse))


@law.statistical(
    CORE.but(0.25, alpha=EXTREME_ALPHA, customers=Integer(2, 400)), "crp_rng", level="strict", may_refuse=True, effort=2
)
def extreme_draws(subject: Subject, alpha: float, customers: int) -> Experiment:
    """At very small or very large alpha the number of tables has its exact law, or the sampler refuses."""
    return table_count(subject, alpha, customers)
