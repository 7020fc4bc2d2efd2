"""python -m tests.benchmarks.power [--trials N] [--seed N] [--workers N]"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from scipy.stats import gmean
from threadpoolctl import threadpool_limits

from tests.benchmarks.power import ours, peers
from tests.benchmarks.power.faults import CASES, FAULTS


def measure(index, trials, seed):
    rng = np.random.default_rng([seed, index])
    with threadpool_limits(1):
        paid, overhead = ours.draws_needed(FAULTS[index], rng, trials)
        return paid, overhead, peers.draws_needed(FAULTS[index], rng, trials // 2, paid / CASES)


def best(results, rule, pooled):
    """A rule's one configuration for all faults, and its draws on each as a multiple of ours."""
    ratios = {
        configuration: np.minimum(
            [theirs[name, configuration, with_pooling] / paid for paid, _, theirs in results], peers.MOST_RATIO
        )
        for name, configuration, with_pooling in results[0][2]
        if (name, with_pooling) == (rule, pooled)
    }
    return min(ratios.items(), key=lambda item: gmean(item[1]))


def times(ratio):
    return f"over {ratio:,.0f}" if ratio == peers.MOST_RATIO else f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.workers) as pool:
        results = list(pool.map(partial(measure, trials=options.trials, seed=options.seed), range(len(FAULTS))))
    columns = {(rule, pooled): best(results, rule, pooled) for pooled in (False, True) for rule in peers.RULES}
    shown = [*((rule, False) for rule in peers.RULES), (peers.SEQUENTIAL, True)]
    print(f"| Fault | Our draws | {' | '.join(rule + ', pooled' * pooled for rule, pooled in shown)} |")
    print("|---" * (2 + len(shown)) + "|")
    for i, (fault, (paid, _, _)) in enumerate(zip(FAULTS, results, strict=True)):
        ratios = " | ".join(times(columns[key][1][i]) for key in shown)
        print(f"| {fault.law}: {fault.name} | {float(f'{paid:.2g}'):,.0f} | {ratios} |")
    print("\n| Rule | Best configuration | Geometric mean | Least | With our pooling | Least |\n" + "|---" * 6 + "|")
    for rule in peers.RULES:
        configuration = columns[rule, False][0]
        if rule == peers.SEQUENTIAL:
            words = "{} bins, {} stages, growth {}".format(*configuration)
        else:
            words = f"{configuration} bins" if configuration else ""
        both = (columns[rule, pooled][1] for pooled in (False, True))
        figures = [figure for ratios in both for figure in (times(gmean(ratios)), f"{ratios.min():.2f}")]
        print(f"| {rule} | {words} | {' | '.join(figures)} |")
    print(f"\nChasing false suspects adds {np.mean([overhead for _, overhead, _ in results]) - 1:.0%} to our screen.")


if __name__ == "__main__":
    main()
