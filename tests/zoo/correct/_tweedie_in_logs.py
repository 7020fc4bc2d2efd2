"""The Poisson mixture of Gammas, with parameters, terms and draws all made through their logarithms."""

import numpy as np
from scipy import special


def operations(real):
    def tweedie_params(mu, phi, p):
        log_mu, log_phi, p = np.log(real(mu)), np.log(real(phi)), real(p)
        rate = np.exp((2 - p) * log_mu - log_phi - np.log(2 - p))
        return rate, 1 / (p - 1) - 1, np.exp(log_phi + np.log(p - 1) + (p - 1) * log_mu)

    def tweedie_mean_var(mu, phi, p):
        rate, shape, scale = tweedie_params(mu, phi, p)
        return {"mean": rate * shape * scale, "var": rate * shape * (shape + 1) * scale**2}

    def terms(likeliest, rate):
        """The numbers of jumps that matter, and the log of each one's probability."""
        reach = 9 * float(likeliest) ** 0.5 + 20
        jumps = np.arange(max(1, int(likeliest - reach)), int(likeliest + reach), dtype=real)
        return jumps, jumps * np.log(rate) - rate - special.gammaln(jumps + 1)

    def logpdf(y, rate, shape, scale):
        if y <= 0:
            return -np.inf if y else -rate
        jumps, logs = terms(rate * (y / (rate * shape * scale)) ** (shape / (shape + 1)), rate)
        k = jumps * shape
        logs += (k - 1) * np.log(y) - y / scale - k * np.log(scale) - special.gammaln(k)
        return logs.max() + np.log(np.exp(logs - logs.max()).sum())

    def sf(y, rate, shape, scale):
        jumps, logs = terms(rate, rate)
        return np.exp(logs) @ special.gammaincc(jumps * shape, y / scale)

    def by_row(function):
        def operation(at, *law):
            rows = np.column_stack(np.broadcast_arrays(real(at), *tweedie_params(*law)))
            distinct, places = np.unique(rows, axis=0, return_inverse=True)
            return real([function(*row) for row in distinct])[places.ravel()]

        return operation

    def tweedie_rng(mu, phi, p, n, rng):
        rate, shape, scale = tweedie_params(mu, phi, p)
        own = np.random.Philox(rng.integers(2**63, size=2))
        sizes, counts = np.random.Generator(own.jumped()), np.random.Generator(own)
        k = real(counts.poisson(rate, n)) * shape
        with np.errstate(all="ignore"):
            logs = np.log(sizes.standard_gamma(k + 1, dtype=real)) + np.log(sizes.random(n, dtype=real)) / k
            return np.exp(logs + np.log(scale))

    return {
        "tweedie_params": tweedie_params,
        "tweedie_mean_var": tweedie_mean_var,
        "tweedie_logpdf": by_row(logpdf),
        "tweedie_sf": by_row(sf),
        "tweedie_rng": tweedie_rng,
    }
