"""All ten families from scipy.stats and the textbook, with a class API whose statistic is simply the weighted rows.

Its Weibull and Tweedie steps only climb: each tries three values of one parameter, with the best of the other.
"""

import copy
import heapq
import itertools

import numpy as np
from scipy import optimize, special, stats

SCIPY = {
    "gaussian": lambda c: (stats.norm, c["mean"], c["variance"] ** 0.5),
    "exponential": lambda c: (stats.expon, 0, c["mean"]),
    "gamma": lambda c: (stats.gamma, c["shape"], 0, c["scale"]),
    "lognormal": lambda c: (stats.lognorm, c["log_variance"] ** 0.5, 0, np.exp(c["log_mean"])),
    "weibull": lambda c: (stats.weibull_min, c["shape"], 0, c["scale"]),
    "poisson": lambda c: (stats.poisson, c["rate"]),
    "geometric": lambda c: (stats.geom, c["p"]),
    "binomial": lambda c: (stats.binom, c["trials"], c["p"]),
}
COUNTS = ("poisson", "geometric", "binomial", "categorical")
STEPS = np.array([1, 1.3, 1 / 1.3])


def jumps(c):
    """A Tweedie's Poisson rate, and the shape and scale of one jump."""
    mu, phi, p = c["mu"], c["phi"], c["p"]
    return mu ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1)


@np.errstate(all="ignore")
def score(c, x):
    if c["family"] == "categorical":
        return np.log((x[:, None] == np.arange(len(c["probabilities"]))) @ np.array(c["probabilities"]))
    if c["family"] == "tweedie":
        rate, shape, scale = jumps(c)
        n = np.arange(1, 60 + 2 * rate * max(x.max() / c["mu"], 1) ** (2 - c["p"]))
        terms = stats.poisson.logpmf(n, rate) + stats.gamma.logpdf(x[:, None], n * shape, 0, scale)
        return np.where(x == 0, -rate, special.logsumexp(terms, axis=1))
    if c["family"] == "geometric":  # SciPy takes the logarithm of a probability that may have underflowed.
        return np.where(x >= 1, special.xlog1py(x - 1, -c["p"]) + np.log(c["p"]), -np.inf)
    law, *parameters = SCIPY[c["family"]](c)
    return (law.logpmf if c["family"] in COUNTS else law.logpdf)(x, *parameters)


def draw(c, n, rng):
    if c["family"] == "categorical":
        return rng.choice(len(c["probabilities"]), n, p=c["probabilities"])
    if c["family"] == "tweedie":
        rate, shape, scale = jumps(c)
        return rng.gamma(shape * rng.poisson(rate, n), scale)
    law, *parameters = SCIPY[c["family"]](c)
    return law.rvs(*parameters, size=n, random_state=rng)


def fit(c, x, r):
    """The component fitted to rows x of weight r."""
    x, r = x[r > 0], r[r > 0]
    if not len(x):
        return c
    r = r / r.sum()
    mean = r @ x
    match c["family"]:
        case "gaussian":
            return c | {"mean": mean, "variance": r @ (x - mean) ** 2}
        case "lognormal":
            log_mean = r @ np.log(x)
            return c | {"log_mean": log_mean, "log_variance": r @ (np.log(x) - log_mean) ** 2}
        case "gamma":
            gap = np.log(mean) - r @ np.log(x)
            shape = optimize.brentq(lambda k: np.log(k) - special.digamma(k) - gap, 0.4 / gap, 1.1 / gap)
            return c | {"shape": shape, "scale": mean / shape}
        case "weibull":
            shapes = c["shape"] * STEPS
            tried = [c | {"shape": k, "scale": x.max() * (r @ (x / x.max()) ** k) ** (1 / k)} for k in shapes]
            return max(tried, key=lambda one: r @ score(one, x))
        case "tweedie":
            return max((c | {"mu": mean, "phi": phi} for phi in c["phi"] * STEPS), key=lambda one: r @ score(one, x))
        case "categorical":
            return c | {"probabilities": np.bincount(x.astype(int), r, len(c["probabilities"]))}
        case "geometric":
            return c | {"p": 1 / mean}
        case "binomial":
            return c | {"p": mean / c["trials"]}
    return c | {{"exponential": "mean", "poisson": "rate"}[c["family"]]: mean}


def component_scores(model, x):
    return np.column_stack([score(c, np.asarray(x, dtype=float)) for c in model["components"]])


@np.errstate(all="ignore")
def terms(model, x):
    return component_scores(model, x) + np.log(model["weights"])


def mixture_log_density(model, x):
    return np.logaddexp.reduce(terms(model, x), axis=1)


def mixture_posterior(model, x):
    return special.softmax(terms(model, x), axis=1)


def fill(model, labels, rng, draw=draw):
    values = np.empty(len(labels))
    for k, component in enumerate(model["components"]):
        values[labels == k] = draw(component, np.sum(labels == k), rng)
    return values


def pick(model, n, rng):
    return rng.choice(len(model["weights"]), n, p=model["weights"])


def mixture_rng(model, n, rng):
    return fill(model, pick(model, n, rng), rng)


def maximise(model, x, shares, fit=fit):
    components = [fit(c, x, r) for c, r in zip(model["components"], shares.T, strict=True)]
    return {"weights": shares.sum(axis=0) / shares.sum(), "components": components}


def mixture_em_step(model, x, weights):
    return maximise(model, x, mixture_posterior(model, x) * weights[:, None])


class Sampler:
    """Draws are made in blocks of a fixed size, so batching cannot change them."""

    def __init__(self, dist, seed):
        self.model, self.rng = dist.model, np.random.default_rng(seed)
        self.stream = itertools.chain.from_iterable(self.block(size) for size in itertools.count(64, 4096))

    def block(self, size):
        return mixture_rng(self.model, size, self.rng).tolist()

    def sample(self, size=None, *, batched=True):
        return next(self.stream) if size is None else list(itertools.islice(self.stream, size))


class Accumulator:
    def __init__(self, estimator):
        self.components, self.keys = estimator.estimators, estimator.keys
        self.counts, self.rows = np.zeros(len(self.components)), [[] for _ in self.components]

    def add(self, x, shares):
        self.combine((shares.sum(axis=0), [list(zip(x, r, strict=True)) for r in shares.T]))

    def update(self, x, weight, estimate):
        self.add([x], weight * estimate.posterior(x)[None, :])

    def seq_update(self, x, weights, estimate):
        self.add(x, weights[:, None] * estimate.seq_posterior(x))

    def seq_update_engine(self, x, weights, estimate, engine):
        self.seq_update(x, engine.asarray(weights), estimate)

    def odds(self, x, rng):
        allowed = np.isfinite(component_scores({"components": self.components}, x))
        return rng.dirichlet(np.ones(len(self.counts)), len(x)) * allowed

    def initialize(self, x, weight, rng):
        self.seq_initialize([x], np.array([weight]), rng)

    def seq_initialize(self, x, weights, rng):
        odds = self.odds(x, rng)
        self.add(x, odds * (weights / odds.sum(axis=1))[:, None])

    def combine(self, suff_stat):
        self.counts += suff_stat[0]
        for mine, theirs in zip(self.rows, suff_stat[1], strict=True):
            mine += theirs
        return self

    def value(self):
        return self.counts.copy(), tuple(map(list, self.rows))

    def from_value(self, x):
        self.counts, self.rows = x[0].copy(), list(map(list, x[1]))
        return self

    def key_merge(self, stats_dict):
        for key in filter(None, self.keys):
            stats_dict[key] = (
                copy.deepcopy(self).combine(stats_dict[key]).value() if key in stats_dict else self.value()
            )

    def key_replace(self, stats_dict):
        self.from_value([stats_dict.get(key, self.value())[i] for i, key in enumerate(self.keys)])

    def acc_to_encoder(self):
        return self

    def seq_encode(self, x):
        return np.array(x, dtype=float)


class Estimator:
    accumulator = Accumulator

    def __init__(self, estimators, fixed_weights=None, suff_stat=None, pseudo_count=None, keys=(None, None)):
        self.estimators, self.keys = estimators, keys
        self.fixed_weights, self.suff_stat, self.pseudo_count = fixed_weights, suff_stat, pseudo_count

    def accumulator_factory(self):
        return self

    def make(self):
        return self.accumulator(self)

    def weights(self, counts):
        if self.fixed_weights is not None:
            return self.fixed_weights
        target = 1 / len(counts) if self.suff_stat is None else self.suff_stat
        return (counts + (self.pseudo_count or 0) * target) / (counts.sum() + (self.pseudo_count or 0))

    def estimate(self, nobs, suff_stat):
        components = [fit(c, *np.array(rows).T) for c, rows in zip(self.estimators, suff_stat[1], strict=True)]
        return Distribution({"weights": self.weights(suff_stat[0]), "components": components})


class Distribution:
    sampler_class, estimator_class = Sampler, Estimator

    def __init__(self, model):
        self.model = model

    def density(self, x):
        return np.exp(self.log_density(x))

    def log_density(self, x):
        return mixture_log_density(self.model, [x])[0]

    def component_log_density(self, x):
        return component_scores(self.model, [x])[0]

    def posterior(self, x):
        return mixture_posterior(self.model, [x])[0]

    def seq_log_density(self, x):
        return mixture_log_density(self.model, x)

    def seq_component_log_density(self, x):
        return component_scores(self.model, x)

    def seq_posterior(self, x):
        return mixture_posterior(self.model, x)

    def backend_seq_log_density(self, x, engine):
        return engine.asarray(self.seq_log_density(x))

    def backend_seq_component_log_density(self, x, engine):
        return engine.asarray(self.seq_component_log_density(x))

    def sampler(self, seed=None):
        return self.sampler_class(self, seed)

    def estimator(self, pseudo_count=None):
        return self.estimator_class(self.model["components"], pseudo_count=pseudo_count)

    def dist_to_encoder(self):
        return self.estimator().make()

    def decomposition(self):
        return {"axis": "component", "units": len(self.model["components"])}

    def enumerator(self):
        """The values below 20,000, which is every one that matters at the rates of the core range."""
        if self.model["components"][0]["family"] not in COUNTS:
            raise TypeError("a continuous law cannot be enumerated")
        ranked = heapq.nlargest(500, enumerate(self.seq_log_density(np.arange(20_000))), key=lambda pair: pair[1])
        return (pair for pair in ranked if pair[1] > -np.inf)


mixture_object = Distribution
