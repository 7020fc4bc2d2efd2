"""The default profile on a correct subject, at many fresh seeds. Any failure is printed, and is the suite's fault.

python -m tests.benchmarks.fresh_seeds [SUBJECT] [--seeds N] [--only LAW]... [--level strict] [--profile quick]
"""

import argparse
import secrets
import sys

from tests.zoo.stage import CATALOGUE, connected, results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subject", nargs="?", default="stochref")
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--only", action="append", default=[])
    parser.add_argument("--level", default="core")
    parser.add_argument("--profile", default="default")
    options = parser.parse_args()
    checks, failures, undecided = CATALOGUE.select(options.only, options.level), 0, 0
    with connected(options.subject) as connection:
        for run in range(1, options.seeds + 1):
            seed = secrets.randbits(53)
            for result in results(connection, checks, profile=options.profile, seed=seed):
                failures, undecided = failures + bool(result.findings), undecided + len(result.open_suspects)
                if result.findings or result.open_suspects:
                    print(f"seed {seed}, {result.id}: {result.findings or result.open_suspects}")
            print(f"{run} seeds: {failures} failures, {undecided} open suspects", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
