"""The mass that rounding a draw can carry across a point, read from the law's own tails."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from stochcheck.arrays import Bools, Floats
from stochcheck.evidence.precision import Precision

Tails = Callable[[Floats], tuple[Floats, Floats]]
"""x -> (P(X <= x), P(X > x)), each right in relative terms where it is the smaller."""

Rounding = Callable[[Floats], Floats | float]
"""x -> how far a correct draw near x may lie from where exact arithmetic would have put it."""

ROUNDINGS = 16
"""That distance in ulps, unless a law says otherwise."""

FEW = 2.0**-16
"""A slack this small hides a handful of draws in a million."""


def within_range(points: Floats, precision: Precision) -> Floats:
    """The points, with those among the numbers that underflow or overflow moved to the border of them."""
    moved: Floats = np.sign(points) * np.clip(np.abs(points), precision.tiny, precision.huge)
    return moved


@dataclass(frozen=True)
class Crossings:
    """At each point: the two tails, and the mass that may cross it from the left and from the right."""

    points: Floats
    below: Floats
    above: Floats
    left: Floats
    right: Floats

    @classmethod
    def at(
        cls, points: Floats, below: Floats, above: Floats, tails: Tails, rounding: Rounding, precision: Precision
    ) -> "Crossings":
        shift = np.broadcast_to(rounding(points), points.shape)
        if not (shift >= 0).all():
            raise ValueError(f"the rounding of a draw must be a distance, and is {shift[~(shift >= 0)][0]}")
        if not shift.any() and not (points == 0).any():
            return cls(points, below, above, np.zeros(len(points)), np.zeros(len(points)))
        low, high = points - shift, points + shift
        # A draw that underflows may land anywhere up to `tiny`, but keeps its sign. So an atom at 0 stays put.
        small, negative = np.abs(points) < precision.tiny, points < 0
        low = np.where(small, np.minimum(low, np.where(negative, -precision.tiny, 0)), low)
        high = np.where(small, np.maximum(high, np.where(negative, np.nextafter(0, -1), precision.tiny)), high)
        with np.errstate(all="ignore"):
            far_below, far_above = (np.reshape(tail, (2, -1)) for tail in tails(np.concatenate([low, high])))
        moved = np.abs(np.where(below < above, far_below - below, far_above - above))
        # Past the end of its support a formula may give anything. No more than the whole tail can cross.
        left, right = np.fmin(moved, [below, above])
        return cls(points, below, above, left, right)

    @property
    def carried(self) -> Floats:
        """How far rounding can move the distribution function."""
        return np.maximum(self.left, self.right)

    def aside(self, rounding: Rounding) -> Floats:
        """The points, each stepped away from an atom that lies within rounding of it."""
        lopsided = self.carried > 16 * np.minimum(self.left, self.right) + FEW
        moved: Floats = self.points + np.where(lopsided, 2 * np.sign(self.left - self.right) * rounding(self.points), 0)
        return moved

    def sharp(self, choose: Callable[[Bools], Bools]) -> Bools:
        """Where an edge tells more than its slack hides. `choose(usable)` marks the edges that those would give.

        Any edge is valid, given its slack. But one beside a pole would drown what all the others show, while a narrow
        law far from 0 is blurred alike everywhere and must keep its edges. So an edge is held to the typical one.
        """
        hopeful, blur = self.carried < 0.25, self.carried / np.maximum(np.minimum(self.below, self.above), FEW)
        if not (chosen := choose(hopeful)).any():
            return chosen
        as_a_share = blur <= max(1e-3, 16 * float(np.median(blur[chosen])))
        as_a_mass = self.carried <= max(FEW, 16 * float(np.median(self.carried[chosen])))
        sharp: Bools = hopeful & (as_a_share | as_a_mass)
        return sharp

    def heaviest(self, edges: Floats, tails: Tails, precision: Precision) -> Floats:
        """For each cell between these edges, the most mass that was seen within rounding of one point."""
        found = np.zeros(len(edges) + 1)
        np.maximum.at(found, edges.searchsorted(self.points, side="left"), self.left)
        np.maximum.at(found, edges.searchsorted(self.points, side="right"), self.right)
        # All that underflows may become one value, whether or not a point lies there.
        for cell in 1 + np.flatnonzero((edges[:-1] < precision.tiny) & (edges[1:] > -precision.tiny)):
            with np.errstate(all="ignore"):
                below, _ = tails(np.clip([-precision.tiny, precision.tiny], edges[cell - 1], edges[cell]))
            found[cell] = max(found[cell], np.fmin(below[1] - below[0], 1))
        return found
