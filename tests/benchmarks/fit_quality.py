"""Does `fit` find the maximum, and how fast? Random problems, beside scikit-learn and EM from the truth.

Run as `python -m tests.benchmarks.fit_quality`. The problems are fresh in each run, unless `--seed` repeats one.
Every side uses one thread, and `fit` has its defaults.
"""

import argparse
import math
import secrets
import time
import warnings
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

import stochref as ref
from tests.benchmarks.timing import best_times, format_seconds

TOLERANCE = 1e-9  # the default of `fit`
THOROUGH = {"tol": TOLERANCE, "n_init": 3, "max_iter": 1000}
STEPS_FROM_TRUTH = 5000
LEAST_WEIGHT = 0.02
# The distance between neighbours, in their mean deviation.
GAPS = {"overlapping": (1.5, 4.0), "apart": (6.0, 12.0), "both": (1.5, 10.0)}
KINDS = ("Gaussian", "mixed", "Gaussian", "mixed", "Gaussian", "counts")


@dataclass(frozen=True)
class Problem:
    kind: str
    layout: str
    truth: ref.HeterogeneousMixtureDistribution
    x: np.ndarray
    weights: np.ndarray | None = None

    def __str__(self):
        return f"{self.truth.num_components} {self.kind}, {self.layout}, {len(self.x):,} rows"

    def fit(self):
        """The estimators are new, so that they know nothing of the truth but its families."""
        estimator = ref.HeterogeneousMixtureEstimator([fresh_estimator(leaf) for leaf in self.truth.components])
        return ref.fit(self.x, estimator, weights=self.weights)


def fresh_estimator(leaf):
    fixed = {ref.TweedieDistribution: "p", ref.BinomialDistribution: "n"}.get(type(leaf))
    make = getattr(ref, type(leaf).__name__.replace("Distribution", "Estimator"))
    return make(getattr(leaf, fixed)) if fixed else make()


def log_uniform(rng, low, high, size=None):
    return np.exp(rng.uniform(math.log(low), math.log(high), size))


def random_weights(rng, size):
    shares = rng.dirichlet(np.full(size, rng.choice([0.3, 1.0, 5.0])))
    if rng.random() < 0.25:  # one large cluster
        shares = 0.2 * shares + 0.8 * (np.arange(size) == rng.integers(size))
    return LEAST_WEIGHT + (1 - LEAST_WEIGHT * size) * shares


def gaussians(rng, gaps):
    deviations = log_uniform(rng, 0.4, 2.5, len(gaps) + 1)
    means = np.cumsum([0, *(gaps * (deviations[:-1] + deviations[1:]) / 2)])
    return list(map(ref.GaussianDistribution, means, deviations**2))


def mixed_families(rng, gaps):
    """The Gaussians' means and variances, moved above 0 and given to random families."""
    shapes = gaussians(rng, gaps)
    family = rng.choice(["exponential", "tweedie", "other"], p=[0.4, 0.15, 0.45])
    first = math.sqrt(shapes[0].sigma2) * (1 if family == "exponential" else rng.uniform(1, 4))
    leaves = [with_moments(rng, first + shape.mu, shape.sigma2) for shape in shapes]
    if family == "exponential":
        leaves[0] = ref.ExponentialDistribution(first)
    elif family == "tweedie":
        power = rng.uniform(1.2, 1.8)
        leaves[0] = ref.TweedieDistribution(first, shapes[0].sigma2 / first**power, power)
    return leaves


def with_moments(rng, mean, variance):
    relative = variance / mean**2
    shape = relative**-0.543  # gives a Weibull nearly that variance
    choices = [
        ref.GaussianDistribution(mean, variance),
        ref.GammaDistribution(1 / relative, mean * relative),
        ref.LogGaussianDistribution(math.log(mean) - math.log1p(relative) / 2, math.log1p(relative)),
        ref.WeibullDistribution(shape, mean / math.gamma(1 + 1 / shape)),
    ]
    return choices[rng.integers(len(choices))]


def count_families(rng, gaps):
    # The root of a Poisson count has deviation 1/2.
    means = np.cumsum([rng.uniform(1.1, 3), *(gaps / 2)]) ** 2
    trials = math.ceil(means[-1] * rng.uniform(1.2, 3))
    leaves = [
        ref.PoissonDistribution(mean) if rng.random() < 0.6 else ref.BinomialDistribution(mean / trials, trials)
        for mean in means
    ]
    if rng.random() < 0.5:
        leaves[0] = ref.GeometricDistribution(1 / means[0])
    return leaves


def random_problem(rng, kind, rows=None, size=None):
    size, layout = size or int(rng.integers(2, 9)), str(rng.choice(list(GAPS)))
    make = {"Gaussian": gaussians, "mixed": mixed_families, "counts": count_families}[kind]
    leaves = make(rng, rng.uniform(*GAPS[layout], size - 1))
    truth = ref.HeterogeneousMixtureDistribution([leaves[k] for k in rng.permutation(size)], random_weights(rng, size))
    rows = rows or int(log_uniform(rng, 300, 20_000))
    # scikit-learn takes no weights.
    weights = rng.gamma(4, 0.25, rows) if kind != "Gaussian" and rng.random() < 0.25 else None
    return Problem(kind, layout, truth, draw(rng, truth, rows), weights)


def draw(rng, truth, rows):
    return np.array(truth.sampler(int(rng.integers(2**63))).sample(rows), dtype=float)


def problems(seed, count):
    return (random_problem(np.random.default_rng([seed, at]), KINDS[at % len(KINDS)]) for at in range(count))


def em_from_truth(problem):
    """The log-likelihood after plain steps, with none of `fit`; if they collapse, that of the truth."""
    model, estimator = problem.truth, problem.truth.estimator()
    encoded = model.dist_to_encoder().seq_encode(problem.x)
    weights, trace = np.ones(len(problem.x)) if problem.weights is None else problem.weights, []
    while len(trace) < 2 or (trace[-1] - trace[-2] > TOLERANCE * weights.sum() and len(trace) < STEPS_FROM_TRUTH):
        accumulator = estimator.accumulator_factory().make()
        trace.append(accumulator.scored_update(encoded, weights, model))
        try:
            model = estimator.maximise(accumulator.value(), model)
        except ref.CollapseError:
            return trace[0]
    return trace[-1]


def scikit_learn(problem, **settings):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        found = GaussianMixture(problem.truth.num_components, random_state=0, **settings).fit(problem.x[:, None])
    leaves = map(ref.GaussianDistribution, found.means_.ravel(), found.covariances_.ravel())
    return ref.HeterogeneousMixtureDistribution(list(leaves), found.weights_)


def log_likelihood(model, x):
    return model.seq_log_density(model.dist_to_encoder().seq_encode(x)).sum()


def has_spike(model, problem):
    """Whether a component has under ten rows, and under a tenth of the least true deviation."""
    if problem.kind == "counts":
        return False
    least = min(np.std(leaf.sampler(0).sample(1000)) for leaf in problem.truth.components)
    shares = model.seq_posterior(model.dist_to_encoder().seq_encode(problem.x)).T
    few = [share for share in shares if 0.5 < share.sum() < 10]
    return any(np.cov(problem.x, aweights=share, ddof=0) < (least / 10) ** 2 for share in few)


def bar(problem):
    """The log-likelihood to reach, and whether scikit-learn owes it to a spike."""
    from_truth = em_from_truth(problem)
    if problem.kind != "Gaussian":
        return from_truth, False
    model = scikit_learn(problem, **THOROUGH)
    theirs = log_likelihood(model, problem.x)
    return max(from_truth, theirs), theirs > from_truth and has_spike(model, problem)


def print_maxima(seed, count):
    outcomes = {kind: [] for kind in (*KINDS, "all")}
    for at, problem in enumerate(problems(seed, count)):
        target, spiked = bar(problem)
        try:
            result = problem.fit()
            lead, spike = result.log_likelihood - target, has_spike(result.model, problem)
        except ref.CollapseError:
            lead, spike = -math.inf, False
        if lead < -1:
            print(f"Problem {at} ({problem}): {-lead:.1f} short{' of a spike' * int(spiked)}", flush=True)
        for kind in (problem.kind, "all"):
            outcomes[kind].append((True, lead >= -1, lead > 1, spike, lead < -1 and spiked))
    print("\n| Families | Problems | Within 1, or higher | Higher by over 1 | Has a spike | Short of a peer's spike |")
    print("|---|---:|---:|---:|---:|---:|")
    for kind, rows in outcomes.items():
        print(f"| {kind} | {' | '.join(map(str, np.sum(rows, axis=0)))} |")


def large_problems(seed):
    """Each with whether to time the thorough scikit-learn, which takes up to two minutes for 100,000 rows."""
    rng = np.random.default_rng([seed, 2**32])
    truth = ref.HeterogeneousMixtureDistribution([ref.GaussianDistribution(2.5 * k, 1) for k in range(4)], [0.25] * 4)
    yield Problem("Gaussian", "evenly overlapping", truth, draw(rng, truth, 200_000)), True
    for rows, thorough in ((100_000, True), (100_000, False), (300_000, False), (1_000_000, False)):
        for size in range(2, 9):
            yield random_problem(rng, "Gaussian", rows, size), thorough


def print_speeds(seed):
    print("\n| Problem | `fit` | Defaults take (target 1) | Thorough takes (target 10) | Lead on defaults | On best |")
    print("|---|---:|---:|---:|---:|---:|")
    for problem, thorough in large_problems(seed):
        ours, defaults = best_times(problem.fit, partial(scikit_learn, problem), repeats=2)
        reached, slow = problem.fit().log_likelihood, ""
        peers = [log_likelihood(scikit_learn(problem), problem.x), em_from_truth(problem)]
        if thorough:
            began = time.perf_counter()
            model = scikit_learn(problem, **THOROUGH)
            slow = f"{(time.perf_counter() - began) / ours:,.1f}x"
            peers.append(log_likelihood(model, problem.x))
        leads = f"{reached - peers[0]:,.1f} | {reached - max(peers):,.1f}"
        print(f"| {problem} | {format_seconds(ours)} | {defaults / ours:.1f}x | {slow} | {leads} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9))
    parser.add_argument("--problems", type=int, default=300)
    parser.add_argument("--only", choices=["maxima", "speed"])
    options = parser.parse_args()
    print(f"Seed {options.seed}")
    with threadpool_limits(1):
        if options.only != "speed":
            print_maxima(options.seed, options.problems)
        if options.only != "maxima":
            print_speeds(options.seed)


if __name__ == "__main__":
    main()
