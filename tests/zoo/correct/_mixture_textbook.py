"""All ten families by their textbook formulas, in one precision throughout, with running sums.

At 0 the Gamma, Weibull and exponential densities are their limits from above. The Weibull and Tweedie steps only climb.
"""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import digamma, gammaln, polygamma, xlog1py, xlogy

FIXED = ("family", "trials")


def total(values):
    """Along the first axis, one term at a time."""
    return np.cumsum(values, axis=0)[-1]


def log_sum(terms):
    peak = np.nan_to_num(terms.max(axis=0), posinf=0, neginf=0)
    return peak + np.log(total(np.exp(terms - peak)))


def jumps(mu, phi, p):
    return mu ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)


def gaussian(x, mean, variance):
    return -np.log(2 * np.pi * variance) / 2 - (x - mean) ** 2 / (2 * variance)


def gamma(x, shape, scale):
    return xlogy(shape - 1, x) - x / scale - gammaln(shape) - shape * np.log(scale)


def poisson(x, rate):
    return xlogy(x, rate) - rate - gammaln(x + 1)


def binomial(x, trials, p):
    n = x.dtype.type(trials)
    logs = gammaln(n + 1) - gammaln(x + 1) - gammaln(n - x + 1) + xlogy(x, p) + xlogy(n - x, 1 - p)
    return np.where(x <= n, logs, -np.inf)


def tweedie(x, mu, phi, p):
    rate, shape, scale = jumps(mu, phi, p)
    likeliest = np.abs(x) ** (2 - p) / (phi * (2 - p))
    reach = np.ceil(7 * np.sqrt(likeliest.max()) + 12)
    n = np.maximum(np.floor(likeliest) - reach, 1) + np.arange(2 * reach, dtype=x.dtype)[:, None]
    return np.where(x == 0, -rate, log_sum(poisson(n, rate) + gamma(x, n * shape, scale)))


SCORES = {
    "gaussian": gaussian,
    "exponential": lambda x, mean: -np.log(mean) - x / mean,
    "gamma": gamma,
    "lognormal": lambda x, log_mean, log_variance: np.where(
        x > 0, gaussian(np.log(x), log_mean, log_variance) - np.log(x), -np.inf
    ),
    "weibull": lambda x, shape, scale: np.log(shape / scale) + xlogy(shape - 1, x / scale) - (x / scale) ** shape,
    "tweedie": tweedie,
    "poisson": poisson,
    "geometric": lambda x, p: np.where(x >= 1, xlog1py(x - 1, -p) + np.log(p), -np.inf),
    "binomial": binomial,
    "categorical": lambda x, probabilities: np.log((x[:, None] == np.arange(len(probabilities))) @ probabilities),
}


def score(c, x):
    logs = SCORES[c["family"]](x, **{name: c[name] for name in c if name != "family"})
    assert logs.dtype == x.dtype
    return logs if c["family"] == "gaussian" else np.where(x < 0, -np.inf, logs)


def draw(c, n, rng, real):
    uniform = np.maximum(rng.random(n, dtype=real), np.finfo(real).eps / 4)
    match c["family"]:
        case "gaussian":
            return c["mean"] + np.sqrt(c["variance"]) * rng.standard_normal(n, dtype=real)
        case "lognormal":
            return np.exp(c["log_mean"] + np.sqrt(c["log_variance"]) * rng.standard_normal(n, dtype=real))
        case "exponential":
            return -c["mean"] * np.log(uniform)
        case "weibull":
            return c["scale"] * (-np.log(uniform)) ** (1 / c["shape"])
        case "gamma":
            return c["scale"] * rng.standard_gamma(c["shape"] + 1, n, dtype=real) * uniform ** (1 / c["shape"])
        case "tweedie":
            rate, shape, scale = jumps(c["mu"], c["phi"], c["p"])
            return scale * rng.standard_gamma(shape * real(rng.poisson(rate, n)), dtype=real)
        case "poisson":
            return rng.poisson(c["rate"], n)
        case "geometric":
            return 1 + np.floor(np.log(uniform) / np.log1p(-c["p"]))
        case "binomial":
            return rng.binomial(c["trials"], c["p"], n)
    return pick(c["probabilities"], uniform)


def pick(chances, uniform):
    cumulative = np.cumsum(chances)
    return np.searchsorted(cumulative / cumulative[-1], uniform, side="right")


def best(candidates, x, average):
    """The first of the likeliest. One that cannot be scored is passed over."""
    return max(candidates, key=lambda c: np.nan_to_num(average(score(c, x)), nan=-np.inf))


def moved(c, x, average, step):
    """With a step in the logarithm of the Weibull shape or the Tweedie dispersion, and the best other parameter."""
    factor = x.dtype.type(np.exp(step))
    if c["family"] == "tweedie":
        return c | {"mu": average(x), "phi": c["phi"] * factor}
    shape = c["shape"] * factor
    return c | {"shape": shape, "scale": x.max() * average((x / x.max()) ** shape) ** (1 / shape)}


def newton(c, x, average):
    """Half a Newton step, or less if that loses."""
    h = x.dtype.type(0.1)
    low, middle, high = (average(score(moved(c, x, average, side * h), x)) for side in (-1, 0, 1))
    step = np.clip(h * (high - low) / (2 * abs(low - 2 * middle + high) + 1e-6), -2, 2)
    return best([c, *(moved(c, x, average, step / by) for by in (2, 8))], x, average)


def moments(c, x, average):
    """Match moments, or go part of the way there, unless that loses."""
    mean = average(x)
    variance = average((x - mean) ** 2)
    if c["family"] == "tweedie":
        matched = {"mu": mean, "phi": variance / mean ** c["p"]}
    else:
        shape = (variance / mean**2) ** -0.543
        matched = {"shape": shape, "scale": mean / np.exp(gammaln(1 + 1 / shape))}
    tried = [{name: c[name] ** (1 - part) * matched[name] ** part for name in matched} for part in (1, 0.5, 0.25)]
    return best([c, *(c | one for one in tried)], x, average)


def search(c, x, average):
    """Brent's method on the Weibull shape or the Tweedie dispersion, which sees only rounded likelihoods."""
    found = minimize_scalar(lambda step: -float(average(score(moved(c, x, average, step), x))), bounds=(-2, 2))
    return best([c, moved(c, x, average, found.x)], x, average)


def fit(c, x, r, climb):
    x, r = x[r > 0], r[r > 0]
    if not len(x):
        return c

    def average(values):
        return total(r * values) / total(r)

    mean = average(x)
    match c["family"]:
        case "gaussian":
            return c | {"mean": mean, "variance": average((x - mean) ** 2)}
        case "lognormal":
            log_mean = average(np.log(x))
            return c | {"log_mean": log_mean, "log_variance": average((np.log(x) - log_mean) ** 2)}
        case "gamma":
            gap = np.log(mean) - average(np.log(x))
            shape = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
            for _ in range(4):
                slope = x.dtype.type(1 / float(shape) - polygamma(1, float(shape)))
                shape -= (np.log(shape) - digamma(shape) - gap) / slope
            return c | {"shape": shape, "scale": mean / shape}
        case "weibull" | "tweedie":
            return climb(c, x, average)
        case "categorical":
            return c | {"probabilities": np.array([average(x == k) for k in range(len(c["probabilities"]))])}
        case "geometric":
            return c | {"p": 1 / mean}
        case "binomial":
            return c | {"p": mean / c["trials"]}
    return c | {{"exponential": "mean", "poisson": "rate"}[c["family"]]: mean}


def rounded(c, real):
    return {name: c[name] if name in FIXED else real(c[name]) for name in c}


def operations(real, climb):
    def read(model):
        return [rounded(c, real) for c in model["components"]]

    def terms(model, x):
        return np.array([score(c, real(x)) for c in read(model)]) + np.log(real(model["weights"]))[:, None]

    def mixture_log_density(model, x):
        return log_sum(terms(model, x))

    def mixture_posterior(model, x):
        logs = terms(model, x)
        return np.exp(logs - log_sum(logs)).T

    def mixture_rng(model, n, rng):
        labels, values = pick(real(model["weights"]), rng.random(n, dtype=real)), np.empty(n, real)
        for k, c in enumerate(read(model)):
            values[labels == k] = draw(c, np.sum(labels == k), rng, real)
        return values

    def mixture_em_step(model, x, weights):
        shares = mixture_posterior(model, x) * real(weights)[:, None]
        components = [fit(c, real(x), r, climb) for c, r in zip(read(model), shares.T, strict=True)]
        return {"weights": total(shares) / total(real(weights)), "components": components}

    functions = (mixture_log_density, mixture_posterior, mixture_rng, mixture_em_step)
    return {function.__name__: np.errstate(all="ignore")(function) for function in functions}
