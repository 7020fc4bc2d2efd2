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
from stochref.numerics.gamma import STIRLING_FROM, stirling_exponent, stirling_factor
from stochref.numerics.interpolation import NO_PIECES, Interpolant, fit, look_up, sample_step
from stochref.numerics.threads import mapped
from stochref.tweedie.parameters import Laws, broadcast_with, copy_rows, gamma_shape, poisson_rate, shaped

# Terms below exp(-_DEPTH) of the largest are left out.
_DEPTH = 40.0
# Below this m, the sum is its first term and a pure power of m.
_LEAST_PEAK = 2.0**-120
# Above this m, y is so far beyond the mean that the series is lost in the rounding of the deviance.
_MOST_PEAK = 1e280
# The widest window, just before the stride first exceeds 1, has 116 terms.
_MOST_TERMS = 128
_CHUNK = 256
_NANOSECONDS = 300  # for one series, roughly


@inlined
def deviance(y: float, mu: float, r: float, p: float, rate: float, peak: float) -> float:
    """Half the scaled unit deviance, given r = log(y / mu). exp(-deviance) bounds the tail beyond y."""
    u, v = (p - 1.0) * r, (p - 2.0) * r
    sizes = peak * exp_remainder(u) if abs(u) < 1.0 else y * (rate / mu) - peak * (1.0 + u)
    counts = peak * exp_remainder(v) if abs(v) < 1.0 else rate - peak * (1.0 + v)
    total = gamma_shape(p) * sizes + counts  # neither is negative, so nothing cancels
    return total if total < math.inf else math.inf  # overflow may have left inf - inf


@helper
def stride(peak: float, shape: float) -> float:
    """The terms of a series in j are so smooth that every stride-th one gives the sum to within exp(-40).

    This is the trapezoid rule on a bell of variance peak / (1 + shape); it caps the cost at any rate.
    """
    if (1.0 + shape) * peak < _DEPTH:
        return 1.0
    return max(1.0, float(np.floor(math.sqrt(peak / (1.0 + shape)) / 1.6)))


@inlined
def _window(peak: float, shape: float, step: float) -> tuple[float, float, int]:
    """The first count that matters, its offset from the peak, and the number of terms in whole vectors."""
    depth = _DEPTH / (1.0 + shape)
    # Bernstein's bounds on the Poisson deviance; the window reaches one count past each.
    below = math.sqrt(2.0 * depth * peak)
    above = depth / 3.0 + math.sqrt(depth * depth / 9.0 + 2.0 * depth * peak)
    count = step * max(1.0, float(np.floor((peak - below) / step)))
    offset = count - peak if peak < 1e15 else -below  # out there a grid anywhere gives the same sum
    return count, offset, (int((above - offset) / step) + 5) & -4


@helper
def _log_series(peak: float, shape: float, work: Floats) -> float:
    """Several short loops, because the processor overlaps their iterations and not those of one long loop."""
    step = stride(peak, shape)
    count, offset, size = _window(peak, shape, step)
    falls, factors, exponents = work[0], work[1], work[2]
    for k in range(size):
        falls[k] = poisson_deviance(count + step * np.int32(k), peak, offset + step * np.int32(k))
    small = min(size, int(max(0.0, STIRLING_FROM / min(shape, 1.0) - count) / step + 3.99) & -4)
    for k in range(size):
        j = count + step * np.int32(k)
        factors[k], exponents[k] = 1.0, stirling_exponent(j) + stirling_exponent(shape * j)
    for k in range(small):
        j = count + step * np.int32(k)
        count_factor, count_exponent = stirling_factor(j)
        size_factor, size_exponent = stirling_factor(shape * j)
        factors[k], exponents[k] = count_factor * size_factor, count_exponent + size_exponent
    # Scale by the largest term, against underflow. It is at one of the two counts around the peak.
    near = max(0, int(-offset / step))
    least = float(min(falls[near], falls[near + 1]))
    for k in range(size):
        factors[k] *= exp(exponents[k] - (1.0 + shape) * (falls[k] - least))
    total = 0.0
    for k in range(0, size, 4):
        total += (factors[k] + factors[k + 1]) + (factors[k + 2] + factors[k + 3])
    return math.log(total * step * math.sqrt(shape) / (2.0 * math.pi)) - (1.0 + shape) * least


@compiled
def _fill_log_series(start: int, stop: int, peaks: Floats, shape: float, out: Floats) -> None:
    work = np.empty((3, _MOST_TERMS))
    for i in range(start, stop):
        out[i] = _log_series(peaks[i], shape, work)


def _fit_series(y: Floats, laws: Laws) -> Interpolant:
    step = sample_step(y, _NANOSECONDS)
    if not step or laws.p.size > 1:
        return NO_PIECES
    p = laws.p.item()
    with np.errstate(invalid="ignore", over="ignore"):
        peaks = y[::step] ** (2 - p) / (laws.phi[::step] * (2 - p))
    # Until the bell is wide enough to blur single jumps, the series ripples on the scale of p - 1.
    widest = 0.25 if np.any(peaks * (p - 1) > 2) else 2 * (p - 1)
    return fit(lambda nodes: mapped(_fill_log_series, _NANOSECONDS, nodes, gamma_shape(p)), peaks, step, widest)


@compiled
def _fill_log_densities(
    start: int,
    stop: int,
    y: Floats,
    mu: Floats,
    phi: Floats,
    p: Floats,
    slots: Integers,
    pieces: Floats,
    out: Floats,
) -> None:
    rows, work, series_work = np.empty(_CHUNK, np.int64), np.empty((8, _CHUNK)), np.empty((3, _MOST_TERMS))
    ys, mus, phis, ps, rates, peaks, ratios, logs = (
        work[0], work[1], work[2], work[3], work[4], work[5], work[6], work[7]
    )  # fmt: skip
    single = mu.size == phi.size == p.size == 1
    for base in range(start, stop, _CHUNK):
        size = min(_CHUNK, stop - base)
        if base == start or not single:
            copy_rows(mu, base, mus[:size])
            copy_rows(phi, base, phis[:size])
            copy_rows(p, base, ps[:size])
            for k in range(size):
                rates[k] = poisson_rate(mus[k], phis[k], ps[k])
        values, results = y[base:], out[base:]
        for k in range(size):
            results[k] = -rates[k] if values[k] == 0.0 else (values[k] if values[k] != values[k] else -math.inf)
        # Pack the positive rows together: zeros are common, and the costly loops have no branches.
        kept = 0
        for k in range(size):
            rows[np.uint64(kept)] = k
            kept += (values[k] > 0.0) & (values[k] < math.inf)
        for k in range(kept):
            row = np.uint64(rows[k])
            ys[k], rates[k], mus[k], phis[k], ps[k] = values[row], rates[row], mus[row], phis[row], ps[row]
        for k in range(kept):
            peaks[k] = poisson_rate(ys[k], phis[k], ps[k])
        for k in range(kept):
            ratios[k] = log_ratio(ys[k], mus[k])
        for k in range(kept):
            logs[k] = log(ys[k])
        for k in range(kept):
            logs[k] += deviance(ys[k], mus[k], ratios[k], ps[k], rates[k], peaks[k])
        for k in range(kept):
            series = look_up(slots, pieces, peaks[k])
            if not (series == series and peaks[k] > _LEAST_PEAK):
                series = _log_series_anywhere(ys[k], phis[k], ps[k], peaks[k], series_work)
            results[np.uint64(rows[k])] = series - logs[k]


@helper
def _log_series_anywhere(y: float, phi: float, p: float, peak: float, work: Floats) -> float:
    """The log of the series, at any peak."""
    if peak > _MOST_PEAK:
        return 0.0
    series = _log_series(max(peak, _LEAST_PEAK), gamma_shape(p), work)
    if peak < _LEAST_PEAK:
        series += ((2.0 - p) * math.log(y) - math.log(phi * (2.0 - p) * _LEAST_PEAK)) / (p - 1.0)
    return series


def tweedie_logpdf(y: ArrayLike, mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> Floats:
    """The log-density at y > 0, the log of the atom at 0, and -inf below 0."""
    shape, y, laws = broadcast_with("y", y, mu, phi, p)
    series = _fit_series(y, laws)
    return shaped(mapped(_fill_log_densities, 15 if series.pieces.size else _NANOSECONDS, y, *laws, *series), shape)
