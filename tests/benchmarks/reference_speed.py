"""Time the reference's Tweedie, Dirichlet and Gaussian process functions beside their fastest peers.

Needs superglm 0.41 or later, tweedie, george and scikit-learn. Targets stand on the sizes they were set for.
"""

import argparse
import importlib.util
import itertools
from functools import partial
from pathlib import Path

import george
import numpy as np
import superglm
import tweedie
from scipy.special import gammaln
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sklearn_kernels

import stochref
from tests.benchmarks.timing import best_times, compare, print_table

PUBLISHED = "published module"
MU = 3.0
# (p, Poisson rate): the corners of the core range, and its middle.
LAWS = [(1.01, 0.01), (1.01, 10), (1.01, 1e4), (1.3, 1), (1.6, 2.6), (1.6, 100), (1.9, 30), (1.99, 0.01), (1.99, 1)]
USUAL_LAW = (1.6, 2.6)
PUBLISHED_KERNELS = ["rbf_kernel", "matern12_kernel", "matern32_kernel"]

rng = np.random.default_rng()
# Others are drawn afresh in each run, so that nothing can be tuned to them.
FRESH_LAWS = [(round(rng.uniform(1.01, 1.99), 3), float(f"{10 ** rng.uniform(-2, 4):.3g}")) for _ in range(6)]
FRESH_STICKS = [(round(0.2 * 500 ** rng.random(), 2), int(rng.integers(1, 201))) for _ in range(3)]


def law(p, rate):
    return MU, MU ** (2 - p) / (rate * (2 - p)), p


def label(work, p, rate, n):
    return f"{work}, p {p}, rate {rate:g}, n {n:,}"


def numpy_tweedie(mu, phi, p, n):
    counts = rng.poisson(mu ** (2 - p) / (phi * (2 - p)), n)
    return rng.gamma(counts * ((2 - p) / (p - 1)), phi * (p - 1) * mu ** (p - 1))


def against_published(published, work, name, *arguments, target=1, repeats=5, **keywords):
    theirs = getattr(published, name, None)
    ours = partial(getattr(stochref, name), *arguments, **keywords)
    return compare(work, ours, PUBLISHED, theirs and partial(theirs, *arguments, **keywords), target, repeats)


def tweedie_closed_forms(published):
    _, phi, p = law(*USUAL_LAW)
    for name in ("tweedie_params", "tweedie_mean_var", "tweedie_p0"):
        for mu in (MU, *(MU * rng.lognormal(size=n) for n in (10**5, 10**6))):
            yield against_published(published, f"{name}, n {np.size(mu):,}", name, mu, phi, p, target=None)


def tweedie_draws(published):
    for p, rate in LAWS:
        if rate <= 100:  # it holds every jump in memory
            work = label("Tweedie draws", p, rate, 100)
            yield against_published(published, work, "tweedie_rng", *law(p, rate), 100, rng)
    cases = [(*pair, 10**6) for pair in [*LAWS, *FRESH_LAWS, (1.99, 1e4)]] + [(*USUAL_LAW, 10**4), (*USUAL_LAW, 10**7)]
    for p, rate, n in cases:
        ours, theirs = partial(stochref.tweedie_rng, *law(p, rate), n, rng), partial(numpy_tweedie, *law(p, rate), n)
        yield compare(label("Tweedie draws", p, rate, n), ours, "NumPy", theirs, 3 if n >= 10**6 else None, 3)
    mu, phi, p = law(*USUAL_LAW)
    rows = (mu * rng.lognormal(size=10**6), phi, p, 10**6)
    work = label("Tweedie draws, per-row mu", *USUAL_LAW, 10**6)
    yield compare(work, partial(stochref.tweedie_rng, *rows, rng), "NumPy", partial(numpy_tweedie, *rows))


def tweedie_densities(published):
    cases = [(*pair, 200_000) for pair in [*LAWS, *FRESH_LAWS, (1.9, 1e4)]] + [
        (*USUAL_LAW, n) for n in (100, 5000, 2_000_000)
    ]
    for (p, rate, n), per_row in itertools.product(cases, (False, True)):
        mu, phi, _ = law(p, rate)
        means = mu * rng.lognormal(size=n) if per_row else np.full(n, mu)
        y = numpy_tweedie(means, phi, p, n)
        yield compare(
            label("Tweedie log-density" + (", per-row mu" if per_row else ""), p, rate, n),
            partial(stochref.tweedie_logpdf, y, means if per_row else mu, phi, p),
            "superglm",
            partial(superglm.tweedie_logpdf, y, means, phi, p),
            (2 if per_row else 3) if n >= 200_000 else None,
            3,
        )


def tweedie_tails(published):
    # The peer never returns at p = 1.01, and its time grows with the square of the rate.
    laws = [(1.3, 0.01), *[pair for pair in LAWS if pair[0] > 1.01], (1.99, 10)]
    laws += [(p, rate) for p, rate in FRESH_LAWS if p > 1.05 and rate < 100]
    for p, rate, n in [(*pair, 20_000) for pair in laws] + [(*USUAL_LAW, n) for n in (100, 2000, 200_000)]:
        mu, phi, _ = law(p, rate)
        y = numpy_tweedie(mu, phi, p, n)
        ours, theirs = partial(stochref.tweedie_cdf, y, mu, phi, p), partial(tweedie.tweedie.cdf, y, p, mu, phi)
        yield compare(label("Tweedie CDF", p, rate, n), ours, "PyPI tweedie", theirs, 5, 2)
    mu, phi, p = law(*USUAL_LAW)
    means = mu * rng.lognormal(size=20_000)
    y = numpy_tweedie(means, phi, p, means.size)
    ours, theirs = partial(stochref.tweedie_cdf, y, means, phi, p), partial(tweedie.tweedie.cdf, y, p, means, phi)
    yield compare(label("Tweedie CDF, per-row mu", *USUAL_LAW, y.size), ours, "PyPI tweedie", theirs, None, 2)
    for n in (100, 20_000, 200_000):
        y = numpy_tweedie(mu, phi, p, n)
        ours, theirs = partial(stochref.tweedie_sf, y, mu, phi, p), partial(tweedie.tweedie.sf, y, p, mu, phi)
        yield compare(label("Tweedie survival", *USUAL_LAW, n), ours, "PyPI tweedie", theirs, None, 2)
    for n in (1, 200, 2000):
        q = rng.uniform(0.1, 1, n)
        ours, theirs = partial(stochref.tweedie_ppf, q, mu, phi, p), partial(tweedie.tweedie.ppf, q, p, mu, phi)
        yield compare(label("Tweedie quantile", *USUAL_LAW, n), ours, "PyPI tweedie", theirs, None, 2)


def ewens_in_numpy(labels, alpha):
    sizes = np.bincount(labels)
    return sizes.size * np.log(alpha) + gammaln(sizes).sum() + gammaln(alpha) - gammaln(alpha + labels.size)


def dirichlet(published):
    shapes = [(alpha, 50, 10**5) for alpha in (0.2, 1.0, 5.0, 100.0)]
    shapes += [(alpha, sticks, 5 * 10**6 // sticks) for alpha, sticks in FRESH_STICKS]
    shapes += [(5.0, 1, 10**6), (5.0, 200, 25_000), (5.0, 50, 10**6), (5.0, 1, 100), (5.0, 50, 100)]
    for alpha, sticks, n in shapes:
        work, target = f"GEM, alpha {alpha:g}, {n:,} x {sticks}", 3 if n > 100 else 1
        yield against_published(published, work, "gem_rng", alpha, sticks, n, rng, target=target, repeats=2)
    for alpha, n in [(0.05, 10**5), (5.0, 10**5), (100.0, 10**5), (5.0, 100)]:
        work, target = f"CRP, alpha {alpha:g}, {n:,} customers", 1000 if n > 100 else 1
        yield against_published(published, work, "crp_rng", alpha, n, rng, target=target, repeats=1)
    for atoms in (5, 200, 2000):
        yield against_published(
            published, f"DP measure, {atoms} atoms", "dp_random_measure", 5.0, rng.random, atoms, rng
        )
    for n in (100, 10**4, 10**6):
        yield against_published(published, f"Expected tables, n {n:,}", "dp_expected_clusters", 5.0, n, target=None)
    for n, alpha in itertools.product((100, 10**4, 10**6), (0.05, 5.0, 100.0)):
        labels = stochref.crp_rng(alpha, n, rng)[0]
        ours, theirs = partial(stochref.crp_logpmf, labels, alpha), partial(ewens_in_numpy, labels, alpha)
        yield compare(f"CRP log-probability, alpha {alpha:g}, n {n:,}", ours, "Ewens's formula in SciPy", theirs)


def regression(train, test, dimensions):
    X = rng.random((train, dimensions))
    return X, np.sin(6 * X[:, 0]) + 0.1 * rng.normal(size=train), rng.random((test, dimensions))


def small_gaussian_processes(published):
    X, y, T = regression(20, 20, 1)
    calls = {
        "GP prior, 100 draws at 20 points": lambda module, kernel: module.gp_prior_sample(X, kernel, 100, rng),
        "GP prior, 1 draw at 20 points": lambda module, kernel: module.gp_prior_sample(X, kernel, 1, rng),
        "GP posterior, 20 points": lambda module, kernel: module.gp_posterior(X, y, T, kernel, 0.01),
        "GP posterior, 100 draws at 20 points": lambda module, kernel: module.gp_posterior_sample(
            X, y, T, kernel, 100, rng, 0.01
        ),
    }
    for points, n in [(20, 10**5), (1000, 100), (1000, 1000)]:
        inputs = rng.random((points, 2))
        calls[f"GP prior, {n:,} draws at {points:,} points"] = lambda module, kernel, inputs=inputs, n=n: (
            module.gp_prior_sample(inputs, kernel, n, rng)
        )
    for points in (100, 1000):
        data = regression(points, points, 2)
        calls[f"GP posterior, 100 draws at {points:,} points"] = lambda module, kernel, data=data: (
            module.gp_posterior_sample(*data, kernel, 100, rng, 0.01)
        )
    for work, call in calls.items():
        ours = partial(call, stochref, stochref.rbf_kernel)
        yield compare(work, ours, PUBLISHED, published and partial(call, published, published.rbf_kernel), 1)


def regression_peers(name, lengthscale, noise, X, y, T):
    """Each peer's posterior and log marginal likelihood, from the data on."""
    rbf = name == "rbf_kernel"

    def fit_george():
        family = george.kernels.ExpSquaredKernel if rbf else george.kernels.Matern32Kernel
        process = george.GP(family(lengthscale**2, ndim=X.shape[1]))
        process.compute(X, noise**0.5)
        return process

    def fit_sklearn():
        kernel = sklearn_kernels.RBF(lengthscale) if rbf else sklearn_kernels.Matern(lengthscale, nu=1.5)
        return GaussianProcessRegressor(kernel, alpha=noise, optimizer=None).fit(X, y)

    posteriors = {
        "george": lambda: fit_george().predict(y, T),
        "scikit-learn": lambda: fit_sklearn().predict(T, return_cov=True),
    }
    return posteriors, {"george": lambda: fit_george().log_likelihood(y), "scikit-learn": fit_sklearn}


def against_faster(work, ours, peers, target):
    times = dict(zip(peers, best_times(*peers.values(), repeats=1), strict=True))
    faster = min(times, key=times.get)
    return compare(work, ours, faster, peers[faster], target, 3)


def large_gaussian_processes(published):
    cases = [("rbf_kernel", 2000, 1, 0.01), ("rbf_kernel", 2000, 5, 1.0), ("matern32_kernel", 2000, 2, 0.3)]
    # 4,500 points take ten times the arithmetic of 2,000.
    cases += [("rbf_kernel", 20, 2, 0.3), ("rbf_kernel", 200, 2, 0.3), ("rbf_kernel", 4500, 2, 0.3)]
    for name, points, dimensions, lengthscale in cases:
        X, y, T = regression(points, points // 2, dimensions)
        kernel = partial(getattr(stochref, name), lengthscale=lengthscale)
        posteriors, likelihoods = regression_peers(name, lengthscale, 0.01, X, y, T)
        work = f"GP posterior, {name}, {dimensions}-D, {points:,} + {len(T):,} points"
        ours = partial(stochref.gp_posterior, X, y, T, kernel, 0.01)
        yield against_faster(work, ours, posteriors, 2 if points == 2000 else None)
        if dimensions == 2 and points <= 2000:
            ours = partial(stochref.gp_log_marginal_likelihood, X, y, kernel, 0.01)
            yield against_faster(f"GP log marginal likelihood, {name}, {points:,} points", ours, likelihoods, None)


def kernels(published):
    for points in (20, 200, 2000):
        X, target = rng.random((points, 3)), 1 if points == 20 else None
        for name in PUBLISHED_KERNELS:
            yield against_published(published, f"{name}, {points:,} points", name, X, X, 0.3, 2.0, target=target)
        ours, theirs = partial(stochref.matern52_kernel, X, X, 0.3), partial(sklearn_kernels.Matern(0.3, nu=2.5), X)
        yield compare(f"matern52_kernel, {points:,} points", ours, "scikit-learn", theirs)


GROUPS = {
    "closed-forms": tweedie_closed_forms,
    "draws": tweedie_draws,
    "density": tweedie_densities,
    "tails": tweedie_tails,
    "dirichlet": dirichlet,
    "kernels": kernels,
    "small-gp": small_gaussian_processes,
    "large-gp": large_gaussian_processes,
}


def load(path):
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--published", type=Path, metavar="PATH", help="the published module, compound_np.py")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    options = parser.parse_args()
    published = options.published and load(options.published)
    with np.errstate(all="ignore"):  # the peers' warnings would break up the table
        print_table(itertools.chain.from_iterable(GROUPS[name](published) for name in options.only))


if __name__ == "__main__":
    main()
