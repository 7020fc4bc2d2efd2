from itertools import combinations, product

import numpy as np
import pytest

from stochcheck.engine.cases.generation import generate
from stochcheck.engine.explain import search
from stochcheck.laws.tweedie.cases import DRAWS
from stochcheck.spec import Choice, Integer, Layout, Real, Space

SPACE = Space(
    {"x": Real(0.1, 1e3, plain=1.0, switches=(10,)), "n": Integer(1, 500), "kind": Choice("abc"), "layout": Layout()}
)
seeds = pytest.mark.parametrize("seed", [[seed] for seed in range(10)])


@seeds
def test_cases_hold_the_corners_and_landmarks_and_stay_in_range(seed):
    cases = generate(SPACE, 8, seed)
    assert {(0.1, 1), (1e3, 500)} <= {(case["x"], case["n"]) for case in cases}
    assert {9.9, 10, 10.1} <= {case["x"] for case in cases}
    assert {case["kind"] for case in cases} == set("abc")
    assert all(0.1 <= case["x"] <= 1e3 and 1 <= case["n"] <= 500 for case in cases)


@seeds
def test_every_fifth_of_a_decade_of_rates_has_two_cases(seed):
    decades = np.sort(np.log10([case["rate"] for case in generate(DRAWS, 96, seed) if not DRAWS.is_beyond(case)]))
    assert np.max(decades[2:] - decades[:-2]) < 0.2


def test_a_seed_fixes_the_cases_and_another_changes_them():
    assert generate(SPACE, 48, [1, 2, 3, 4]) == generate(SPACE, 48, [1, 2, 3, 4]) != generate(SPACE, 48, [1, 2, 3, 5])


def test_the_worked_example_is_always_a_case():
    example = generate(DRAWS, 8, [0])[0]
    assert (example["mu"], example["phi"], example["p"]) == (3, 1.5, 1.6)
    assert np.exp(-example["rate"]) == pytest.approx(0.0753, abs=5e-5)


def test_shrinking_descends_every_ladder_as_far_as_the_failure_allows():
    assert search.lowest_rungs([5, 0, 4, 3], lambda rungs: rungs[0] >= 2 and rungs[3] == 3) == (2, 0, 0, 3)


def test_shrinking_keeps_the_top_when_nothing_else_fails():
    assert search.lowest_rungs([5] * 4, lambda rungs: rungs == (5,) * 4) == (5,) * 4


FAR = SPACE.but(n=Integer(1, 500, beyond=[5000]), noise=Real(0.1, 1, plain=0.5, beyond=[0.0]))


@seeds
def test_every_two_extremes_meet(seed):
    extremes = {"x": (0.1, 1e3), "n": (1, 500, 5000), "kind": "abc", "noise": (0.1, 1, 0)}
    cases = generate(FAR, 8, seed)
    for one, other in combinations(extremes, 2):
        assert set(product(extremes[one], extremes[other])) <= {(case[one], case[other]) for case in cases}


@seeds
def test_a_value_beyond_its_range_meets_one_hard_feature_at_a_time(seed):
    far = [case for case in generate(FAR, 8, seed) if case["n"] == 5000]
    assert {(case["x"] != 1) + (case["kind"] != "a") + (case["noise"] != 0.5) for case in far} == {0, 1}
    assert any(500 <= case["n"] < 5000 and FAR.is_beyond(case) for case in generate(FAR, 8, seed))


def test_a_quick_run_keeps_the_ends_and_leaves_out_the_large_sizes():
    cases = generate(FAR, 8, [0], thorough=False)
    assert (min(case["noise"] for case in cases), max(case["n"] for case in cases)) == (0, 500)
