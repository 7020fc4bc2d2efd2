"""Two weighted points that stand for all the values in a bin."""

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import Floats


def bin_sums(offsets: Floats, weights: Floats, firsts: NDArray[np.intp]) -> Floats:
    """The weighted sums of the powers 0 to 3, as four rows, in the bins that begin at `firsts`."""
    sums = [np.add.reduceat(weights, firsts)]
    for _ in range(3):
        weights = weights * offsets
        sums.append(np.add.reduceat(weights, firsts))
    return np.array(sums)


@np.errstate(all="ignore")
def two_points(sums: Floats) -> tuple[Floats, Floats]:
    """Offsets and weights, as two rows each, that have the same `bin_sums`.

    This is Gauss's rule: the sum of a smooth function over them is wrong only by the fourth power of the width.
    """
    mean, square, cube = sums[1:] / sums[0]
    variance = square - mean * mean
    spread = variance > 1e-10 * square  # below this, the third moment is lost to rounding
    lean = np.where(spread, (cube - mean * (3 * variance + mean * mean)) / (2 * variance), 0.0)
    reach = np.sqrt(lean * lean + np.maximum(variance, 0.0))
    tilt = np.where(spread, lean / reach, 0.0)
    sides = np.array([[-1.0], [1.0]])
    return mean + lean + sides * reach, sums[0] * (1 - sides * tilt) / 2
