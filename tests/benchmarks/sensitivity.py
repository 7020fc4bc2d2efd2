"""How often a profile catches each small fault, at fresh seeds.

    python -m tests.benchmarks.sensitivity [--profile default|certify] [--runs N]

Under `certify` each fault is a quarter of the size. Only the checks likeliest to see a fault are run, so a whole run
catches it at least as often.
"""

import argparse
import secrets
from fnmatch import fnmatch

from stochcheck.engine.runner import Runner
from stochcheck.engine.trials.loop import try_cases
from stochcheck.plan import Plan, Rerun
from stochcheck.spec import Subject
from tests.zoo.stage import CATALOGUE, connected

FAULTS = [
    ("Tweedie mean", "tweedie_rng", "mean", 0.001, ["tweedie.mean", "tweedie.distribution"]),
    ("Tweedie dispersion", "tweedie_rng", "dispersion", 0.005, ["tweedie.variance"]),
    (
        "Tweedie mean, in a fifth of a decade of rates",
        "tweedie_rng",
        "window",
        0.03,
        ["tweedie.mean", "tweedie.distribution"],
    ),
    (
        "Tweedie mean, at rates below 0.1 with p from 1.4",
        "tweedie_rng",
        "insurance",
        0.02,
        ["tweedie.mean", "tweedie.distribution"],
    ),
    ("Stray draws in a far tail", "tweedie_rng", "strays", 1e-5, ["tweedie.distribution"]),
    ("GEM alpha", "gem_rng", "sticks", 0.005, ["gem.fractions"]),
    ("CRP alpha", "crp_rng", "tables", 0.02, ["crp.concentration", "crp.mean_tables"]),
    ("Variance of GP prior draws", "gp_prior_sample", "prior", 0.01, ["gp.*"]),
    ("Variance of GP posterior draws", "gp_posterior_sample", "posterior", 0.01, ["gp.*"]),
    ("Share of mixture draws", "mixture_rng", "share", 0.005, ["mixture.*share*", "mixture.*"]),
]


def caught(connection, operation, patterns, profile):
    runner = Runner(Plan(profile=profile), CATALOGUE, connection)
    drawn = [
        check for check in CATALOGUE.select((), "core") if check.kind == "statistical" and operation in check.operations
    ]
    for check_id in dict.fromkeys(check.id for pattern in patterns for check in drawn if fnmatch(check.id, pattern)):
        check = CATALOGUE.checks[check_id]
        cases = runner.cases(runner.planned(check))
        conditions = Rerun(stream="main", work=runner.case_work(runner.planned(check)), sweep=True)
        with runner.steady():
            if any(finding.evidence for finding in try_cases(runner.context(check, conditions), cases).findings):
                return True
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", choices=["default", "certify"], default="default")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--fault", action="append", choices=[row[2] for row in FAULTS])
    options = parser.parse_args()
    print(f"| Fault | Size | Caught by `{options.profile}` |\n|---|---|---|")
    with connected("tests.benchmarks.slightly_wrong") as connection:
        for name, operation, fault, size, patterns in FAULTS:
            if options.fault and fault not in options.fault:
                continue
            size /= 4 if options.profile == "certify" else 1
            times = 0
            for _ in range(options.runs):
                Subject(connection).become(operation, fault, size, secrets.randbelow(1000) / 1000)
                times += caught(connection, operation, patterns, options.profile)
            print(f"| {name} | {size:g} | {times} of {options.runs} |", flush=True)


if __name__ == "__main__":
    main()
