"""Values that differ only by rounding are one value, and an honest narrow cluster is not."""

import numpy as np
import pytest

import stochref as ref
from stochref import HeterogeneousMixtureEstimator as MixtureEstimator
from stochref import fit, mixture_em_step, mixture_object

from . import laws
from .laws import describe, law, mix

FAMILIES = [laws.GAUSSIAN, laws.GAMMA, laws.LOGNORMAL, laws.WEIBULL, laws.TWEEDIE]
ROUNDED = np.repeat([3.3, 1.1 + 2.2], 200)
TWO_GAUSSIANS = MixtureEstimator([ref.GaussianEstimator(), ref.GaussianEstimator()])


def ordinary(rows=600):
    return np.random.default_rng(0).gamma(9, 1, rows)


def pair(component):
    return mixture_object(mix(component, component)).estimator()


@pytest.mark.parametrize("scale", [1, 2.0**-100, 2.0**100])
@pytest.mark.parametrize("component", FAMILIES, ids=describe)
def test_values_that_differ_by_rounding_are_a_collapse(component, scale):
    with pytest.raises(ref.CollapseError, match=r"component .* collapsed"):
        fit(np.append(ordinary(), ROUNDED) * scale, pair(component))


@pytest.mark.parametrize("component", FAMILIES, ids=describe)
def test_a_plain_step_refuses_them_too(component):
    with pytest.raises(ref.CollapseError, match=r"component 0.* collapsed"):
        mixture_em_step(mix(component), ROUNDED)


@pytest.mark.parametrize("rows", [600, 6000])
@pytest.mark.parametrize(
    "values",
    [
        ROUNDED - 3.3,
        ROUNDED - 3.29,
        np.repeat([3.3, np.float32(3.3), np.float32(1.1) + np.float32(2.2)], 150).astype(np.float32),
        np.repeat([1e9 + 3.3, np.nextafter(1e9 + 3.3, 0)], 200) - 1e9,
        np.repeat([3.0, np.full(1000, 0.003).cumsum()[-1]], 200),
    ],
    ids=["centred", "nearly centred", "single precision", "offset removed", "a long sum"],
)
def test_rounding_from_another_scale_is_a_collapse(values, rows):
    assert np.ptp(values) > 0
    x = np.append(ordinary(rows), np.tile(values, rows // 600))
    start = mixture_object(mix(law("gaussian", mean=float(values[0]), variance=0.01), laws.GAUSSIAN))
    for options in ({}, {"start": start}):
        with pytest.raises(ref.CollapseError, match="collapsed"):
            fit(x, TWO_GAUSSIANS, **options)


def test_rounding_at_a_large_offset_or_at_zero_is_a_collapse():
    with pytest.raises(ref.CollapseError):
        fit(np.append(ordinary() + 1e9, np.repeat([1e9, np.nextafter(1e9, 0)], 200)), TWO_GAUSSIANS)
    with pytest.raises(ref.CollapseError, match="exponential"):
        fit(np.append(ordinary(), np.repeat([0, 0.1 + 0.2 - 0.3], 200)), pair(laws.EXPONENTIAL))


def test_a_large_pile_within_the_data_is_not_passed_over():
    """Two wide Gaussians are a maximum here too, but they describe nothing."""
    x = np.append(np.random.default_rng(0).normal(3, 1, 600), ROUNDED)
    with pytest.raises(ref.CollapseError, match=r"value 3\.3 has 40% of the data"):
        fit(x, TWO_GAUSSIANS)
    start = mixture_object(mix(laws.GAUSSIAN, laws.GAUSSIAN))
    assert fit(x, start.estimator(1.0)).stopped == "converged"


def test_a_small_pile_is_a_collapse_only_if_no_start_avoids_it():
    x = np.random.default_rng(0).normal([0, 8], 1, (800, 2)).ravel()
    model = fit(np.append(x, ROUNDED[::10]), TWO_GAUSSIANS).model
    assert sorted(leaf.mu for leaf in model.components) == pytest.approx([0, 8], abs=0.3)
    with pytest.raises(ref.CollapseError, match="value -999 has 2%"):
        fit(np.append(x[::2], [-999] * 20), TWO_GAUSSIANS)


def narrow_deviation(x, estimator):
    model = fit(x, estimator).model
    shares = model.seq_posterior(laws.encode(model, x))[:, model.w.argmin()]
    return np.sqrt(np.cov(x - x[-1], aweights=shares))


@pytest.mark.parametrize("component", FAMILIES, ids=describe)
def test_an_honest_narrow_cluster_is_fitted(component):
    x = np.append(ordinary(), np.random.default_rng(1).normal(3.3, 1e-10, 400))
    assert narrow_deviation(x, pair(component)) == pytest.approx(x[600:].std(), rel=0.01)


@pytest.mark.parametrize(
    ("centre", "deviation", "decimals"), [(0, 1e-20, 99), (3.3, 1e-13, 99), (3.3, 1e-9, 9), (1.7e15, 3, 0)]
)
def test_a_narrow_cluster_may_be_tiny_or_recorded_to_few_digits(centre, deviation, decimals):
    narrow = np.random.default_rng(1).normal(centre, deviation, 400).round(decimals)
    x = np.append(centre + ordinary() * max(1, 100 * deviation), narrow)
    assert narrow_deviation(x, TWO_GAUSSIANS) == pytest.approx((narrow - narrow[0]).std(), rel=0.01, abs=0)
