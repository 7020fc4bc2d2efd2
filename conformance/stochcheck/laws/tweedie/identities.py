"""The functions against each other. Each side may use its whole tolerance, so these allow the sum."""

import numpy as np
from numpy.polynomial.legendre import leggauss

from stochcheck.families.tweedie import Tweedie
from stochcheck.laws.common.functions import LEVELS, affordable
from stochcheck.laws.tweedie.cases import CORE
from stochcheck.laws.tweedie.law import law
from stochcheck.spec import Choice, Claims, Subject, close, numbers

SOME = CORE.but(density=0.2)
SCALED = ("tweedie_logpdf", "tweedie_cdf", "tweedie_sf")


@law.numerical(SOME, "tweedie_cdf", "tweedie_sf", formula="F(y) + S(y) = 1", oracle=False)
def complement(subject: Subject, mu: float, phi: float, p: float) -> Claims:
    """The distribution and survival functions sum to 1."""
    right = Tweedie(mu, phi, p)
    y = right.points()
    total = numbers(subject.tweedie_cdf(y, mu, phi, p), y.shape) + numbers(subject.tweedie_sf(y, mu, phi, p), y.shape)
    yield close("their sum", total, np.ones_like(y), scale=2, conditioning=2 * right.conditioning(y), at={"y": y})


@law.numerical(SOME, "tweedie_cdf", "tweedie_ppf", formula="F(Q(q)) = q, for q above the atom", oracle=False)
def round_trip(subject: Subject, mu: float, phi: float, p: float) -> Claims:
    """The distribution function undoes the quantile."""
    right = Tweedie(mu, phi, p)
    atom = right.tails(np.array([right.floor(subject.precision)]))[0]
    q = np.minimum(atom + (1 - atom) * affordable(LEVELS, right), right.highest_level(subject.precision))
    y = numbers(subject.tweedie_ppf(q, mu, phi, p), q.shape)
    conditioning = 2 * right.conditioning(np.minimum(y, right.near_quantiles(np.array(1 - 1e-9))))
    infinite = y == np.inf  # No distribution function need take that. `ppf` judges whether it is right.
    reached = np.where(infinite, 1.0, numbers(subject.tweedie_cdf(np.where(infinite, mu, y), mu, phi, p), q.shape))
    yield close("F(Q(q))", reached, q, scale=2, conditioning=conditioning, at={"q": q})


@law.numerical(SOME, "tweedie_logpdf", "tweedie_cdf", formula="F(b) - F(a) = integral of f from a to b", oracle=False)
def integral(subject: Subject, mu: float, phi: float, p: float) -> Claims:
    """The density integrates to the rise of the distribution function."""
    right = Tweedie(mu, phi, p)
    centre = float(right.near_quantiles(np.array(0.8)))
    # Within half a deviation of one Gamma term, and a quarter of the way to 0, twelve nodes are exact to 1e-15.
    reach = min(np.sqrt(centre * right.scale) / 2, centre / 4)
    nodes, weights = leggauss(12)
    y, ends = centre + reach * nodes, centre + reach * np.array([-1.0, 1.0])
    logs = numbers(subject.tweedie_logpdf(y, mu, phi, p), y.shape)
    rise = np.diff(numbers(subject.tweedie_cdf(ends, mu, phi, p), ends.shape))[0]
    scale = 2 + np.maximum(1, np.abs(right.logpdf(y))).max()
    area = reach * weights @ np.exp(logs)
    yield close(
        "the density's integral",
        area,
        np.nan_to_num(rise, nan=-1.0),
        scale=scale,
        conditioning=3 * right.conditioning(ends)[1],
    )


@law.numerical(
    SOME.but(operation=Choice(SCALED, declinable=True)),
    *SCALED,
    formula="c Y ~ Tweedie(c mu, c^(2-p) phi, p)",
    oracle=False,
)
def scaling(subject: Subject, operation: str, mu: float, phi: float, p: float) -> Claims:
    """A change of units changes only the mean and the dispersion."""
    right, factor = Tweedie(mu, phi, p), 64.0 if mu < 1e3 else 1 / 64
    y = right.points()
    before = numbers(subject.call(operation, y, mu, phi, p), y.shape)
    after = numbers(subject.call(operation, factor * y, factor * mu, factor ** (2 - p) * phi, p), y.shape)
    scale, conditioning = np.full_like(y, 2.0), right.conditioning(y)
    if operation == "tweedie_logpdf":
        logs = right.logpdf(y)
        scale, conditioning = 2 * np.maximum(1, np.abs(logs)) + abs(np.log(factor)), right.log_conditioning(y, logs)
        after = after + np.where(y > 0, np.log(factor), 0)
    yield close(f"{operation} in other units", after, before, scale=scale, conditioning=2 * conditioning, at={"y": y})
