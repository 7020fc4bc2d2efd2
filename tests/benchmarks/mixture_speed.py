"""Time the reference's mixtures beside mixle, and show that working memory does not grow with the rows.

Run as `python -m tests.benchmarks.mixture_speed`. Both sides use one thread, the same data, and the same
calls of the class API.
"""

import argparse
import tracemalloc
from functools import partial
from itertools import islice

import numpy as np
from mixle import inference
from mixle import stats as mixle
from threadpoolctl import threadpool_limits

import stochref
from stochcheck.subjects.adapters import for_mixle
from tests.benchmarks.timing import compare, print_table

MODELS = {
    "exponential + gamma": [("Exponential", 2.0), ("Gamma", 3.0, 1.5)],
    "3 Gaussians": [("Gaussian", 0.0, 1.0), ("Gaussian", 3.0, 2.0), ("Gaussian", 7.0, 2.0)],
    "4 continuous families": [
        ("Gaussian", 20.0, 4.0),
        ("Exponential", 2.0),
        ("Gamma", 3.0, 1.5),
        ("LogGaussian", 1.0, 0.3),
    ],
    "8 Gaussians": [("Gaussian", 3.0 * k, 1.0 + k) for k in range(8)],
    "narrow gamma + lognormal": [("Gamma", 400.0, 0.01), ("LogGaussian", 1.0, 0.3)],
    "Weibull + gamma": [("Weibull", 2.0, 3.0), ("Gamma", 3.0, 1.5)],
    "2 Tweedies": [("Tweedie", 1.0, 1.0, 1.5), ("Tweedie", 8.0, 0.5, 1.3)],
    "3 count families": [("Poisson", 4.0), ("Geometric", 0.2), ("Binomial", 0.4, 30)],
    "2 Poissons": [("Poisson", 3.0), ("Poisson", 40.0)],
}
LEAVES = [
    *MODELS["4 continuous families"],
    ("Weibull", 2.0, 3.0),
    ("Tweedie", 8.0, 0.5, 1.3),
    *MODELS["3 count families"],
    ("Categorical", {"a": 0.3, "b": 0.7}),
]
SMALL, USUAL, LARGE = 100, 10**6, 10**7
TARGETS = {"EM step": 10, "seq_log_density": 5, "sample": 2}
# mixle takes seconds to encode a million counts.
OTHER_SIZES = {"exponential + gamma": (SMALL, 10**5, 10**6), "3 count families": (SMALL, 10**4, 10**5)}


def build(library, model):
    components = [getattr(library, f"{family}Distribution")(*values) for family, *values in MODELS[model]]
    return library.HeterogeneousMixtureDistribution(components, [1 / len(components)] * len(components))


def calls(library, model, data):
    """What to time, by name. Encoding is done once, as in a fit."""
    dist = build(library, model)
    encoded, weights = dist.dist_to_encoder().seq_encode(data), np.ones(len(data))
    estimator, sampler = dist.estimator(), dist.sampler(1)

    def em_step():
        accumulator = estimator.accumulator_factory().make()
        accumulator.seq_update(encoded, weights, dist)
        return estimator.estimate(None, accumulator.value())

    return {
        "EM step": em_step,
        "seq_log_density": partial(dist.seq_log_density, encoded),
        "sample": partial(sampler.sample, len(data)),
    }


def draw(model, rows):
    return np.array(build(stochref, model).sampler(0).sample(rows))


def comparisons(models, sizes):
    for rows in sizes:
        for model in models:
            data = draw(model, rows)
            ours, theirs = calls(stochref, model, data), calls(mixle, model, data)
            for work, call in ours.items():
                label, target = f"{work}, {model}, {rows:,} rows", 1 if rows < USUAL else TARGETS[work]
                repeats = 5 if rows < USUAL else 3 if rows < LARGE else 1
                try:
                    yield compare(label, call, "mixle", theirs[work], target, repeats)
                except RuntimeError:
                    yield compare(label, call, "mixle refuses the work", None, target, repeats)


def one_value_calls(library, model, data):
    dist, x, rng = build(library, model), data[0].item(), np.random.RandomState(0)
    accumulator = dist.estimator().accumulator_factory().make()
    timed = {name: partial(getattr(dist, name), x) for name in ("log_density", "posterior", "component_log_density")}
    timed |= {
        "update": partial(accumulator.update, x, 1.0, dist),
        "initialize": partial(accumulator.initialize, x, 1.0, rng),
        "sample": dist.sampler(1).sample,
        "building the distribution and a sampler": lambda: build(library, model).sampler(1),
    }
    if isinstance(x, int):
        timed["enumerator, 30 values"] = lambda: list(islice(dist.enumerator(), 30))
    return timed


def other_calls(library, model, data):
    """The rest of the class API, and the plain-data functions, which mixle has through its adapter."""
    dist, weights, rng = build(library, model), np.ones(len(data)), np.random.default_rng(0)
    encoder, estimator = dist.dist_to_encoder(), dist.estimator()
    encoded, accumulator = encoder.seq_encode(data), estimator.accumulator_factory().make()
    functions, plain = stochref if library is stochref else for_mixle, build(stochref, model).to_dict()
    if library is stochref:
        fit = partial(stochref.fit, data, estimator, start=dist, max_steps=5, tolerance=0)
    else:
        fit = partial(inference.optimize, data, estimator, max_its=5, delta=None, prev_estimate=dist)
    return {
        "seq_encode": partial(encoder.seq_encode, data),
        "seq_posterior": partial(dist.seq_posterior, encoded),
        "seq_component_log_density": partial(dist.seq_component_log_density, encoded),
        "seq_initialize": partial(accumulator.seq_initialize, encoded, weights, np.random.RandomState(0)),
        "fit, 5 steps": fit,
        "mixture_log_density": partial(functions.mixture_log_density, plain, data),
        "mixture_posterior": partial(functions.mixture_posterior, plain, data),
        "mixture_rng": partial(functions.mixture_rng, plain, len(data), rng),
        "mixture_em_step": partial(functions.mixture_em_step, plain, data, weights),
    }


def leaf_calls(library, leaf):
    family, *values = leaf
    dist = getattr(library, f"{family}Distribution")(*values)
    x, rng = getattr(stochref, f"{family}Distribution")(*values).sampler(0).sample(), np.random.RandomState(0)
    pair = library.HeterogeneousMixtureDistribution([dist, dist], [0.5, 0.5])
    alone, mixed = (law.estimator().accumulator_factory().make() for law in (dist, pair))
    return {
        "a leaf's log_density": partial(dist.log_density, x),
        "a leaf's initialize": partial(alone.initialize, x, 1.0, rng),
        "initialize of two such leaves": partial(mixed.initialize, x, 1.0, rng),
    }


def leaf_comparisons():
    for leaf in LEAVES:
        ours, theirs = leaf_calls(stochref, leaf), leaf_calls(mixle, leaf)
        for work, call in ours.items():
            yield compare(f"{work}, {leaf[0]}", call, "mixle", theirs[work], target=0.5, repeats=25)


def other_comparisons():
    for model, sizes in OTHER_SIZES.items():
        for rows in (1, *sizes):
            data, timed = draw(model, rows), one_value_calls if rows == 1 else other_calls
            ours, theirs = timed(stochref, model, data), timed(mixle, model, data)
            for work, call in ours.items():
                label = f"{work}, {model}, {rows:,} rows"
                yield compare(label, call, "mixle", theirs[work], repeats=5 if rows <= SMALL else 1)


def working_memory(call):
    """The most bytes that `call` holds at once, beyond what it returns."""
    call()
    tracemalloc.start()
    result = call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak - getattr(result, "nbytes", 0)


def print_memory(models, sizes):
    print("\n| Working memory beyond the encoded data | Rows | EM step | seq_log_density |\n|---|---:|---:|---:|")
    for model in models:
        for rows in sizes:
            ours = calls(stochref, model, draw(model, rows))
            step, density = (working_memory(ours[work]) / 1e6 for work in ("EM step", "seq_log_density"))
            print(f"| {model} | {rows:,} | {step:.2f} MB | {density:.2f} MB |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS), metavar="MODEL")
    parser.add_argument("--rows", nargs="+", type=int, help="time only these sizes")
    parser.add_argument("--leaves", action="store_true", help="time only each family's calls on one value")
    options = parser.parse_args()
    with threadpool_limits(1):
        if options.leaves:
            print_table(leaf_comparisons())
            return
        print_table(comparisons(options.models, options.rows or (SMALL, USUAL)))
        if not options.rows:
            print()
            print_table(comparisons(options.models[:2], [LARGE]))
            print()
            print_table(other_comparisons())
            print()
            print_table(leaf_comparisons())
            print_memory(options.models, (USUAL, LARGE))


if __name__ == "__main__":
    main()
