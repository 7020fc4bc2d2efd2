"""A numerical check climbs from its worst case, and so finds a fault that no sweep meets."""

from types import SimpleNamespace

import numpy as np
import pytest

import stochcheck
from stochcheck.engine.runner import Runner


def with_peak(height):
    """The error falls off with the distance from one point, and is `height` tolerances there."""

    def tweedie_p0(mu, phi, p):
        rate = mu ** (2 - p) / (phi * (2 - p))
        distance = np.hypot(np.log10(mu / 37) / 9, np.log10(rate / 420) / 6)
        return np.exp(-rate) + height * 1e-6 / (1 + distance / 0.01)

    return SimpleNamespace(tweedie_p0=tweedie_p0)


def caught(height):
    runs = (stochcheck.run(with_peak(height), config=False, only="tweedie.p0", seed=seed) for seed in range(10))
    return sum(report.verdict == "fail" for report in runs)


def test_a_narrow_peak_is_found_by_climbing_and_seldom_without(monkeypatch):
    assert caught(2.0) >= 9
    monkeypatch.setattr(Runner, "climb", lambda *_: None)
    assert caught(2.0) <= 2


def test_a_peak_within_the_tolerance_passes():
    assert caught(0.99) == 0


@pytest.mark.parametrize(("height", "climbs"), [(0.0, False), (0.5, True)])
def test_mere_rounding_is_not_followed(monkeypatch, height, climbs):
    judged = stochcheck.run(with_peak(height), config=False, only="tweedie.p0", seed=1).checks[0].judged
    monkeypatch.setattr(Runner, "climb", lambda *_: None)
    assert (
        judged > stochcheck.run(with_peak(height), config=False, only="tweedie.p0", seed=1).checks[0].judged
    ) == climbs
