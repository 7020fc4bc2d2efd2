"""The screen: many cheap statistics, per case and pooled. It only names suspects, so it may approximate."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from scipy.special import xlogy

from stochcheck.arrays import Bools, Floats, Ints
from stochcheck.evidence.table import Table

LEARNED = "overall shape"
"""The name of the direction that is learned from the screen's own counts."""

DESIGN_SHIFT = 2.5
"""A suspect is followed while a shift of this many standard errors of the screen is likelier than none."""

# A false suspect costs draws in proportion to its scope, so each way of dividing the cases costs about the
# same. These are their shares of that cost.
POOLED_SHARE, SINGLE_SHARE, REGIONS_SHARE = 0.4, 0.4, 0.2
CORNER_SHARE = 0.01
"""Corners are many and overlap, so only the strongest is named, and it must stand further out."""
FAINT = 0.05
"""The cases that hold this share of a suspect's information, and little of its signal, are not drawn from again."""
# Pearson's statistic needs a few expected counts in a bin; rarer cells are left to the tail directions.
FEWEST_EXPECTED = 4.0


@dataclass(frozen=True)
class Tally:
    """One case's counts in one table."""

    table: Table
    counts: Ints
    allowed: Mapping[str, float] = field(default_factory=dict)
    """How far a waiver lets each direction's mean score be off, in that direction's unit."""

    def room(self, direction: str, score: Floats) -> float:
        """The same as a mean score. The unit of a learned direction is its standard deviation."""
        units = dict(zip((known.name for known in self.table.directions), self.table.units, strict=True))
        return float(
            self.allowed.get(direction, 0.0) * units.get(direction, np.sqrt(score**2 @ self.table.probabilities))
        )


@dataclass(frozen=True)
class Suspect:
    view: str
    direction: str
    scores: Mapping[int, Floats]
    """For each case concerned, the centred score, signed so that the suspected fault raises its mean."""
    bar: float
    """The log-likelihood ratio below which the suspect is not worth more draws."""
    head_start: float | None
    """The screen's evidence, where the counts cannot supply it because the direction was fitted to them."""


@dataclass(frozen=True)
class Scopes:
    """The sets of cases to pool over: a row of `members` each."""

    members: Bools
    shares: Floats
    corners: int = 0
    """How many of the last rows are corners."""

    @classmethod
    def of(cls, cases: int, divisions: Sequence[Ints], orders: Sequence[Ints] = ()) -> "Scopes":
        """All cases together, each alone, and the regions of each division (a region label per case). Where labels
        are in order, also each corner of two such divisions: branches in code are made of "below this and above that".
        """
        if cases == 1:
            return cls(np.ones((1, 1), dtype=bool), np.ones(1))
        blocks = [(np.ones((1, cases), dtype=bool), POOLED_SHARE), (np.eye(cases, dtype=bool), SINGLE_SHARE)]
        for labels in divisions:
            regions = labels == np.unique(labels)[:, None]
            sizes = regions.sum(axis=1)
            blocks.append((regions[(sizes > 1) & (sizes < cases)], REGIONS_SHARE / len(divisions)))
        sides = [np.concatenate([below := labels < np.unique(labels)[1:, None], ~below]) for labels in orders]
        corners = [(one[:, None] & other).reshape(-1, cases) for one, other in combinations(sides, 2)]
        corners = [members[members.sum(axis=1) > 1] for members in corners]
        blocks += [(members, CORNER_SHARE) for members in corners]
        return cls(
            np.concatenate([members for members, _ in blocks]),
            np.concatenate([np.full(len(members), share) for members, share in blocks]),
            sum(map(len, corners)),
        )


def screen(
    tallies: Sequence[Mapping[str, Tally]],
    divisions: Sequence[Ints] = (),
    only: str | None = None,
    weakest: float = 0,
    orders: Sequence[Ints] = (),
    thrift: float = 1.0,
) -> Iterator[Suspect]:
    """Name the suspects among the cases' tallies, strongest first. `only` keeps one direction, and `weakest` those
    that stand so many standard errors out. `thrift` divides the number of false suspects."""
    scopes = Scopes.of(len(tallies), divisions, orders)
    statistics = [statistic for statistic in _all_statistics(tallies, scopes) if only in (None, statistic.direction)]
    total_prior = sum(statistic.prior * len(statistic.tallies) for statistic in statistics) / len(tallies)
    ranked = []
    for statistic in statistics:
        bars = np.log(thrift * total_prior / (statistic.prior * scopes.shares))
        margins = _evidence(statistic.strength) - bars
        corners = margins[len(margins) - scopes.corners :]
        corners[corners < corners.max(initial=0)] = 0
        suspected = np.flatnonzero((margins > 0) & (np.abs(statistic.strength) >= weakest))
        ranked += [(margins[scope], statistic, scope, bars[scope]) for scope in suspected]
    named = set()
    for _, statistic, scope, bar in sorted(ranked, key=lambda entry: -entry[0]):
        cases = tuple(case for case in statistic.tallies if scopes.members[scope, case])
        if (key := (statistic.view, statistic.direction, cases)) not in named:
            named.add(key)
            yield statistic.suspect(int(scope), cases, float(bar))


def sure_shifts(tallies: Sequence[Mapping[str, Tally]], divisions: Sequence[Ints]) -> dict[tuple[str, str], float]:
    """For each view and direction that is off, the largest shift that some set of cases surely has, in its unit."""
    scopes = Scopes.of(len(tallies), divisions)
    # Chance alone puts one of the many small sets further out than it does all the cases together.
    noise = np.where(scopes.members.all(axis=1) & (len(tallies) > 1), 3.5, 5.0)
    found = {}
    for statistic in _all_statistics(tallies, scopes):
        sure = statistic.shift * (1 - noise / np.maximum(np.abs(statistic.strength), noise))
        if (largest := float(sure.max())) > 0:
            found[statistic.view, statistic.direction] = largest
    return found


def residual(tally: Tally, direction: int = 0) -> float:
    """One direction's deviation in standard errors, for pictures."""
    moments = _moments(tally)[:, direction]
    return float(_signed_root(moments[:, None])[0])


def _evidence(strength: Floats) -> Floats:
    return DESIGN_SHIFT * np.abs(strength) - DESIGN_SHIFT**2 / 2


@dataclass(frozen=True)
class _Statistic:
    view: str
    direction: str
    prior: float
    tallies: Mapping[int, Tally]
    strength: Floats
    """For each scope, roughly standard normal under the null."""
    shift: Floats
    """For each scope, how far the mean score is off, in the direction's unit."""
    learned: Floats | None = None
    """For each scope, a score for each bin."""

    def suspect(self, scope: int, cases: Sequence[int], bar: float) -> Suspect:
        scores = {case: self._score(self.tallies[case].table, scope) for case in cases}
        scores = {case: scores[case] for case in self._telling(scores)}
        head_start = None if self.learned is None else float(_evidence(self.strength)[scope])
        return Suspect(self.view, self.direction, scores, bar, head_start)

    def _telling(self, scores: Mapping[int, Floats]) -> list[int]:
        """A case with few draws or little in each would cost as much as any other, and add next to nothing."""
        tallies = [self.tallies[case] for case in scores]
        pairs = list(zip(scores.values(), tallies, strict=True))
        signal = np.array([score @ tally.counts for score, tally in pairs])
        information = np.array([tally.counts.sum() * (score**2 @ tally.table.probabilities) for score, tally in pairs])
        order = np.argsort(information)
        faint = order[np.cumsum(information[order]) < FAINT * information.sum()]
        if signal[faint].sum() > 4 * FAINT * signal.sum():
            return list(scores)
        return [case for index, case in enumerate(scores) if index not in faint]

    def _score(self, table: Table, scope: int) -> Floats:
        if self.learned is None:
            row = [direction.name for direction in table.directions].index(self.direction)
            signed: Floats = np.sign(self.strength[scope]) * table.scores[row]
            return signed
        score: Floats = self.learned[scope][table.bins]
        return score - score @ table.probabilities


def _all_statistics(tallies: Sequence[Mapping[str, Tally]], scopes: Scopes) -> Iterator[_Statistic]:
    for view in dict.fromkeys(view for case in tallies for view in case):
        yield from _statistics(view, {i: case[view] for i, case in enumerate(tallies) if view in case}, scopes)


def _statistics(view: str, tallies: Mapping[int, Tally], scopes: Scopes) -> Iterator[_Statistic]:
    members = scopes.members.astype(float)
    moments: dict[str, dict[int, Floats]] = defaultdict(dict)
    priors = {}
    for case, tally in tallies.items():
        for direction, column in zip(tally.table.directions, _moments(tally).T, strict=True):
            moments[direction.name][case] = column
            priors[direction.name] = direction.prior
    for name, columns in moments.items():
        pooled = members[:, list(columns)] @ np.array(list(columns.values()))
        total, leeway, *_, units = pooled.T
        shift = np.maximum(np.abs(total) - leeway, 0) / np.where(units > 0, units, np.inf)
        yield _Statistic(view, name, priors[name], {i: tallies[i] for i in columns}, _signed_root(pooled.T), shift)
    if binned := {case: tally for case, tally in tallies.items() if tally.table.bins is not None}:
        yield _learned(view, binned, members[:, list(binned)])


def _moments(tally: Tally) -> Floats:
    """Rows: each direction's total score, the leeway on it, its second and third cumulants, and its unit."""
    table, size = tally.table, tally.counts.sum()
    scores, squares = table.scores, table.scores * table.scores
    room = table.units * [tally.allowed.get(direction.name, 0.0) for direction in table.directions]
    cumulants = [squares @ table.probabilities, (squares * scores) @ table.probabilities]
    under_null = [table.leeway(scores) + room, *cumulants, table.units]
    return np.array([scores @ tally.counts, *(size * moment for moment in under_null)])


def _signed_root(moments: Floats) -> Floats:
    """The root of twice the log-likelihood ratio, for a scaled Poisson count with these cumulants.

    A plain z-score would make one draw in a rare cell look like a certainty.
    """
    total, leeway, variance, third, _ = moments
    excess = np.sign(total) * np.maximum(np.abs(total) - leeway, 0)
    with np.errstate(all="ignore"):
        z = excess / np.sqrt(variance)
        relative = np.maximum(excess * third / variance**2, -1)
        bennett = 2 * (xlogy(1 + relative, 1 + relative) - relative) / relative**2
        root = z * np.sqrt(np.where(np.abs(relative) < 1e-4, 1, bennett))
    finite: Floats = np.where(np.isfinite(root), root, 0)
    return finite


def _learned(view: str, tallies: Mapping[int, Tally], members: Floats) -> _Statistic:
    """Pearson's statistic over the bins, with the fitted log-ratio as its direction."""
    binned = [(tally, tally.table.bins) for tally in tallies.values() if tally.table.bins is not None]
    width = 1 + max(int(bins.max()) for _, bins in binned)
    observed = members @ np.array([np.bincount(bins, tally.counts, width) for tally, bins in binned])
    expected = members @ np.array(
        [np.bincount(bins, tally.table.probabilities * tally.counts.sum(), width) for tally, bins in binned]
    )
    usable = expected >= FEWEST_EXPECTED
    squares = np.where(usable, (observed - expected) ** 2 / np.maximum(expected, FEWEST_EXPECTED), 0)
    freedom = np.maximum(usable.sum(axis=1) - 1, 1)
    spread = 2 / (9 * freedom)
    # A law at a chi distance of d from the null adds d^2 to the statistic with each draw.
    room = members @ [tally.allowed.get(LEARNED, 0.0) ** 2 * tally.counts.sum() for tally, _ in binned]
    pearson = np.maximum(squares.sum(axis=1) - room, 0)
    wilson_hilferty = (np.cbrt(pearson / freedom) - 1 + spread) / np.sqrt(spread)
    distance = np.sqrt(np.maximum(pearson - freedom, 0) / np.maximum(expected.sum(axis=1), 1))
    # Bins that stand out keep their log-ratio; those within the noise are shrunk.
    log_ratio = np.log((observed + 0.5) / (expected + 0.5)) * squares / (squares + 4)
    return _Statistic(view, LEARNED, 1.0, tallies, np.maximum(wilson_hilferty, 0), distance, log_ratio)
