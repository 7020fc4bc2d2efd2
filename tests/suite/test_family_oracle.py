"""The tables against mpmath's special functions, which share no method with them."""

import math

import mpmath as mp
import numpy as np
import pytest

from stochcheck.families.beta import Beta
from stochcheck.families.binomial import Binomial
from stochcheck.families.exponential import Exponential
from stochcheck.families.gamma import Gamma
from stochcheck.families.gaussian import Gaussian
from stochcheck.families.geometric import Geometric
from stochcheck.families.hypergeometric import Hypergeometric
from stochcheck.families.inverse_gaussian import InverseGaussian
from stochcheck.families.lognormal import Lognormal
from stochcheck.families.negative_binomial import NegativeBinomial
from stochcheck.families.pareto import Pareto
from stochcheck.families.poisson import Poisson
from stochcheck.families.student_t import StudentT
from stochcheck.families.truncated_gaussian import TruncatedGaussian
from stochcheck.families.von_mises import VonMises
from stochcheck.families.weibull import Weibull
from stochcheck.spec import Abstain

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def beta(a, b, x):
    """By the series in x, on the side where it converges quickly."""
    if x > (a + 1) / (a + b + 2):
        return 1 - beta(b, a, 1 - x)
    return x**a * (1 - x) ** b / a / mp.beta(a, b) * mp.hyp2f1(a + b, 1, a + 1, x, maxterms=10**7)


def gamma(a, x):
    return x**a * mp.exp(-x) / mp.gamma(a + 1) * mp.hyp1f1(1, a + 1, x, maxterms=10**7)


def von_mises(x, kappa):
    terms = (mp.besseli(j, kappa) * mp.sin(j * x) / j for j in range(1, 70))
    return (x + mp.pi) / (2 * mp.pi) + mp.fsum(terms) / mp.pi / mp.besseli(0, kappa)


def hypergeometric(k, good, bad, picks):
    counts = range(int(max(0, picks - bad)), int(k) + 1)
    return mp.fsum(mp.binomial(good, j) * mp.binomial(bad, picks - j) for j in counts) / mp.binomial(good + bad, picks)


def inverse_gaussian(x, mean, shape):
    root = mp.sqrt(shape / x)
    return mp.ncdf(root * (x / mean - 1)) + mp.exp(2 * shape / mean) * mp.ncdf(-root * (x / mean + 1))


def student(x, df):
    tail = beta(df / 2, mp.mpf(0.5), df / (df + x * x)) / 2
    return tail if x < 0 else 1 - tail


def normal(x):
    return mp.ncdf(x) if mp.isfinite(x) else int(x > 0)


BELOW = {
    Gaussian: lambda x, mean, variance: mp.ncdf(x, mean, mp.sqrt(variance)),
    Lognormal: lambda x, mean, variance: mp.ncdf(mp.log(x), mean, mp.sqrt(variance)),
    Exponential: lambda x, mean: -mp.expm1(-x / mean),
    Gamma: lambda x, shape, scale: gamma(shape, x / scale),
    Weibull: lambda x, shape, scale: -mp.expm1(-((x / scale) ** shape)),
    Beta: lambda x, a, b: beta(a, b, x),
    InverseGaussian: inverse_gaussian,
    StudentT: student,
    Pareto: lambda x, shape, scale: 1 - (scale / x) ** shape,
    TruncatedGaussian: lambda x, low, high: (normal(x) - normal(low)) / (normal(high) - normal(low)),
    VonMises: von_mises,
    Poisson: lambda k, rate: 1 - gamma(k + 1, rate),
    Binomial: lambda k, trials, p: 1 - beta(k + 1, trials - k, p) if k < trials else mp.mpf(1),
    NegativeBinomial: lambda k, successes, p: beta(successes, k + 1, p),
    Geometric: lambda k, p: 1 - (1 - p) ** k,
    Hypergeometric: hypergeometric,
}

MEMBERS = [
    *(Gaussian(0.0, 1.0), Gaussian(1e3, 1e-12), Lognormal(-14.0, 1e-12), Lognormal(3.0, 1e3), Exponential(1e-6)),
    *(Gamma(1e-3, 1e6), Gamma(2.0, 1.0), Gamma(1e5, 1e-6), Gamma(1e-17, 1.0), Weibull(0.1, 3.0), Weibull(1e6, 1e6)),
    *(Beta(1e-3, 1e-3), Beta(2.0, 5.0), Beta(1e4, 1e-3), Beta(0.5, 1e4), Beta(3e3, 5e3), Beta(1e-17, 1.0)),
    *(InverseGaussian(1e6, 1e-3), InverseGaussian(1e-6, 1e6), InverseGaussian(1.0, 2.0)),
    *(StudentT(0.1), StudentT(5.0), StudentT(1e4), Pareto(0.1, 1e-6), Pareto(1e6, 3.0), VonMises(0.0), VonMises(4.0)),
    *(TruncatedGaussian(*ends) for ends in ((30.0, 30.001), (-math.inf, -30.0), (-30.0, math.inf), (-5.0, 0.0))),
    *(Poisson(1e-9), Poisson(3.0), Poisson(150.0), Poisson(6e4), Poisson(1e5), Geometric(1e-9), Geometric(0.03)),
    *(Binomial(1, 0.3), Binomial(81, 0.5), Binomial(10**4, 5e-4), Binomial(10**5, 1 - 1e-9), Binomial(10**17, 5e-17)),
    *(NegativeBinomial(1e-3, 1e-4), NegativeBinomial(3.0, 0.02), NegativeBinomial(2.0, 0.3)),
    *(Hypergeometric(7, 13, 6), Hypergeometric(300, 200, 450), Hypergeometric(10**8, 40, 3 * 10**7)),
]


@pytest.mark.parametrize("member", MEMBERS, ids=str)
def test_each_tail_is_right_in_relative_terms(member):
    x = np.concatenate([member.points()[::3], *(member.at_exponents(np.array([40.0, 500]), side) for side in (-1, 1))])
    below, above = member.tails(x)
    with mp.workdps(330):
        exact = [BELOW[type(member)](mp.mpf(value), *map(mp.mpf, member.parameters)) for value in x.tolist()]
        smaller = np.array([float(min(value, 1 - value)) for value in exact])
    # A tenth of the strict tolerance, or one rounding of the inputs, which a subject gets 64 of.
    allowed = np.maximum(1e-11, 2.0**-52 * member.relative_tail_conditioning(x, smaller))
    assert np.all(np.abs(np.minimum(below, above) - smaller) <= allowed * smaller + 1e-300)


@pytest.mark.parametrize(
    ("member", "x", "right"),
    [
        (Poisson(1e11), 1e11, -13.5831565446728),
        (Poisson(5e15), 5e15, -18.9930456868771),
        (Poisson(150.0), 150.0, math.log(0.0325554094568366)),
    ],
)
def test_the_log_probability_does_not_cancel(member, x, right):
    assert member.logpdf(np.array([x]))[0] == pytest.approx(right, rel=1e-14)


def test_a_tiny_beta_has_almost_nothing_in_the_middle():
    assert np.diff(Beta(1e-3, 1e-3).tails(np.array([0.4, 0.6]))[0])[0] == pytest.approx(0.000405, rel=2e-3)


def test_a_formula_that_is_not_normalised_is_never_used():
    class Doubled(Exponential):
        @staticmethod
        def formula(mean):
            return lambda x: -x / mean

    with pytest.raises(Abstain, match="the density sums to 2"):
        Doubled(2.0).tails(np.array([1.0]))


def test_the_tolerance_follows_from_the_formula():
    # The log-density's slope is 1 - x / mean in log(mean), and x / mean in log(x).
    x = np.array([2.0, 40.0])
    found = Exponential(2.0).conditioning(x)
    assert np.all((found >= np.abs(1 - x / 2) + x / 2) & (found < [3, 45]))
