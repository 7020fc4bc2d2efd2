"""Each family by special functions and NumPy's samplers: nothing like the oracle's tables."""

from types import SimpleNamespace

import numpy as np
from scipy import special as sp
from scipy import stats

NODES, WEIGHTS = np.polynomial.legendre.leggauss(60)


def log_poisson(k, mean):
    """Loader's form, whose terms do not cancel."""
    k, mean = np.broadcast_arrays(np.asarray(k, dtype=float), mean)
    ratio = (mean - k) / k
    deviance = k * (ratio - np.where(np.abs(ratio) < 0.5, np.log1p(ratio), np.log(mean) - np.log(k)))
    stirling = np.log(2 * np.pi * k) / 2 + 1 / (12 * k) - 1 / (360 * k**3) + 1 / (1260 * k**5)
    return np.where(k < 50, sp.xlogy(k, mean) - mean - sp.gammaln(k + 1), -deviance - stirling)


def log_binomial(k, rest, p, q):
    n = k + rest
    return log_poisson(k, n * p) + log_poisson(rest, n * q) - log_poisson(n, n)


def log_hypergeometric(k, good, bad, picks):
    p, q = picks / (good + bad), (good + bad - picks) / (good + bad)
    whole = log_binomial(picks, good + bad - picks, p, q)
    return log_binomial(k, good - k, p, q) + log_binomial(picks - k, bad - picks + k, p, q) - whole


def hypergeometric_tails(good, bad, picks):
    mean, low, high = picks * good / (good + bad), max(0, picks - bad), min(picks, good)
    reach = 12 * np.sqrt(min(mean - low, high - mean)) + 60
    counts = np.arange(max(low, int(mean - reach)), min(high, int(mean + reach)) + 1.0)
    masses = np.exp(log_hypergeometric(counts, int(good), int(bad), int(picks)))
    below, above = np.append(0, np.cumsum(masses)), np.append(np.cumsum(masses[::-1])[::-1], 0)
    return lambda k: (below[(index := counts.searchsorted(k, side="right"))], above[index])


def von_mises_tails(x, kappa):
    far = np.minimum(np.pi, np.abs(x) + 12 / np.sqrt(kappa + 1e-9))
    half = (far - np.abs(x))[..., None] / 2
    angles, kappa = np.abs(x)[..., None] + half * (1 + NODES), np.asarray(kappa)[..., None]
    tail = np.sum(half * WEIGHTS * np.exp(-2 * kappa * np.sin(angles / 2) ** 2) / sp.i0e(kappa), axis=-1) / (2 * np.pi)
    return np.where(x < 0, tail, 1 - tail), np.where(x < 0, 1 - tail, tail)


def inverse_gaussian_tails(x, mean, shape):
    z, w = (np.sqrt(shape / x) * (x + side * mean) / mean for side in (-1, 1))
    second = np.exp(-z * z / 2) * sp.erfcx(w / np.sqrt(2)) / 2
    return sp.ndtr(z) + second, sp.ndtr(-z) - second


def inverse_gaussian_draws(rng, n, mean, shape):
    """Michael, Schucany and Haas, from the larger root, which does not cancel."""
    w = mean * rng.standard_normal(n) ** 2 / (2 * shape)
    root = 1 + w + np.sqrt(w * (w + 2))
    return mean * np.where(rng.random(n) * (1 + root) < root, 1 / root, root)


def log_gamma_draws(rng, n, shape):
    return np.log(rng.gamma(shape + 1, size=n)) - rng.standard_exponential(n) / shape


def beta_draws(rng, n, a, b):
    return sp.expit(log_gamma_draws(rng, n, a) - log_gamma_draws(rng, n, b))


def truncated_draws(rng, n, low, high):
    side = np.where(low > -high, -1, 1)
    start, end = (sp.log_ndtr(one) for one in np.sort([side * low, side * high], axis=0))
    u = rng.random(n)
    return np.clip(side * sp.ndtri_exp(np.logaddexp(start + np.log(u), end + np.log1p(-u))), low, high)


def exponent_tails(exponent):
    return -np.expm1(-exponent), np.exp(-exponent)


def law(log_density, tails, draws, support=lambda *_: (0, np.inf), counts=False):
    return SimpleNamespace(log_density=log_density, tails=tails, draws=draws, support=support, counts=counts)


def line(*_):
    return -np.inf, np.inf


LAWS = {
    "gaussian": law(
        lambda x, m, v: -((x - m) ** 2 / v + np.log(2 * np.pi * v)) / 2,
        lambda x, m, v: (sp.ndtr((x - m) / np.sqrt(v)), sp.ndtr((m - x) / np.sqrt(v))),
        lambda rng, n, m, v: rng.normal(m, np.sqrt(v), n),
        line,
    ),
    "lognormal": law(
        lambda x, m, v: np.where(x > 0, LAWS["gaussian"].log_density(np.log(x), m, v) - np.log(x), -np.inf),
        lambda x, m, v: LAWS["gaussian"].tails(np.log(x), m, v),
        lambda rng, n, m, v: rng.lognormal(m, np.sqrt(v), n),
    ),
    "exponential": law(
        lambda x, m: -x / m - np.log(m), lambda x, m: exponent_tails(x / m), lambda rng, n, m: rng.exponential(m, n)
    ),
    "gamma": law(
        lambda x, a, s: np.where(x > 0, log_poisson(a, x / s) + np.log(a) - np.log(x), -np.inf),
        lambda x, a, s: (sp.gammainc(a, x / s), sp.gammaincc(a, x / s)),
        lambda rng, n, a, s: rng.gamma(a, s, n),
    ),
    "weibull": law(
        lambda x, a, s: np.log(a / s) + sp.xlogy(a - 1, x / s) - (x / s) ** a,
        lambda x, a, s: exponent_tails((x / s) ** a),
        lambda rng, n, a, s: s * rng.weibull(a, n),
    ),
    "beta": law(
        lambda x, a, b: np.where(
            x * (1 - x) > 0, log_binomial(a, b, x, 1 - x) + np.log(a * b / (a + b)) - np.log(x * (1 - x)), -np.inf
        ),
        lambda x, a, b: (sp.betainc(a, b, x), sp.betaincc(a, b, x)),
        beta_draws,
        lambda *_: (0, 1),
    ),
    "inverse_gaussian": law(
        lambda x, m, s: np.where(
            x > 0, np.log(s / (2 * np.pi * x**3)) / 2 - s * (x - m) ** 2 / (2 * m * m * x), -np.inf
        ),
        inverse_gaussian_tails,
        inverse_gaussian_draws,
    ),
    "student_t": law(
        lambda x, df: (
            -sp.betaln(df / 2, 0.5)
            - np.log(df) / 2
            - (df + 1) * np.where(np.abs(x) > 1e100, np.log(np.abs(x) / np.sqrt(df)), np.log1p(x * x / df) / 2)
        ),
        lambda x, df: (sp.stdtr(df, x), sp.stdtr(df, -x)),
        lambda rng, n, df: rng.standard_t(df, n),
        line,
    ),
    "pareto": law(
        lambda x, a, s: np.log(a / x) - a * np.log(x / s),
        lambda x, a, s: exponent_tails(a * np.log(x / s)),
        lambda rng, n, a, s: s * (1 + rng.pareto(a, n)),
        lambda a, s: (s, np.inf),
    ),
    "truncated_gaussian": law(
        stats.truncnorm.logpdf,
        lambda x, low, high: (below := _truncated_below(x, low, high), 1 - below),
        truncated_draws,
        lambda low, high: (low, high),
    ),
    "von_mises": law(
        lambda x, kappa: -2 * kappa * np.sin(x / 2) ** 2 - np.log(2 * np.pi * sp.i0e(kappa)),
        von_mises_tails,
        lambda rng, n, kappa: rng.vonmises(0, kappa, n),
        lambda *_: (-np.pi, np.pi),
    ),
    "poisson": law(
        log_poisson,
        lambda k, rate: (_gamma_above(k + 1, rate), 1 - _gamma_above(k + 1, rate)),
        lambda rng, n, rate: rng.poisson(rate, n),
        counts=True,
    ),
    "binomial": law(
        lambda k, trials, p: log_binomial(k, trials - k, p, 1 - p),
        lambda k, trials, p: (sp.betaincc(k + 1, trials - k, p), sp.betainc(k + 1, trials - k, p)),
        lambda rng, n, trials, p: rng.binomial(np.asarray(trials, dtype=int), p, n),
        lambda trials, p: (0, trials),
        counts=True,
    ),
    "negative_binomial": law(
        lambda k, r, p: np.log(r / (r + k)) + log_binomial(r, k, p, 1 - p),
        lambda k, r, p: (sp.betainc(r, k + 1, p), sp.betaincc(r, k + 1, p)),
        lambda rng, n, r, p: _poisson_draws(rng, rng.gamma(r, (1 - p) / p, n)),
        counts=True,
    ),
    "geometric": law(
        lambda k, p: np.log(p) + sp.xlog1py(k - 1, -p),
        lambda k, p: exponent_tails(-sp.xlog1py(k, -p)),
        lambda rng, n, p: rng.geometric(p, n),
        lambda p: (1, np.inf),
        counts=True,
    ),
    "hypergeometric": law(
        log_hypergeometric,
        lambda k, *counts: _hypergeometric(*counts)(k),
        lambda rng, n, *counts: rng.hypergeometric(*(np.asarray(count, dtype=int) for count in counts), n),
        lambda good, bad, picks: (np.maximum(0, picks - bad), np.minimum(picks, good)),
        counts=True,
    ),
}


def _truncated_below(x, low, high):
    side = np.where(low > -high, -1, 1)
    at, start, end = (sp.ndtr(side * one) for one in (x, low, high))
    return (at - start) / (end - start)


def _gamma_above(shape, x):
    """SciPy's series is cut short at large shapes. There the cube root is normal to 0.005 / shape."""
    normal = sp.ndtr(3 * np.sqrt(shape) * (1 - 1 / (9 * shape) - np.cbrt(x / shape)))
    return np.where(shape > 1e5, normal, sp.gammaincc(shape, x))


def _poisson_draws(rng, rates):
    """NumPy's acceptance test cancels at huge rates. There a count is normal to 1e-6."""
    normal = np.round(rates + np.sqrt(rates) * rng.standard_normal(len(rates)))
    return np.where(rates > 1e10, normal, rng.poisson(np.minimum(rates, 1e10)))


_tables = {}


def _hypergeometric(*counts):
    if counts not in _tables:
        _tables.clear()
        _tables[counts] = hypergeometric_tails(*counts)
    return _tables[counts]


def _in_order(values):
    """Doubles as integers in the same order, and back."""
    return np.where(values < 0, np.iinfo(np.int64).min - values, values)


def least_double(reached, low, high, largest=np.inf):
    """By halving the doubles between two ends."""
    ends = (np.nextafter(low, -np.inf), high)
    low, high = (_in_order(np.clip(end, -largest, largest, dtype=float).view(np.int64)) for end in ends)
    while (low + 1 < high).any():
        middle = np.where(low + 1 < high, (low >> 1) + (high >> 1) + (low & high & 1), high)
        passed = reached(_in_order(middle).view(float))
        low, high = np.where(passed | (middle == high), low, middle), np.where(passed, middle, high)
    return _in_order(high).view(float)


def operations(name):
    one = LAWS[name]

    def log_density(x, *parameters):
        low, high = one.support(*parameters)
        return np.where((x >= low) & (x <= high), one.log_density(x, *parameters), -np.inf)

    def tails(x, *parameters):
        low, high = one.support(*parameters)
        below, above = one.tails(np.clip(np.floor(x) if one.counts else x, low, high), *parameters)
        before, after = (x < low) | ((x == low) & (not one.counts)), x >= high
        return np.where(before, 0, np.where(after, 1, below)), np.where(before, 1, np.where(after, 0, above))

    def ppf(q, *parameters):
        low, high = (end + 0 * q for end in one.support(*parameters))
        found = least_double(lambda x: tails(x, *parameters)[0] >= q, low, high, 1e150)
        return np.where(q == 0, low, np.where(q == 1, high, found))

    kind = "pmf" if one.counts else "pdf"
    return {
        f"{name}_rng": lambda *given: one.draws(given[-1], given[-2], *given[:-2]),
        f"{name}_log{kind}": log_density,
        f"{name}_{kind}": lambda *given: np.exp(log_density(*given)),
        f"{name}_cdf": lambda *given: tails(*given)[0],
        f"{name}_sf": lambda *given: tails(*given)[1],
        f"{name}_ppf": ppf,
    }


OPERATIONS = {operation: function for name in LAWS for operation, function in operations(name).items()}
