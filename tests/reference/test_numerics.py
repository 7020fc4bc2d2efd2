"""The compiled building blocks, each against exact arithmetic."""

import numba
import numpy as np
import pytest
from scipy import stats

from stochref.numerics import elementary, gamma, interpolation, streams, variates
from tests.reference.exact import gamma_tails, mp
from tests.reference.judging import EPSILON, LEVELS, follows, is_standard_normal


@numba.njit
def elementary_functions(x, y, t, s):
    return (
        elementary.exp(t),
        elementary.exp_and_complement(t)[1],
        elementary.exp_remainder(s),
        elementary.log(x),
        elementary.log_ratio(x, y),
        elementary.power(x, abs(s)),
    )


def test_elementary_functions_are_within_a_few_ulps():
    rng = np.random.default_rng(0)
    for _ in range(1500):
        x = 10 ** rng.uniform(-320, 305) if rng.random() < 0.5 else rng.uniform(0.3, 3)
        y = x * (1 + 10 ** rng.uniform(-3, 2))
        t, s = rng.choice([-1, 1]) * 10 ** rng.uniform(-9, 2.8), rng.uniform(-1, 1)
        exact = mp.exp(t), -mp.expm1(t), mp.expm1(s) - s, mp.log(x), mp.log(mp.mpf(x) / y), mp.mpf(x) ** abs(s)
        expected = pytest.approx([float(value) for value in exact], rel=3 * EPSILON, abs=1e-323)
        assert elementary_functions(x, y, t, s) == expected


@numba.njit
def both_gamma_tails(shape, x):
    return [gamma.gamma_tail(shape, x, np.log(x), shape - x, upper, 0.0)[0] for upper in np.array([False, True])]


@pytest.mark.parametrize("shape", [1e-12, 0.01, 0.7, 1.99, 2.0, 7.9, 11.9, 12.0, 60.0, 201.0, 1e4])
def test_gamma_tails_keep_their_digits_on_both_sides_of_each_switch(shape):
    near_mean = shape * np.array([0.1, 0.3, 0.32, 0.73, 0.75, 0.999, 1, 1.01, 1.32, 1.34, 2.34, 2.36, 5])
    for x in [1e-250, 1e-5, 0.99, 1.0, 3.0, 40.0, *near_mean]:
        for ours, exact in zip(both_gamma_tails(shape, x), gamma_tails(mp.mpf(shape), mp.mpf(x)), strict=True):
            # A tail of exp(-t) inherits the rounding of t.
            ulps = 32 - 4 * float(mp.log(exact))
            assert ours == pytest.approx(float(exact), rel=ulps * EPSILON, abs=1e-310)


@numba.njit
def look_up_all(slots, pieces, points):
    return np.array([interpolation.look_up(slots, pieces, x) for x in points])


def test_interpolation_covers_smooth_stretches_and_declines_a_step():
    def function(x):
        return np.sin(40 * x) + (x > 1.2500001)

    points = np.append(np.random.default_rng(0).uniform(1, 2, 50_000), [1.25000005, 1.2500002])
    fitted = look_up_all(*interpolation.fit(function, points, 1), points)
    known = ~np.isnan(fitted)
    assert known.mean() > 0.99
    assert not known[-2:].any()
    assert np.abs(fitted - function(points))[known].max() < 4 * EPSILON * 80  # |x f'(x)| reaches 80


@numba.njit
def first_words(state, count):
    return [streams.next_word(state) for _ in range(count)]


def test_the_stream_is_xoshiro256_plus_plus():
    def rotated(word, bits):
        return (word << bits | word >> 64 - bits) % 2**64

    state, expected = [1, 2, 3, 2**63 + 4], []
    words = first_words(np.array(state, np.uint64), 50)
    for _ in words:
        expected.append((rotated((state[0] + state[3]) % 2**64, 23) + state[0]) % 2**64)
        shifted = (state[1] << 17) % 2**64
        for target, source in [(2, 0), (3, 1), (1, 2), (0, 3)]:
            state[target] ^= state[source]
        state[2:] = state[2] ^ shifted, rotated(state[3], 45)
    assert words == expected


def test_normals_follow_the_law_and_the_judge_sees_a_small_error():
    draws = variates.standard_normals(10_000_000, np.random.default_rng(0))
    assert is_standard_normal(draws)
    assert not is_standard_normal(draws * 1.005)


@pytest.mark.slow
def test_normals_follow_the_law_far_into_the_tails():
    rng = np.random.default_rng(0)
    far = np.concatenate([z[z > 3] for z in (np.abs(variates.standard_normals(10**7, rng)) for _ in range(200))])
    assert follows(far, stats.norm.isf((1 - LEVELS) * stats.norm.sf(3)), LEVELS)


def test_the_poisson_hat_and_squeeze_enclose_the_law():
    """Rejection is exact if the acceptance ratio is never above 1, nor below the squeeze where that applies."""
    u = np.linspace(-0.4999, 0.4999, 20_001)
    margin = 0.5 - np.abs(u)
    for rate in [*np.arange(variates.REJECTION_FROM, 40, 0.13), *np.geomspace(40, 1e9, 60)]:
        a, b, hat, squeeze = variates.rejection_constants(rate)
        counts = np.floor((2 * a / margin + b) * u + rate + 0.43)
        ratio = stats.poisson.pmf(counts, rate) * (a / margin**2 + b) / hat
        assert ratio.max() < 1
        assert ratio[margin >= 0.07].min() > squeeze
