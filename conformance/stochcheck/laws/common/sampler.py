"""What is required of every sampler that makes n draws in a call."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.evidence.precision import Precision
from stochcheck.families.family import Family
from stochcheck.laws.common.dependence import (
    SIDE,
    balance_view,
    disjoint_pairs,
    pair_view,
    repeats_view,
    suspect_lag_view,
)
from stochcheck.laws.common.operations import distract
from stochcheck.spec import (
    RNG,
    Abstain,
    Case,
    Choice,
    Claims,
    Experiment,
    Integer,
    Law,
    Partition,
    Real,
    Space,
    Subject,
    View,
    WrongAnswer,
    draws,
    holds,
    numbers,
)
from stochcheck.subjects import padding

CALL_COST = 400.0
"""What a plain implementation spends on a call before its first draw."""

OVERHEAD = 4.0
"""A plain sampler spends a unit on each term. This much more keeps cheap cases from taking all the draws."""

BALANCE = "counts of a call's draws below the middle of the law"

LAGS = (1, 2, 3, 4, 16, 256)
SIZES = Integer(1, 300, switches=(2, 4, 16, 256))
SMALL_SIZES = (1, 1, 2, 3, 4, 5, 8, 17, 64)
CHEAP_SIZES = (4, 8, 250)
"""Tried at the cheap case. Where its draws have 4 or 8 values, a square answer can hide a transposition."""
LARGE_VALUES = (1000, 2**16 + 1001, 2**20 + 1001)
LARGE_CALL_COST = 1.2e7
"""Where each draw is costly a large call has fewer, so that plain Python needs seconds and its parts fit in memory."""
BUNDLE, BUNDLE_COST = 256, 2e6
"""Above its range a case's share of the work may buy only a few draws. Pairs need this many, if they cost no more."""


@dataclass(frozen=True)
class Sampler:
    """A subject's sampler at one case."""

    subject: Subject
    operation: str
    arguments: Callable[[int], Sequence[Any]]
    """The arguments that ask for n draws."""
    law: Callable[[], Partition]
    """The law of the summary. Some 32 cells are enough."""
    _: KW_ONLY
    cost: float = 1.0
    call_cost: float = CALL_COST
    shape: tuple[int, ...] = ()
    """The shape of one draw."""
    summary: Callable[[Floats], Floats] = lambda sample: sample
    """One number for each draw."""
    support: tuple[float, float] = (-np.inf, np.inf)
    overflows: bool = False
    """Whether a tail is so heavy that a right draw may be infinite."""
    counts: bool = False
    """Whether draws must be whole numbers."""
    continuous: bool = True
    """Whether exact repeats tell against the subject. Those of counts never do."""
    neighbours: Callable[[int], Sequence[Sequence[Any]]] = lambda n: ()
    """Other calls for n draws, each with one argument changed: what a cache with too short a key would confuse."""
    others: Callable[[], Sequence[View]] = lambda: ()
    """Views of whole draws, for the parts that the summary leaves out. Small and large calls are counted in them."""

    @classmethod
    def of(cls, subject: Subject, operation: str, right: Family, cells: int = 32) -> "Sampler":
        """The sampler of a family, which takes the parameters, n and the generator."""
        return cls(
            subject,
            operation,
            lambda n: (*right.parameters, n, RNG),
            lambda: right.partition(subject.precision, cells),
            cost=OVERHEAD + right.terms,
            support=right.support_in(subject.precision),
            overflows=right.overflows(subject.precision),
            counts=right.counts,
            neighbours=lambda n: [(*other.parameters, n, RNG) for other in right.neighbours()],
        )

    @cached_property
    def partition(self) -> Partition:
        return self.law()

    @property
    def width(self) -> int:
        return int(np.prod(self.shape))

    @property
    def never_repeats(self) -> bool:
        return self.continuous and not self.counts

    def draw(self, n: int) -> Floats:
        return self._vetted(self.subject.call(self.operation, *self.arguments(n)), (n, *self.shape))

    def calls(self, times: int, n: int) -> Floats:
        """The draws of several calls, one after another."""
        (joined,) = self.subject.repeat(times, self.operation, *self.arguments(n))
        return self._vetted(joined.rows(n * self.width).reshape(times * n, *self.shape), None)

    def calls_after(self, neighbours: Sequence[Sequence[Any]], times: int, n: int) -> Floats:
        """`calls`, in a run after each neighbour, to spoil a cache that keeps its last entry."""
        order, runs = self.subject.chance.permutation(len(neighbours))[:times], []
        for k, run in zip(order, np.array_split(range(times), len(order)), strict=True):
            # Another goes first. While our own entry is there, the neighbour would only reuse it.
            for arguments in (neighbours[k - 1], neighbours[k]):
                distract(self.subject, self.operation, arguments)
            runs.append(self.calls(len(run), n))
        return np.concatenate(runs)

    def located(self, sample: Floats, coarse: Partition, *shape: int) -> "Located":
        """The draws, with their summaries in this shape."""
        return replace(locate(self.summary(sample).reshape(shape), coarse), draws=sample)

    def experiment(self, *views: View) -> Experiment:
        """Count whole draws into these views."""
        return Experiment(self.draw, views, self.cost, self.width)

    def _vetted(self, answer: Any, shape: tuple[int, ...] | None) -> Floats:
        if self.overflows:
            answer = within_format(numbers(answer, shape, "the draws"), self.subject.precision)
        sample = draws(answer, shape, *self.support)
        return whole(sample) if self.counts else sample


def within_format(sample: Floats, precision: Precision) -> Floats:
    return np.clip(sample, -precision.huge, precision.huge)


def whole(sample: Floats) -> Floats:
    if (broken := sample[sample != np.floor(sample)]).size:
        raise WrongAnswer("a draw", "a whole number", repr(float(broken[0])))
    return sample


@dataclass(frozen=True)
class Located:
    """Summaries, with the coarse cell of each."""

    values: Floats
    cells: Ints
    draws: Floats | None = None


def require_of_sampler(
    law: Law,
    cases: Space,
    operation: str,
    sampler: Callable[..., Sampler],
    cheap: Case,
    prefix: str = "",
    effort: float = 1.0,
) -> None:
    """Declare the common requirements. `sampler(subject, **case)` builds it; `cheap` is the case for big calls."""
    if taken := cases.complete({}).keys() & {"n", "values"}:
        raise ValueError(f"the sampler's checks use the name {min(taken)!r}: give that parameter of {law.name} another")
    plainest, *others = cases.few or [{}]
    few = [plainest | {"n": 1}, *(sizes | {"n": padding.SHORT} for sizes in (plainest, *others))]
    sizes = replace(cases.but(density=0.25, n=SIZES), few=few)

    @law.numerical(sizes.but(n=replace(SIZES, beyond=[0])), operation, name=f"{prefix}shape", oracle=False)
    def shape(subject: Subject, n: int, **case: Any) -> Claims:
        """A call returns n finite draws inside the support, in the stated shape, for every n down to 1. Asked for
        none, it returns none or refuses."""
        made = sampler(subject, **case)
        if n:
            yield holds(len(sample := made.draw(n)) == n, "the number of draws", str(n), len(sample))
        else:
            # An empty list has no other axes to keep, and some languages have no empty array.
            answer = subject.call(operation, *made.arguments(0))
            yield holds(answer is None or not numbers(answer, None).size, "the draws", "none", answer)

    @law.numerical(sizes, operation, name=f"{prefix}reproducible", oracle=False)
    def reproducible(subject: Subject, n: int, **case: Any) -> Claims:
        """The same generator state gives the same draws."""
        yield from same_again(subject, lambda: sampler(subject, **case).draw(n))

    @law.statistical(
        cases.but(density=0.25), operation, name=f"{prefix}independence", effort=0.5 * effort, oracle=False
    )
    def independence(subject: Subject, **case: Any) -> Experiment:
        """The draws of one call are independent in the order returned: near and far pairs follow the product
        law, and values repeat no more often than rounding explains."""
        made = sampler(subject, **case)
        coarse = made.partition.coarsened(SIDE)
        bundle = max(1, min(BUNDLE, int(BUNDLE_COST / made.cost))) if cases.is_large(case) else 1
        return Experiment(
            lambda n: made.located(made.draw(n * bundle), coarse, -1),
            _within_call(made, LAGS, 2**18),
            bundle * (made.cost + 1),
            bundle * made.width,
            bundle,
        )

    # The smallest and the largest calls meet each high end alone, since a third extreme could hide a fault.
    reals = {name: axis for name, axis in cases.axes.items() if isinstance(axis, Real)}
    lowest = cheap | {name: axis.low for name, axis in reals.items()}
    ends = [lowest, *(cheap | {name: axis.high} for name, axis in reals.items())] if reals else []

    small = cases.but(density=0.25, n=Choice(SMALL_SIZES))
    single = [end | {"n": 1} for end in ends]
    small = replace(
        small,
        examples=[*small.examples, *(cheap | {"n": n} for n in CHEAP_SIZES), *single],
        costly=lambda case: case["n"] in CHEAP_SIZES or case in map(cases.complete, single) or cases.costly(case),
        few=few,
    )

    @law.statistical(small, operation, name=f"{prefix}small_calls", effort=0.5 * effort)
    def small_calls(subject: Subject, n: int, **case: Any) -> Experiment:
        """In calls of a few draws, down to one, the first and the last follow the law like the rest, and
        successive calls are independent, whatever was asked for before."""
        made = sampler(subject, **case)
        fine, coarse = made.partition, made.partition.coarsened(SIDE)
        views = [
            _whole_view("draws of small calls", fine),
            _part_view("first draws of calls", fine, np.s_[:, 0]),
            _part_view("last draws of calls", fine, np.s_[:, -1]),
            *_other_views(made),
            *between_calls(fine, subject, continuous=made.never_repeats),
            *pair_view("neighbours in a small call", coarse, coarse, lambda s: disjoint_pairs(s.cells.T, 1)),
            *(
                pair_view("a call's two ends", coarse, coarse, lambda s: (s.cells[:, 0], s.cells[:, -1]))
                if n > 2
                else ()
            ),
        ]
        neighbours: Sequence[Sequence[Any]] = ()
        if n > 8:
            neighbours = made.neighbours(n)
            views += balance_view(BALANCE, fine, subject.precision, n, lambda s: s.values)
        for arguments in neighbours:  # These spoil a cache that keeps everything.
            distract(subject, operation, arguments)

        bundle = len(neighbours) or 1  # However costly a call, one follows each neighbour.

        def draw(bundles: int) -> Located:
            times = bundles * bundle
            sample = made.calls_after(neighbours, times, n) if neighbours else made.calls(times, n)
            return made.located(sample, coarse, times, n)

        return Experiment(draw, views, bundle * (made.call_cost + n * made.cost), bundle * n * made.width, bundle * n)

    examples = [*(cheap | {"values": values} for values in LARGE_VALUES), lowest | {"values": LARGE_VALUES[1]}]
    examples += [end | {"values": 2**19 + 1001} for end in ends]

    @law.statistical(
        replace(cases, few=[plainest | {"values": LARGE_VALUES[-1]}]).only(
            examples, lambda case: case["values"] > 2**19
        ),
        operation,
        name=f"{prefix}large_calls",
        effort=0.1 * effort,
    )
    def large_calls(subject: Subject, values: int, **case: Any) -> Experiment:
        """A call for over a million numbers follows the law to its last draw, without reusing earlier ones."""
        made = sampler(subject, **case)
        if (n := min(values // made.width, int(LARGE_CALL_COST / made.cost))) < min(values // made.width, 1000):
            raise Abstain("a plain implementation could not make so many draws in one call here")
        fine, coarse = made.partition, made.partition.coarsened(SIDE)
        views = [
            _whole_view("draws of large calls", fine),
            _part_view("the end of large calls", fine, np.s_[-n // 1024 :]),
            *_other_views(made),
            *_within_call(made, (1,), n),
            *balance_view(BALANCE, fine, subject.precision, n, lambda s: s.values[None]),
        ]
        # The draw here is a whole call, declared so large that the engine asks for one at a time.
        return Experiment(lambda _: made.located(made.draw(n), coarse, n), views, n * made.cost, 2**30, n)


def same_again(subject: Subject, draw: Callable[[], Floats]) -> Claims:
    first, second = draw(), draw()
    subject.rewind()
    for before in (first, second):
        again = draw()
        same = np.array_equal(again, before, equal_nan=True)
        yield holds(
            same,
            "the draws from the same generator state",
            f"{before.ravel()[:3].tolist()}...",
            f"{again.ravel()[:3].tolist()}...",
        )


def between_calls(
    partition: Partition, subject: Subject, what: str = "draws", *, continuous: bool = True
) -> list[View]:
    """Views of a `Located` sample that has a row for each call."""
    coarse = partition.coarsened(SIDE)

    def across_the_gap(sample: Located) -> tuple[Ints, Ints]:
        earlier, later = disjoint_pairs(sample.cells, 1, skip=1)
        return earlier[..., -1], later[..., 0]

    views = [
        *pair_view(f"{what} of successive calls", coarse, coarse, lambda s: disjoint_pairs(s.cells, 1), stated=True),
        *pair_view(f"{what} on either side of the gap between calls", coarse, coarse, across_the_gap),
    ]
    # One value of each call is compared, since calls that are seeded with 31 bits may coincide as wholes.
    repeats = repeats_view(f"{what} of different calls", partition, subject.precision, lambda s: s.values[:, 0], 2**12)
    return views + repeats if continuous else views


def locate(values: Floats, coarse: Partition) -> Located:
    return Located(values, coarse.locate(values))


def _other_views(sampler: Sampler) -> list[View]:
    return [view.through(lambda sample: sample.draws) for view in sampler.others()]


def _whole_view(name: str, cells: Partition) -> View:
    return View.of(name, cells, cells.shapes(4, stated=True) + cells.tail_sets(), lambda s: s.values, learn=True)


def _part_view(name: str, cells: Partition, part: slice | tuple[slice, int]) -> View:
    return View.of(name, cells, cells.shapes(2) + cells.tail_sets(stated=False), lambda s: s.values[part])


def _within_call(sampler: Sampler, lags: Sequence[int], compared: int) -> list[View]:
    coarse = sampler.partition.coarsened(SIDE)

    def at_lag(lag: int, skip: int = 0) -> Callable[[Located], tuple[Ints, Ints]]:
        return lambda sample: disjoint_pairs(sample.cells, lag, skip)

    def halves(step: int) -> Callable[[Located], tuple[Ints, Ints]]:
        def pairs(sample: Located) -> tuple[Ints, Ints]:
            half = len(sample.cells) // 2
            return sample.cells[:half], sample.cells[len(sample.cells) - half :][::step]

        return pairs

    pairings = {f"draws {lag} apart": at_lag(lag) for lag in lags}
    pairings |= {
        "neighbours, from the second draw": at_lag(1, skip=1),
        "a call's halves": halves(1),
        "mirrored draws": halves(-1),
    }
    views = [
        view
        for name, pairs in pairings.items()
        for view in pair_view(name, coarse, coarse, pairs, stated=name == "draws 1 apart")
    ]
    views += suspect_lag_view("draws at the lag that a trial call singled out", coarse, lambda s: s.cells)
    precision = sampler.subject.precision
    compared = min(compared, int(2**-8 / precision.grain))
    repeats = repeats_view("values of one call", sampler.partition, precision, lambda s: s.values, compared)
    return views + repeats if sampler.never_repeats else views
