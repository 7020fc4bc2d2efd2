"""The suite's own judge, on simulated counts."""

import numpy as np
from scipy import optimize, special

from stochcheck.evidence.confirm import ROUNDS_PER_SCREEN
from stochcheck.evidence.judge import judge
from stochcheck.evidence.screen import Tally
from tests.benchmarks.power import ALPHA, POWER
from tests.benchmarks.power.faults import CASES, Fault, cases_of, unchanged


class Trials:
    def __init__(self, fault, rng):
        self.cells, self.divisions = cases_of(fault.law)
        faulty = [fault.probabilities(cells) for cells in self.cells]
        # To us a stray is one more draw in the last cell.
        self.probabilities = [np.append(p[:-2], p[-2:].sum()) for p in faulty]
        self.rng = rng

    def run(self, draws_per_case):
        """Whether the subject fails, and the draws that it paid."""
        per_round = max(1, round(draws_per_case / ROUNDS_PER_SCREEN))
        paid = 0

        def counts(case, rounds):
            nonlocal paid
            paid += rounds * per_round
            return self.rng.multinomial(rounds * per_round, self.probabilities[case])

        tallies = [{"draws": Tally(cells.table, counts(i, ROUNDS_PER_SCREEN))} for i, cells in enumerate(self.cells)]
        judgement = judge(tallies, lambda view, rank, case, rounds, step: counts(case, rounds), ALPHA, self.divisions)
        return judgement.confirmed is not None, paid


def draws_needed(fault, rng, trials):
    """A staircase finds the screen that detects 90% of the time; a correct subject then pays for that screen."""
    faulty, size = Trials(fault, rng), 4.0
    while not (faulty.run(size)[0] and faulty.run(size)[0]):
        size *= 2
    sizes, caught = [], []
    for _ in range(trials):
        sizes.append(size)
        caught.append(faulty.run(size)[0])
        size = max(4.0, size * (np.exp(-0.4 * (1 - POWER)) if caught[-1] else np.exp(0.4 * POWER)))
    logs, signs = np.log(sizes) - np.mean(np.log(sizes)), np.where(caught, 1, -1)
    fit = optimize.minimize(
        lambda ab: -special.log_ndtr(signs * (ab[0] + ab[1] * logs)).sum(), [1.3, 2], bounds=[(-5, 5), (0.5, 6)]
    )
    size = max(4.0, np.exp(np.mean(np.log(sizes)) + (special.ndtri(POWER) - fit.x[0]) / fit.x[1]))
    correct = Trials(Fault(fault.law, "none", unchanged), rng)
    paid = np.mean([correct.run(size)[1] for _ in range(trials // 2)])
    return paid, paid / (CASES * size)
