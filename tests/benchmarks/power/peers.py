"""Published rules, on simulated counts.

The asymptotic ones exceed their nominal level. It is granted them all the same, except at samples so small that they
fail a correct subject more than once in a hundred runs.
"""

from collections import defaultdict
from functools import cache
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

NULL_SIZES = (10, 30, 100, 300, 1000, 10_000, 1_000_000)
PLAINLY_FALSE = 0.01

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
    nulls, needed = correct_subject(fault.law, 2 * trials), {}
    for key in grid[0]:
        size = _crossing(sizes, [np.mean(at[key] <= ALPHA) for at in grid])
        needed[key] = CASES * max(size, _too_few([np.mean(null[key] <= ALPHA) for null in nulls]))
    for bins, pooled, stages, steps in product(BINS, (False, True), STAGES, GROWTH_STEPS):
        key, growth = (TOGETHER, bins, pooled), STEP**steps
        later = grid[steps:] + grid[-1:] * steps
        size = _crossing(
            sizes, [sequential(a[key], b[key], stages, growth)[0] for a, b in zip(grid, later, strict=True)]
        )
        failing, paid = np.transpose([sequential(null[key], null[key], stages, growth) for null in nulls])
        size = max(size, _too_few(failing))
        stages_paid = np.interp(np.log(size), np.log(NULL_SIZES), paid)
        needed[SEQUENTIAL, (bins, stages, round(growth, 1)), pooled] = CASES * size * stages_paid
    return needed


@cache
def correct_subject(law, trials):
    rng = np.random.default_rng(0)
    return [p_values(Fault(law, "none", unchanged), size, trials, rng) for size in NULL_SIZES]


def _too_few(false_alarms):
    """The largest sample at which a rule plainly fails a correct subject. Its alarms there are no detections."""
    return max((size for size, rate in zip(NULL_SIZES, false_alarms, strict=True) if rate > PLAINLY_FALSE), default=0)


def _crossing(sizes, powers):
    """The draws in a case at which the power first reaches its goal."""
    above = np.flatnonzero(np.array(powers) >= POWER)
    if not len(above):
        return np.inf
    around = slice(max(above[0] - 1, 0), above[0] + 1)
    return np.exp(np.interp(POWER, powers[around], np.log(sizes[around])))
