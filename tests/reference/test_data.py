"""Every container of data gives the answer that a plain array gives, or an error that names the cause."""

import datetime
import math
from collections import deque
from decimal import Decimal
from fractions import Fraction
from functools import partial

import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import stochref as ref
from stochref import HeterogeneousMixtureEstimator as MixtureEstimator

from .mixture import laws
from .mixture.laws import encode, gathered, mix, numbers

VALUES = [3, 1, 4, 2, 9]
INDEX = [7, 7, "a", 0, 2]
CONTINUOUS, DISCRETE = mix(laws.GAMMA, laws.GAUSSIAN), mix(laws.POISSON, laws.CATEGORICAL)
DIST = ref.mixture_object(CONTINUOUS)
LABELS = MixtureEstimator([ref.CategoricalEstimator()])
LINE = np.arange(5.0)


def fitted(model, data, weights=None):
    dist = ref.mixture_object(model)
    return numbers(ref.fit(data, dist.estimator(), weights=weights, start=dist, max_steps=1).model)


def rng():
    return np.random.default_rng(0)


# Every way in for five numbers.
DOORS = {
    "y": lambda v: ref.tweedie_logpdf(v, LINE + 1, 1, 1.5),
    "y of a tail": lambda v: ref.tweedie_sf(v, 2, 1, 1.5),
    "mu": lambda v: ref.tweedie_cdf(LINE, v, 1, 1.5),
    "phi": lambda v: ref.tweedie_rng(1, v, 1.5, 5, rng()),
    "labels": lambda v: ref.crp_logpmf(v, 2.0),
    "X1": lambda v: ref.matern32_kernel(v, LINE),
    "X": lambda v: ref.gp_prior_sample(v, ref.rbf_kernel, 2, rng()),
    "Xtr": lambda v: ref.gp_log_marginal_likelihood(v, LINE, ref.rbf_kernel),
    "ytr": lambda v: ref.gp_posterior(LINE, v, LINE + 0.5, ref.rbf_kernel)[0],
    "Xte": lambda v: ref.gp_posterior_sample(LINE, LINE, v, ref.rbf_kernel, 2, rng()),
    "mixture_log_density": lambda v: ref.mixture_log_density(CONTINUOUS, v),
    "mixture_posterior": lambda v: ref.mixture_posterior(mix(laws.POISSON, laws.GEOMETRIC), v),
    "mixture_em_step": lambda v: numbers(ref.mixture_em_step(CONTINUOUS, v)),
    "weights of a step": lambda v: numbers(ref.mixture_em_step(CONTINUOUS, VALUES, v)),
    "seq_encode": lambda v: DIST.seq_log_density(encode(DIST, v)),
    "weights of an update": lambda v: gathered(DIST, VALUES, v).value()[0],
    "fit": lambda v: fitted(CONTINUOUS, v),
    "fit of counts": lambda v: fitted(mix(laws.POISSON), v),
    "weights of a fit": lambda v: fitted(CONTINUOUS, pd.Series(VALUES, index=INDEX[::-1]), v),
    "weights beside Dask": lambda v: fitted(CONTINUOUS, da.from_array(np.array(VALUES), 3), v),
}
LABEL_DOORS = {"fit of labels": lambda v: fitted(DISCRETE, v)}

CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "generator": lambda v: (x for x in v),
    "deque": deque,
    "dict values": lambda v: dict(enumerate(v)).values(),
    "objects": lambda v: np.fromiter(v, object),
    "masked objects": lambda v: np.ma.array(np.fromiter(v, object), mask=False),
    "pandas": lambda v: pd.Series(v, index=INDEX[: len(v)]),
    "pandas objects": partial(pd.Series, dtype=object),
    "pandas nullable": lambda v: pd.Series(pd.array(v)),
    "pandas categorical": partial(pd.Series, dtype="category"),
    "pandas array": pd.array,
    "pandas index": pd.Index,
    "pandas frame": lambda v: pd.DataFrame({"x": v}, index=INDEX[: len(v)]),
    "Polars": pl.Series,
    "Polars frame": lambda v: pl.DataFrame({"x": v}),
}
OF_NUMBERS = CONTAINERS | {
    "masked": np.ma.array,
    "decimals": lambda v: [Decimal(x) for x in v],
    "fractions": lambda v: [Fraction(x) for x in v],
    "arrays of no axes": lambda v: [np.array(x) for x in v],
    "pandas Float32": partial(pd.Series, dtype="Float32"),
    "Polars Int128": partial(pl.Series, dtype=pl.Int128),
    "Polars decimals": lambda v: pl.Series(v).cast(pl.Decimal(10, 2)),
}


@pytest.mark.parametrize("door", DOORS | LABEL_DOORS)
def test_every_container_gives_the_same_answer(door):
    call = (DOORS | LABEL_DOORS)[door]
    expected = call(np.array(VALUES, float))
    for name, container in OF_NUMBERS.items():
        assert_allclose(call(container(VALUES)), expected, rtol=1e-13, err_msg=name, strict=True)


def test_tensors_are_read_whatever_they_track():
    torch = pytest.importorskip("torch")
    tensor = torch.tensor(VALUES, dtype=torch.bfloat16, requires_grad=True)
    assert_array_equal(DOORS["y"](tensor), DOORS["y"](VALUES))
    assert labels_of(list(torch.tensor([5, 5, 6]))) == [(int, 5, 2), (int, 6, 1)]


HOLED = [3, 1, None, 2, 9]
MASKED = np.ma.array(VALUES, mask=[x is None for x in HOLED])
WITH_A_HOLE = {name: partial(container, HOLED) for name, container in CONTAINERS.items()} | {
    "masked": lambda: MASKED,
    "masked floats": lambda: MASKED.astype(float),
    "masked on Dask": lambda: da.from_array(MASKED, 2),
    "NA in a list": lambda: [3, 1, pd.NA, 2, 9],
    "masked among objects": lambda: np.fromiter(MASKED, object),
}


@pytest.mark.parametrize("door", DOORS | LABEL_DOORS)
def test_a_missing_value_is_never_used(door):
    call = (DOORS | LABEL_DOORS)[door]
    for name, make in WITH_A_HOLE.items():
        if door in ("y", "y of a tail") and name not in ("masked", "masked floats"):
            assert_array_equal(call(make()), np.where(MASKED.mask, math.nan, call(VALUES)), err_msg=name)
        else:
            with pytest.raises(ValueError, match=r"missing|masked|nan"):
                call(make())


@pytest.mark.parametrize("model", [CONTINUOUS, DISCRETE])
def test_a_missing_row_of_weight_zero_is_left_out(model):
    for name, make in WITH_A_HOLE.items():
        assert_allclose(fitted(model, make(), ~MASKED.mask), fitted(model, MASKED.compressed()), err_msg=name)


def test_masks_survive_in_rows_and_in_a_kernels_answer():
    with pytest.raises(ValueError, match="X1 must be finite and not missing"):
        ref.rbf_kernel([MASKED, MASKED], [VALUES])
    with pytest.raises(ValueError, match="kernel's values has masked"):
        ref.gp_prior_sample([0, 1], lambda a, b: np.ma.masked_equal(np.eye(2), 0), 1, rng())


DAYS = [datetime.datetime(2024, 1, day) for day in VALUES]
SPANS = [datetime.timedelta(day) for day in VALUES]
NOT_NUMBERS = {
    "str": list("31429"),
    "bytes": [b"3"] * 5,
    "datetime|Timestamp": DAYS,
    "timedelta|Timedelta": SPANS,
}


@pytest.mark.parametrize("door", DOORS)
def test_strings_and_times_are_not_numbers(door):
    for cause, values in NOT_NUMBERS.items():
        for container in CONTAINERS.values():
            with pytest.raises(ValueError, match=f"must hold real numbers, not ({cause})"):
                DOORS[door](container(values))
    nanoseconds = np.array(DAYS, "M8[ns]")
    for values in (nanoseconds, np.fromiter(nanoseconds, object), nanoseconds - nanoseconds[0]):
        with pytest.raises(ValueError, match="by the unit that you mean"):
            DOORS[door](values)


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize(
    ("values", "message"),
    [
        (set(VALUES), "not a set"),
        (dict.fromkeys(VALUES, 1), "not a dict"),
        ([[1], [2, 3]], "equal length"),
        ([10**400] * 5, "fit in a double"),
        (np.fromiter(np.array(VALUES, complex), object), "not complex"),
    ],
)
def test_other_things_are_refused(door, values, message):
    with pytest.raises(ValueError, match=message):
        DOORS[door](values)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_several_columns_are_points_and_not_a_data_set(frame):
    table = frame({"a": VALUES, "b": LINE})
    assert_array_equal(ref.rbf_kernel(table, table), ref.rbf_kernel(*[np.column_stack([VALUES, LINE])] * 2))
    for door in ("fit", "fit of counts", "fit of labels", "weights of a fit", "labels"):
        with pytest.raises(ValueError, match=r"one column, not of shape \(5, 2\)"):
            (DOORS | LABEL_DOORS)[door](table)


NOW = 1_700_000_000_000_000_001


@pytest.mark.parametrize("times", [[NOW, NOW + 10], [-NOW, NOW, NOW + 10], [2**64 + 1, 2**64 + 11]])
def test_nanosecond_times_keep_every_digit_in_every_container(times):
    forms = [container for name, container in CONTAINERS.items() if times[0] < 2**63 or "pandas" not in name]
    forms += [lambda v: [0.5, *v], lambda v: [[t, 0.5] for t in v], lambda v: [Decimal(t) for t in v]]
    forms += [lambda v, frame=frame: frame({"t": v, "x": [0.5] * len(v)}) for frame in (pd.DataFrame, pl.DataFrame)]
    for form in forms:
        assert ref.rbf_kernel(form(times), form(times), 10)[-1, -2] == pytest.approx(math.exp(-0.5), rel=1e-15)
        covariance = ref.gp_posterior(
            form(times),
            np.zeros(len(ref.rbf_kernel(form(times), form(times)))),
            form(times),
            lambda a, b: ref.rbf_kernel(a, b, 10),
            1e12,
        )[1]
        assert covariance[-1, -2] == pytest.approx(math.exp(-0.5), rel=1e-9)


def test_large_integers_beside_floats_and_past_the_limit():
    assert ref.rbf_kernel([2**60 + 10], [2.0**60], 10) == pytest.approx(math.exp(-0.5), rel=1e-15)
    with pytest.raises(ValueError, match="X1 holds integers of more than 31 digits"):
        ref.rbf_kernel([10**50 + 1], [10**50 + 2])


@pytest.mark.parametrize("first", [2**60, 2**63, 2**70])
def test_large_table_numbers_stay_apart(first):
    assert ref.crp_logpmf([first + 1, first + 2, 0, first + 1], 2.0) == ref.crp_logpmf([0, 1, 2, 0], 2.0)


@pytest.mark.parametrize("atoms", [["1", 1], [2**60 + 1, 0.5], ["a\0", "a"]])
def test_atoms_are_not_converted(atoms):
    assert ref.dp_random_measure(1.0, lambda _: iter(atoms), 2, rng())[0].tolist() == atoms


def labels_of(data, weights=None, rows=3):
    """The type, value and count of each label that a fit finds."""
    pmap = ref.fit(data, LABELS, weights=weights, restarts=0).model.components[0].pmap
    return sorted(((type(label), label, round(rows * share)) for label, share in pmap.items()), key=lambda t: -t[2])


@pytest.mark.parametrize(
    ("a", "b"), [("02134", "2134"), (2**60 + 1, 2**60 + 2), (3, 1), (True, False), (2.0, 2.5), (b"1", b"01")]
)
def test_labels_come_back_as_given_from_every_container(a, b):
    expected = [(type(a), a, 2), (type(b), b, 1)]
    dist = ref.CategoricalDistribution({a: 0.25, b: 0.75})
    for name, container in (CONTAINERS | {"array": np.array}).items():
        assert labels_of(container([a, b, a])) == expected, name
        assert labels_of(container([a, b, a, b]), [1, 1, 1, 0]) == expected, name
        assert_allclose(np.exp(dist.seq_log_density(encode(dist, container([a, b])))), [0.25, 0.75], err_msg=name)
    for name, container in CONTAINERS.items():
        if name not in ("pandas", "pandas index", "pandas frame"):  # these make floats of integers beside a None
            assert labels_of(container([a, None, b, a]), [1, 0, 1, 1]) == expected, name


@pytest.mark.parametrize(
    ("a", "b"),
    [(1, "1"), (True, 2), (2**60 + 1, 2.0**60), (10**400, 10**400 + 1), ((1,), (2,)), ((1, 2), "a"), ("a\0", "a")],
)
def test_labels_of_mixed_and_odd_types(a, b):
    assert labels_of([a, b, a]) == [(type(a), a, 2), (type(b), b, 1)]
    dist = ref.CategoricalDistribution({a: 0.25, b: 0.75})
    assert [dist.density(a), dist.density(b)] == pytest.approx([0.25, 0.75])
    assert {(type(label), label) for label in dist.sampler(0).sample(200)} == {(type(a), a), (type(b), b)}


@pytest.mark.parametrize("times", [DAYS, SPANS])
def test_times_are_labels_in_every_container(times):
    dist = ref.CategoricalDistribution({times[0]: 0.25, times[1]: 0.75})
    for name, container in CONTAINERS.items():
        assert_allclose(np.exp(dist.seq_log_density(encode(dist, container(times[:2])))), [0.25, 0.75], err_msg=name)


def test_times_a_nanosecond_apart_are_not_merged():
    times = np.array([NOW, NOW + 1, NOW], "M8[ns]")
    for data in (times, pd.Series(times)):
        assert [label for _, label, _ in labels_of(data)] == list(data[:2])
    with pytest.raises(ValueError, match="finer than Python's microseconds"):
        labels_of(pl.Series(times))


def test_none_is_a_label_only_where_the_model_has_it():
    dist = ref.CategoricalDistribution({None: 0.25, "a": 0.75})
    assert dist.density(None) == pytest.approx(0.25)
    assert laws.stepped(dist, [None, "a"]).pmap == {None: 0.5, "a": 0.5}
    with pytest.raises(ValueError, match="row 1 of the data is NaN or missing"):
        labels_of(["a", None])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([True, "a", 1], "both True and 1"),
        ([0.0, np.False_], "both False and 0.0"),
        ([{}, "a"], "hashable"),
        ([[1, 2], [3, 4]], "one column"),
        ("abc", "one column"),
    ],
)
def test_labels_that_cannot_be_kept_are_refused(data, message):
    with pytest.raises(ValueError, match=message):
        labels_of(data)


@pytest.mark.filterwarnings("ignore:.*converting a masked element")
@pytest.mark.parametrize("value", [np.timedelta64(3, "ns"), np.ma.masked, pd.NA, "3", 10**400])
def test_one_value_and_one_parameter_are_read_likewise(value):
    accumulator = gathered(DIST, VALUES)
    calls = [DIST.log_density, DIST.components[0].log_density, ref.PoissonDistribution(2).log_density]
    calls += [partial(accumulator.initialize, weight=1.0, rng=rng()), partial(accumulator.initialize, 1.0, rng=rng())]
    calls += [ref.ExponentialDistribution, lambda n: ref.crp_rng(1.0, n, rng())]
    for call in calls:
        with pytest.raises(ValueError, match=r"must|missing|masked"):
            call(value)
