"""The Tweedie series as they are defined, term by term, in 50-digit arithmetic."""

import itertools

import mpmath

mp = mpmath.mp.clone()
mp.dps = 50
NEGLIGIBLE = mp.mpf("1e-22")


def dispersion(mu, rate, p):
    """The phi that gives this Poisson rate."""
    return mu ** (2 - p) / (rate * (2 - p))


def tweedie_params(mu, phi, p):
    mu, phi, p = mp.mpf(mu), mp.mpf(phi), mp.mpf(p)
    return mu ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)


def poisson_mixture(factor, rate, start):
    """The sum of P(N = j) factor(j) over j >= 1, outwards from `start` until the terms die away."""
    start, total = max(1, int(start)), mp.zero
    for counts in (itertools.count(start), range(start - 1, 0, -1)):
        previous = mp.zero
        for j in counts:
            term = mp.exp(j * mp.log(rate) - rate - mp.loggamma(j + 1)) * factor(j)
            total += term
            if term < min(previous, NEGLIGIBLE * total):
                break
            previous = term
    return total


def tweedie_logpdf(y, mu, phi, p):
    rate, shape, scale = tweedie_params(mu, phi, p)
    x = y / scale

    def gamma_density(j):
        return mp.exp(j * shape * mp.log(x) - x - mp.loggamma(j * shape)) / y

    return float(mp.log(poisson_mixture(gamma_density, rate, tweedie_params(y, phi, p)[0])))


def gamma_tails(shape, x):
    """Both tails of Gamma(shape) at x. mpmath's `gammainc` gives up on large shapes."""
    lead = mp.exp(shape * mp.log(x) - x - mp.loggamma(shape))
    if x < shape + 9 * mp.sqrt(shape) + 30:  # the complement keeps 20 of the 50 digits
        lower = lead / shape * mp.hyp1f1(1, shape + 1, x, maxterms=10**7)
        return lower, 1 - lower
    fraction = mp.zero
    for n in range(30, 0, -1):
        fraction = n * (shape - n) / (x + 2 * n + 1 - shape + fraction)
    upper = lead / (x + 1 - shape + fraction)
    return 1 - upper, upper


def tweedie_tail(y, mu, phi, p, upper):
    rate, shape, scale = tweedie_params(mu, phi, p)
    start = (max if upper else min)(rate, tweedie_params(y, phi, p)[0])
    tail = poisson_mixture(lambda j: gamma_tails(j * shape, y / scale)[upper], rate, start)
    return float(tail if upper else tail + mp.exp(-rate))
