"""Two weighted points that stand for all the values in a bin."""

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import Floats
from stochref.numerics.compiled import compiled


@compiled
def bin_sums(x: Floats, weights: Floats, firsts: NDArray[np.intp], origins: Floats, widths: Floats) -> Floats:
    """In the bins that begin at `firsts`, the weighted sums of the powers 0 to 3 of the place within, as four rows."""
    sums = np.empty((4, len(firsts)))
    for k, first in enumerate(firsts):
        zeroth = linear = square = cube = 0.0
        for i in range(first, firsts[k + 1] if k + 1 < len(firsts) else len(x)):
            place = (x[i] - origins[k]) / widths[k]
            term = weights[i] * place
            zeroth += weights[i]
            linear += term
            square += term * place
            cube += term * place * place
        sums[0, k], sums[1, k], sums[2, k], sums[3, k] = zeroth, linear, square, cube
    return sums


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
