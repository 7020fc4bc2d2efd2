"""Time the reference's mixtures beside mixle, and show that working memory does not grow with the rows.

Run as `python -m tests.benchmarks.mixture_speed`. Both sides use one thread, the same data, and the same
calls of the class API.
"""

import argparse
import importlib
import importlib.util
import tracemalloc
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

import stochref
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
SMALL, USUAL, LARGE = 100, 10**6, 10**7
TARGETS = {"EM step": 10, "seq_log_density": 5, "sample": 2}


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
    mixle = importlib.import_module("mixle.stats") if importlib.util.find_spec("mixle") else None
    for rows in sizes:
        for model in models:
            data = draw(model, rows)
            ours = calls(stochref, model, data)
            theirs = calls(mixle, model, data) if mixle else {}
            for work, call in ours.items():
                label, target = f"{work}, {model}, {rows:,} rows", 1 if rows < USUAL else TARGETS[work]
                repeats = 5 if rows < USUAL else 3 if rows < LARGE else 1
                try:
                    yield compare(label, call, "mixle", theirs.get(work), target, repeats)
                except RuntimeError:
                    yield compare(label, call, "mixle refuses the work", None, target, repeats)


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
    options = parser.parse_args()
    with threadpool_limits(1):
        print_table(comparisons(options.models, options.rows or (SMALL, USUAL)))
        if not options.rows:
            print()
            print_table(comparisons(options.models[:2], [LARGE]))
            print_memory(options.models, (USUAL, LARGE))


if __name__ == "__main__":
    main()
