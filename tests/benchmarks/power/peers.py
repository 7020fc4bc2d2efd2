"""Published rules, on simulated counts. Each is granted its nominal level, though the asymptotic ones exceed it."""

from collections import defaultdict
from itertools import product

import numpy as np
from scipy import special

from tests.benchmarks.power import ALPHA, POWER
from tests.benchmarks.power.faults import CASES, STRAY_DEVIATIONS, Fault, cases_of, unchanged

BINS = (4, 8, 16, 32, 64, 128)
STAGES = (3, 7, 11, 15, 20, 30)
GROWTH_STEPS = (0, 1, 2, 3, 4, 6)
MOST_RATIO = 1000
"""A rule that needs more than this many times our draws is counted as needing just that."""

STEP = 2**0.5
"""Sample sizes lie on a grid of this ratio, so the growth after the first stage is STEP ** a growth step."""

Z, KS, DKW, CHI, TOGETHER, SEQUENTIAL = "z-tests", "KS", "DKW", "chi-square", "together", "Gandy-Scott"
RULES = (Z, KS, DKW, CHI, TOGETHER, SEQUENTIAL)


def p_values(fault, n, trials, rng):
    """For each (rule, bins, pooled), the Bonferroni-adjusted p-value of every trial."""
    single, sums = defaultdict(list), defaultdict(float)
    for cells in cases_of(fault.law)[0]:
        counts = rng.multinomial(n, fault.probabilities(cells), size=trials)
        for name, z in _z_scores(cells, counts, n).items():
            single[Z, None].append(2 * special.ndtr(-np.abs(z)))
            sums[name] += z
            sums[name, "cases"] += 1
        counts = np.column_stack([counts[:, :-2], counts[:, -2:].sum(axis=1)])
        below = cells.partition.below
        excess = np.cumsum(counts, axis=1)[:, :-1] - n * below
        for rule, p in _band(np.abs(excess).max(axis=1), n).items():
            single[rule, None].append(p)
        sums["excess"] += excess[:, np.abs(below - (np.arange(1, 128) / 128)[:, None]).argmin(axis=1)]
        for bins in BINS:
            member = np.eye(bins)[cells.table.bins * bins // 128]
            observed, expected = counts @ member, n * cells.table.probabilities @ member
            single[CHI, bins].append(_pearson(observed, expected))
            sums["observed", bins] += observed
            sums["expected", bins] += expected
    pooled = {(CHI, bins): [_pearson(sums["observed", bins], sums["expected", bins])] for bins in BINS}
    pooled |= {(rule, None): [p] for rule, p in _band(np.abs(sums["excess"]).max(axis=1), n * CASES).items()}
    moments = [name for name in ("mean", "variance", "zeros") if name in sums]
    pooled[Z, None] = [2 * special.ndtr(-np.abs(sums[name]) / np.sqrt(sums[name, "cases"])) for name in moments]
    for tests in (single, pooled):
        # KS is never weaker than the band of the same statistic, so the band is left out of the combination.
        tests |= {(TOGETHER, bins): tests[Z, None] + tests[KS, None] + tests[CHI, bins] for bins in BINS}
    adjusted = {(*key, False): len(tests) * np.min(tests, axis=0) for key, tests in single.items()}
    return adjusted | {
        (*key, True): 2 * np.minimum(adjusted[*key, False], len(tests) * np.min(tests, axis=0))
        for key, tests in pooled.items()
    }


def _z_scores(cells, counts, n):
    probabilities = np.append(cells.table.probabilities, 0)
    centred = cells.values - cells.values @ probabilities[:-1]
    far = max(STRAY_DEVIATIONS * np.sqrt(centred**2 @ probabilities[:-1]), centred.max())
    centred = np.append(centred, far)
    statistics = {"mean": centred, "variance": centred**2}
    if cells.atom and n * min(probabilities[0], 1 - probabilities[0]) >= 5:
        statistics["zeros"] = (np.arange(len(centred)) == 0).astype(float)
    deviations = {name: values - values @ probabilities for name, values in statistics.items()}
    return {name: counts @ values / np.sqrt(n * values**2 @ probabilities) for name, values in deviations.items()}


def _band(largest_excess, n):
    """The p-values of scipy.stats.kstest's asymptotic method, and of the Dvoretzky-Kiefer-Wolfowitz inequality."""
    return {KS: special.kolmogorov(largest_excess / np.sqrt(n)), DKW: 2 * np.exp(-2 * largest_excess**2 / n)}


def _pearson(observed, expected):
    used = expected > 0
    statistic = np.sum((observed[:, used] - expected[used]) ** 2 / expected[used], axis=1)
    return special.chdtrc(max(used.sum() - 1, 1), statistic)


def sequential(first, later, stages, growth):
    """Gandy and Scott's (2020) rule, from samples of the first and of later stages' p-values: its chance of failing
    the subject, and its mean draws in units of the first stage's."""
    level = ALPHA / stages
    onward = level ** (1 / stages)
    failing, reached, draws = 0.0, 1.0, 0.0
    for stage in range(stages):
        p = later if stage else first
        draws += reached * (growth if stage else 1)
        failing += reached * np.mean(p <= level)
        reached *= np.mean((p > level) & (p <= onward + level))
        level /= onward
    return failing, draws


def draws_needed(fault, rng, trials, our_size):
    """The draws that a correct subject pays, for every (rule, configuration, pooled)."""
    sizes = np.unique(
        np.maximum(2, np.round(our_size * STEP ** np.arange(-5, 2 * np.log2(MOST_RATIO) + 1)).astype(int))
    )
    grid = []
    for size in sizes:
        settled = grid and all(np.all(p <= ALPHA) for p in grid[-1].values())
        # Far above our own need only the blunt rules are left, and fewer trials place those well enough.
        grid.append(
            grid[-1] if settled else p_values(fault, size, trials if size < 50 * our_size else trials // 4, rng)
        )
    needed = {key: _crossing(sizes, [np.mean(at[key] <= ALPHA) for at in grid]) for key in grid[0]}
    nulls = {}
    for bins, pooled, stages, steps in product(BINS, (False, True), STAGES, GROWTH_STEPS):
        key, growth = (TOGETHER, bins, pooled), STEP**steps
        later = grid[steps:] + grid[-1:] * steps
        size = _crossing(
            sizes, [sequential(a[key], b[key], stages, growth)[0] for a, b in zip(grid, later, strict=True)]
        )
        # The chance that a correct subject goes on changes slowly with the size, so one size in a hundred serves.
        near = 100 ** min(round(np.log10(max(size / CASES, 100)) / 2), 3) if np.isfinite(size) else 100
        if near not in nulls:
            nulls[near] = p_values(Fault(fault.law, "none", unchanged), near, 2 * trials, rng)
        needed[SEQUENTIAL, (bins, stages, round(growth, 1)), pooled] = (
            size * sequential(nulls[near][key], nulls[near][key], stages, growth)[1]
        )
    return needed


def _crossing(sizes, powers):
    """The draws over all cases at which the power first reaches its goal."""
    above = np.flatnonzero(np.array(powers) >= POWER)
    if not len(above):
        return np.inf
    around = slice(max(above[0] - 1, 0), above[0] + 1)
    return CASES * np.exp(np.interp(POWER, powers[around], np.log(sizes[around])))
