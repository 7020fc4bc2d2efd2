"""The default profile on correct subjects, at many fresh seeds. Any failure is printed, and is the suite's fault.

python -m tests.benchmarks.fresh_seeds [SUBJECT]... [--zoo] [--numerical] [--seeds N] [--only LAW]... [--level strict]
"""

import argparse
import secrets
import sys

from tests.zoo import correct_subjects
from tests.zoo.stage import CATALOGUE, connected, results


def count_failures(subject, checks, seeds, profile):
    failures, undecided = 0, 0
    with connected(subject) as connection:
        for _ in range(seeds):
            seed = secrets.randbits(53)
            for result in results(connection, checks, profile=profile, seed=seed):
                failures, undecided = failures + bool(result.findings), undecided + len(result.open_suspects)
                if result.findings or result.open_suspects:
                    print(f"{subject}, seed {seed}, {result.id}: {result.findings or result.open_suspects}", flush=True)
    print(f"{subject}, {seeds} seeds: {failures} failures, {undecided} open suspects", flush=True)
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", default=["stochref"])
    parser.add_argument("--zoo", action="store_true", help="every correct subject of the zoo")
    parser.add_argument("--numerical", action="store_true", help="only the checks that the proof does not cover")
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--only", action="append", default=[])
    parser.add_argument("--level", default="core")
    parser.add_argument("--profile", default="default")
    options = parser.parse_args()
    checks = CATALOGUE.select(options.only, options.level)
    checks = [check for check in checks if check.kind == "numerical" or not options.numerical]
    subjects = correct_subjects() if options.zoo else options.subjects
    return bool(sum(count_failures(subject, checks, options.seeds, options.profile) for subject in subjects))


if __name__ == "__main__":
    sys.exit(main())
