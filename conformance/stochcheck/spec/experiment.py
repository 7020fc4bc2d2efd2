"""What a statistical check returns: how to draw, and how to count what was drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from stochcheck.arrays import Bools, Floats, Ints
from stochcheck.evidence.partition import Partition, probability_slack
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.table import GENERIC, Direction, Effect, Table

MOST_SINGLED_OUT = 64


@dataclass(frozen=True)
class View:
    """One way to count a sample. Views of the same name are pooled over cases.

    The guarantee rests on this: given everything counted before it in this view, each observation of a correct
    subject has the table's probabilities. Whether it is counted at all may depend only on those earlier ones, or
    on things independent of it. Different views may share draws freely.
    """

    name: str
    table: Table
    count: Callable[[Any], Ints]
    describe: Callable[[Bools], str]
    """Words for a set of cells."""

    def __post_init__(self) -> None:
        if flaw := self.table.flaw:
            raise ValueError(f"the view {self.name!r} cannot be judged: {flaw}")

    @classmethod
    def of(
        cls,
        name: str,
        partition: Partition,
        directions: Sequence[Direction],
        values: Callable[[Any], Floats] = lambda sample: sample,
        *,
        learn: bool = False,
    ) -> "View":
        """Count `values(sample)` into the cells of a partition. With no directions, look for a fault of any kind."""
        if not directions and len(partition.edges):
            directions, learn = partition.shapes() + partition.tail_sets(stated=False), True
        table = partition.table(directions, learn=learn)
        return cls(name, table, lambda sample: partition.count(values(sample)), partition.describe)

    @classmethod
    def of_outcomes(
        cls,
        name: str,
        outcomes: Sequence[str],
        probabilities: Floats,
        directions: Sequence[Direction],
        indices: Callable[[Any], Ints],
        precision: Precision,
        *,
        learn: bool = False,
    ) -> "View":
        """Count named outcomes. `indices(sample)` gives the outcome of each observation. With no directions, look
        for a fault of any kind."""
        if len(outcomes) != len(probabilities):
            raise ValueError(f"the view {name!r} has {len(outcomes)} outcomes, but {len(probabilities)} probabilities")
        if not directions:
            # What is learned cannot see rare outcomes, so the rarest get directions of their own.
            cells, rarest = np.arange(len(outcomes)), np.argsort(probabilities)[:MOST_SINGLED_OUT]
            named = {str(outcomes[k]): (cells == k).astype(float) for k in rarest}
            directions, learn = [Direction(outcome, score, GENERIC) for outcome, score in named.items()], True
        cumulative = np.cumsum(probabilities)[:-1]
        slack = probability_slack(np.clip(np.minimum(cumulative, 1 - cumulative), 0, 1), precision)
        table = Table(probabilities, slack, directions, np.arange(len(outcomes)) if learn else None)

        def describe(cells: Bools) -> str:
            chosen = [outcome for outcome, wanted in zip(outcomes, cells, strict=True) if wanted]
            return " or ".join(chosen[:3]) + (f" or {len(chosen) - 3} more" if len(chosen) > 3 else "")

        return cls(name, table, lambda sample: np.bincount(indices(sample), minlength=len(outcomes)), describe)

    @classmethod
    def of_event(
        cls,
        name: str,
        event: str,
        chance: float,
        happened: Callable[[Any], Bools],
        precision: Precision,
        *,
        stated: bool = True,
    ) -> "View":
        """Count how often something happens. With `stated`, results give its share."""
        effect = Effect(f"share of {event}", chance, slope=1.0) if stated else None
        return cls.of_outcomes(
            name,
            [f"other than {event}", event],
            np.array([1 - chance, chance]),
            [Direction(event, np.array([0.0, 1.0]), effect=effect)],
            lambda sample: happened(sample).astype(np.uint8),
            precision,
        )

    def through(self, prepare: Callable[[Any], Any]) -> "View":
        """The same view of `prepare(sample)`."""
        return replace(self, count=lambda sample: self.count(prepare(sample)))


@dataclass(frozen=True)
class Experiment:
    draw: Callable[[int], Any]
    """Get this many independent draws from the subject, as the sample that the views count."""
    views: Sequence[View]
    cost: float = 1.0
    """The time of one draw from a correct but plain implementation, in units of about 100 ns."""
    values: int = 1
    """The numbers in one draw, by which the engine keeps a call's memory small."""
    size: int = 1
    """Where the experiment's draw is a whole call of the sampler, the sampler's draws in it."""
    loose: bool = False
    """Whether the slack is so wide that only a gross error could show. The case can then fail, but never passes."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "views", list(self.views))  # An iterator would be spent by the first reading.
        # Views are known by name, so all but one of those that share a name would go unjudged.
        names = [view.name for view in self.views]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two views of one experiment are called {repeated[0]!r}")
        if not names:
            raise ValueError("the experiment has no views: where a case leaves nothing to count, raise Abstain")
        if not 0 < self.cost < np.inf:
            raise ValueError(f"the cost of an experiment's draw must be positive, but is {self.cost}")
        # A case abstains if none of its views can fail. Beside one that can, this one would go unnoticed.
        void = [view.name for view in self.views if view.table.slack.size and view.table.slack.min() >= 1]
        if void and any(view.table.can_fail for view in self.views):
            raise ValueError(f"the view {void[0]!r} cannot be judged: a slack of 1 or more allows any draws")
