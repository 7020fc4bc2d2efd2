"""Normal, Gamma and Poisson variates from a stream, each by an exact method."""

import math

import numpy as np

from stochref.arguments import Floats
from stochref.numerics.compiled import compiled, helper, inlined
from stochref.numerics.elementary import poisson_deviance
from stochref.numerics.gamma import poisson_probability
from stochref.numerics.streams import BLOCK, Stream, draw_seeds, new_stream, next_word, seed_stream, uniform
from stochref.numerics.threads import spread

REJECTION_FROM = 30.0

_LAYERS = 256
# Where the tail must start for 256 layers of equal area to close at the mode.
_TAIL_START = 3.6541528853610088


def _ziggurat_widths() -> Floats:
    height = math.exp(-0.5 * _TAIL_START**2)
    area = _TAIL_START * height + math.sqrt(math.pi / 2) * math.erfc(_TAIL_START / math.sqrt(2))
    widths = [area / height, _TAIL_START]
    while len(widths) < _LAYERS:
        height += area / widths[-1]
        widths.append(math.sqrt(-2 * math.log(height)))
    return np.array([*widths, 0.0])


_WIDTHS = _ziggurat_widths()
_HEIGHTS = np.exp(-0.5 * _WIDTHS**2)


@helper
def _normal_tail(stream: Stream) -> float:
    while True:
        beyond = -math.log(1.0 - uniform(stream)) / _TAIL_START
        if -2.0 * math.log(1.0 - uniform(stream)) > beyond * beyond:
            return _TAIL_START + beyond


@inlined
def normal(stream: Stream) -> float:
    """Marsaglia and Tsang's ziggurat. The layer and the signed position take separate bits of one word."""
    while True:
        word = next_word(stream)
        layer = word & np.uint64(_LAYERS - 1)
        above = layer + np.uint64(1)
        x = float((np.int64(word) >> 10) | 1) * 2.0**-53 * float(_WIDTHS[layer])
        if abs(x) < _WIDTHS[above]:
            return x
        if layer == 0:
            return math.copysign(_normal_tail(stream), x)
        if _HEIGHTS[layer] + uniform(stream) * (_HEIGHTS[above] - _HEIGHTS[layer]) < math.exp(-0.5 * x * x):
            return x


@inlined
def gamma(stream: Stream, shape: float) -> float:
    """Marsaglia and Tsang's method, for shape >= 1."""
    d = shape - 1 / 3
    c = 1.0 / math.sqrt(9.0 * d)
    while True:
        t = c * normal(stream)
        u = uniform(stream)
        # The log of the acceptance ratio is -3d times the integral of s^3 / (1 + s) from 0 to t. Bounding
        # 1 + s from below gives a squeeze that, unlike the usual one, tightens as the shape grows.
        least = 1.0 + min(t, 0.0)
        if u * least > 0.75 * d * (t * t) * (t * t) or (
            t > -1.0 and math.log(1.0 - u) < 3.0 * d * (math.log1p(t) - t * (1.0 - t * (0.5 - t / 3.0)))
        ):
            return d * (1.0 + t) * ((1.0 + t) * (1.0 + t))


@helper
def rejection_constants(rate: float) -> tuple[float, float, float, float]:
    """Hörmann's (a, b, hat, squeeze) with margins that cover their few digits."""
    b = 0.931 + 2.53 * math.sqrt(rate)
    return -0.059 + 0.02483 * b, b, 1.01 * (1.1239 + 1.1328 / (b - 3.4)), 0.98 * (0.9277 - 3.6224 / (b - 2.0))


@helper
def _poisson_by_rejection(stream: Stream, rate: float) -> float:
    """Hörmann's transformed rejection, on the offset from floor(rate) so that no rate is too large."""
    a, b, hat, squeeze = rejection_constants(rate)
    whole = np.floor(rate)
    while True:
        u, v = uniform(stream) - 0.5, uniform(stream)
        margin = 0.5 - abs(u)
        offset = np.floor((2.0 * a / margin + b) * u + (rate - whole) + 0.43)
        count = float(whole + offset)
        if margin >= 0.07 and v <= squeeze:
            return count
        if count >= 0.0:
            deviance = poisson_deviance(count, rate, offset - (rate - whole))
            mass = poisson_probability(count, deviance) if count else math.exp(-rate)
            if v * hat < mass * (a / (margin * margin) + b):
                return count


@inlined
def poisson(stream: Stream, rate: float, mass_at_zero: float = 0.0) -> float:
    """By inversion where that is quicker. A caller with many rates may bring exp(-rate), vectorised."""
    if rate >= REJECTION_FROM:
        return _poisson_by_rejection(stream, rate)
    first = mass_at_zero if mass_at_zero > 0.0 else math.exp(-rate)
    while True:
        u, count, mass = uniform(stream), 0.0, first
        while u >= mass > 0.0:
            u -= mass
            count += 1.0
            mass *= rate / count
        if mass > 0.0:  # else rounding left u above the total mass
            return count


@compiled
def _fill_normals(first: int, last: int, seeds: Floats, out: Floats) -> None:
    stream = new_stream()
    for block in range(first, last):
        seed_stream(stream, seeds, block)
        for i in range(block * BLOCK, min((block + 1) * BLOCK, out.size)):
            out[i] = normal(stream)


def standard_normals(size: int, rng: np.random.Generator) -> Floats:
    """Like `rng.standard_normal(size)`, and several times as fast."""
    out = np.empty(size)
    seeds = draw_seeds(rng, size)
    spread(_fill_normals, len(seeds), 3 * BLOCK, seeds, out)
    return out
