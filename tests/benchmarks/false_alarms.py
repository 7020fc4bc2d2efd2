"""How often the judge fails a correct subject, at levels that can be observed.

    python -m tests.benchmarks.false_alarms [--trials N]

The judge is cautious twice over: it follows few suspects, and drops them early. So each kind of evidence is tried
both as a run uses it and "pressed", where one suspect is followed to the cap whatever its evidence does.
"""

import argparse
from collections import Counter
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
from scipy import special

from stochcheck.engine.runner import Runner
from stochcheck.engine.trials.loop import try_cases
from stochcheck.evidence.confirm import ROUNDS_PER_SCREEN, confirm
from stochcheck.evidence.interval import measure
from stochcheck.evidence.judge import judge
from stochcheck.evidence.partition import levels
from stochcheck.evidence.precision import FLOAT64
from stochcheck.evidence.screen import Suspect, Tally
from stochcheck.families.tweedie import Tweedie
from stochcheck.laws.common.dependence import pair_view
from stochcheck.laws.crp.draws import ewens
from stochcheck.plan import Plan, Rerun
from stochcheck.spec import Direction, Partition, Table
from tests.zoo.stage import CATALOGUE, connected

LEVELS = (0.1, 0.01)


@cache
def nulls():
    """For each kind of evidence: its table, the correct subject's true probabilities, and the draws in a round."""
    normal = Partition.of(lambda z: (special.ndtr(z), special.ndtr(-z)), special.ndtri(levels(128)), FLOAT64)
    coarse = normal.coarsened(8)

    def tweedie(mu, phi, p):
        cells = Tweedie(mu, phi, p).partition(FLOAT64)
        return cells.table(cells.shapes() + cells.tail_sets(), learn=True)

    tables = {
        "smooth components": (normal.table(normal.shapes()), 1000),
        "smooth components, 2 draws a round": (normal.table(normal.shapes()), 2),
        "rare tail cells": (normal.table(normal.tail_sets()), 20_000),
        "learned direction": (normal.table([], learn=True), 1000),
        "pairs": (pair_view("pairs", coarse, coarse, None)[0].table, 300),
        "partitions, alpha 0.05": (ewens(SimpleNamespace(precision=FLOAT64), 0.05, 6).views[0].table, 300),
        "Tweedie, p 1.01, rate 0.01": (tweedie(1e-3, 0.108, 1.01), 3000),
        "Tweedie, p 1.99, rate 1000": (tweedie(1e6, 0.115, 1.99), 300),
    }
    found = {name: (table, table.probabilities, size) for name, (table, size) in tables.items()}
    # Composite nulls, with the subject at the edge that is worst for the test.
    repeats = Table(np.array([0.995, 0.005]), np.array([0.005]), [Direction("repeats", np.array([0.0, 1.0]))])
    found["repeats, at their bound"] = (repeats, np.array([0.99, 0.01]), 1000)
    shifted = special.ndtr(coarse.edges - 0.02)
    loose = replace(coarse, slack=np.abs(shifted - coarse.below))
    found["slack, all used"] = (loose.table(loose.shapes(2)), np.diff(shifted, prepend=0, append=1), 20_000)
    return found


def alarm_rates(kind, alpha, trials, rng):
    """The share of trials that fail: (as a run uses the judge, pressed)."""
    table, truth, size = nulls()[kind]
    as_used = pressed = 0

    def draw(rounds):
        return rng.multinomial(rounds * size, truth / truth.sum())

    for trial in range(trials):
        tally = Tally(table, draw(ROUNDS_PER_SCREEN))
        as_used += judge([{"view": tally}], lambda *at: draw(at[3]), alpha).confirmed is not None
        if table.directions:
            score = table.scores[trial % len(table.directions)]
        else:
            score = np.log((tally.counts + 0.5) / (table.probabilities * tally.counts.sum() + 0.5))
        suspect = Suspect("view", "direction", {0: score - score @ table.probabilities}, bar=-np.inf, head_start=0.0)
        pressed += confirm(suspect, {0: tally}, lambda *at: draw(at[1]), alpha).outcome == "confirmed"
    return as_used / trials, pressed / trials


def shared_sample(alpha, trials, rng):
    """The share of trials in which either of two checks fails, when both screen one sample over 36 cases, with its
    regions and corners, and each has half the level."""
    tables = [nulls()[kind][0] for kind in ("smooth components", "learned direction")]
    truth, labels = tables[0].probabilities, np.divmod(np.arange(36), 6)
    sizes, failed = rng.integers(20, 2000, 36), 0

    def fresh(view, rank, case, rounds, step):
        return rng.multinomial(rounds * sizes[case], truth)

    for _ in range(trials):
        counts = [rng.multinomial(ROUNDS_PER_SCREEN * size, truth) for size in sizes]
        screens = ([{"view": Tally(table, found)} for found in counts] for table in tables)
        failed += any(judge(screen, fresh, alpha / 2, labels, orders=labels).confirmed for screen in screens)
    return failed / trials


def coverage(kind, trials, rng, miss):
    """The least share, over directions, of intervals that hold the true effect of a faulty subject."""
    table, _, size = nulls()[kind]
    faulty = table.probabilities * np.exp(0.3 * np.sin(np.arange(len(table.probabilities))))
    faulty = 0.999 * faulty / faulty.sum() + 0.001 / len(faulty)
    held = np.zeros(len(table.directions))
    for _ in range(trials):
        tally = Tally(table, rng.multinomial(ROUNDS_PER_SCREEN * size, faulty))
        for i, (direction, score) in enumerate(zip(table.directions, table.scores, strict=True)):
            slope = (direction.effect and direction.effect.slope) or score**2 @ table.probabilities
            interval = measure([tally], direction.name, miss)
            held[i] += abs(interval.deviation - score @ faulty / slope) <= interval.margin
    return held.min() / trials


def real_checks(trials):
    """Failures of the reference at each level, over single cases of every statistical check, corners first."""
    failures, total = Counter(), 0
    with connected("stochref") as connection:
        runner = Runner(Plan(profile="quick"), CATALOGUE, connection)
        for check in CATALOGUE.select((), "strict"):
            # A large call is a million draws whatever the budget, and its views are those of other checks.
            cases = (
                runner.cases(runner.planned(check)) if check.kind == "statistical" and "large" not in check.id else []
            )
            for trial in range(trials if cases else 0):
                total += 1
                for alpha in LEVELS:
                    context = runner.context(check, Rerun(stream=f"{trial} at {alpha}", work=2e4, sweep=True))
                    failures[alpha] += bool(
                        try_cases(replace(context, alpha=alpha), [cases[trial % len(cases)]]).findings
                    )
    return failures, total


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=4000)
    trials, rng = parser.parse_args().trials, np.random.default_rng()
    print("| Evidence | At 0.1 | Pressed | At 0.01 | Pressed | Coverage of 99% intervals |\n" + "|---" * 6 + "|")
    for kind, (table, _, _) in nulls().items():
        rates = [f"{rate:.4f}" for alpha in LEVELS for rate in alarm_rates(kind, alpha, trials, rng)]
        covered = f"{coverage(kind, trials // 2, rng, 0.01):.4f}" if table.directions else ""
        print(f"| {kind} | {' | '.join(rates)} | {covered} |", flush=True)
    rates = " | | ".join(f"{shared_sample(alpha, trials, rng):.4f}" for alpha in LEVELS)
    print(f"| two checks of one sample | {rates} | | |", flush=True)
    failures, total = real_checks(trials // 100)
    rates = " | | ".join(f"{failures[alpha] / total:.4f}" for alpha in LEVELS)
    print(f"| real checks of the reference, {total:,} trials | {rates} | | |")


if __name__ == "__main__":
    main()
