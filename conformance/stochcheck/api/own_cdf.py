"""A user's own distribution function, as cells of known probability and a test of single values."""

from collections.abc import Callable

import numpy as np

from stochcheck.api import quantiles
from stochcheck.api.scipy_laws import Reduced
from stochcheck.arrays import Bools, Floats
from stochcheck.errors import UsageError
from stochcheck.evidence.partition import Partition
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.rounding import ROUNDINGS

ADVICE = "If its formula holds only on an interval, give that as support=(low, high)."


def reduce_cdf(cdf: Callable[[float], float], support: tuple[float, float], precision: Precision) -> Reduced:
    """`cdf` is called with one number at a time, and only within the support."""
    low, high = map(float, support)
    if not low < high:
        raise UsageError(f"the support must be (low, high), with low below high (got {support!r})")
    seen: dict[float, float] = {}

    def at(x: float) -> float:
        if x not in seen:
            try:
                seen[x] = 0.0 if x < low or x == -np.inf else 1.0 if x >= high else float(cdf(x))
            except (ArithmeticError, ValueError):
                if x != low:
                    raise
                seen[x] = 0.0  # It is asked there in case of an atom, and a formula without one may not reach so far.
            if not -1e-9 <= seen[x] <= 1 + 1e-9:
                raise UsageError(f"the distribution function gives {seen[x]:g} at {x:g}. {ADVICE}")
        return seen[x]

    def tails(x: Floats) -> tuple[Floats, Floats]:
        below = np.clip(list(map(at, x.tolist())), 0, 1)
        return below, 1 - below

    start = low + min(1.0, (high - low) / 2) if low >= 0 else high - min(1.0, (high - low) / 2) if high <= 0 else 0.0
    tails(np.nextafter([low], -np.inf))
    # The search distrusts a tail that ends in a jump, which here is an atom. So every point that it tried is kept.
    quantiles.on_the_line(tails, start, min(1.0, (high - low) / 2), low, high)
    points, values = np.array(sorted(seen.items())).T
    if np.any(values < np.maximum.accumulate(values) - 1e-9):
        raise UsageError(f"the distribution function falls somewhere, so it is not one. {ADVICE}")
    counts = np.unique(np.floor(points[np.abs(points) < 2**50]))
    # A law of counts is flat from each whole number to the next.
    on_lattice = np.array_equal(tails(np.nextafter(counts + 1, -np.inf))[0], tails(counts)[0])
    on_lattice &= bool(np.ptp(tails(np.append(counts, counts - 1))[0]) > 0.5) if len(counts) else False
    # An edge on each side of a large atom gives the gap beside it a cell of its own.
    jumps = (np.diff(values) > 1e-3) & (np.diff(points) <= np.maximum(4 * np.spacing(np.abs(points[1:])), 1e-290))
    before, atoms = points[:-1][jumps], points[1:][jumps]
    if on_lattice:
        keep = np.append(atoms, atoms - 1) + 0.5
        cells = Partition.of(
            tails, np.append(counts, counts - 1) + 0.5, precision, keep=keep.tolist(), rounding=np.zeros_like
        )
    else:
        cells = Partition.of(tails, points, precision, keep=[*np.minimum(before, atoms - precision.tiny), *atoms])
    if not (cells.slack < np.minimum(cells.below, cells.above)).any():
        raise UsageError(f"the law has nothing that draws of {precision.name} could show")
    least, most = (end + side * ROUNDINGS * precision.eps * abs(end) for end, side in ((low, -1), (high, 1)))

    def impossible(x: Floats) -> Bools:
        wrong: Bools = ~(np.isfinite(x) & (least <= x) & (x <= most)) | (on_lattice & (x != np.floor(x)))
        return wrong

    kind = "a whole number" if on_lattice else "a finite number"
    return Reduced(cells, impossible, f"{kind} from {low:g} to {high:g}", smooth=not on_lattice)
