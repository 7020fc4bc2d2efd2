"""Dunn and Smyth's series as printed, for scalars only, refusing whatever lies outside the core ranges.

The Poisson weights are not normalised, and a quantile is bracketed by doubling, so its level must be reachable.
"""

import numpy as np
from scipy import optimize, special


def operations(real):
    def rounded(mu, phi, p):
        mu, phi, p = float(mu), float(phi), float(p)
        rate = round(mu ** (2 - p) / (phi * (2 - p)), 5)
        if not (1e-3 <= mu <= 1e6 and 1.01 <= p <= 1.99 and 0.01 <= rate <= 1e4 + 1e-4):
            raise ValueError("outside the supported range")
        return real(mu), real(phi), real(p)

    def near(count):
        reach = 9 * float(count) ** 0.5 + 20
        return np.arange(max(1, int(count - reach)), int(count + reach), dtype=real)

    def each(function, values):
        distinct, places = np.unique(real(values), return_inverse=True)
        return real([function(value) for value in distinct])[places]

    def tweedie_logpdf(y, mu, phi, p):
        mu, phi, p = rounded(mu, phi, p)
        a, theta, kappa = (2 - p) / (1 - p), mu ** (1 - p) / (1 - p), mu ** (2 - p) / (2 - p)

        def at(y):
            if y <= 0:
                return -np.inf if y else -kappa / phi
            j = near(y ** (2 - p) / (phi * (2 - p)))
            z = -a * np.log(y) + a * np.log(p - 1) - (1 - a) * np.log(phi) - np.log(2 - p)
            series = np.logaddexp.reduce(j * z - special.gammaln(1 + j) - special.gammaln(-a * j))
            return series - np.log(y) + (y * theta - kappa) / phi

        return each(at, y)

    def distribution(mu, phi, p):
        mu, phi, p = rounded(mu, phi, p)
        rate, shape, scale = mu ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)
        j = near(rate)
        weights = np.exp(j * np.log(rate) - rate - special.gammaln(j + 1))
        return lambda y: np.exp(-rate) + np.cumsum(weights * special.gammainc(j * shape, real(y) / scale))[-1]

    def tweedie_ppf(q, mu, phi, p):
        cdf, least = distribution(mu, phi, p), float(np.log(np.finfo(real).tiny))

        def at(q):
            if cdf(np.exp(least)) >= q:
                return 0
            high = np.log(mu)
            while cdf(np.exp(high)) < q:
                if (high := high + np.log(2)) > 50:
                    raise ArithmeticError("no bracket holds the quantile")
            return np.exp(optimize.brentq(lambda t: cdf(np.exp(t)) - q, least, high, xtol=1e-14, maxiter=500))

        return each(at, q)

    return {
        "tweedie_logpdf": tweedie_logpdf,
        "tweedie_cdf": lambda y, *law: each(distribution(*law), y),
        "tweedie_sf": lambda y, *law: 1 - each(distribution(*law), y),
        "tweedie_ppf": tweedie_ppf,
    }
