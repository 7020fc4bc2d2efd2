"""The Tweedie log-density.

Write a for the Gamma shape, and m for the Poisson rate that the law would have if its mean were y: the
likeliest number of jumps, given y. Stirling's formula turns the series over the number of jumps j into

    log f(y) = -deviance(y) - log y + log sum_j sqrt(a) / (2 pi) s(j) s(a j) exp(-(1 + a) D(j, m))

with s Stirling's factor and D the Poisson deviance. No large terms cancel in this form, and the sum depends
on m and a alone, so one interpolant serves every mu and phi.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import Floats, Integers
from stochref.numerics.compiled import compiled, helper, inlined
from stochref.numerics.elementary import exp, exp_remainder, log, log_ratio, poisson_deviance
from stochref.numerics.gamma import stirling_factor
from stochref.numerics.interpolation import interpolated
from stochref.numerics.threads import spread
from stochref.tweedie.parameters import at, broadcast_with, gamma_shape, poisson_rate, shaped

# Terms below exp(-_DEPTH) of the largest are left out.
_DEPTH = 40.0
# Below this m, the sum is its first term and a pure power of m.
_LEAST_PEAK = 2.0**-120
_CHUNK = 256


@inlined
def deviance(y: float, mu: float, p: float, rate: float, peak: float) -> float:
    """Half the scaled unit deviance, as two terms that are never negative. exp(-deviance) bounds the tail."""
    shape, r = gamma_shape(p), log_ratio(y, mu)
    u, v = (p - 1.0) * r, (p - 2.0) * r
    sizes = peak * exp_remainder(u) if abs(u) < 1.0 else y * (rate / mu) - peak * (1.0 + u)
    counts = peak * exp_remainder(v) if abs(v) < 1.0 else rate - peak * (1.0 + v)
    total = shape * sizes + counts
    return total if total < math.inf else math.inf  # overflow may have left inf - inf


@helper
def stride(peak: float, shape: float) -> float:
    """The terms of a series in j are so smooth that every stride-th one gives the sum to within exp(-40).

    This is the trapezoid rule on a bell of variance peak / (1 + shape); it caps the cost at any rate.
    """
    if (1.0 + shape) * peak < _DEPTH:
        return 1.0
    return max(1.0, float(np.floor(math.sqrt(peak / (1.0 + shape)) / 1.6)))


@helper
def _log_series(peak: float, shape: float, terms: Floats) -> float:
    step = stride(peak, shape)
    depth = _DEPTH / (1.0 + shape)
    # Bernstein's bounds on the Poisson deviance give the window of counts that matter.
    below = math.sqrt(2.0 * depth * peak)
    above = depth / 3.0 + math.sqrt(depth * depth / 9.0 + 2.0 * depth * peak)
    offset = -(peak % step)
    offset -= step * np.floor(below / step + 1.0)
    if peak + offset < 0.5:
        offset, count = step - peak, step
    else:
        count = float(np.rint(peak + offset))
    size = min((int((above - offset) / step) + 5) & -4, terms.size)

    # The largest term is at one of the two counts around the peak; scale by it against underflow.
    near = max(step, float(np.floor(peak)))
    least = min(poisson_deviance(near, peak, near - peak), poisson_deviance(near + 1, peak, near + 1 - peak))
    least = least if step == 1.0 else 0.0
    for k in range(size):
        along = step * np.int32(k)
        j = count + along
        count_factor, count_exponent = stirling_factor(j)
        size_factor, size_exponent = stirling_factor(shape * j)
        fall = (1.0 + shape) * (poisson_deviance(j, peak, offset + along) - least)
        terms[k] = count_factor * size_factor * exp(count_exponent + size_exponent - fall)
    total = 0.0
    for k in range(size):
        total += terms[k]
    return math.log(total * step * math.sqrt(shape) / (2.0 * math.pi)) - (1.0 + shape) * least


@compiled
def _fill_log_series(start: int, stop: int, peaks: Floats, p: Floats, out: Floats) -> None:
    terms = np.empty(128)  # the widest window, just below the first stride, has 116
    for i in range(start, stop):
        out[i] = _log_series(peaks[i], gamma_shape(at(p, i)), terms)


def _log_series_at(peaks: Floats, p: Floats) -> Floats:
    out = np.empty(peaks.size)
    spread(_fill_log_series, peaks.size, 300, peaks, p, out)
    return out


@compiled
def _fill_leading_terms(
    start: int, stop: int, y: Floats, mu: Floats, phi: Floats, p: Floats, out: Floats, peaks: Floats
) -> None:
    """Everything but the series, which is still to be added where `peaks` is positive."""
    rows: Integers = np.empty(_CHUNK, np.int64)
    work = np.empty((7, _CHUNK))
    ys, mus, phis, ps, rates, lead, peak = work[0], work[1], work[2], work[3], work[4], work[5], work[6]
    for base in range(start, stop, _CHUNK):
        size = min(_CHUNK, stop - base)
        for k in range(size):
            mus[k], phis[k], ps[k] = at(mu, base + k), at(phi, base + k), at(p, base + k)
        for k in range(size):
            rates[k] = poisson_rate(mus[k], phis[k], ps[k])
        # Pack the positive rows together: zeros are common, and the costly loop below has no branch.
        kept = 0
        for k in range(size):
            value = y[base + k]
            out[base + k] = -rates[k] if value == 0.0 else (value if math.isnan(value) else -math.inf)
            peaks[base + k] = 0.0
            rows[kept], ys[kept], rates[kept] = base + k, value, rates[k]
            mus[kept], phis[kept], ps[kept] = mus[k], phis[k], ps[k]
            kept += (value > 0.0) & (value < math.inf)
        for k in range(kept):
            peak[k] = poisson_rate(ys[k], phis[k], ps[k])
            lead[k] = -deviance(ys[k], mus[k], ps[k], rates[k], peak[k]) - log(ys[k])
        for k in range(kept):
            if peak[k] < _LEAST_PEAK:
                log_peak = (2.0 - ps[k]) * math.log(ys[k]) - math.log(phis[k] * (2.0 - ps[k]) * _LEAST_PEAK)
                lead[k] += log_peak / (ps[k] - 1.0)
            out[rows[k]] = lead[k]
            peaks[rows[k]] = max(peak[k], _LEAST_PEAK) if lead[k] > -math.inf else 0.0


def tweedie_logpdf(y: ArrayLike, mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> Floats:
    """The log-density at y > 0, the log of the atom at 0, and -inf below 0."""
    shape, y, laws = broadcast_with("y", y, mu, phi, p)
    out, peaks = np.empty(y.size), np.empty(y.size)
    spread(_fill_leading_terms, y.size, 10, y, *laws, out, peaks)
    rows = np.flatnonzero(peaks > 0)
    if laws.p.size == 1:
        # The series has no complex zero within an angle of pi (p - 1) of the real line of m.
        width = min(0.25, 1.25 * (laws.p[0] - 1))
        out[rows] += interpolated(lambda points: _log_series_at(points, laws.p), peaks[rows], width)
    else:
        out[rows] += _log_series_at(peaks[rows], laws.p[rows])
    return shaped(out, shape)
