"""Get valid seatings from the subject, and compare each customer's choice with a fair one."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from stochcheck.arrays import Ints
from stochcheck.spec import RNG, Experiment, Subject, View, WrongAnswer, draws, numbers, parts
from stochcheck.subjects.answers import Joined

PARTS = ("labels", "sizes")
TRAITS = ("larger table", "newer table", "table of one", "previous customer's table")


def one_seating(subject: Subject, alpha: float, customers: int) -> Ints:
    labels, sizes = parts(subject.crp_rng(alpha, customers, RNG), *PARTS)
    counted = numbers(sizes, None, "the sizes")
    listed = Joined(numbers(counted, (counted.size,), "the sizes"), np.array([counted.size]))
    return _valid(numbers(labels, (customers,), "the labels")[None], listed).ravel()


def experiment(
    subject: Subject, alpha: float, customers: int, views: Sequence[View], prepare: Callable[[Ints], Any] = np.asarray
) -> Experiment:
    """Each draw is a row of labels."""

    def draw(calls: int) -> Any:
        labels, sizes = subject.repeat(calls, "crp_rng", alpha, customers, RNG, parts=PARTS)
        return prepare(_valid(labels.rows(customers, "the labels"), sizes))

    # A plain implementation takes some 10 microseconds for each customer, and more as the tables grow.
    tables = alpha * np.log1p(customers / alpha)
    return Experiment(draw, views, cost=1000 + customers * (100 + tables / 2), values=customers)


def _valid(answer: Any, sizes: Joined) -> Ints:
    labels = draws(answer, None, 0, answer.shape[1]).astype(np.int64)
    opened = np.maximum.accumulate(labels, axis=1)
    orderly = np.all((labels == answer) & (np.diff(opened, axis=1, prepend=-1) <= 1), axis=1)
    if not orderly.all():
        row = answer[np.argmin(orderly)]
        raise WrongAnswer("the labels", "whole numbers from 0, in order of first appearance", _brief(row))
    tables = opened[:, -1] + 1
    right = np.bincount((labels + (np.cumsum(tables) - tables)[:, None]).ravel())
    if not (np.array_equal(sizes.lengths, tables) and np.array_equal(sizes.values, right)):
        raise WrongAnswer("the sizes", f"the counts of the labels, {_brief(right)}", _brief(sizes.values))
    return labels


def _brief(values: Any) -> str:
    return f"[{', '.join(f'{value:g}' for value in values[:12])}{', ...' if len(values) > 12 else ''}]"


def preferences(labels: Ints, chance: np.random.Generator) -> dict[str, Ints]:
    """For each trait and customer after the first: +1 if the table joined has more of it than that of a random
    earlier customer, -1 if less, and 0 if neither or if the customer opened a table.

    Given the past, a customer who joins a table in proportion to its size picks as that random customer does, so the
    two tables are exchangeable and +1 is as likely as -1.
    """
    runs, customers = labels.shape
    seated = np.arange(1, customers)
    chosen = labels[:, 1:]
    rival = np.take_along_axis(labels, (chance.random(chosen.shape) * seated).astype(int), axis=1)
    joined = chosen <= np.maximum.accumulate(labels, axis=1)[:, :-1]
    # Sorted by run, table and arrival, a table's size at any time is a difference of two positions.
    first_table = np.arange(runs)[:, None] * customers
    arrivals = np.sort(((first_table + labels) * customers + np.arange(customers)).ravel())
    starts = np.concatenate([[0], np.cumsum(np.bincount((first_table + labels).ravel()))])
    own, other = (
        arrivals.searchsorted((first_table + t) * customers + seated) - starts[first_table + t] for t in (chosen, rival)
    )
    previous = labels[:, :-1]
    contrasts = [(own, other), (chosen, rival), (own == 1, other == 1), (chosen == previous, rival == previous)]
    return {
        trait: joined * np.sign(np.subtract(*pair, dtype=int)) for trait, pair in zip(TRAITS, contrasts, strict=True)
    }
