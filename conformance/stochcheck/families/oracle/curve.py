"""A smooth log-density as Chebyshev pieces, and its integral from either end.

Arb gives each value with a proven error. The pieces are split until their own error is below that of a double, so the
integral keeps its relative accuracy far into both tails.
"""

from collections.abc import Callable, Iterator

import numpy as np
from flint import arb
from numpy.polynomial.chebyshev import chebpts2, chebvander
from numpy.polynomial.legendre import leggauss

from stochcheck.arrays import Floats
from stochcheck.spec import Abstain

DEPTH = 700.0
"""The pieces go on until the log-density is this far below its peak. Beyond that, a double holds no tail."""

MOST_PIECES = 400
POINTS = chebpts2(25)
TO_COEFFICIENTS = np.linalg.inv(chebvander(POINTS, len(POINTS) - 1))
NODES, WEIGHTS = leggauss(16)
STEEPEST = 8.0
"""The fall of the log-density across one panel, at most. Sixteen nodes then integrate it to the last digit."""


def sure(value: arb) -> float:
    """The nearest double, if the ball is narrow enough to tell."""
    middle = float(value)
    if not float(value.rad()) <= 1e-18 * max(1.0, abs(middle)):
        raise Abstain("the oracle cannot bound its own error here")
    return middle


class Curve:
    def __init__(self, log_density: Callable[[arb], arb], width: float, low: float, high: float) -> None:
        """The mass lies about 0, within some `width`s. Past a finite `low` or `high`, the curve is not looked at."""
        self._log_density, self.peak = log_density, sure(log_density(arb(0)))
        pieces = sorted([*self._walk(-4 * width, low), *self._walk(4 * width, high)], key=lambda piece: piece[0])
        starts, ends, values = (np.array(part) for part in zip(*pieces, strict=True))
        self.start, self.end = float(starts[0]), float(ends[-1])
        self._starts, self._halves, self._bases = starts, (ends - starts) / 2, values.max(axis=1)
        self._coefficients = TO_COEFFICIENTS @ (values - self._bases[:, None]).T
        slopes = np.abs(np.diff(values) / np.diff(POINTS)).max(axis=1)
        panels = 3 + (2 * slopes / STEEPEST).astype(int)
        edges = [np.linspace(*piece, endpoint=False) for piece in zip(starts, ends, panels, strict=True)]
        self._edges = np.append(np.concatenate(edges), self.end)
        nodes, masses = self._quadrature(self._edges[:-1], self._edges[1:])
        self._below = np.append(0, np.cumsum(masses.sum(axis=1)))
        self._above = np.append(np.cumsum(masses.sum(axis=1)[::-1])[::-1], 0)
        self.nodes, self.masses = nodes.ravel(), masses.ravel()

    def __call__(self, t: Floats) -> Floats:
        """The density, which is 0 off the pieces."""
        within = np.clip(t, self.start, self.end)
        return np.where(t == within, np.exp(self._logs(within[:, None], within)[:, 0]), 0.0)

    def tails(self, t: Floats) -> tuple[Floats, Floats]:
        """The integrals up to t and from t, over the pieces."""
        t = np.clip(t, self.start, self.end)
        panel = np.clip(self._edges.searchsorted(t) - 1, 0, len(self._edges) - 2)
        starts, ends = np.concatenate([self._edges[panel], t]), np.concatenate([t, self._edges[panel + 1]])
        before, after = self._quadrature(starts, ends)[1].sum(axis=1).reshape(2, -1)
        return self._below[panel] + before, self._above[panel + 1] + after

    def _quadrature(self, starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
        middles, halves = (starts + ends) / 2, (ends - starts)[:, None] / 2
        nodes = middles[:, None] + halves * NODES
        return nodes, halves * WEIGHTS * np.exp(self._logs(nodes, middles))

    def _logs(self, t: Floats, within: Floats) -> Floats:
        """By Clenshaw's rule. Each row of t lies in the piece that holds its value of `within`."""
        piece = np.maximum(self._starts.searchsorted(within, side="right") - 1, 0)[:, None]
        twice, coefficients = 2 * ((t - self._starts[piece]) / self._halves[piece] - 1), self._coefficients[:, piece]
        last, before = np.zeros_like(t), np.zeros_like(t)
        for coefficient in coefficients[:0:-1]:
            last, before = coefficient + twice * last - before, last
        logs: Floats = self._bases[piece] + (coefficients[0] + twice / 2 * last - before)
        return logs

    def _walk(self, step: float, limit: float) -> Iterator[tuple[float, float, Floats]]:
        """Pieces from 0 towards the limit, each as long as it can be."""
        here = 0.0
        for _ in range(MOST_PIECES):
            if here == limit:
                return
            there = limit if abs(here + step) > abs(limit) else here + step
            step = there - here
            if (last := float(self._log_density(arb(there)))) > self.peak - 2 * DEPTH:
                start, half = min(here, there), abs(step) / 2
                # The nodes are placed in Arb. Rounded to doubles, they would blur a piece that is far from 0.
                middle = arb(start) + half
                values = np.array([sure(self._log_density(middle + arb(half) * point)) for point in POINTS.tolist()])
                error = np.abs(TO_COEFFICIENTS[-3:] @ (values - values.max())).max()
                if error < 2e-15 * max(10.0, np.abs(values).max()):
                    yield start, max(here, there), values
                    self.peak = max(self.peak, values.max())
                    if last < self.peak - DEPTH:
                        return
                    here, step = there, 2.5 * step
                    continue
            step /= 2
        raise Abstain("the oracle cannot follow this density")
